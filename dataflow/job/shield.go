package job

// This file keeps a rename from changing what a later object does.

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// worksAs reports whether the object does to its records what another check of it does, whatever the fields are called.
func (o *Object) worksAs(other *Object) bool {
	if !o.isLowered() || !other.isLowered() || o.failed() || other.failed() {
		return !o.failed() || other.failed()
	}
	columns := func(o *Object) (all [][]int) {
		for _, output := range o.OutputNames() {
			all = append(all, o.own().Outputs[output].Columns())
		}
		return all
	}
	return slices.EqualFunc(columns(o), columns(other), slices.Equal) && plan.Work(o.work()) == plan.Work(other.work())
}

func (o *Object) failed() bool {
	return slices.ContainsFunc(o.Problems, func(p Problem) bool { return p.Level > component.Notice })
}

// work is the object's nodes, with those that nothing reads.
func (o *Object) work() []*plan.Node {
	ends := slices.Concat(o.own().Checks, []*plan.Node{o.own().File})
	if o.called != nil {
		ends = append(ends, o.called.ends()...)
	}
	return o.nodes(ends...)
}

// shield returns the flow in which one object gets the renamed fields under their old names.
func (f *follower) shield(written *dataflow.Object, checked map[string]*Object) *dataflow.Flow {
	edited := f.relinked(written)
	for i, link := range written.From {
		names := f.outputs[link.From]
		if len(names) == 0 || slices.ContainsFunc(written.Map, func(m dataflow.Mapping) bool { return m.Input == link.Input }) {
			continue
		}
		for _, field := range checked[link.From.Object].Output(edited.From[i].From.Output).Layout {
			m := dataflow.Mapping{To: field.Name, Field: field.Name, Input: link.Input}
			for old, name := range names {
				if name == field.Name {
					m.To = old
				}
			}
			edited.Map = append(edited.Map, m)
		}
	}
	return f.flow.WithObject(edited)
}
