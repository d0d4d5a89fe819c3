package job

// This file tells which files a job uses, and checks those that it writes.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow/component"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// Files lists the paths that the job reads or writes.
func (j *Job) Files() []string {
	paths := slices.Collect(maps.Keys(j.shared.loaded))
	for o := range j.all() {
		if path, ok := o.file(); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// Inputs lists the paths that the job reads, which may have wildcards.
func (j *Job) Inputs() []string {
	paths := slices.Sorted(maps.Keys(j.shared.loaded))
	for o := range j.all() {
		if path, ok := o.file(); ok && o.Kind.Group != component.Destinations {
			paths = append(paths, path)
		}
	}
	return paths
}

// Overwritten lists the files that a run would read, and then change.
func (j *Job) Overwritten() (paths []string) {
	firstRead := map[string]int{}
	for o := range j.all() {
		if path, ok := o.file(); ok && o.Kind.Group != component.Destinations && !o.own().Awaits {
			if phase, seen := firstRead[staged.Resolve(path)]; !seen || o.Phase < phase {
				firstRead[staged.Resolve(path)] = o.Phase
			}
		}
	}
	for o := range j.all() {
		if path, ok := o.file(); ok && o.Kind.Group == component.Destinations {
			if phase, isRead := firstRead[staged.Resolve(path)]; isRead && phase <= o.Phase && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (o *Object) file() (path string, ok bool) {
	if node := o.own().File; node != nil {
		switch op := node.Op.(type) {
		case plan.Scan:
			return op.Path, op.System == ""
		case plan.Write:
			return op.Path, true
		}
	}
	return "", false
}

func (c *checker) checkBindings() []Problem {
	var bindable []string
	for _, object := range c.Flow.Objects {
		if kind := component.Find(object.Kind); kind != nil && slices.ContainsFunc(kind.Settings, func(s component.Setting) bool { return s.Key == "path" }) {
			bindable = append(bindable, object.Name)
		}
	}
	var problems []Problem
	for _, name := range slices.Sorted(maps.Keys(c.options.Bindings)) {
		outer, _, _ := strings.Cut(name, component.PathSeparator)
		if inSubflow := c.written[outer] != nil && c.written[outer].Kind == "subflow"; !inSubflow && !slices.Contains(bindable, name) {
			problems = append(problems, Problem{Level: component.Invalid, Cause: "cannot bind a file: " + component.Unknown("source or destination", name, bindable)})
		}
	}
	return problems
}

// checkTargets finds the files that cannot be written, or would be written twice in a phase.
func (c *checker) checkTargets() {
	type target struct {
		path  string
		phase int
	}
	type writer struct {
		object string
		target format.Target
	}
	writers := map[target][]writer{}
	for o := range c.all() {
		path, writes := o.file()
		if !writes || o.Kind.Group != component.Destinations {
			continue
		}
		p := Problem{Level: component.Unwritable, Object: o.Name, Setting: "path", Line: o.written.Settings.Get("path").Line}
		here := target{staged.Resolve(path), o.own().File.Phase}
		own := o.own().File.Op.(plan.Write)
		rival := slices.IndexFunc(writers[here], func(w writer) bool { return own.Split != nil || !format.CanShare(w.target, own.Target) })
		_, isSubflow := c.shared.loaded[here.path]
		switch err := staged.Probe(path); {
		case err != nil && !format.IsOnCluster(path):
			p.Cause = fmt.Sprintf("cannot write %s: %v", path, err)
		case rival >= 0:
			p.Level, p.Cause = component.Invalid, fmt.Sprintf("%s writes %s too, and one would replace the other; give one another file, sheet or phase", writers[here][rival].object, path)
		case isSubflow || slices.Contains(c.calls, here.path) || slices.Contains(c.shared.published, here.path):
			p.Level, p.Cause = component.Invalid, fmt.Sprintf("it would replace the flow %s", path)
		}
		if writers[here] = append(writers[here], writer{o.path, own.Target}); p.Cause == "" {
			continue
		}
		c.report(o, p)
	}
}

// spared lists the flows' own files, and those that settings name besides an object's path, such as templates.
func (j *Job) spared() map[string]string {
	files := map[string]string{j.options.Path: "the flow"}
	for path := range j.shared.loaded {
		files[path] = "the flow"
	}
	for o := range j.all() {
		for _, path := range slices.Concat(o.Kind.OtherFiles(o.job.env, o.written.Settings), o.own().Databases) {
			files[path] = o.path
		}
	}
	return files
}
