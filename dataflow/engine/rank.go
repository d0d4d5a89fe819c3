package engine

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

type rank struct {
	*step
	keys  []int
	table keyTable
	seen  []int64
}

func newRank(s *step, op plan.Rank) *rank {
	s.passingOn().inputs[0].add(op.Keys...)
	return &rank{step: s, keys: op.Keys}
}

func (r *rank) push(w *worker, _ int, c chunk) error {
	ks := makeKeys(&w.arena, pick(c.Columns, r.keys), c.Len)
	numbers := w.arena.Vector(column.Integer.Type(), c.Len)
	err := r.turn.take(w, c, func() error {
		ids := r.table.number(&w.arena, ks)
		r.seen = extended(r.seen, r.table.len())
		for i, id := range ids {
			r.seen[id]++
			numbers.Values[i] = r.seen[id]
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.Columns = append(slices.Clip(c.Columns), numbers)
	return w.emit(r.outputs[0], c)
}

// extended returns values with zeros added, up to a length.
func extended[T any](values []T, length int) []T {
	return doubling(values, length-len(values))[:length]
}
