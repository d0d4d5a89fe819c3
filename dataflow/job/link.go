package job

import (
	"cmp"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A trunk is the records of one link, on their way through the objects that
// stand beside it. Those only append columns, so all their fields stay in reach.
type trunk struct {
	*checker
	reader *Object
	root   dataflow.Port
	port   plan.Port
	// views has the fields of each port that the trunk has passed.
	views map[dataflow.Port][]component.Field
}

// feed returns the records that arrive at an input.
func (c *checker) feed(o *Object, input string) component.Stream {
	written := c.written[o.Name]
	t := trunk{checker: c, reader: o, views: map[dataflow.Port][]component.Field{{}: nil}}
	switch link, linked := written.Link(input); {
	case linked:
		from := c.source(o, link.From, "from", link.Line)
		if from == nil {
			return component.Stream{}
		}
		s := from.lowerings[0].Outputs[link.From.Output]
		t.root, t.port, t.views[link.From] = link.From, s.Port, s.Fields
	case o.Kind.RecordLevel:
		t.port = plan.New(plan.Single{}).Port(0)
	case input == "":
		o.problem("from", written.Line, "nothing is linked to it")
	default:
		o.problem("from", written.Line, "nothing is linked to its %s input", input)
	}
	if t.port.Node == nil {
		return component.Stream{}
	}
	return t.mapped(o, input, t.root)
}

// mapped applies an object's map, if it has one, to the fields of its link.
func (t *trunk) mapped(o *Object, input string, link dataflow.Port) component.Stream {
	var fields []component.Field
	mapped, known := false, true
	for _, mapping := range t.written[o.Name].Map {
		if mapping.Input != input {
			continue
		}
		field, ok := t.field(o, mapping, cmp.Or(mapping.From, link))
		if slices.ContainsFunc(fields, func(f component.Field) bool { return f.Name == mapping.To }) {
			o.problem("map", mapping.Line, "two entries feed the field %s", column.Quote(mapping.To))
		}
		fields, mapped, known = append(fields, field.Named(mapping.To)), true, known && ok
	}
	if !known {
		return component.Stream{}
	} else if !mapped {
		fields = t.views[link]
	}
	return component.Stream{Port: t.port, Fields: fields}
}

func (t *trunk) field(o *Object, mapping dataflow.Mapping, from dataflow.Port) (component.Field, bool) {
	if !t.pass(from, mapping.Line) {
		return component.Field{}, false
	}
	view := component.Stream{Fields: t.views[from]}
	field, found := view.Find(mapping.Field)
	switch {
	case !found:
		o.problem("map", mapping.Line, "%s: %s", cmp.Or(from.String(), "without a link"), component.Unknown("field", mapping.Field, view.Layout().Names()))
	case mapping.Carries == "name":
		name, _ := column.Conversion{To: column.Text.Type()}.Read(field.Name)
		field = component.Field{Field: column.Field{Type: name.Type}, Column: len(t.port.Types())}
		t.port = plan.New(plan.Compute{Formulas: []plan.Formula{{Value: expr.Literal(name)}}}, t.port).Port(0)
	}
	return field, found
}

// pass takes the trunk through the object beside it that has a port, and first
// through those that lead there.
func (t *trunk) pass(port dataflow.Port, line int) bool {
	if _, passed := t.views[port]; passed {
		return true
	}
	beside := t.source(t.reader, port, "map", line)
	if beside == nil {
		return false
	}
	if !beside.Kind.RecordLevel || port.Output != "" {
		t.reader.problem("map", line, "%s cannot stand beside the link from %s: such an object has no input, or leads back to %[2]s through record-level objects alone; use a join",
			port, cmp.Or(t.root.String(), "nothing"))
		return false
	}
	link, _ := t.written[beside.Name].Link("")
	if !t.pass(link.From, line) {
		return false
	}
	out := t.lower(beside, map[string]component.Stream{"": t.mapped(beside, "", link.From)}).Outputs[""]
	if out.Known() {
		t.port, t.views[port] = out.Port, out.Fields
	}
	return out.Known()
}
