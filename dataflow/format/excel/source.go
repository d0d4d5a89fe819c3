package excel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	// Range, in place of Area, is a named range, an Excel table, or cells such as Sales!B3:F20.
	Range string
}

// Found is how a workbook is read, whether the source said so or the file showed it.
type Found struct {
	Sheets, Ranges []string
	Sheet          string
	Header         bool
	StartCell      string
	Units          bool
	// Footer is how many rows are left out at the end, if that was reached.
	Footer *int
}

// Open finds the table from the sheet's first rows.
func (s Source) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	r := &reader{source: s, blockSize: max(blockSize, 1)}
	if err := r.open(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Inspect tells how the workbook is read, and looks for its end in that many blocks. With an error it may still list the sheets.
func (s Source) Inspect(ctx context.Context, blocks int) (found Found, err error) {
	r := &reader{source: s, blockSize: format.BlockSize}
	defer r.Close()
	if err = r.open(ctx); r.book != nil {
		ranges, _ := r.book.ranges() // which matter only to a source that names one
		found.Sheets, found.Ranges = r.book.sheetNames(), namesOf(ranges)
	}
	if err != nil {
		return found, err
	}
	found.Sheet, found.Header = r.sheet.name, r.table.HasHeader
	found.StartCell = cellName(r.area.Left+r.table.Indent, int(max(r.table.Line, 1)))
	found.Units, found.Footer = r.table.UnitsLine > 0, r.table.FooterWithin(r, blocks)
	return found, nil
}

// Propose finds a layout for the table, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	for width := 0; ; {
		r := &reader{source: s, blockSize: format.BlockSize, width: width}
		if err := r.open(ctx); err != nil {
			r.Close()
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
	file      *openBook
	book      *workbook
	sheet     sheet
	*openSheet

	area  Area // from the first row that may be a record
	table *format.Binding

	held           []byte // rows that have been read, and are in no block yet
	row            int    // the one before them
	started, ended bool

	widening sync.Mutex
	width    int // the most columns that have been seen
}

// open leaves a reader to be closed, even with an error.
func (r *reader) open(ctx context.Context) (err error) {
	if r.file, err = openBookOf(r.source.File); err != nil {
		return err
	}
	r.book = r.file.workbook
	if err = r.findSheet(); err != nil {
		return r.source.Errorf(0, "%v", err)
	}
	if err = r.findTable(); err == nil {
		r.table.Reread(ctx, func(t format.Table) format.Source {
			again := r.source
			again.Table, again.Sheet = t, r.sheet.name
			return again
		})
	}
	return err
}

func (r *reader) findSheet() (err error) {
	var cells namedRange
	if r.sheet, cells, err = r.source.locate(r.book); err != nil {
		return err
	}
	if r.source.Area, r.area = cells.Area, cells.orAll(); cells.isTable && r.source.Header == nil {
		r.source.Header = &cells.hasHeading
	}
	if r.area.Bottom < MaxRows && r.source.FooterRows == nil { // its end was given
		r.source.FooterRows = new(0)
	}
	r.openSheet, err = r.book.open(r.sheet)
	return err
}

func (r *reader) Close() error {
	if r.openSheet != nil {
		r.close()
	}
	if r.file == nil {
		return nil
	}
	file := r.file
	r.file = nil // it may be closed again
	return file.Close()
}

func (r *reader) Progress() float64 {
	if r.ended {
		return 1
	}
	return min(r.xml.progress(), 0.999)
}

// firstRows reads rows of the area until enough have values. One blank row stands for a gap.
func (r *reader) firstRows() (rows []format.Row, err error) {
	var buffer []byte
	passed := 0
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
					row.Cells[at] = cmp.Or(string(s.textOf(c)), "#NO_RESULT!") // only such a formula has no text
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
			r.held = append(r.held, data...)
		} else {
			passed = s.row
		}
		if r.row = s.row; r.row >= r.area.Bottom || len(r.held) > maxElement {
			break
		}
	}
	r.row = passed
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
	// Each row takes a value in every column, however few cells it has.
	r.width, r.blockSize = len(head.Names), min(r.blockSize, 1<<25/max(len(head.Names), 1))
	r.table, err = s.Bind(head)
	if m, ok := errors.AsType[column.Message](err); ok && s.Sheet+s.Range == "" && len(r.book.sheets) > 1 {
		m.Cause = fmt.Sprintf("in the sheet %q, one of %s, %s", r.sheet.name, format.List(r.book.sheetNames()), m.Cause)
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
	if head.Widen(width); s.FooterRows == nil {
		r.findTotals(&head)
	}
	return head
}

// findTotals leaves out the row of totals, if the table that was found is an Excel table with one.
func (r *reader) findTotals(head *format.Head) {
	tables, _ := r.book.tables(r.sheet) // without them, totals are found as in any table
	for _, table := range tables {
		if table.hasTotals && int64(table.Top) == head.Line && table.Left <= r.area.Left+head.Indent && table.Right >= r.area.Left+len(head.Names)-1 {
			head.TotalsLine = int64(table.Bottom) + 1
			head.Warnings = append(head.Warnings, r.source.Warningf(head.TotalsLine,
				"this is the row of totals of the Excel table %s, and is left out; to read it, set footer_rows: 0", column.Quote(table.name)))
		}
	}
}
