package component

// This file has what the steps of a workflow share: the flows and commands that it runs, one at a time.

import (
	"slices"

	"sluice/dataflow/plan"
)

// A Step is a flow or a command that a flow runs.
type Step struct {
	Node *plan.Node
	// Writes is nil where that is not known.
	Writes *Writes
}

// step calls a service after all the steps of its phase that come before it. No rule for errors softens a failure.
func (b *Builder) step(s Stream, fields []Field, op plan.Call, writes *Writes) (out Stream, answer []Field) {
	op.Use = plan.Use{System: "steps", Effect: plan.Changes, Anywhere: true}
	b.under(Rule{}, func() { out, answer = b.ask(s, fields, op) })
	b.env.Steps = append(b.env.Steps, Step{out.Port.Node, writes})
	if writes != nil { // for the sources of later phases
		b.env.add(writes, b.phase, func(phase int) bool { return phase != earlier })
	}
	return out, answer
}

// earlier is the phase, for a flow that is run, of what was written before it started.
const earlier = -1

// writtenBefore returns what will be there when the object's records come, and whether that is all.
func (b *Builder) writtenBefore() (before *Writes, known bool) {
	before, known = new(Writes), true
	before.add(b.env.Writes, earlier, func(phase int) bool { return phase < b.phase })
	upstream := plan.Order(b.Input("").Port.Node)
	for _, step := range b.env.Steps {
		if step.Node.Phase >= b.phase && !slices.Contains(upstream, step.Node) {
			continue
		} else if known = known && step.Writes != nil; step.Writes != nil {
			before.add(step.Writes, earlier, func(phase int) bool { return phase != earlier })
		}
	}
	return before, known
}

// add takes over what others write in some phases, as written in one.
func (w *Writes) add(others *Writes, phase int, counts func(phase int) bool) {
	for _, written := range others.Written {
		if counts(written.Phase) {
			written.Phase = phase
			w.Written = append(w.Written, written)
		}
	}
	for _, changed := range others.Changed {
		if counts(changed.Phase) {
			changed.Phase = phase
			w.Changed = append(w.Changed, changed)
		}
	}
}
