package engine

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// groupSize is about the most bytes that the state of one group comes to, with values like a chunk's.
func (r *running) groupSize(c chunk) (size int) {
	for _, tally := range r.op.Tallies {
		if size += 12; tally.Function == plan.RowNumber || tally.Function == plan.Leader {
			continue
		}
		each := 48
		for _, read := range append(slices.Clip(r.op.Peers), tally.Column) {
			if read >= 0 {
				each += averageSize(c.Columns[read])
			}
		}
		size += (1 + tally.Rows) * each
	}
	return size
}

// overflow closes the table to new groups.
func (r *running) overflow() {
	in := r.inputs[0]
	parts := r.newScatter(r.run.newDealer(), in.types(), r.reads(), false)
	// An inner plan's records have the turn number before the tallies.
	types := slices.Concat(parts.like.types, r.Outputs[0][len(in.columns):])
	r.results = results{step: r.step, like: newStore(types, columnsFrom(len(parts.like.types), len(types)), false), number: len(in.columns)}
	r.early = r.results.start()
	kept := need{columns: make([]bool, len(in.columns))}
	kept.inherit(r.outputs[0].need)
	r.waiting = postponed{like: newStore(in.types(), kept.list(), in.origins), spool: spool{file: r.file}}
	r.parts.Store(parts)
}

// postpone returns what to do with a chunk in its turn once the table is full, and until then nil.
func (r *running) postpone(w *worker, c chunk, ks keyed.Keys) func() error {
	bare := column.Batch{Len: c.Len, Columns: c.Columns}
	d := r.divide(w, bare, ks)
	if d == nil {
		return nil
	}
	wait := r.waiting.prepare(w, c, d.numbers)
	known := chunk{Batch: column.Batch{Len: len(d.rows), Columns: make([]*column.Vector, len(c.Columns)+1)}}
	for _, read := range r.parts.Load().like.columns {
		known.Columns[read] = w.arena.Gather(append(slices.Clip(c.Columns), d.numbers)[read], d.rows)
	}
	tally := r.prepare(w, known)
	return func() error {
		out, faults := tally(d.ids)
		if len(faults) > 0 {
			slices.SortStableFunc(faults, byRow)
			out = w.mark(&step{Node: &plan.Node{Quiet: true}, outputs: r.outputs}, out, column.Error, faults)
		}
		return inOrder(wait, d.spill, r.early(w, out))
	}
}

func (r *running) holdsBack() bool { return r.parts.Load() != nil }

// produce tallies the parts, and then emits the records that have waited.
func (r *running) produce() (feed, error) {
	r.table, r.talliers = keyed.Table{}, nil
	r.account.hold(0)
	err := inOrder(r.results.end, func() error {
		return r.parts.Load().eachPart(func(part plan.Port, _ bool) error {
			_, err := r.runInner(r.results.from(plan.New(r.op, part).Port(0)))
			return cmp.Or(err, r.results.end())
		})
	})
	if err != nil {
		return feed{}, err
	}
	return r.waiting.rejoin(r.run, r.results.like, r.results.runs, func(w *worker, c chunk, found column.Batch) error {
		c.Columns = slices.Concat(c.Columns, found.Columns[r.results.number+1:])
		return w.emitTold(r.step, c, found)
	})
}

// averageSize is the bytes of text that one of a vector's values has.
func averageSize(v *column.Vector) (size int) {
	if v == nil || !v.HasSpans() || v.Len() == 0 {
		return 0
	}
	const sample = 16
	for i := range sample {
		size += len(v.Text(i * v.Len() / sample))
	}
	return size / sample
}
