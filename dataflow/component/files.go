package component

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// Context ends when the check is cancelled.
func (b *Builder) Context() context.Context { return b.env.Context }

// Path returns where the object's file is: relative to the flow, unless it is bound for this run.
func (b *Builder) Path(path Path) string { return b.env.pathOf(b.object, path) }

func (e *Environment) pathOf(object *dataflow.Object, path Path) string {
	if where, bound := e.Bindings[object.Name]; bound {
		return where
	}
	return e.locate(path)
}

func (e *Environment) locate(path Path) string {
	if filepath.IsAbs(string(path)) || format.IsRemote(string(path)) {
		return string(path)
	}
	return filepath.Join(e.Folder, filepath.FromSlash(string(path)))
}

// OtherFiles lists those that settings name besides the object's own path.
func (k *Kind) OtherFiles(env *Environment, settings dataflow.Value) (paths []string) {
	for _, s := range k.Settings {
		if path, _ := env.Substitute(settings.Get(s.Key).Text); s.Editor == PathEditor && s.Key != "path" && path != "" {
			paths = append(paths, env.locate(Path(path)))
		}
	}
	return paths
}

// await notes what a source reads, and whether an earlier phase writes that.
func (b *Builder) await(path string) {
	b.result.Reads = path
	for _, written := range b.env.WrittenTo(path) {
		if written.Phase >= b.phase {
			continue
		} else if b.result.Awaits = true; written.Sheet == b.sheet() {
			b.awaited = written.Layout
		}
	}
}

// Covers returns a test of whether a resolved path is among those that another, with or without wildcards, stands for.
func Covers(path string) func(resolved string) bool {
	own := staged.Resolve(path)
	if !format.HasWildcard(path) {
		return func(resolved string) bool { return resolved == own }
	}
	matches := format.Matcher(filepath.ToSlash(own))
	return func(resolved string) bool { return matches(filepath.ToSlash(resolved)) }
}

// WrittenTo lists what the objects so far write to a file, or to those of a wildcard.
func (e *Environment) WrittenTo(path string) (all []Written) {
	reads, resolved := Covers(path), staged.Resolve(path)
	for _, written := range e.Written {
		if reads(written.Path) || Covers(written.Path)(resolved) {
			all = append(all, written)
		}
	}
	return all
}

// Announce notes the file that a destination will write, so that no wildcard of its phase or an earlier one matches it.
func (k *Kind) Announce(env *Environment, object *dataflow.Object, phase int) {
	if announcer, ok := k.skim(env, object.Settings).(interface{ announce(*Environment) }); ok {
		announcer.announce(env)
	}
	path, err := env.Substitute(object.Settings.Get("path").Text)
	if path = env.pathOf(object, Path(path)); err != nil {
		return
	}
	if splitter, ok := k.skim(env, object.Settings).(interface{ pattern(string) string }); ok {
		path = splitter.pattern(path)
	}
	env.Targets = append(env.Targets, Target{env.Prefix + object.Name, writes(path), phase})
}

// writes is Covers for a destination. At an address of the cluster's that is a whole folder, and file:// is a second name for a path here.
func writes(path string) func(resolved string) bool {
	names := []string{path}
	if format.IsOnCluster(path) {
		names = append(names, strings.TrimRight(path, "/")+"/**")
	} else {
		names = append(names, "file://"+filepath.ToSlash(staged.Resolve(path)))
	}
	if here, isHere := strings.CutPrefix(path, "file://"); isHere {
		names = append(names, staged.Resolve(here)+"/**")
	}
	var tests []func(string) bool
	for _, name := range names {
		tests = append(tests, Covers(name))
	}
	return func(resolved string) bool {
		return slices.ContainsFunc(tests, func(covers func(string) bool) bool { return covers(resolved) })
	}
}

// laterTargets lists the destinations of the object's phase and of later ones.
func (b *Builder) laterTargets() []Target {
	return slices.DeleteFunc(slices.Clone(b.env.Targets), func(t Target) bool { return t.Phase < b.phase })
}

// sheet is the part of its file that the object reads or writes, if it names one.
func (b *Builder) sheet() string {
	name, _ := b.env.Substitute(b.object.Settings.Get("sheet").Text)
	return strings.ToLower(name)
}

// Unreadable reports a file, sheet or column that is missing or damaged, unless
// an earlier phase is yet to write it.
func (b *Builder) Unreadable(err error) {
	p := Problem{Level: Unreadable, Cause: err.Error()}
	if b.kind.Group != Sources { // whose every setting is about the file
		p.Setting = "path"
	}
	if !b.result.Awaits || b.layout == nil && b.awaited == nil {
		b.report(p)
	}
}
