package job

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/published"
	"sluice/dataflow/staged"
)

// A flow that calls itself is refused, but flows that each call the next twice multiply too.
const (
	deepestCall       = 50
	mostCalledObjects = 100_000
)

// shared is what a flow's check has in common with those of its subflows.
type shared struct {
	loaded  map[string]loadedFlow // by staged.Resolve
	objects int
	// options are those of the outermost flow.
	options Options
	// versions are those that it runs, by path and as it names them. published lists their files and its own.
	versions  map[[2]string]*published.Version
	published []string
}

func newShared(options Options) *shared {
	s := &shared{loaded: map[string]loadedFlow{}, options: options, versions: map[[2]string]*published.Version{}}
	if maps.Copy(s.loaded, options.edited); options.Version != nil {
		s.published = options.Version.Paths()
	}
	return s
}

type loadedFlow struct {
	flow *dataflow.Flow
	err  error
}

// Load reads a subflow's file, once for the whole check.
func (c *checker) Load(path string) (*dataflow.Flow, error) {
	key := staged.Resolve(path)
	found, ok := c.shared.loaded[key]
	if !ok {
		if found.flow, found.err = c.shared.options.load(path); errors.As(found.err, new(*dataflow.Error)) {
			found.err = fmt.Errorf("%s: %w", path, found.err)
		}
		c.shared.loaded[key] = found
	}
	return found.flow, found.err
}

// Call checks a subflow on the records of the object that calls it.
func (c *checker) Call(call component.Call) (outputs map[string]component.Stream, caught []component.Stream, problems []Problem) {
	flow, _ := c.Load(call.Path)
	o, file := c.objects[call.Object], staged.Resolve(call.Path)
	o.call = &call
	refuse := func(cause string, args ...any) []Problem {
		return []Problem{{Level: component.Invalid, Setting: "path", Cause: fmt.Sprintf(cause, args...)}}
	}
	if c.shared.objects += len(flow.Objects) + 1; slices.Contains(c.calls, file) {
		return nil, nil, refuse("%s would call itself, and a subflow cannot be recursive", filepath.Base(call.Path))
	} else if len(c.calls) >= deepestCall || c.shared.objects > mostCalledObjects {
		return nil, nil, refuse("subflows nest more than %d deep, or come to more than %d objects", deepestCall, mostCalledObjects)
	}
	env := *c.env
	env.Prefix, env.Arrivals, env.Rule = c.env.Prefix+call.Object+component.PathSeparator, call.Arrivals, call.Rule
	inner := newChecker(flow, Options{Folder: filepath.Dir(call.Path), Parameters: call.Parameters, Bindings: bindingsInside(c.options.Bindings, call.Object)}, c.shared, &env)
	inner.calls, inner.firstPhase = append(slices.Clip(c.calls), file), call.Phase
	inner.checkObjects()
	inner.gatherProblems()
	o.called, c.Sampled = inner.Job, c.Sampled || inner.Sampled

	outputs = map[string]component.Stream{}
	for _, written := range flow.Objects {
		if object := inner.objects[written.Name]; object.isLowered() {
			if caught = append(caught, object.own().ForCaller...); written.Kind == component.SubflowOutput {
				outputs[written.Name] = object.own().Outputs[""]
			}
		}
	}
	problems = slices.Clone(inner.Problems)
	for i, p := range problems {
		if p.Inside != "" {
			p.Inside = p.Object + component.PathSeparator + p.Inside
		} else if p.Inside = p.Object; p.Line > 0 {
			p.Cause += fmt.Sprintf(" (%s line %d)", filepath.Base(call.Path), p.Line)
		}
		p.Level, p.Line = min(p.Level, component.Invalid), c.written[call.Object].Line
		problems[i] = p
	}
	return outputs, caught, problems
}

// bindingsInside returns the bindings that are for the objects of a subflow, under their names there.
func bindingsInside(bindings map[string]string, object string) map[string]string {
	inside := map[string]string{}
	for name, path := range bindings {
		if rest, ok := strings.CutPrefix(name, object+component.PathSeparator); ok {
			inside[rest] = path
		}
	}
	return inside
}
