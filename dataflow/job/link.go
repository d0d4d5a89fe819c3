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
	// above has the fields of the root's ancestors, if it is a collection, the nearest first.
	above []component.Field
	// repeater is the object beside the link that may repeat its records.
	repeater string
}

// feed works out the records that arrive at an input and, with the first, at the mapping groups.
func (c *checker) feed(o *Object, input string, first bool) {
	written := o.written
	t := trunk{checker: c, reader: o, views: map[dataflow.Port][]component.Field{{}: nil}}
	switch link, linked := written.Link(input); {
	case linked:
		if from := c.source(o, link.From, "from", link.Line); from != nil {
			s := from.own().Outputs[link.From.Output]
			t.root, t.port, t.views[link.From] = link.From, s.Port, s.Fields
			t.seeAncestors(from.own().Collections)
		}
	case (o.Kind.RecordLevel || o.Kind.Alone) && first:
		t.port = plan.New(plan.Series{Count: 1}).Port(0)
		t.port.Node.Phase = o.Phase
	case input == "":
		o.problem("from", written.Line, "nothing is linked to it")
	default:
		o.problem("from", written.Line, "nothing is linked to its %s input", input)
	}
	if t.port.Node == nil {
		return
	}
	t.passAll(func(m dataflow.Mapping) bool {
		return m.Input == input || first && slices.Contains(o.Ports.Groups, m.Input)
	})
	s := t.mapped(o, input, t.root, t.views[t.root])
	if first {
		for _, group := range o.Ports.Groups {
			o.inputs[group] = t.mapped(o, group, t.root, nil)
		}
	}
	if slices.ContainsFunc(o.Ports.Inputs, func(other string) bool { return o.inputs[other].Port == t.port }) {
		t.port = plan.New(plan.Compute{}, t.port).Port(0) // so that an account can tell the two inputs apart
	}
	if s.Known() {
		o.inputs[input] = s.At(t.port)
	}
}

// seeAncestors lets a link from a collection map the fields of the outputs above it.
func (t *trunk) seeAncestors(collections []component.Collection) {
	named := func(name string) component.Collection {
		if i := slices.IndexFunc(collections, func(c component.Collection) bool { return c.Name == name }); i >= 0 {
			return collections[i]
		}
		return component.Collection{}
	}
	own := named(t.root.Output)
	parent := own.Parent
	for _, fields := range own.Above {
		t.views[dataflow.Port{Object: t.root.Object, Output: parent}], t.above = fields, append(t.above, fields...)
		parent = named(parent).Parent
	}
}

// passAll takes the trunk through the objects that some of the reader's mappings
// name, whatever their order: those with a link, then the others, and one that
// repeats records last.
func (t *trunk) passAll(wanted func(dataflow.Mapping) bool) {
	var mappings []dataflow.Mapping
	turns := map[string][2]int{}
	for _, m := range t.written[t.reader.Name].Map {
		if !wanted(m) || m.From.Object == "" || m.From.Object == t.root.Object && t.views[m.From] != nil {
			continue
		}
		if beside := t.source(t.reader, m.From, "map", m.Line); beside != nil {
			turn := 2*column.Bool(beside.own().Repeats) + column.Bool(!t.leadsToRoot(m.From))
			turns[beside.Name], mappings = [2]int{int(turn), slices.Index(t.Flow.Objects, t.written[beside.Name])}, append(mappings, m)
		}
	}
	slices.SortStableFunc(mappings, func(a, b dataflow.Mapping) int {
		x, y := turns[a.From.Object], turns[b.From.Object]
		return slices.Compare(x[:], y[:])
	})
	for _, m := range mappings {
		t.pass(m.From, m.Line)
	}
}

// leadsToRoot reports whether the first links of a port's object lead back to the trunk's own.
func (t *trunk) leadsToRoot(port dataflow.Port) bool {
	for port != t.root && t.objects[port.Object] != nil && len(t.objects[port.Object].Ports.Inputs) > 0 {
		link, _ := t.written[port.Object].Link(t.objects[port.Object].Ports.Inputs[0])
		port = link.From
	}
	return port == t.root && port.Object != ""
}

// mapped returns the fields that an object's map gives an input, or else the unmapped ones.
func (t *trunk) mapped(o *Object, input string, link dataflow.Port, unmapped []component.Field) component.Stream {
	var fields []component.Field
	mapped, known := false, true
	for _, mapping := range o.written.Map {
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
		fields = unmapped
	}
	return component.Stream{Port: t.port, Fields: fields}
}

func (t *trunk) field(o *Object, mapping dataflow.Mapping, from dataflow.Port) (component.Field, bool) {
	if !t.pass(from, mapping.Line) {
		return component.Field{}, false
	}
	view := component.Stream{Port: t.port, Fields: t.views[from]}
	if from == t.root {
		view.Fields = slices.Concat(view.Fields, t.above)
	}
	field, found := view.Find(mapping.Field)
	if !found {
		view = view.WithMembers()
		field, found = view.Find(mapping.Field)
		t.port = view.Port
	}
	switch {
	case !found:
		o.problem("map", mapping.Line, "%s: %s", cmp.Or(from.String(), "without a link"), component.Unknown("field", mapping.Field, slices.Concat(view.Layout(), component.MemberFields(view.Layout())).Names()))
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
	input := beside.Ports.Inputs[0]
	link, _ := t.written[beside.Name].Link(input)
	if !t.pass(link.From, line) {
		return false
	}
	// An object with records of its own may have to work again behind another one.
	// Its first lowering then still counts its messages, and feeds its errors output.
	original, hasRecords := beside.own().Outputs[""], t.leadsToRoot(port)
	lowered := t.lower(beside, t.mapped(beside, input, link.From, t.views[link.From]), hasRecords, t.others(beside)...)
	if hasRecords && original.Known() {
		t.reader.originals = append(t.reader.originals, original.Port.Node)
	} else if !hasRecords && t.diverted[beside.Name] && t.diverts != beside.Name {
		t.reader.problem("map", line, "%s has no records of its own for its errors output; link %s to it", beside.Name, t.root)
		return false
	}
	if lowered.Repeats && t.repeater != "" && t.repeater != beside.Name {
		t.reader.problem("map", line, "%s and %s both return all matches, and only one such lookup may stand beside a link; put them in line", t.repeater, beside.Name)
		return false
	} else if lowered.Repeats {
		t.repeater = beside.Name
	}
	out := lowered.Outputs[""]
	if out.Known() {
		t.port, t.views[port] = out.Port, out.Fields
	}
	return out.Known()
}

// others lists the objects that the trunk has passed, and that do not feed one.
func (t *trunk) others(beside *Object) (names []string) {
	upstream := t.Flow.Upstream(beside.Name)
	for port := range t.views {
		if port.Object != t.root.Object && port.Object != "" && !upstream[port.Object] {
			names = append(names, t.env.Prefix+port.Object)
		}
	}
	return names
}
