package engine

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type running struct {
	grouping
	op       plan.Running
	talliers []tallier
	// Once the table is full, records wait, and early takes the tallies of those whose groups it has.
	waiting postponed
	results results
	early   func(*worker, chunk) (add func() error)
}

func newRunning(s *step, op plan.Running) *running {
	r := &running{op: op}
	r.init(s, op.Keys)
	in := s.passingOn().inputs[0]
	in.add(r.reads()...)
	for _, tally := range op.Tallies {
		in.origins = in.origins || tally.Function.CanOverflow()
	}
	r.reset()
	return r
}

// reads lists the columns that the tallies depend on.
func (r *running) reads() []int {
	n := need{columns: make([]bool, len(r.inputs[0].columns))}
	n.add(slices.Concat(r.op.Keys, r.op.Peers)...)
	for _, tally := range r.op.Tallies {
		n.add(tally.Column)
	}
	return n.list()
}

func (r *running) reset() {
	r.talliers = nil
	for _, tally := range r.op.Tallies {
		var t column.Type
		if tally.Column >= 0 {
			t = r.inputs[0].types()[tally.Column]
		}
		r.talliers = append(r.talliers, newTallier(tally, t, r.op.ByCodePoint))
	}
}

func (r *running) push(w *worker, _ int, c chunk) error {
	if !r.clustered {
		return r.take(w, c)
	}
	return r.inClusters(w, c, func(c chunk) error { return r.take(w, c) }, func() error {
		r.reset()
		return nil
	})
}

func (r *running) take(w *worker, c chunk) error {
	ks := makeKeys(&w.arena, pick(c.Columns, r.op.Keys), c.Len)
	r.scout.Fetch(&w.arena, ks)
	postpone := r.postpone(w, c, ks)
	var tally func([]int32) (chunk, []format.Fault)
	if postpone == nil {
		tally = r.prepare(w, c)
	}
	var faults []format.Fault
	out := chunk{last: c.last}
	err := r.turn.take(w, c, func() error {
		if postpone == nil {
			postpone = r.postpone(w, c, ks)
		}
		if postpone != nil {
			out.Batch = w.empty(r.Outputs[0], 0) // so that what follows has had its turn
			return postpone()
		}
		ids := r.table.Number(&w.arena, ks)
		r.scout.Follow(&r.table)
		if traced := r.outputs[0].traced; traced != nil {
			traced.neighbours.note(c.Columns, ids)
		}
		if out, faults = tally(ids); !r.fits(r.table.Len() * r.groupSize(c)) {
			r.overflow()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.emitWithFaults(r.step, out, faults)
}

// prepare returns the function that appends the tallies to a chunk in its turn, given its groups' numbers.
func (r *running) prepare(w *worker, c chunk) func(ids []int32) (chunk, []format.Fault) {
	var peers *column.Vector
	first := len(c.Columns)
	c.Columns = slices.Clip(c.Columns)
	for i, t := range r.Outputs[0][len(r.inputs[0].columns):] {
		c.Columns = append(c.Columns, w.arena.Vector(t, c.Len))
		if f := r.op.Tallies[i].Function; peers == nil && (f == plan.Rank || f == plan.DenseRank) {
			peers = pack(&w.arena, packable(&w.arena, pick(c.Columns, r.op.Peers)), c.Len)
		}
	}
	return func(ids []int32) (_ chunk, faults []format.Fault) {
		for i, tally := range r.op.Tallies {
			var values *column.Vector
			if tally.Column >= 0 {
				values = c.Columns[tally.Column]
			} else if tally.Function != plan.Count {
				values = peers
			}
			r.talliers[i](c.Columns[first+i], values, ids, r.table.Len(), collect(&faults, tally.Field))
		}
		return c, faults
	}
}
