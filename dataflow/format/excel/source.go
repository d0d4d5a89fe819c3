package excel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Source is a table in a sheet of a workbook.
type Source struct {
	format.Table
	// Sheet is the first one that is not hidden, if it is empty.
	Sheet string
	Area  Area
}

// Found is how a workbook is read, whether the source said so or the file showed it.
type Found struct {
	Sheets    []string
	Sheet     string
	Header    bool
	StartCell string
}

// Open finds the table from the sheet's first rows.
func (s Source) Open(_ context.Context, blockSize int) (format.Reader, error) {
	r := &reader{source: s, blockSize: max(blockSize, 1)}
	if err := r.open(); err != nil {
		return nil, err
	}
	return r, nil
}

// Inspect tells how the workbook is read. With an error it may still list the sheets.
func (s Source) Inspect() (found Found, err error) {
	r := &reader{source: s}
	if err = r.open(); r.book != nil {
		found.Sheets = r.book.sheetNames()
	}
	if err != nil {
		return found, err
	}
	found.Sheet, found.Header = r.sheet.name, r.table.HasHeader
	found.StartCell = cellName(r.area.Left+r.table.Indent, int(max(r.table.Line, 1)))
	return found, r.Close()
}

// Propose finds a layout for the table, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	for width := 0; ; {
		r := &reader{source: s, blockSize: format.BlockSize, width: width}
		if err := r.open(); err != nil {
			return format.Proposal{}, err
		}
		proposal, err := r.table.Propose(ctx, r, extent, "")
		r.Close()
		if err != nil || r.width == len(r.table.Names) {
			return proposal, err
		}
		width = r.width // later rows have more columns than the first
	}
}

type reader struct {
	source    Source
	blockSize int
	file      format.Section
	book      *workbook
	sheet     sheet
	inflater  *inflater
	rows      *list
	strings   sharedStrings

	area  Area // from the first row that may be a record
	table *format.Binding

	sample  []byte // rows that were read to find the table, and are the first block
	row     int    // the last that Next has passed
	filled  int    // and the last of them that has a value
	started bool

	widening sync.Mutex
	width    int // the most columns that have been seen
}

func (r *reader) open() error {
	s := r.source
	file, err := s.OpenSection()
	if err != nil {
		return err
	}
	r.file, r.area = file, s.Area.orAll()
	if err = r.openSheet(file.Size()); err != nil {
		err = s.Errorf(0, "%v", err)
	} else {
		err = r.findTable()
	}
	if err != nil {
		r.Close()
	}
	return err
}

func (r *reader) openSheet(size int64) (err error) {
	if r.book, err = openWorkbook(r.file, size); err != nil {
		return err
	}
	if r.sheet, err = r.book.find(r.source.Sheet); err != nil {
		return err
	}
	if r.inflater, err = inflate(r.sheet.part); err != nil {
		return err
	}
	r.strings.part = r.book.strings
	r.rows, err = openList(r.inflater, rowList)
	return err
}

func (r *reader) Close() error {
	if r.inflater != nil {
		r.inflater.close()
		r.inflater = nil
	}
	r.strings.close()
	return r.file.Close()
}

func (r *reader) Progress() float64 {
	return min(float64(r.inflater.passed)/float64(r.sheet.part.UncompressedSize64), 1)
}

// firstRows reads rows of the area until enough have values. One blank row stands for a gap.
func (r *reader) firstRows() (rows []format.Row, err error) {
	var buffer []byte
	for len(rows) < format.SampleRows && !r.rows.ended {
		data, err := r.rows.next(&buffer, 16<<10)
		if err != nil {
			return nil, err
		}
		s := r.scan(data, r.row, nil)
		for s.next() {
			row := format.Row{Line: int64(s.row)}
			for _, c := range s.cells {
				if at := c.column + 1 - r.area.Left; at >= 0 && c.column < r.area.Right && s.row >= r.area.Top && s.row <= r.area.Bottom {
					row.Cells = widened(row.Cells, at+1)
					row.Cells[at] = string(s.textOf(c))
				}
			}
			if row.IsBlank() {
				continue
			}
			if len(rows) > 0 && rows[len(rows)-1].Line < row.Line-1 {
				rows = append(rows, format.Row{Line: row.Line - 1})
			}
			rows = append(rows, row)
		}
		if s.err != nil {
			return nil, s.err
		}
		if len(rows) > 0 {
			r.sample = append(r.sample, data...)
		} else {
			r.filled = s.row
		}
		if r.row = s.row; r.row >= r.area.Bottom || len(r.sample) > maxElement {
			break
		}
	}
	r.row = r.filled
	return rows, nil
}

