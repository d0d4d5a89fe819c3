package engine

import (
	"encoding/binary"
	"sort"

	"sluice/dataflow/column"
)

// A turnNumber rises from each record that reaches a step to the next. As a key it is eight bytes, the highest first.
type turnNumber = int64

// turnNumbers needs no turn, as it counts within the block. The numbers of a chunk follow one another.
func (w *worker) turnNumbers(n int) *column.Vector {
	const inBlock = 34
	numbers := w.arena.Vector(column.Integer.Type(), n)
	for i := range numbers.Values {
		numbers.Values[i] = (w.block+1)<<inBlock + w.numbered + int64(i)
	}
	w.numbered += int64(n)
	return numbers
}

// postponed are records that wait, in order, while only their keys are scattered and worked on.
type postponed struct {
	like  *store
	spool spool
	// firsts has the turn number of each page's first record.
	firsts []turnNumber
}

func (p *postponed) prepare(w *worker, c chunk, numbers *column.Vector) (add func() error) {
	rows := p.like.pack(w, c)
	return func() error {
		if c.Len > 0 {
			p.firsts = append(p.firsts, numbers.Values[0])
		}
		return p.spool.addPage(rows)
	}
}

// rejoin is a feed of the records, each beside every row that the runs have under its turn number.
func (p *postponed) rejoin(r *run, like *store, runs []*spool, deliver func(w *worker, own chunk, found column.Batch) error) (feed, error) {
	m, err := r.newMerge(like, runs)
	var records *store
	at, pages := -1, pager{file: p.spool.file, slips: p.spool.slips}
	return feed{next: func(w *worker) (func() error, error) {
		order, err := m.peek()
		if err != nil {
			return nil, err
		}
		s := m.sorting
		numberOf := func(e entry) turnNumber { return turnNumber(binary.BigEndian.Uint64(s.rows.key(e.row))) }
		for at+1 < len(p.firsts) && p.firsts[at+1] <= numberOf(order[0]) {
			page, err := pages.next()
			if at, records = at+1, p.like.emptied(); err != nil {
				return nil, err
			}
			records.add(page)
		}
		own, first := records, p.firsts[at]
		order = order[:min(len(order), max(own.count, own.rowsIn(r.BlockSize)))]
		order = order[:sort.Search(len(order), func(i int) bool { return numberOf(order[i]) >= first+int64(own.count) })]
		m.order = m.order[len(order):]
		return func() error {
			rows := make([]ref, len(order))
			for i, e := range order {
				rows[i] = own.row(1, int(numberOf(e)-first))
			}
			return deliver(w, chunk{Batch: own.load(&w.arena, rows), last: true}, s.load(&w.arena, order))
		}, nil
	}}, err
}
