package engine

import (
	"runtime"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// sortKeys returns bytes for each record that order as the records should.
func sortKeys(a *column.Arena, order *column.Order, ordering plan.Ordering, b *column.Batch) *column.Vector {
	keys := a.Vector(column.Binary.Type(), b.Len)
	for row := range b.Len {
		data := keys.Bytes
		for _, key := range ordering.Keys {
			v := b.Columns[key.Column]
			if v.IsNull(row) {
				data = append(data, byte(-column.Bool(!ordering.NullsLowest || key.Descending)))
				continue
			}
			start := len(data)
			if data = order.AppendKey(data, v, row); key.Descending {
				for i := start; i < len(data); i++ {
					data[i] = ^data[i]
				}
			}
		}
		keys.SetAppended(row, data)
	}
	return keys
}

func (w *worker) sortKeys(s *step, ordering plan.Ordering, c chunk) *column.Vector {
	order := local(w, s, func() *column.Order { return new(column.Order) })
	order.ByCodePoint = ordering.ByCodePoint
	return sortKeys(&w.arena, order, ordering, &c.Batch)
}

// A sorter keeps its rows packed, and sorts small entries that point at them. What does not fit becomes sorted runs.
type sorter struct {
	*step
	ordering plan.Ordering
	like     *store

	pages   []page
	size    int
	varying variation
	runs    []*spool
}

func newSorter(s *step, op plan.Sort) *sorter {
	out := s.passingOn().outputs[0]
	s.inputs[0].add(op.Columns()...)
	return &sorter{step: s, ordering: op.Ordering, like: newStore(s.Outputs[0], out.list(), out.origins).withKeys()}
}

func (*sorter) absorbs(int) bool { return true }

func (s *sorter) push(w *worker, _ int, c chunk) error {
	p := s.like.packKeyed(w, c, w.sortKeys(s.step, s.ordering, c))
	var varying variation
	varying.seeAll(p)
	return s.turn.take(w, c, func() error {
		if c.Len == 0 {
			return nil
		}
		const besides = 4 + 2*16 // a row's start, and its entry twice
		s.pages, s.size = append(s.pages, p), s.size+len(p.bytes)+besides*c.Len
		s.varying.merge(varying)
		if s.account.hold(s.size) {
			return nil
		}
		return s.spill()
	})
}

func (s *sorter) spill() error {
	sorted, run := s.run.sortPages(s.like, s.pages, s.varying), &spool{file: s.file}
	s.pages, s.size, s.varying, s.runs = nil, 0, variation{}, append(s.runs, run)
	return sorted.writeTo(s.run, run)
}

func (s *sorter) produce() (feed, error) {
	emit := func(w *worker, c chunk) error { return w.emit(s.outputs[0], c) }
	if s.runs != nil {
		err := s.spill()
		if s.account.hold(0); err != nil {
			return feed{}, err
		}
		return s.run.merged(s.like, s.runs, emit)
	}
	sorted := s.run.sortPages(s.like, s.pages, s.varying)
	if s.pages = nil; len(sorted.order) > 1<<20 {
		runtime.GC() // so that what follows uses the spare entries' memory again
	}
	s.account.hold(sorted.rows.size + (4+16)*sorted.rows.count)
	return ranges(len(sorted.order), sorted.rows.rowsIn(s.run.BlockSize/2), func(w *worker, from, to int) error {
		return emit(w, chunk{Batch: sorted.load(&w.arena, sorted.order[from:to]), last: true})
	}), s.run.ctx.Err()
}
