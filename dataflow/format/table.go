package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"sluice/dataflow/column"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 100_000

// A Table says how rows of cells become records, whatever file they are in.
type Table struct {
	File
	// Layout is the fields to read. Without one, every column is read as text.
	Layout column.Layout
	// Header says whether a row names the columns. Nil leaves it to the file.
	Header        *bool
	NullWords     []string
	Trim          bool
	KeepBlankRows bool
	// FooterRows is how many of the last rows with values are no records. Nil leaves it to the file.
	FooterRows *int
	// Units says whether the row below the header holds units. Nil leaves it to the file.
	Units *bool

	tally *tally // if set, the table is only read to add it up
}

// Cells is a block of rows as a file has them.
type Cells struct {
	// Columns has a text vector for each column of the file. An empty cell is null.
	Columns []*column.Vector
	// Typed, if the file has types of its own, marks the cells of each column
	// that are spelled plainly whatever their field's format.
	Typed []*column.Vector
	Lines *column.Vector
	// Faults are about whole rows, or name their field through Binding.FieldOf.
	Faults []Fault
	Blank  int
	// First and Last tell where the block stands in its file. For the last, see TailRows.
	First, Last bool
	// Split, for a text file, gives the cells of a row that is a fault as a whole.
	Split func(text string) []string
}

// drop takes some rows out.
func (c *Cells) drop(from, to int) {
	for _, v := range slices.Concat(c.Columns, c.Typed, []*column.Vector{c.Lines}) {
		if v.Nulls != nil {
			v.Nulls = slices.Delete(v.Nulls[:v.Len()], from, to)
		}
		v.Values = slices.Delete(v.Values, from, to)
	}
	c.Faults = slices.DeleteFunc(c.Faults, func(f Fault) bool { return f.Row >= from && f.Row < to })
	for i := range c.Faults {
		if c.Faults[i].Row >= to {
			c.Faults[i].Row -= to - from
		}
	}
}

// A Binding reads the columns of one file as the fields of a layout.
type Binding struct {
	Table
	Head
	columns     []int // of each field
	conversions []column.Conversion
	unnamed     []unnamedColumn
	proposing   bool // there was no layout
	reread      func(Table) error
	footerRows  atomic.Int64
}

// An unnamedColumn has neither heading nor field, which only matters once it has a value.
type unnamedColumn struct {
	index    int
	reported *atomic.Bool
}

// Bind finds each field's column: by name under a header, and otherwise by position.
func (t Table) Bind(head Head) (*Binding, error) {
	if len(head.Names) > MaxColumns {
		return nil, t.Errorf(head.Line, "there are too many columns: the most that a table may have is %d", MaxColumns)
	}
	if head.doubt != nil {
		return nil, head.doubt
	}
	b := &Binding{Table: t, Head: head, proposing: t.Layout == nil}
	if t.Layout == nil {
		for _, name := range head.Names {
			b.Layout = append(b.Layout, column.Field{Name: name, Type: column.Text.Type()})
		}
	}
	if err := b.findColumns(); err != nil {
		return nil, err
	}
	for _, field := range b.Layout {
		spelling, err := column.NewSpelling(field.Type.Kind, field.Format)
		if err != nil {
			return nil, column.Message{File: t.Label(), Field: field.Name, Cause: err.Error()}
		}
		b.conversions = append(b.conversions, column.Conversion{To: field.Type, Spelling: spelling})
	}
	used := make([]bool, len(head.Names))
	for _, c := range b.columns {
		used[c] = true
	}
	for c, name := range head.Names {
		switch {
		case used[c]:
		case name == positionName(c):
			b.unnamed = append(b.unnamed, unnamedColumn{c, new(atomic.Bool)})
		default:
			b.Warnings = append(b.Warnings, t.Warningf(head.Line, "the column %s is not in the layout, and is left out", column.Quote(name)))
		}
	}
	return b, nil
}

func (b *Binding) findColumns() error {
	b.columns = MatchNames(b.Layout, b.Names)
	missing := slices.Index(b.columns, -1)
	switch {
	case missing < 0:
		return nil
	case b.HasHeader:
		cause := "there is no column " + column.Quote(b.Layout[missing].Name) + "; the header has " + List(b.Names)
		if slices.Max(b.columns) < 0 {
			cause += "; if that is no header, set header: false"
		}
		return b.Errorf(b.Line, "%s%s", cause, b.advice)
	case len(b.Names)-b.Indent < len(b.Layout):
		return b.Errorf(b.Line, "there is no column for %s: the layout has %d fields, and the rows have %d",
			column.Quote(b.Layout[len(b.Names)-b.Indent].Name), len(b.Layout), len(b.Names)-b.Indent)
	}
	for i := range b.columns {
		b.columns[i] = b.Indent + i
	}
	return nil
}

