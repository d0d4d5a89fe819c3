package engine

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// stretches runs the steps of a plan.Presorted again and again, each time on the records of
// the next few keys. Its operators start anew for each stretch, and spill if one key has too many.
type stretches struct {
	steps     []*step
	entrances []*entrance
	// bound is the key that the latest stretch ended before.
	bound []byte
	// busy counts the steps that have not finished it, and final says that it is the last.
	busy  int
	final bool
}

// blocksPerSlice is how far a task gets towards an entrance before the other inputs may catch up.
func (r *run) blocksPerSlice() int { return int(min(max(r.budget.limit/int64(32*r.BlockSize), 1), 12)) }

// findStretches takes over the presorted parts that would else keep all their records.
func (r *run) findStretches() {
	parts := map[*plan.Presorted]*stretches{}
	var all []*stretches
	for _, s := range r.steps {
		if s.Presorted == nil || r.Trace {
			continue
		} else if parts[s.Presorted] == nil {
			parts[s.Presorted] = new(stretches)
			all = append(all, parts[s.Presorted])
		}
		parts[s.Presorted].steps = append(parts[s.Presorted].steps, s)
	}
	r.stretches = slices.DeleteFunc(all, func(p *stretches) bool { return !p.applies() })
	for _, p := range r.stretches {
		for _, s := range p.steps {
			if s.stretches = p; isEntrance(s) {
				e := newEntrance(s.operator.(*ordered))
				s.operator, p.entrances = e, append(p.entrances, e)
			}
		}
	}
	r.tasks = slices.DeleteFunc(r.tasks, func(t *task) bool { return t.step.stretches != nil })
}

func isEntrance(s *step) bool {
	return slices.ContainsFunc(s.Inputs, func(in plan.Port) bool { return in.Node.Presorted != s.Presorted })
}

// applies reports whether some step absorbs its records, and all of them come in under keys that can be compared.
func (p *stretches) applies() bool {
	var keys []column.Type
	absorbs := false
	for _, s := range p.steps {
		if a, ok := s.operator.(absorber); ok && a.absorbs(len(s.inputs)-1) {
			absorbs = true
		}
		if s.Phase != p.steps[0].Phase {
			return false
		} else if !isEntrance(s) {
			continue
		}
		op, ok := s.Op.(plan.Ordered)
		own := pick(s.Outputs[0], op.Columns())
		if !ok || keys != nil && !slices.Equal(keys, own) {
			return false
		}
		keys = own
	}
	return absorbs && keys != nil
}

// goesOn reports whether a step will have another stretch.
func (p *stretches) goesOn() bool { return p != nil && !p.final }

// lagging is the entrance whose input must go on before there is a further stretch, or nil if all have ended.
func (p *stretches) lagging() (last *entrance) {
	for _, e := range p.entrances {
		if !e.inputs[0].ended && (last == nil || bytes.Compare(e.key, last.key) < 0) {
			last = e
		}
	}
	return last
}

// start gives the tasks of the next stretch, if it is time for one.
func (p *stretches) start() (tasks []*task) {
	last := p.lagging()
	if p.busy > 0 || p.final || last != nil && bytes.Compare(last.key, p.bound) <= 0 {
		return nil
	}
	if p.final, p.busy = last == nil, len(p.steps); !p.final {
		p.bound = last.key
	}
	for _, s := range p.steps {
		if len(s.inputs) == 0 || isEntrance(s) {
			tasks = append(tasks, &task{step: s})
			continue
		}
		for _, l := range s.inputs {
			l.ended = false
		}
	}
	return tasks
}

// renewed is a step's operator for the next stretch.
func (s *step) renewed() operator {
	switch o := s.operator.(type) {
	case *entrance:
		return o
	case *join:
		return o.renewed()
	}
	return s.run.newOperator(s)
}
