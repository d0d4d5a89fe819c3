package job

import (
	"slices"

	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// A FieldAt is a field of one of an object's outputs, or of one of its inputs.
type FieldAt struct {
	Object, Port, Field string
	Input               bool
}

// Lineage lists the fields whose values go into a field of an output, that field, and those into which its values go.
func (j *Job) Lineage(object, output, field string) []FieldAt {
	return j.lineage(FieldAt{Object: object, Port: output, Field: field})
}

// InputLineage is Lineage for a field as it arrives.
func (j *Job) InputLineage(object, input, field string) []FieldAt {
	return j.lineage(FieldAt{object, input, field, true})
}

type placedField struct {
	FieldAt
	cell plan.Cell
}

func (j *Job) placedFields() (all []placedField) {
	add := func(at FieldAt, s component.Stream) {
		for _, field := range s.Fields {
			if at.Field = field.Name; s.Known() {
				all = append(all, placedField{at, plan.Cell{Port: s.Port, Column: field.Column}})
			}
		}
	}
	for _, written := range j.Flow.Objects {
		o := j.objects[written.Name]
		if o == nil || !o.isLowered() {
			continue
		}
		for _, input := range slices.Concat(o.Ports.Inputs, o.Ports.Groups) {
			add(FieldAt{Object: o.Name, Port: input, Input: true}, o.inputs[input])
		}
		for _, lowered := range o.lowerings {
			for _, output := range o.OutputNames() {
				add(FieldAt{Object: o.Name, Port: output}, lowered.Outputs[output])
			}
		}
	}
	return all
}

func (j *Job) lineage(of FieldAt) (related []FieldAt) {
	fields := j.placedFields()
	before, after := map[plan.Cell]bool{}, map[plan.Cell]bool{}
	var rise func(plan.Cell)
	rise = func(c plan.Cell) {
		if !before[c] {
			before[c] = true
			for _, from := range c.Feeds() {
				rise(from)
			}
		}
	}
	var follows func(plan.Cell) bool
	follows = func(c plan.Cell) bool {
		if _, known := after[c]; !known {
			after[c] = slices.ContainsFunc(c.Feeds(), follows)
		}
		return after[c]
	}
	for _, field := range fields {
		if field.FieldAt == of {
			rise(field.cell)
			after[field.cell] = true
		}
	}
	// Objects that only rename share their columns, also with those on other branches.
	upstream, seen := j.Flow.Upstream(of.Object), map[FieldAt]bool{}
	downstream := j.downstream(of.Object)
	for _, field := range fields {
		if !seen[field.FieldAt] && (upstream[field.Object] && before[field.cell] || downstream[field.Object] && follows(field.cell)) {
			related, seen[field.FieldAt] = append(related, field.FieldAt), true
		}
	}
	return related
}

// downstream has an object and all that read it, directly or not.
func (j *Job) downstream(object string) map[string]bool {
	readers := map[string][]string{}
	for _, o := range j.Flow.Objects {
		for _, port := range o.Sources() {
			readers[port.Object] = append(readers[port.Object], o.Name)
		}
	}
	found := map[string]bool{}
	for queue := []string{object}; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, readers[queue[0]]...)
		}
	}
	return found
}
