package engine

import (
	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

type unnest struct {
	*step
	op plan.Unnest
}

func newUnnest(s *step, op plan.Unnest) unnest {
	s.passingOn().inputs[0].add(op.Column)
	return unnest{s, op}
}

func (u unnest) push(w *worker, _ int, c chunk) error {
	a := &w.arena
	items, ends := column.Items(a, c.Columns[u.op.Column])
	owners := column.Owners(a, ends)
	for from := 0; ; from += u.run.rowsPerBlock() {
		level, to := a.Level(), min(from+u.run.rowsPerBlock(), len(owners))
		fields := column.Fields(a, a.Gather(items, rowsFrom(a, from, to)))
		if err := w.emitRepeated(u.step, c, owners[from:to], to == len(owners), fields...); err != nil || to == len(owners) {
			return err
		}
		a.Release(level)
	}
}
