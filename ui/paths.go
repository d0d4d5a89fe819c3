package ui

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
)

// folderOf returns where the relative paths of a flow start. One that has no
// file yet has the working directory.
func folderOf(flowPath string) string {
	if flowPath != "" {
		return filepath.Dir(flowPath)
	}
	folder, _ := os.Getwd()
	return folder
}

// absoluteFrom turns the paths that start in a folder into whole ones.
func absoluteFrom(folder string) func(string) string {
	return func(path string) string {
		if filepath.IsAbs(path) || format.IsRemote(path) {
			return path
		}
		return filepath.Join(folder, filepath.FromSlash(path))
	}
}

// relativeWithin shortens the whole paths that lie within a folder.
func relativeWithin(folder string) func(string) string {
	return func(path string) string {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
		return path
	}
}

// movedBetween keeps relative paths pointing at the same files when their flow moves.
func movedBetween(from, to string) func(string) string {
	return func(path string) string {
		if filepath.IsAbs(path) || format.IsRemote(path) || from == to {
			return path
		}
		whole := absoluteFrom(from)(path)
		if relative, err := filepath.Rel(to, whole); err == nil {
			return filepath.ToSlash(relative)
		}
		return whole // on another drive
	}
}

// withPaths returns a flow with each path changed. Where a path starts with a
// parameter, it is that parameter's default that says where it is.
func withPaths(flow *dataflow.Flow, change func(string) string) *dataflow.Flow {
	leading := map[string]bool{}
	changePath := func(path string) string {
		if names := component.ParametersIn(dataflow.Text(path)); len(names) > 0 && strings.HasPrefix(path, "${"+names[0]+"}") {
			leading[names[0]] = true
			return path
		}
		changed := change(path)
		if strings.HasSuffix(path, "/") && !strings.HasSuffix(changed, "/") { // a folder that a name is added to
			changed += "/"
		}
		return changed
	}
	for _, object := range flow.Objects {
		if settings := withPathsIn(object.Settings, slices.Concat(component.Find(object.Kind).Settings, component.GeneralSettings), changePath); !settings.Equal(object.Settings) {
			flow = flow.WithSettings(object.Name, settings)
		}
	}
	moved := *flow
	moved.Parameters = slices.Clone(flow.Parameters)
	for i, parameter := range slices.Backward(moved.Parameters) { // a default may start with an earlier parameter
		if leading[parameter.Name] && parameter.Default.Text != "" {
			moved.Parameters[i].Default = dataflow.Text(changePath(parameter.Default.Text))
		}
	}
	return &moved
}

func withPathsIn(record dataflow.Value, settings []component.Setting, change func(string) string) dataflow.Value {
	for _, setting := range settings {
		switch value := record.Get(setting.Key); {
		case setting.Editor == component.PathEditor && value.Text != "":
			value.Text = change(value.Text)
			record = record.With(setting.Key, value)
		case setting.Editor == component.ConnectionEditor:
			if c, err := connect.Parse(value.Text); err == nil && c.WithFiles(change) != c {
				value.Text = c.WithFiles(change).Address()
				record = record.With(setting.Key, value)
			}
		case setting.Editor == component.TableEditor && len(value.Items) > 0:
			value.Items = slices.Clone(value.Items)
			for i, row := range value.Items {
				value.Items[i] = withPathsIn(row, setting.Columns, change)
			}
			record = record.With(setting.Key, value)
		}
	}
	return record
}

// nameAfter returns the name for an object that reads a path.
func nameAfter(path, otherwise string) string {
	file := strings.TrimSuffix(filepath.Base(path), ".gz")
	stem := strings.Trim(strings.NewReplacer("*", "", "?", "").Replace(strings.TrimSuffix(file, filepath.Ext(file))), " -_.")
	return cmp.Or(stem, strings.Trim(filepath.Base(filepath.Dir(path)), ".*"), otherwise)
}
