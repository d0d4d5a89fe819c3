package engine

// This file brings a store's rows back as vectors.

import (
	"slices"

	"sluice/dataflow/column"
)

// load returns some rows with all that is kept of them.
func (s *store) load(a *column.Arena, rows []ref) column.Batch {
	return s.unpack(s.gather(a, rows), s.marked, s.columns, s.origins)
}

// loadFirst is load for the first few of the kept columns alone.
func (s *store) loadFirst(a *column.Arena, rows []ref, columns int) column.Batch {
	if columns == 0 && !s.marked {
		return column.Batch{Len: len(rows), Columns: make([]*column.Vector, len(s.types))}
	}
	return s.unpack(s.gather(a, rows), s.marked, s.columns[:columns], false)
}

// loadPage is load for all the rows of a page, which need not move.
func (s shape) loadPage(a *column.Arena, p page) column.Batch {
	u := unpacker{a, p.bytes, a.Vector(column.Integer.Type(), len(p.starts)).Values}
	for i, start := range p.starts {
		first, _ := cellAt(p.bytes, int(start))
		u.cursors[i] = int64(first)
	}
	return s.unpack(u, p.marked, s.columns, s.origins)
}

func (s shape) unpack(u unpacker, marked bool, columns []int, origins bool) column.Batch {
	b := column.Batch{Len: len(u.cursors), Columns: make([]*column.Vector, len(s.types))}
	if s.hasKeys {
		u.skip()
	}
	if marked {
		b.Marks = u.next(column.Binary.Type())
	} else {
		for i := range u.cursors {
			u.cursors[i]++
		}
	}
	for _, c := range columns {
		b.Columns[c] = u.next(s.types[c])
	}
	if origins {
		b.Origins = u.next(column.Integer.Type())
	}
	return b
}

// gather copies the cells of some rows together.
func (s *store) gather(a *column.Arena, rows []ref) unpacker {
	buffer, cursors := a.Buffer(), a.Vector(column.Integer.Type(), len(rows)).Values
	data, at := slices.Grow(*buffer, min(len(rows), s.count)*(s.size/max(s.count, 1))+column.Slack), 0
	for i, row := range rows {
		if i%fetchedRows == 0 && s.size > cachedBytes {
			s.fetch(rows[i:min(i+fetchedRows, len(rows))])
		}
		page := s.pages[row.page()]
		start, end := cellAt(page, row.offset())
		if at+end-start+column.Slack > cap(data) {
			data = slices.Grow(data[:at], max(at, end-start)+column.Slack)
		}
		if end-start <= column.Slack {
			column.Move(data[at:at+column.Slack], page[start:start+column.Slack])
		} else {
			copy(data[at:at+end-start], page[start:end])
		}
		cursors[i], at = int64(at), at+end-start
	}
	*buffer = data[:at+column.Slack]
	return unpacker{a, *buffer, cursors}
}

// cachedBytes is about how much stays in the processor's cache, and fetchedRows how many addresses it remembers.
const cachedBytes, fetchedRows = 512 << 10, 256

// fetch touches both ends of some rows. Its reads do not wait for each other, as those of a copy would.
//
//go:noinline
func (s *store) fetch(rows []ref) (sum byte) {
	last := s.size / s.count
	for _, row := range rows {
		page := s.pages[row.page()]
		sum += page[row.offset()] + page[min(row.offset()+last, len(page)-1)]
	}
	return sum
}

func (s *store) fetchEntries(entries []entry) {
	var rows [fetchedRows]ref
	for i, e := range entries {
		rows[i] = e.row
	}
	s.fetch(rows[:len(entries)])
}

// replay is a feed of some rows.
func (s *store) replay(r *run, rows []ref, deliver func(*worker, chunk) error) feed {
	return ranges(len(rows), s.rowsIn(r.BlockSize/2), func(w *worker, from, to int) error {
		return deliver(w, chunk{Batch: s.load(&w.arena, rows[from:to]), last: true})
	})
}