func widened(cells []string, width int) []string {
	return append(cells, make([]string, max(width-len(cells), 0))...)
}

func (r *reader) findTable() error {
	s := r.source
	rows, err := r.firstRows()
	if err != nil {
		return s.Errorf(0, "%v", err)
	}
	head, err := s.LayoutHead()
	if len(rows) > 0 {
		head = r.findHead(rows)
	} else if err != nil {
		return s.Errorf(0, "the sheet %q is empty from %s on; the workbook has %s", r.sheet.name, cellName(r.area.Left, r.area.Top), format.List(r.book.sheetNames()))
	}
	if head.HasHeader {
		r.area.Top = int(head.Line) + 1
	} else if s.Area == (Area{}) {
		r.area.Top = int(head.Line)
	}
	r.width, r.filled = len(head.Names), r.area.Top-1
	r.table, err = s.Bind(head)
	if m, ok := errors.AsType[column.Message](err); ok && s.Sheet == "" && len(r.book.sheets) > 1 {
		m.Cause = fmt.Sprintf("in the sheet %q, the first of %s, %s", r.sheet.name, format.List(r.book.sheetNames()), m.Cause)
		return m
	}
	return err
}

func (r *reader) findHead(rows []format.Row) format.Head {
	s, pinned := r.source, r.source.Area != Area{}
	head := s.FindHead(rows, pinned, func(line int64) string { return "start_cell: " + cellName(1, int(line)) })
	width, indent := r.width, MaxColumns
	if head.Matches > 0 || !head.HasHeader {
		width = max(width, s.PositionsNamed())
	}
	for _, row := range rows[head.Top:] {
		if width = max(width, len(row.Cells)); len(row.Cells) > 0 {
			indent = min(indent, slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }))
		}
	}
	if !pinned {
		head.Indent = indent
	} else if !head.HasHeader {
		width = max(width, len(s.Layout))
	}
	head.Widen(width)
	return head
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	b := &block{reader: r, arena: a, first: !r.started, after: r.row, from: r.filled + 1}
	switch {
	case !r.started:
		b.data, r.sample, r.started = r.sample, nil, true
	case r.rows.ended:
		return nil, io.EOF
	default:
		var err error
		if b.data, err = r.rows.next(a.Buffer(), r.blockSize); err != nil {
			r.rows.ended = true
			return nil, r.source.Errorf(0, "%v", err)
		}
	}
	if at := r.lastFilled(b.data); at >= 0 {
		r.filled = max(r.filled, min(r.numberOf(b.data, at), r.area.Bottom))
	}
	r.row = r.numberOf(b.data, lastStart(b.data, r.rows.open))
	b.to, b.last = r.filled, r.rows.ended
	return b.decode, nil
}

// lastFilled returns where the last row starts that has a value, or -1. Rows
// below the last such row of a sheet only carry formats, and are not blank rows.
func (r *reader) lastFilled(rows []byte) int {
	for {
		at := lastStart(rows, r.rows.open)
		if at < 0 {
			return -1
		}
		for _, name := range []string{"v>", "t>", "f>"} {
			if bytes.Contains(rows[at:], []byte("</"+r.rows.prefix+name)) {
				return at
			}
		}
		rows = rows[:at]
	}
}

// numberOf returns the number of the row at rows[at], counting from an earlier one if it has none.
func (r *reader) numberOf(rows []byte, at int) int {
	unnumbered := 0
	for ; at >= 0; at = lastStart(rows[:at], r.rows.open) {
		m := markup{data: rows, at: at + len(r.rows.open)}
		if number := m.rowNumber(); number > 0 {
			return number + unnumbered
		}
		unnumbered++
	}
	return r.row + unnumbered
}
