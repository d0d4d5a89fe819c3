package job

import (
	"fmt"
	"maps"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// A checker lowers a flow's objects, each after those that it reads.
type checker struct {
	*Job
	written map[string]*dataflow.Object
	// diverted has the objects whose errors output is read.
	diverted map[string]bool
}

// object checks an object once, and returns what it found.
func (c *checker) object(name string) *Object {
	if o := c.objects[name]; o != nil {
		return o
	}
	written := c.written[name]
	o := &Object{Name: name, Kind: component.Find(written.Kind), inputs: map[string]component.Stream{}}
	if c.objects[name] = o; o.Kind == nil {
		return o
	}
	o.Summary = o.Kind.Summary(written.Settings)
	c.checkInputNames(o, written)
	for _, input := range o.Kind.Inputs {
		o.inputs[input] = c.feed(o, input)
		o.Inputs = append(o.Inputs, fieldsOf(input, o.inputs[input]))
	}
	lowered := c.lower(o, o.inputs)
	o.Problems = append(o.Problems, lowered.Problems...)
	o.Unshaped, o.Proposed, o.Offers = lowered.Unshaped, lowered.Proposed, lowered.Offers
	c.Sampled = c.Sampled || lowered.Sampled
	for _, output := range o.Kind.AllOutputs() {
		o.Outputs = append(o.Outputs, fieldsOf(output, lowered.Outputs[output]))
	}
	return o
}

// lower lowers an object on some inputs, unless that was done already.
func (c *checker) lower(o *Object, inputs map[string]component.Stream) *component.Lowered {
	for _, done := range o.lowerings {
		if done.input == inputs[""].Port {
			return done.Lowered
		}
	}
	lowered := o.Kind.Lower(c.env, c.written[o.Name], inputs, c.diverted[o.Name])
	o.lowerings = append(o.lowerings, lowering{inputs[""].Port, lowered})
	return lowered
}

func fieldsOf(name string, s component.Stream) Fields { return Fields{name, s.Layout(), s.Known()} }

func (o *Object) problem(setting string, line int, cause string, args ...any) {
	p := Problem{Level: component.Invalid, Object: o.Name, Setting: setting, Line: line, Cause: fmt.Sprintf(cause, args...)}
	if !slices.Contains(o.Problems, p) {
		o.Problems = append(o.Problems, p)
	}
}

func (c *checker) checkInputNames(o *Object, written *dataflow.Object) {
	check := func(setting, input string, line int) {
		switch inputs := o.Kind.Inputs; {
		case slices.Contains(inputs, input):
		case len(inputs) == 0:
			o.problem(setting, line, "a source has no input")
		case inputs[0] == "":
			o.problem(setting, line, "there is no input %s; this kind has only one, which needs no name", column.Quote(input))
		case input == "" && setting == "from":
			o.problem(setting, line, "say which input each link feeds: from: {%s: A, %s: B}", inputs[0], inputs[1])
		case input == "":
			o.problem(setting, line, "say which input the field feeds: port: %s", inputs[0])
		default:
			o.problem(setting, line, "%s", component.Unknown("input", input, inputs))
		}
	}
	for _, link := range written.From {
		check("from", link.Input, link.Line)
	}
	for _, mapping := range written.Map {
		check("map", mapping.Input, mapping.Line)
	}
}

// source returns the object that a port belongs to, if it is there to be read.
func (c *checker) source(reader *Object, port dataflow.Port, setting string, line int) *Object {
	if c.written[port.Object] == nil {
		reader.problem(setting, line, "%s", component.Unknown("object", port.Object, slices.Sorted(maps.Keys(c.written))))
		return nil
	}
	switch o := c.object(port.Object); {
	case o.Kind == nil || len(o.lowerings) == 0:
	case !slices.Contains(o.Kind.AllOutputs(), port.Output):
		reader.problem(setting, line, "%s: %s", o.Name, component.Unknown("output", port.Output, o.Kind.AllOutputs()[1:]))
	case o.Kind.Group == component.Destinations && port.Output == "":
		reader.problem(setting, line, "%s is a destination, and hands nothing on; link to what feeds it", o.Name)
	default:
		return o
	}
	return nil
}

func (c *checker) checkBindings() []Problem {
	var bindable []string
	for _, object := range c.Flow.Objects {
		if kind := component.Find(object.Kind); kind != nil && len(kind.Extensions) > 0 {
			bindable = append(bindable, object.Name)
		}
	}
	var problems []Problem
	for _, name := range slices.Sorted(maps.Keys(c.options.Bindings)) {
		if !slices.Contains(bindable, name) {
			problems = append(problems, Problem{Level: component.Invalid, Cause: "cannot bind a file: " + component.Unknown("source or destination", name, bindable)})
		}
	}
	return problems
}

// checkTargets finds the files that cannot be written, or would be written twice.
func (c *checker) checkTargets() {
	writers := map[string]string{}
	for _, object := range c.Flow.Objects {
		o := c.objects[object.Name]
		if len(o.lowerings) == 0 || o.lowerings[0].File == nil || o.Kind.Group != component.Destinations {
			continue
		}
		path, line := o.lowerings[0].File.Op.(plan.Write).Path, object.Settings.Get("path").Line
		if err := staged.Probe(path); err != nil {
			o.Problems = append(o.Problems, Problem{Level: component.Unwritable, Object: o.Name, Setting: "path", Line: line, Cause: fmt.Sprintf("cannot write %s: %v", path, err)})
		}
		if other, taken := writers[staged.Resolve(path)]; taken {
			o.problem("path", line, "%s writes %s too, and one would replace the other", other, path)
		}
		writers[staged.Resolve(path)] = o.Name
	}
}
