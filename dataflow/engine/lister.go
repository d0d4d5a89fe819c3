package engine

import (
	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A lister makes records that need no reading.
type lister struct {
	*step
	count   int
	columns func(a *column.Arena, from, to int) []*column.Vector
}

func newSeries(s *step, op plan.Series) lister {
	return lister{s, op.Count, func(a *column.Arena, from, to int) []*column.Vector {
		numbers := a.Vector(column.Integer.Type(), to-from)
		for i := range numbers.Values {
			numbers.Values[i] = int64(from + i + 1)
		}
		return []*column.Vector{numbers}
	}}
}

func newValues(s *step, op plan.Values) lister {
	return lister{s, op.Columns[0].Len(), func(a *column.Arena, from, to int) []*column.Vector {
		rows, columns := rowsFrom(a, from, to), make([]*column.Vector, len(op.Columns))
		for i, v := range op.Columns {
			columns[i] = a.Gather(v, rows)
		}
		return columns
	}}
}

func (lister) push(*worker, int, chunk) error { return nil }

func (l lister) produce() (feed, error) {
	return ranges(l.count, l.run.rowsPerBlock(), func(w *worker, from, to int) error {
		return w.emit(l.outputs[0], chunk{Batch: column.Batch{Len: to - from, Columns: l.columns(&w.arena, from, to)}, last: true})
	}), nil
}
