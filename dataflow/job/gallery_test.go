package job_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// eachInGallery visits the gallery's flows, which have every kind among them.
func eachInGallery(t *testing.T, visit func(path string, flow *dataflow.Flow, options job.Options)) {
	folder := t.TempDir()
	if _, err := examples.Write(folder); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(folder + "/*/*.flow")
	for _, path := range paths {
		flow, err := dataflow.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		visit(path, flow, job.Options{Folder: filepath.Dir(path), Proposals: new(component.Proposals)})
	}
}

func ofGroup(flow *dataflow.Flow, group component.Group) (names []string) {
	for _, o := range flow.Objects {
		if component.Find(o.Kind).Group == group {
			names = append(names, o.Name)
		}
	}
	return names
}

func TestAccountsOfTheGallery(t *testing.T) {
	var accounts int
	eachInGallery(t, func(path string, flow *dataflow.Flow, options job.Options) {
		report, _ := job.Check(t.Context(), flow, options).Run(t.Context(), job.RunOptions{DryRun: true})
		requireBalance(t, path, report)
		accounts += len(report.Accounts)
	})
	if accounts < 200 {
		t.Errorf("only %d objects have an account", accounts)
	}
}

// A row that a backward trace finds behind a written one is written, by its forward trace.
func TestTracesOfTheGalleryAgree(t *testing.T) {
	var agreed int
	eachInGallery(t, func(path string, flow *dataflow.Flow, options job.Options) {
		j := job.Check(t.Context(), flow, options)
		for _, destination := range ofGroup(flow, component.Destinations) {
			back, err := j.TraceBack(t.Context(), dataflow.Port{Object: destination}, 0)
			if err != nil || flow.Object(destination).Kind == "trash" || !slices.Contains(ofGroup(flow, component.Sources), back.Steps[0].Object) {
				continue
			}
			forward, err := j.TraceForward(t.Context(), back.Steps[0].Port, back.Steps[0].First)
			if err != nil || !slices.ContainsFunc(forward.Steps, func(s job.Step) bool { return s.Object == destination && s.Outcome == job.Written }) ||
				slices.ContainsFunc(forward.Steps, func(s job.Step) bool { return s.Outcome != job.Passed && s.Reason == "" }) {
				t.Errorf("%s: behind %s is %v, which goes to %v (%v)", path, destination, back.Steps[0], forward, err)
			}
			agreed++
		}
	})
	if agreed < 60 {
		t.Errorf("only %d rows were traced", agreed)
	}
}

// Whichever field of a source is renamed, every destination gets the same values.
func TestNoRenameChangesAValue(t *testing.T) {
	var followed, shielded int
	eachInGallery(t, func(path string, flow *dataflow.Flow, options job.Options) {
		written := func(flow *dataflow.Flow) (all []string) {
			j := job.Check(t.Context(), flow, options)
			for _, destination := range ofGroup(flow, component.Destinations) {
				table, _, err := j.Table(t.Context(), dataflow.Port{Object: destination}, job.TableOptions{})
				for row := 0; err == nil && row < table.Len(); row++ {
					for c, cell := range table.Record(row).Cells {
						if field := table.Layout()[c]; !field.Type.Kind.IsNested() && !slices.Contains(namingFields, field.Name) {
							all = append(all, cell.Text)
						}
					}
				}
				all = append(all, fmt.Sprint(err == nil))
			}
			return all
		}
		if strings.Contains(string(flow.Bytes()), "carries: name") { // there the flow asks for the name as a value
			return
		}
		checked, want := job.Check(t.Context(), flow, options), written(flow)
		for _, source := range ofGroup(flow, component.Sources) {
			port := dataflow.Port{Object: source}
			for _, field := range checked.Object(source).Output("").Layout.Names() {
				as := func(name string) dataflow.Value {
					return dataflow.Value{}.With("fields", dataflow.ListOf(dataflow.Value{}.With("field", dataflow.Text(field)).With("as", dataflow.Text(name))))
				}
				before, name := flow.Add("Renamer", "rename", dataflow.Place{})
				before, _ = before.Redirected(func(_ string, from dataflow.Port) dataflow.Port {
					return map[bool]dataflow.Port{true: {Object: name}, false: from}[from == port]
				})
				before, _ = before.WithSettings(name, as(field)).Link(port, name, "")
				after, renamed := job.FollowRenames(t.Context(), before, before.WithSettings(name, as("new name")), options, name)
				if got := written(after); !slices.Equal(got, want) {
					t.Errorf("%s: renaming %s of %s gives\n%v\nin place of\n%v", path, field, source, got, want)
				} else if len(renamed) > 0 {
					followed, shielded = followed+min(1, len(renamed[0].Objects)), shielded+min(1, len(renamed[0].Shielded))
				}
			}
		}
	})
	if followed < 100 || shielded < 20 {
		t.Errorf("%d renames were followed, and %d shielded", followed, shielded)
	}
}

// namingFields have the names of fields as their values.
var namingFields = []string{"field", "message", "error_field", "error_message"}
