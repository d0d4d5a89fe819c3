package engine

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
)

// A store keeps the records that a blocking operation holds, as packed rows in
// pages. That takes a fraction of the memory of whole batches, and a row comes
// back with one trip to memory.
type store struct {
	types   []column.Type // of the whole record
	columns []int         // those kept, in the order of their cells
	origins bool
	marked  bool

	memory slab[byte]
	pages  [][]byte
	rows   []ref // in the order of arrival
	size   int
}

// A ref is where a row or a cell starts.
type ref int64

func (r ref) page() int   { return int(r >> 32) }
func (r ref) offset() int { return int(uint32(r)) }

// noRow stands for a row of nulls.
const noRow ref = 0

// newStore keeps the given columns. The cells of a row are its marks, those columns, and its origin.
func newStore(types []column.Type, columns []int, origins bool) *store {
	nulls := slices.Concat([]byte{0}, bytes.Repeat([]byte{nullCell}, len(columns)+1), make([]byte, slack+1))
	return &store{types: types, columns: columns, origins: origins, pages: [][]byte{nulls}}
}

// A page is packed rows that a store has yet to take.
type page struct {
	bytes  []byte
	spans  []int64
	marked bool
}

// pack prepares a chunk for add. Workers call it at once.
func (s *store) pack(w *worker, c chunk) page {
	vectors := slices.Concat([]*column.Vector{c.Marks}, pick(c.Columns, s.columns))
	if s.origins {
		vectors = append(vectors, c.Origins)
	}
	rows := pack(&w.arena, vectors, c.Len)
	return page{s.memory.clone(rows.Bytes[:len(rows.Bytes)+slack]), rows.Values, c.Marks != nil}
}

// add takes a page's rows as the next ones.
func (s *store) add(p page) {
	if len(p.spans) == 0 {
		return
	}
	s.rows = doubling(s.rows, len(p.spans))
	for _, span := range p.spans {
		start, _ := column.Unspan(span)
		s.rows = append(s.rows, ref(len(s.pages))<<32|ref(start))
	}
	s.pages = append(s.pages, p.bytes)
	s.size += len(p.bytes) - slack
	s.marked = s.marked || p.marked
}

// rowsIn is how many rows make about that many bytes.
func (s *store) rowsIn(size int) int {
	const leastRow = 16 // as vectors, even the smallest rows take this much
	return max(size/max(s.size/max(len(s.rows), 1), leastRow), 1)
}

// load returns some rows with all that is kept of them. It uses up the refs.
func (s *store) load(a *column.Arena, rows []ref) column.Batch {
	b := s.loadFirst(a, rows, len(s.columns))
	if s.origins {
		b.Origins = unpack(a, column.Integer.Type(), s.pages, rows)
	}
	return b
}

// loadFirst is load for the first few of the kept columns alone.
func (s *store) loadFirst(a *column.Arena, rows []ref, columns int) column.Batch {
	b := column.Batch{Len: len(rows), Columns: make([]*column.Vector, len(s.types))}
	if s.size > cachedBytes {
		s.fetch(rows)
	}
	if s.marked {
		b.Marks = unpack(a, column.Binary.Type(), s.pages, rows)
	} else {
		for i := range rows {
			rows[i]++
		}
	}
	for _, c := range s.columns[:columns] {
		b.Columns[c] = unpack(a, s.types[c], s.pages, rows)
	}
	return b
}

// cachedBytes is about how much stays in the processor's cache.
const cachedBytes = 1 << 20

// fetch touches both ends of some rows. Its reads do not wait for each other, as unpack's would.
//
//go:noinline
func (s *store) fetch(rows []ref) (sum byte) {
	last := s.size / len(s.rows)
	for _, row := range rows {
		page := s.pages[row.page()]
		sum += page[row.offset()] + page[min(row.offset()+last, len(page)-1)]
	}
	return sum
}

// replay is a feed of some of the rows. It uses up the refs.
func (s *store) replay(r *run, rows []ref, deliver func(*worker, chunk) error) feed {
	return ranges(len(rows), s.rowsIn(r.BlockSize), func(w *worker, from, to int) error {
		return deliver(w, chunk{s.load(&w.arena, rows[from:to]), true})
	})
}

// A holder keeps a link's records until its step can take them.
type holder struct {
	link  *link
	store *store
	turn  turn
}

func newHolder(l *link) *holder {
	return &holder{link: l, store: newStore(l.types(), l.list(), l.origins)}
}

func (h *holder) add(w *worker, c chunk) error {
	p := h.store.pack(w, c)
	return h.turn.take(w, c, func() error {
		h.store.add(p)
		return nil
	})
}

func (h *holder) replay(r *run) feed {
	return h.store.replay(r, h.store.rows, func(w *worker, c chunk) error {
		return h.link.to.operator.push(w, h.link.input, c)
	})
}