// List quotes the first few names for a message.
func List(names []string) string {
	const most = 20
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = column.Quote(names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// FieldOf returns the name of the field that reads a column, if one does.
func (b *Binding) FieldOf(c int) (string, bool) {
	if i := slices.Index(b.columns, c); i >= 0 {
		return b.Layout[i].Name, true
	}
	return "", false
}

// SkipsBlankRows reports whether a row without values is left out. If not, it
// is a record of nulls.
func (b *Binding) SkipsBlankRows() bool { return !b.KeepBlankRows && len(b.Names)-b.Indent > 1 }

// NeedsTyped reports whether Cells.Typed matters.
func (b *Binding) NeedsTyped() bool {
	return b.proposing || slices.ContainsFunc(b.Layout, func(f column.Field) bool { return f.Format != "" })
}

// Records gives the cells their fields' types. It may change them.
func (b *Binding) Records(a *column.Arena, cells Cells) Records {
	warnings := b.leaveOut(&cells)
	records := Records{File: b.Label(), Faults: cells.Faults, Blank: cells.Blank, Warnings: append(b.warnings(cells), warnings...), typed: cells.Typed}
	records.Batch = column.Batch{Len: cells.Lines.Len(), Origins: cells.Lines, Columns: make([]*column.Vector, len(b.columns))}
	var field string
	fail := func(row int, text, cause string) {
		records.Faults = append(records.Faults, Fault{Row: row, Field: field, Text: text, Cause: cause + NullAdvice(text)})
	}
	for i, c := range b.columns {
		field = b.Layout[i].Name
		text := cells.Columns[c]
		if b.Trim || len(b.NullWords) > 0 {
			b.tidy(text)
		}
		if cells.Typed != nil && b.Layout[i].Format != "" {
			records.Batch.Columns[i] = convertMixed(a, b.conversions[i], text, cells.Typed[c].Values, fail)
		} else {
			records.Batch.Columns[i] = b.conversions[i].Apply(a, text, fail)
		}
	}
	return records
}

// leaveOut drops the rows that are no records.
func (b *Binding) leaveOut(cells *Cells) []column.Message {
	for _, line := range [...]int64{b.UnitsLine, b.TotalsLine} {
		if i, found := slices.BinarySearch(cells.Lines.Values, line); found {
			cells.drop(i, i+1)
		}
	}
	warnings := b.dropRepeats(cells)
	if b.tally != nil {
		b.tally.add(*cells)
		cells.drop(0, cells.Lines.Len())
	} else if cells.Last {
		count, more := b.cutFooter(cells)
		b.footerRows.Store(int64(count))
		warnings = append(warnings, more...)
	}
	return warnings
}

// FooterFound is how many rows were left out below the table, once its last block is decoded.
func (b *Binding) FooterFound() int { return int(b.footerRows.Load()) }

// FooterWithin returns FooterFound if r, which reads the table, ends within some blocks. A fault is for a run to report.
func (b *Binding) FooterWithin(r Reader, blocks int) *int {
	for a := new(column.Arena); blocks > 0; blocks-- {
		block, err := r.Next(a)
		if err == nil && r.Progress() == 1 {
			if _, err = block(); err == nil {
				return new(b.FooterFound())
			}
		}
		if a.Release(column.Level{}); err != nil {
			break
		}
	}
	return nil
}

// tidy applies Trim and NullWords.
func (b *Binding) tidy(text *column.Vector) {
	for i, span := range text.Values {
		cell := text.Text(i)
		word := bytes.TrimSpace(cell)
		switch {
		case b.Trim && len(word) == 0 && len(cell) > 0, slices.ContainsFunc(b.NullWords, func(null string) bool { return null == string(word) }):
			text.SetNull(i)
		case b.Trim && len(word) < len(cell):
			start, _ := column.Unspan(span)
			start += cap(cell) - cap(word)
			text.Values[i] = column.Span(start, start+len(word))
		}
	}
}

// splitTyped returns the text cells and the typed cells, each with nulls for the others.
func splitTyped(a *column.Arena, text *column.Vector, typed []int64) (parts [2]*column.Vector) {
	for part := range parts {
		parts[part] = a.View(text.Type, text.Len(), text.Bytes)
		copy(parts[part].Values, text.Values)
		parts[part].SetNullsOf(text)
	}
	for i := range text.Values {
		parts[1-typed[i]].SetNull(i)
	}
	return parts
}

// convertMixed reads text cells in the field's format, and typed cells plainly.
func convertMixed(a *column.Arena, c column.Conversion, text *column.Vector, typed []int64, fail column.Fail) *column.Vector {
	parts := splitTyped(a, text, typed)
	parts[0], parts[1] = c.Apply(a, parts[0], fail), column.Conversion{To: c.To}.Apply(a, parts[1], fail)
	values := a.Vector(c.To, text.Len())
	clear(values.Values)
	for i := range values.Values {
		values.Set(i, parts[typed[i]], i)
	}
	return values
}

func (b *Binding) warnings(cells Cells) (warnings []column.Message) {
	if cells.First {
		warnings = slices.Clone(b.Warnings)
	}
	for _, c := range b.unnamed {
		if !c.reported.Load() && hasValue(cells.Columns[c.index]) && !c.reported.Swap(true) {
			warnings = append(warnings, b.Warningf(0, "column %d has values but is not in the layout, and is left out; add the field %s to read it", c.index+1, b.Names[c.index]))
		}
	}
	return warnings
}

func hasValue(text *column.Vector) bool {
	for i := range text.Values {
		if len(bytes.TrimSpace(text.Text(i))) > 0 {
			return true
		}
	}
	return false
}
