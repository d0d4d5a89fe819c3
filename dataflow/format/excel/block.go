package excel

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// maxBlankCells bounds the nulls that the gaps between the rows of one block may stand for.
const maxBlankCells = 1 << 25

var errTooManyBlanks = errors.New("a gap between rows is too large to read as records; turn off keep_blank_rows, or give the table's range")

// A block is whole rows of a sheet, on their way to cells.
type block struct {
	*reader
	arena       *column.Arena
	data        []byte
	after       int // the row before its first
	from        int // the first row that is a record or blank
	first, last bool

	cells    format.Cells
	blanks   int // rows that are records of nulls
	warnings []column.Message
}

func (b *block) decode() (format.Records, error) {
	b.cells = format.Cells{First: b.first, Last: b.last, Lines: b.arena.Vector(column.Integer.Type(), 0)}
	typed := b.table.NeedsTyped()
	for range b.table.Names {
		b.cells.Columns = append(b.cells.Columns, b.arena.View(column.Text.Type(), 0, nil))
		if typed {
			b.cells.Typed = append(b.cells.Typed, b.arena.Vector(column.Boolean.Type(), 0))
		}
	}
	buffer := b.arena.Buffer()
	s := b.scan(b.data, b.after, *buffer)
	for s.next() {
		if s.row >= b.area.Top && s.row <= b.area.Bottom && !b.isBlank(s) {
			b.blankUpTo(s, s.row)
			b.add(s)
		}
	}
	if s.err == nil && b.last { // their checksum comes last
		var all stringTable
		if all, s.err = b.strings.reach(math.MaxInt); s.err == nil && b.book.legacy == nil {
			b.book.allStrings.Store(&all)
		}
	}
	*buffer = s.text
	for _, text := range b.cells.Columns {
		text.Bytes = s.text
		for i, span := range text.Values {
			if span == 0 {
				text.SetNull(i)
			}
		}
	}
	records := b.table.Records(b.arena, b.cells)
	records.Warnings = append(records.Warnings, b.warnings...)
	if s.err != nil {
		return records, b.source.Errorf(0, "%v", s.err)
	}
	return records, nil
}

func (r *reader) isBlank(s *scanner) bool {
	for _, c := range s.cells {
		if r.holds(c) && (c.fault != nil || len(bytes.TrimSpace(s.textOf(c))) > 0 || len(r.table.Names) == 1) {
			return false
		}
	}
	return true
}

func (r *reader) holds(c cell) bool { return c.column+1 >= r.area.Left && c.column < r.area.Right }

// blankUpTo deals with the rows before that one which were not records.
func (b *block) blankUpTo(s *scanner, row int) {
	switch gap := row - b.from; {
	case gap <= 0:
	case b.table.SkipsBlankRows():
		b.cells.Blank += gap
	case (b.blanks+gap)*len(b.table.Names) > maxBlankCells:
		s.stop(errTooManyBlanks)
	default:
		b.blanks += gap
		for blank := b.from; blank < row; blank++ {
			b.addNulls(blank)
		}
	}
	b.from = row + 1
}

func (b *block) addNulls(row int) {
	b.cells.Lines.Values = append(b.cells.Lines.Values, int64(row))
	for _, text := range b.cells.Columns {
		text.Values = append(text.Values, 0)
	}
	for _, typed := range b.cells.Typed {
		typed.Values = append(typed.Values, 0)
	}
}

func (b *block) add(s *scanner) {
	i := b.cells.Lines.Len()
	b.addNulls(s.row)
	for _, c := range s.cells {
		switch at := c.column + 1 - b.area.Left; {
		case !b.holds(c):
		case at >= len(b.cells.Columns):
			b.beyond(s, c, at)
		case c.fault == nil:
			if b.cells.Columns[at].Values[i] = c.span; b.cells.Typed != nil {
				b.cells.Typed[at].Values[i] = column.Bool(c.typed)
			}
		default:
			text := string(s.textOf(c))
			if field, read := b.table.FieldOf(at); read && !slices.Contains(b.table.NullWords, text) {
				b.cells.Faults = append(b.cells.Faults, format.Fault{Row: i, Field: field, Text: text, Cause: c.fault.Error()})
			}
		}
	}
}

// beyond notes a value to the right of all that the first rows had.
func (b *block) beyond(s *scanner, c cell, at int) {
	if len(bytes.TrimSpace(s.textOf(c))) == 0 {
		return
	}
	b.widening.Lock()
	defer b.widening.Unlock()
	if b.width == len(b.table.Names) {
		b.warnings = append(b.warnings, b.source.Warningf(0, "there are values to the right of the table, which are left out"))
	}
	b.width = max(b.width, at+1)
}
