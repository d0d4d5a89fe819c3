// Package kept holds the records of a preview, in memory and then in a temporary
// file, so that they can be read again from any row.
package kept

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// A Table is written once, as a format.Target, and read as a format.Source or by
// row, also while it is being written. It is safe for concurrent use.
type Table struct {
	types []column.Type
	// memory and disk are how many bytes it may take of each.
	memory, disk int64

	mutex          sync.Mutex
	pages          []page
	rows           int
	held, spilled  int64
	file           *staged.Scratch
	full, anyMarks bool
	files          []string
}

// A page is the records of one batch, column by column, and then their origins and marks.
type page struct {
	first, rows int
	ends        []int // of each column's bytes
	data        []byte
	offset      int64 // in the file, without data
}

// New makes a table that keeps records for as long as they fit.
func New(types []column.Type, memory, disk int64) *Table {
	return &Table{types: types, memory: memory, disk: disk}
}

// A State is how far a table has come.
type State struct {
	Rows         int
	Memory, Disk int64
	// Full says that there were more records than it has, and Marked that some have messages.
	Full, Marked bool
}

// State returns how far the table has come.
func (t *Table) State() State {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return State{t.rows, t.held, t.spilled, t.full, t.anyMarks}
}

// SetFiles names the files that the records' origins count.
func (t *Table) SetFiles(files []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.files = files
}

// Types lists its columns.
func (t *Table) Types() []column.Type { return t.types }

// Create implements format.Target.
func (t *Table) Create(io.Writer, *io.SectionReader) (format.Writer, error) { return writer{t}, nil }

type writer struct{ *Table }

func (writer) Finish() error { return nil }
func (writer) Close() error  { return nil }

func (w writer) Encode(a *column.Arena, b *column.Batch) func() error {
	if b.Len == 0 || w.State().Full {
		return func() error { return nil }
	}
	p, buffer := page{rows: b.Len}, a.Buffer()
	for _, v := range slices.Concat(b.Columns, []*column.Vector{b.Origins, b.Marks}) {
		*buffer = appendVector(a, *buffer, v)
		p.ends = append(p.ends, len(*buffer))
	}
	marked := b.Marks != nil && slices.ContainsFunc(b.Marks.Values, func(span int64) bool { return uint32(span) > 0 })
	return func() error {
		w.add(p, *buffer, marked)
		return nil
	}
}

// add keeps a page if there is room. A disk that is full is no more than a smaller budget.
func (t *Table) add(p page, data []byte, marked bool) {
	state, size := t.State(), int64(len(data))
	switch {
	case state.Full:
	case state.Disk == 0 && state.Memory+size <= t.memory:
		p.data, state.Memory = slices.Clone(data), state.Memory+size
	case state.Disk+size <= t.disk && t.spill(data, state.Disk) == nil:
		p.offset, state.Disk = state.Disk, state.Disk+size
	default:
		state.Full = true
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.full, t.held, t.spilled = state.Full, state.Memory, state.Disk; !t.full {
		p.first = t.rows
		t.pages, t.rows, t.anyMarks = append(t.pages, p), t.rows+p.rows, t.anyMarks || marked
	}
}

func (t *Table) spill(data []byte, at int64) (err error) {
	if t.file == nil {
		if t.file, err = staged.NewScratch(); err != nil {
			return err
		}
		runtime.AddCleanup(t, func(file *staged.Scratch) { file.Close() }, t.file)
	}
	_, err = t.file.WriteAt(data, at)
	return err
}

// load reads some columns of a page. The two after the last are its origins and marks.
func (t *Table) load(a *column.Arena, p page, wanted func(c int) bool) (column.Batch, error) {
	defer runtime.KeepAlive(t)
	types := slices.Concat(t.types, []column.Type{column.Integer.Type(), column.Binary.Type()})
	vectors := make([]*column.Vector, len(types))
	for c, from := 0, 0; c < len(types); c, from = c+1, p.ends[c] {
		if !wanted(c) || from == p.ends[c] {
			continue
		}
		var data []byte
		if p.data != nil {
			data = p.data[from:p.ends[c]]
		} else {
			buffer := a.Buffer()
			*buffer = slices.Grow(*buffer, p.ends[c]-from)[:p.ends[c]-from]
			if _, err := t.file.ReadAt(*buffer, p.offset+int64(from)); err != nil {
				return column.Batch{}, err
			}
			data = *buffer
		}
		vectors[c] = readVector(a, types[c], p.rows, data)
	}
	n := len(t.types)
	return column.Batch{Len: p.rows, Columns: vectors[:n], Origins: vectors[n], Marks: vectors[n+1]}, nil
}

// Page returns the records around a row that the table has, and the number of their first.
func (t *Table) Page(a *column.Arena, row int) (b column.Batch, first int, err error) {
	t.mutex.Lock()
	i, _ := slices.BinarySearchFunc(t.pages, row, func(p page, row int) int { return p.first + p.rows - 1 - row })
	p := t.pages[i]
	t.mutex.Unlock()
	b, err = t.load(a, p, func(int) bool { return true })
	return b, p.first, err
}

// Column visits the values of one column, a batch at a time, for as long as the context lasts.
func (t *Table) Column(ctx context.Context, c int, visit func(*column.Vector)) error {
	t.mutex.Lock()
	pages := t.pages
	t.mutex.Unlock()
	var a column.Arena
	for _, p := range pages {
		b, err := t.load(&a, p, func(other int) bool { return other == c })
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		visit(b.Columns[c])
		a.Release(column.Level{})
	}
	return nil
}

// Source reads the records so far as columns of a wider port. places has the
// position of each of the table's columns there, or -1 for one that is not read.
func (t *Table) Source(width int, places []int) format.Source {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return &reader{table: t, pages: t.pages, files: t.files, width: width, places: places}
}

type reader struct {
	table       *Table
	pages       []page
	files       []string
	width, done int
	places      []int
}

func (r *reader) Open(context.Context, int) (format.Reader, error) { return new(*r), nil }
func (r *reader) Progress() float64                                { return float64(r.done) / float64(max(len(r.pages), 1)) }
func (r *reader) Close() error                                     { return nil }

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	if r.done == len(r.pages) {
		return nil, io.EOF
	}
	p := r.pages[r.done]
	r.done++
	return func() (format.Records, error) {
		origins := len(r.places)
		b, err := r.table.load(a, p, func(c int) bool {
			return c > origins || c == origins && r.files != nil || c < origins && r.places[c] >= 0
		})
		columns := make([]*column.Vector, r.width)
		for c, v := range b.Columns {
			if r.places[c] >= 0 {
				columns[r.places[c]] = v
			}
		}
		b.Columns = columns
		return format.Records{Batch: b, Files: r.files}, err
	}, nil
}
