package job

import (
	"fmt"
	"maps"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// An Object is what the check found out about one of the flow's objects.
type Object struct {
	Name    string
	Kind    *component.Kind // nil if it is not known
	Summary string
	Phase   int
	Ports   component.Ports
	// Inputs are the fields that arrive, after any map, for each of Ports.Inputs and then of Ports.Groups.
	Inputs []Fields
	// Outputs are the fields handed on, for each of Ports.Outputs.
	Outputs []Fields
	// Collections are the further outputs that have a record for each item of a collection, such as Orders/Details.
	Collections []Fields
	// Unshaped is the fields that it would hand on if it had no layout. A source
	// has none: without a layout, it proposes one.
	Unshaped column.Layout
	// Proposed holds what settings that were left out come to, or should be:
	// a source's separator and layout, a join's keys.
	Proposed dataflow.Value
	// Offers lists the values that some text settings can have, such as a workbook's sheets.
	Offers   map[string][]string
	Problems []Problem

	job     *Job
	written *dataflow.Object
	// path is its name, behind those of the subflow objects that lead to it.
	path string
	// lowerings has the object on its own input first, and then beside any links.
	lowerings []lowering
	inputs    map[string]component.Stream
	// originals are the first lowerings of the objects that were copied to stand beside its links.
	originals []*plan.Node
	// call and called are a subflow object's use of its flow, and that flow checked.
	call   *component.Call
	called *Job
}

// Fields are those of one input or output.
type Fields struct {
	Name   string
	Layout column.Layout
	// Known is false where a problem here or upstream hides the fields.
	Known bool
}

type lowering struct {
	input plan.Port
	*component.Lowered
}

func (o *Object) isLowered() bool { return len(o.lowerings) > 0 }

// own is the object lowered on its own input.
func (o *Object) own() lowering { return o.lowerings[0] }

// Input returns the fields that a setting can name, by its Setting.Input: those of
// an input or of a table that the object reads by itself. "" is the first input.
func (o *Object) Input(name string) Fields {
	if o.isLowered() {
		if table, ok := o.own().Tables[name]; ok {
			return fieldsOf(name, table)
		}
	}
	if name == "" && len(o.Inputs) > 0 {
		return o.Inputs[0]
	}
	return fieldsNamed(o.Inputs, name)
}

// Output returns the fields of one output.
func (o *Object) Output(name string) Fields {
	return fieldsNamed(slices.Concat(o.Outputs, o.Collections), name)
}

// OutputNames lists Ports.Outputs, and then the collections.
func (o *Object) OutputNames() []string {
	names := slices.Clone(o.Ports.Outputs)
	for _, c := range o.Collections {
		names = append(names, c.Name)
	}
	return names
}

// IsAbove reports whether a collection stands in an output, at any depth.
func (o *Object) IsAbove(output, collection string) bool {
	parent, known := o.parentOf(collection)
	return known && (parent == output || o.IsAbove(output, parent))
}

func (o *Object) parentOf(collection string) (string, bool) {
	for _, c := range o.own().Collections {
		if c.Name == collection {
			return c.Parent, true
		}
	}
	return "", false
}

// Holder returns the output whose field a map entry names: the given one or, for a collection, its nearest ancestor that has it.
func (o *Object) Holder(output, field string) string {
	has := func(output string) bool {
		layout := o.Output(output).Layout
		return layout.Index(field) >= 0 || component.MemberFields(layout).Index(field) >= 0
	}
	for at, known := output, len(o.Collections) > 0; known; at, known = o.parentOf(at) {
		if has(at) {
			return at
		}
	}
	return output
}

// Tables lists the names besides those of its inputs for which Input has fields.
func (o *Object) Tables() []string {
	if !o.isLowered() {
		return nil
	}
	return slices.Collect(maps.Keys(o.own().Tables))
}

func fieldsNamed(all []Fields, name string) Fields {
	if i := slices.IndexFunc(all, func(f Fields) bool { return f.Name == name }); i >= 0 {
		return all[i]
	}
	return Fields{Name: name}
}

func (o *Object) mainInput() component.Stream {
	if len(o.Ports.Inputs) == 0 {
		return component.Stream{}
	}
	return o.inputs[o.Ports.Inputs[0]]
}

func fieldsOf(name string, s component.Stream) Fields { return Fields{name, s.Layout(), s.Known()} }

// lacks words an output that the object does not have.
func (o *Object) lacks(output string) string {
	named := slices.DeleteFunc(o.OutputNames(), func(name string) bool { return name == "" })
	if output == "" {
		return fmt.Sprintf("%s has no main output; name one, as in %[1]s/%s", o.Name, named[0])
	}
	return o.Name + ": " + component.Unknown("output", output, named)
}

// nodes lists the operations between the object's inputs and its outputs or other ends, in order.
func (o *Object) nodes(ends ...*plan.Node) (nodes []*plan.Node) {
	seen := map[*plan.Node]bool{}
	for _, s := range o.inputs {
		seen[s.Port.Node] = true
	}
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		if n != nil && !seen[n] {
			seen[n] = true
			for _, input := range n.Inputs {
				visit(input.Node)
			}
			nodes = append(nodes, n)
		}
	}
	for _, lowered := range o.lowerings {
		seen[lowered.input.Node] = true
		for _, output := range o.OutputNames() {
			visit(lowered.Outputs[output].Port.Node)
		}
	}
	for _, end := range ends {
		visit(end)
	}
	return nodes
}
