package engine

import (
	"bytes"
	"io"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"sluice/dataflow/column"
)

// A sorting is the rows of some pages in the order of their keys. Equal ones keep theirs.
type sorting struct {
	rows  *store
	order []entry
}

func (r *run) sortPages(like *store, pages []page, varying variation) sorting {
	rows := like.withKeys()
	for _, p := range pages {
		rows.add(p)
	}
	return sorting{rows, radixSort(r.ctx, rows, varying.positions(), r.Threads)}
}

func refsOf(order []entry) []ref {
	rows := make([]ref, len(order))
	for i, e := range order {
		rows[i] = e.row
	}
	return rows
}

func (s sorting) load(a *column.Arena, order []entry) column.Batch {
	return s.rows.load(a, refsOf(order))
}

// writeTo adds the rows to a run, with each thread on a part of them.
func (s sorting) writeTo(r *run, into *spool) error {
	parts := make([]spool, r.Threads)
	var writers errgroup.Group
	for i := range parts {
		parts[i].file = into.file
		writers.Go(func() error {
			for some := range slices.Chunk(s.order[len(s.order)*i/len(parts):len(s.order)*(i+1)/len(parts)], fetchedRows) {
				s.rows.fetchEntries(some)
				for _, e := range some {
					if err := parts[i].add(s.rows.bytesOf(e.row), s.rows.marked, r.budget.pageSize()); err != nil {
						return err
					}
				}
			}
			return parts[i].end()
		})
	}
	err := writers.Wait()
	for i := range parts {
		into.slips = append(into.slips, parts[i].slips...)
	}
	return err
}

// A merge reads sorted runs as one. Of equal keys, those of an earlier run come first.
type merge struct {
	*run
	like    *store
	cursors []cursor
	// sorting has the rows that are next.
	sorting
}

// A cursor is what is left of a run: the rest of one page, and the pages after it.
type cursor struct {
	page
	last []byte // the page's last key
	pager
}

func (c *cursor) advance() (err error) {
	if c.page, err = c.next(); err == nil {
		c.last = c.key(len(c.starts) - 1)
	}
	return err
}

// take moves some of the page's first rows to a list.
func (c *cursor) take(pages []page, n int) []page {
	if n == 0 {
		return pages
	}
	pages, c.page = append(pages, c.slice(0, n)), c.slice(n, len(c.starts))
	return pages
}

// newMerge first makes fewer, longer runs of them, if they are too many to have two pages each in memory.
func (r *run) newMerge(like *store, runs []*spool) (*merge, error) {
	runs = slices.DeleteFunc(runs, func(s *spool) bool { return len(s.slips) == 0 })
	if most := r.budget.fanOut() * 3 / 2; len(runs) > most {
		var longer []*spool
		for some := range slices.Chunk(runs, most) {
			m, err := r.newMerge(like, some)
			longer = append(longer, &spool{file: some[0].file})
			for err == nil {
				if err = m.refill(); err == nil {
					err = m.writeTo(r, longer[len(longer)-1])
				}
			}
			if err != io.EOF { //nolint:errorlint // it is our own
				return nil, err
			}
		}
		return r.newMerge(like, longer)
	}
	m := &merge{run: r, like: like, cursors: make([]cursor, len(runs))}
	for i, s := range runs {
		m.cursors[i] = cursor{pager: pager{file: s.file, slips: s.slips}}
		if err := m.cursors[i].advance(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// earliest is the run whose page ends first, of those that have more, or -1. No row that is not read yet comes before that end.
func (m *merge) earliest() int {
	first := -1
	for i := range m.cursors {
		if c := &m.cursors[i]; len(c.slips) > 0 && (first < 0 || bytes.Compare(c.last, m.cursors[first].last) < 0) {
			first = i
		}
	}
	return first
}

// refill sorts all the rows up to some key. That needs no comparing of runs for each row, and takes every thread.
func (m *merge) refill() error {
	taken, bound := make([][]page, len(m.cursors)), m.earliest()
	for size := 0; bound >= 0 && size <= 32*m.budget.pageSize(); bound = m.earliest() {
		c := &m.cursors[bound]
		size, taken[bound] = size+int(c.slips[0].size), c.take(taken[bound], len(c.starts))
		if err := c.advance(); err != nil {
			return err
		}
	}
	var varying variation
	for i := range m.cursors {
		c := &m.cursors[i]
		taken[i] = c.take(taken[i], sort.Search(len(c.starts), func(row int) bool {
			if bound < 0 {
				return false
			}
			// A later run's equal keys must wait, as the bound's next page may have more of them.
			order := bytes.Compare(c.key(row), m.cursors[bound].last)
			return order > 0 || order == 0 && i > bound
		}))
		for _, p := range taken[i] {
			varying.seeAll(p)
		}
	}
	if m.sorting = m.sortPages(m.like, slices.Concat(taken...), varying); len(m.order) == 0 {
		return io.EOF
	}
	return m.ctx.Err()
}

// peek returns the next rows, as many as suit a block, or io.EOF.
func (m *merge) peek() ([]entry, error) {
	if len(m.order) == 0 {
		if err := m.refill(); err != nil {
			return nil, err
		}
	}
	return m.order[:min(len(m.order), m.rows.rowsIn(m.BlockSize))], nil
}

// merged is a feed of the rows of some runs.
func (r *run) merged(like *store, runs []*spool, deliver func(*worker, chunk) error) (feed, error) {
	m, err := r.newMerge(like, runs)
	return feed{next: func(w *worker) (func() error, error) {
		order, err := m.peek()
		s := m.sorting
		m.order = m.order[len(order):]
		return func() error { return deliver(w, chunk{Batch: s.load(&w.arena, order), last: true}) }, err
	}}, err
}
