package job

import (
	"maps"
	"math"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/staged"
)

// A checker lowers a flow's objects, each after those that it reads.
type checker struct {
	*Job
	written map[string]*dataflow.Object
	// diverted has the objects whose errors output is read.
	diverted map[string]bool
	phases   map[string]int
	// firstPhase is that of the calling object, and calls the files of the flows that led here.
	firstPhase int
	calls      []string
}

func newChecker(flow *dataflow.Flow, options Options, all *shared, env *component.Environment) *checker {
	c := &checker{
		Job:     &Job{Flow: flow, options: options, env: env, shared: all, objects: map[string]*Object{}},
		written: map[string]*dataflow.Object{}, diverted: divertedIn(flow),
	}
	env.Folder, env.Bindings, env.Edited, env.Subflows = options.Folder, options.Bindings, options.Only, c
	env.Children = children{c}
	env.Connections.Folders = slices.Concat([]string{options.Folder}, env.Connections.Folders)
	if options.Path != "" {
		c.calls = append(slices.Clip(options.calls), staged.Resolve(options.Path))
	}
	for _, object := range flow.Objects {
		c.written[object.Name] = object
	}
	return c
}

func divertedIn(flow *dataflow.Flow) map[string]bool {
	diverted := map[string]bool{}
	for _, object := range flow.Objects {
		for _, port := range object.Sources() {
			diverted[port.Object] = diverted[port.Object] || port.Output == component.ErrorsOutput
		}
	}
	return diverted
}

// checkObjects goes phase by phase, so that a source knows what an earlier phase writes.
func (c *checker) checkObjects() {
	c.Problems = slices.Concat(c.Problems, Vet(c.Flow), c.settleParameters(), c.checkBindings())
	c.settlePhases()
	for _, object := range c.Flow.Objects {
		if kind := component.Find(object.Kind); kind != nil && kind.Group == component.Destinations {
			kind.Announce(c.env, object, c.phases[object.Name])
		}
	}
	last := math.MaxInt
	if only := c.options.Only; only != "" {
		last = c.phases[only]
	}
	for _, object := range slices.SortedStableFunc(slices.Values(c.Flow.Objects), func(a, b *dataflow.Object) int {
		return c.phases[a.Name] - c.phases[b.Name]
	}) {
		kind := component.Find(object.Kind)
		writesEarlier := c.phases[object.Name] < last && kind != nil && kind.Group == component.Destinations
		if c.options.Only == "" || c.options.Only == object.Name || writesEarlier {
			c.object(object.Name)
		}
	}
}

func (c *checker) gatherProblems() {
	for _, object := range c.Flow.Objects {
		if o := c.objects[object.Name]; o != nil {
			c.Problems = append(c.Problems, o.Problems...)
		}
	}
}

// object checks an object once, and returns what it found.
func (c *checker) object(name string) *Object {
	if o := c.objects[name]; o != nil {
		return o
	}
	written := c.written[name]
	o := &Object{Name: name, Kind: component.Find(written.Kind), Phase: c.phases[name], inputs: map[string]component.Stream{}}
	o.job, o.written, o.path = c.Job, written, c.env.Prefix+name
	if c.objects[name] = o; o.Kind == nil {
		return o
	}
	o.Summary, o.Ports = o.Kind.Summary(written.Settings), o.Kind.Ports(c.env, written)
	o.checkInputNames()
	for i, input := range o.Ports.Inputs {
		c.feed(o, input, i == 0)
	}
	for _, input := range slices.Concat(o.Ports.Inputs, o.Ports.Groups) {
		o.Inputs = append(o.Inputs, fieldsOf(input, o.inputs[input]))
	}
	c.followInputs(o)
	lowered := c.lower(o, o.mainInput(), false)
	o.Problems = append(o.Problems, lowered.Problems...)
	o.Unshaped, o.Proposed, o.Offers = lowered.Unshaped, lowered.Proposed, lowered.Offers
	c.Sampled = c.Sampled || lowered.Sampled
	for _, output := range o.Ports.Outputs {
		o.Outputs = append(o.Outputs, fieldsOf(output, lowered.Outputs[output]))
	}
	for _, collection := range lowered.Collections {
		o.Collections = append(o.Collections, fieldsOf(collection.Name, collection.Stream))
	}
	return o
}

// lower lowers an object with some records at its first input, unless that was
// done already. isCopy says that its first lowering runs too, and counts the messages.
func (c *checker) lower(o *Object, main component.Stream, isCopy bool, others ...string) *component.Lowered {
	for _, done := range o.lowerings {
		if done.input == main.Port {
			return done.Lowered
		}
	}
	inputs := maps.Clone(o.inputs)
	if len(o.Ports.Inputs) > 0 {
		inputs[o.Ports.Inputs[0]] = main
	}
	lowered := o.Kind.Lower(c.env, component.Request{
		Object: o.written, Ports: o.Ports, Inputs: inputs, ErrorsLinked: c.diverted[o.Name], Phase: o.Phase, Copy: isCopy, Others: others,
	})
	o.lowerings = append(o.lowerings, lowering{main.Port, lowered})
	return lowered
}

func (o *Object) checkInputNames() {
	check := func(setting, input string, line int) {
		switch inputs, groups := o.Ports.Inputs, o.Ports.Groups; {
		case slices.Contains(inputs, input), setting == "map" && slices.Contains(groups, input):
		case len(inputs) == 0:
			o.problem(setting, line, "it has no input")
		case len(groups) > 0 && setting == "map":
			o.problem(setting, line, "%s", component.Unknown("mapping group", input, groups))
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
	for _, link := range o.written.From {
		check("from", link.Input, link.Line)
	}
	for _, mapping := range o.written.Map {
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
	case o.Kind == nil || !o.isLowered():
	case !slices.Contains(o.OutputNames(), port.Output):
		if !o.own().Failed() || o.Kind.MorePorts == "" && o.Outputs[0].Known { // or its own problem may hide the output
			reader.problem(setting, line, "%s", o.lacks(port.Output))
		}
	case o.Phase > reader.Phase:
		reader.problem("phase", line, "it runs in phase %d, before %s, which it reads, in phase %d", reader.Phase, o.Name, o.Phase)
	case o.Kind.Group == component.Destinations && port.Output == "":
		reader.problem(setting, line, "%s is a destination, and hands nothing on; link to what feeds it", o.Name)
	default:
		return o
	}
	return nil
}

// requireRecords makes sure that no object is left without its records while no problem says why.
func (c *checker) requireRecords() {
	if c.Err() != nil {
		return
	}
	for o := range c.all() {
		if slices.ContainsFunc(o.Inputs, func(f Fields) bool { return !f.Known }) {
			c.Problems = append(c.Problems, Problem{Level: component.Invalid, Object: o.path, Cause: "no records can arrive at it"})
		}
	}
}
