package component

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

var _ = declare[subflow](Kind{
	Name: Subflow, Title: "Subflow", Group: Transformations, Page: "Subflow",
	Help:       "Runs another flow as one object. Records go in through its subflow-input objects, and come out through its subflow-output objects. Subflows may call others, but never themselves. Its skip_errors or keep_errors holds for the objects inside that have neither.",
	Aliases:    []string{"call", "reuse", "mapping", "subgraph"},
	Extensions: []string{dataflow.Extension}, Inputs: []string{},
	MorePorts: "Its inputs and outputs are named after the subflow's subflow-input and subflow-output objects. An only one needs no name.",
	Example: Example{
		Inputs: []string{"item,price\nbolt,10\n"},
		Files: map[string]string{"tax.flow": `sluice: 1
parameters:
  - {name: rate, type: decimal, default: 0.1}
objects:
  - {name: In, kind: subflow-input, layout: [{name: item}, {name: price, type: integer}]}
  - name: Taxed
    kind: expression
    from: In
    fields:
      - name: tax
        expression: price * ${rate}
  - {name: Out, kind: subflow-output, from: Taxed}
`},
		Settings: "path: tax.flow\nparameters:\n  - {name: rate, value: 0.25}",
		Result:   "item,price,tax\nbolt,10,2.5\n",
	},
})

var _ = declare[subflowInput](Kind{
	Name: SubflowInput, Title: "Subflow Input", Group: SubflowEnds, Inputs: []string{},
	Help:    "Hands on the records that the calling flow links to this subflow. Its layout says which fields it takes, and lets the subflow be checked on its own, where it has no records. Without one it takes all that arrive.",
	Example: Example{Settings: "layout:\n  - {name: item}\n  - {name: price, type: integer}", Result: "item,price\n"},
})

var _ = declare[subflowOutput](Kind{
	Name: SubflowOutput, Title: "Subflow Output", Group: SubflowEnds, KeepsFields: true,
	Help:    "Hands records back to the calling flow.",
	Example: Example{Inputs: []string{"item,price\nbolt,10\n"}, Settings: "layout:\n  - {name: item}", Result: "item\nbolt\n"},
})

// The kind that calls a subflow, and those at which records enter and leave it.
const (
	Subflow       = "subflow"
	SubflowInput  = "subflow-input"
	SubflowOutput = "subflow-output"
)

// PathSeparator stands between a subflow object and an object inside it.
const PathSeparator = " > "

// Subflows opens and lowers the flows that a flow calls.
type Subflows interface {
	Load(path string) (*dataflow.Flow, error)
	// Call returns the records of each subflow-output, those that were left out
	// under the call's Rule, and the problems as those of the calling object.
	Call(call Call) (outputs map[string]Stream, caught []Stream, problems []Problem)
}

// A Call is a subflow object's use of its flow.
type Call struct {
	Object     string
	Path       string
	Phase      int
	Rule       Rule
	Parameters map[string]string
	// Arrivals has the records for each subflow-input.
	Arrivals map[string]Stream
}

type subflow struct {
	Path       Path       `key:"path" label:"Flow" required:"true" help:"The flow file to call. Its own paths are relative to itself."`
	Parameters []argument `key:"parameters" label:"Parameters" help:"Values for the subflow's parameters. The others keep their defaults."`
}

type argument struct {
	Name  string `key:"name" label:"Parameter" required:"true" help:"The name that the subflow gives it."`
	Value string `key:"value" label:"Value" help:"Its value in this call."`
}

func (s subflow) summary() string { return fileName(s.Path) }

// ends lists a flow's objects of one kind, and the ports that stand for them.
func ends(flow *dataflow.Flow, kind string) (objects, ports []string) {
	for _, object := range flow.Objects {
		if object.Kind == kind {
			objects = append(objects, object.Name)
		}
	}
	if len(objects) == 1 {
		return objects, []string{""}
	}
	return objects, objects
}

func (s subflow) ports(p *Ports, object *dataflow.Object, env *Environment) {
	if env != nil {
		if flow, err := env.Subflows.Load(env.pathOf(object, s.Path)); err == nil {
			_, p.Inputs = ends(flow, SubflowInput)
			_, outputs := ends(flow, SubflowOutput)
			p.Outputs = slices.DeleteFunc(outputs, func(name string) bool { return name == ErrorsOutput })
			return
		}
	}
	if s.Path == "" && len(object.From) == 0 { // so that a new object can be linked before it is set up
		p.Inputs = []string{""}
	}
	for _, link := range object.From { // until the file is there, keep what is linked
		p.Inputs = append(slices.Clip(p.Inputs), link.Input)
	}
}

// prepare offers the flow's parameters, even before the object is linked.
func (s subflow) prepare(b *Builder) {
	if flow, err := b.env.Subflows.Load(b.Path(s.Path)); err == nil {
		var declared []string
		for _, parameter := range flow.Parameters {
			declared = append(declared, parameter.Name)
		}
		b.Offer("parameters", declared)
	}
}

func (s subflow) lower(b *Builder) {
	call := Call{Object: b.object.Name, Path: b.Path(s.Path), Phase: b.phase, Parameters: map[string]string{}, Arrivals: map[string]Stream{}}
	flow, err := b.env.Subflows.Load(call.Path)
	if err != nil {
		b.Unreadable(err)
		return
	}
	for _, parameter := range s.Parameters {
		if _, twice := call.Parameters[parameter.Name]; twice {
			b.Problem("parameters", "%s is given twice", column.Quote(parameter.Name))
		}
		call.Parameters[parameter.Name] = parameter.Value
	}
	objects, ports := ends(flow, SubflowInput)
	for i, object := range objects {
		call.Arrivals[object] = b.inputs[ports[i]]
	}
	call.Rule = Rule{b.divert, b.general.KeepErrors}
	outputs, caught, problems := b.env.Subflows.Call(call)
	b.caught = append(b.caught, caught...)
	for _, problem := range problems {
		b.report(problem)
	}
	objects, ports = ends(flow, SubflowOutput)
	for i, object := range objects {
		if out := outputs[object]; out.Known() && ports[i] != ErrorsOutput {
			b.Output(ports[i], b.Screen(out))
		}
	}
}

type subflowInput struct{}

func (subflowInput) summary() string { return "from the caller" }

func (subflowInput) lower(b *Builder) {
	s, called := b.env.Arrivals[b.object.Name]
	switch {
	case !called && b.layout == nil:
		b.Problem("layout", "give it a layout, or open this subflow from a flow that calls it")
		return
	case !called:
		s = Stream{Port: b.Add(plan.Series{}).Port(0)}
	case b.general.ClearMessages:
		s = b.unmarked(s)
	default:
		s = b.Screen(s)
	}
	for _, field := range b.layout {
		if _, fed := s.Find(field.Name); called && !fed && field.Default == nil {
			b.Notice("layout", "the caller has no field %s, so it is null", column.Quote(field.Name))
		}
	}
	b.Output("", s)
}

type subflowOutput struct{}

func (subflowOutput) summary() string { return "to the caller" }

func (subflowOutput) lower(b *Builder) {
	if b.object.Name == ErrorsOutput {
		b.Problem("", "every object has an output %s already; give this one another name", ErrorsOutput)
	}
	b.Output("", b.Input(""))
}
