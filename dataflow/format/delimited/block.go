package delimited

import (
	"bytes"
	"fmt"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A block is whole records, the last with its line end, on their way to cells.
type block struct {
	*reader
	arena       *column.Arena
	data        []byte
	lines       int
	first, last bool
	warnings    []column.Message

	cells format.Cells
	spans [][]int64 // of each column; zero for an empty cell
	at    int       // the next record's position
	line  int64     // and its line
	rows  int
	empty bool // some cell may be
}

func (b *block) decode() (format.Records, error) {
	var err error
	b.data, err = b.checkText(b.arena, b.data, b.line)
	width, rows := len(b.table.Names), b.mostRows()
	b.cells = format.Cells{Columns: make([]*column.Vector, width), First: b.first, Last: b.last && err == nil, Split: b.syntax.cellsOf}
	b.cells.Lines, b.spans = b.arena.Vector(column.Integer.Type(), rows), make([][]int64, width)
	for c := range width {
		b.cells.Columns[c] = b.arena.View(column.Text.Type(), rows, b.data)
		b.spans[c] = b.cells.Columns[c].Values
	}
	if runaway := b.split(); runaway != nil {
		err, b.cells.Last = runaway, false
	}
	b.cells.Lines.Values = b.cells.Lines.Values[:b.rows]
	for _, text := range b.cells.Columns {
		if text.Values = text.Values[:b.rows]; b.empty {
			text.SetNullsAtZero()
		}
	}
	records := b.table.Records(b.arena, b.cells)
	records.Warnings = append(b.warnings, records.Warnings...)
	return records, err
}

// mostRows leaves out the blank lines where they would take much room, as each row has a value in every column.
func (b *block) mostRows() (rows int) {
	if b.lines*len(b.table.Names) <= 2*len(b.data) || !b.table.SkipsBlankRows() || !b.syntax.loneLF || !b.syntax.loneCR {
		return b.lines
	}
	for line := range bytes.FieldsFuncSeq(b.data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		rows += int(column.Bool(!b.syntax.isBlank(line)))
	}
	return rows
}

func (b *block) split() error {
	defer b.arena.Release(b.arena.Level())
	var specials []int32
	if len(b.syntax.separator) == 1 && !b.syntax.spaced && b.syntax.loneLF {
		specials = index(b.arena, b.data, b.syntax.specials())
	}
	var r record
	for b.at < len(b.data) {
		for len(specials) > 0 && int(specials[0]) < b.at {
			specials = specials[1:]
		}
		if len(specials) > 0 {
			specials = b.everydayRows(specials)
		}
		if b.at < len(b.data) {
			if err := b.anyRow(&r); err != nil {
				return err
			}
		}
	}
	return nil
}

// everydayRows splits rows for as long as they have the right number of fields,
// with no quote or line end inside a field. It goes from one special byte to the
// next, and returns those of the rows that are left.
func (b *block) everydayRows(specials []int32) []int32 {
	data, c := b.data, cursor{row: b.rows, at: b.at}
	for b.splitWide(specials, &c); c.at < len(data); b.splitWide(specials, &c) {
		if b.syntax.isBlank(data[c.at:]) {
			break
		}
		count := b.everydayRow(specials[c.special:], c.at, c.row)
		if count == 0 {
			break
		}
		end := int(specials[c.special+count-1])
		size := b.syntax.lineEndAt(data, end)
		if size == 0 {
			break
		}
		c = cursor{row: c.row + 1, at: end + size, special: c.special + count + size - 1, empties: 1}
	}
	lines := b.cells.Lines.Values[b.rows:c.row]
	for i := range lines {
		lines[i] = b.line + int64(i)
	}
	b.line, b.rows, b.at, b.empty = b.line+int64(len(lines)), c.row, c.at, b.empty || c.empties > 0
	return specials[c.special:]
}

// A cursor is at the start of a row, and at its first special byte.
type cursor struct {
	row, at, special int
	empties          int // zero if no cell before it is empty
}

// everydayRow sets the spans of the row at data[start], whose specials come first.
// It counts them up to the one that ends the last field, or returns zero.
func (b *block) everydayRow(specials []int32, start, row int) int {
	data, separator, k := b.data, b.syntax.separator[0], 0
	for c, spans := range b.spans {
		end := int(specials[k])
		spans[row] = spanOf(start, end)
		if k++; data[end] != separator {
			if end == start && int(data[end]) == b.syntax.quote {
				for data[specials[k]] == separator {
					k++
				}
				if end = int(specials[k]) + 1; int(data[end-1]) != b.syntax.quote || int(specials[k+1]) != end {
					return 0
				}
				spans[row], k = column.Span(start+1, end-1), k+2
			}
			if data[end] != separator {
				return k * int(column.Bool(c == len(b.spans)-1))
			}
		}
		start = end + 1
	}
	return 0
}

// spanOf is zero for an empty cell, without a branch, as those come at random.
func spanOf(start, end int) int64 {
	return column.Span(start, end) & (int64(start-end) >> 63)
}

// anyRow splits one row, whatever it is like.
func (b *block) anyRow(r *record) error {
	start, line, width := b.at, b.line, len(b.spans)
	b.syntax.split(b.data, start, r)
	b.at, b.line = r.next, line+int64(countLines(b.arena, b.data[start:r.next]))
	text := b.data[start:r.end]
	if b.source.RestOfLine && (len(r.fields) > width || r.stray == width) {
		last := r.fields[width-1]
		r.fields = append(r.fields[:width-1], field{start: last.start - int(column.Bool(last.quoted)), end: r.end})
	}
	switch blank := b.syntax.isBlank(text); {
	case blank && b.table.SkipsBlankRows():
		b.cells.Blank++
		return nil
	case blank && (width > 1 || len(r.fields) > 1):
		r.fields = r.fields[:0]
	default:
		if cause := b.fault(r); cause != "" {
			if err := b.runaway(r, start, line); err != nil {
				return err
			}
			if b.line > line+1 {
				cause += fmt.Sprintf("; a quote makes one row of the lines %d to %d", line, b.line-1)
			}
			b.cells.Faults = append(b.cells.Faults, format.Fault{Row: b.rows, Text: string(text), Cause: cause})
			r.fields = r.fields[:0]
		}
	}
	for c, spans := range b.spans {
		if c >= len(r.fields) || r.fields[c].start == r.fields[c].end && !r.fields[c].quoted {
			spans[b.rows], b.empty = 0, true
			continue
		}
		f := r.fields[c]
		if f.doubled {
			f.end = f.start + b.syntax.undouble(b.data[f.start:f.end])
		}
		spans[b.rows] = column.Span(f.start, f.end)
	}
	b.cells.Lines.Values[b.rows] = line
	b.rows++
	return nil
}

// runaway is the error of a quote that takes in several lines and then does not
// close a field. Those lines are most likely records, and where they end is unknown.
func (b *block) runaway(r *record, start int, line int64) error {
	if r.stray == 0 || r.stray > len(r.fields) {
		return nil
	}
	f := r.fields[r.stray-1]
	first := line + int64(countLines(b.arena, b.data[start:f.start]))
	last := first + int64(countLines(b.arena, b.data[f.start:f.end]))
	if last == first {
		return nil
	}
	return b.source.Errorf(first, "a quote opens here and runs on to line %d, where the next quote does not end a field; %s", last, quoteAdvice)
}

// fault says why a record's fields cannot be trusted, if they cannot.
func (b *block) fault(r *record) string {
	have, want := len(r.fields)+r.excess, len(b.spans)
	switch {
	case r.stray > 0 && (r.stray < want || !b.source.RestOfLine):
		return strayCause(r)
	case have > want && b.widths.spare && !slices.ContainsFunc(r.fields[want:], func(f field) bool { return f.quoted || f.end > f.start }):
	case have < want && have >= b.widths.least:
	case have > want:
		return fmt.Sprintf("the row has too many fields, %d in place of %d; a value that holds %s must be in quotes", have, want, column.Quote(string(b.syntax.separator)))
	case have < want:
		return fmt.Sprintf("the row has too few fields, %d in place of %d", have, want)
	}
	return ""
}
