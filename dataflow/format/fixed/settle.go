package fixed

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/lines"
	"sluice/dataflow/lazy"
)

// mostTitles is how far down a header is looked for.
const mostTitles = 30

// settle finds all that the source leaves open, and moves to the first record.
func (r *reader) settle() error {
	s := &r.source
	s.Length = cmp.Or(s.Length, Length(s.Columns))
	ruler := NewRuler(s.Bytes, r.Charset())
	if err := r.settleLineEnds(); err != nil {
		return err
	}
	shown, err := r.Peek(mostTitles + 20)
	if err != nil {
		return err
	}
	r.found.Lines = shown.Strings()
	if s.Skip != nil {
		if err := r.Skip(*s.Skip); err != nil {
			return err
		}
	}
	block, err := r.Peek(format.SampleRows)
	if err != nil {
		return err
	}
	f := sample{Source: s, ruler: ruler, line: block.Line}
	for i := range block.Spans {
		f.lines = append(f.lines, block.Text(i))
	}
	head, body, err := f.findHead()
	if err != nil {
		return err
	}
	block.Spans = block.Spans[:body]
	if err := block.Check(); err != nil {
		return err
	}
	r.found.Columns, r.found.Header, r.found.Skip = slices.Clone(s.Columns), head.HasHeader, int(max(head.Line, block.Line)-1)
	r.endings = f.endings(body)
	if r.proposed && s.Length == 0 { // a later line may be longer
		last := &s.Columns[len(s.Columns)-1]
		last.Width = format.MaxRecord - last.Start
		s.Length = last.End()
	}
	if r.table, err = s.Bind(head); err != nil {
		return err
	}
	return r.Skip(body)
}

// settleLineEnds takes a file for one without if its only line holds several records.
func (r *reader) settleLineEnds() error {
	s := r.source
	start, _, err := r.Start()
	if err != nil {
		return err
	}
	ruler := NewRuler(s.Bytes, r.Charset())
	start = bytes.TrimRight(start, "\r\n")
	r.found.LineEnds = *cmp.Or(s.LineEnds, new(s.Length == 0 || bytes.ContainsAny(start, "\r\n") || ruler.Measure(bytes.TrimRight(start, " ")) <= s.Length || ruler.Measure(start) < 2*s.Length))
	switch {
	case r.found.LineEnds:
	case s.Length == 0:
		return s.Errorf(0, "records without line ends need columns, or a record_length")
	default:
		r.Cut = func(data []byte) int {
			if ruler.charset.Name != r.Charset().Name { // it was settled late
				ruler = NewRuler(s.Bytes, r.Charset())
			}
			size, taken := ruler.Advance(data, s.Length)
			if taken < s.Length || len(data)-size < utf8.UTFMax && !utf8.Valid(data[:size]) {
				return 0
			}
			return size
		}
	}
	return nil
}

// A sample is the first lines, after those that the source skips.
type sample struct {
	*Source
	ruler *Ruler
	lines [][]byte
	line  int64
}

func (f *sample) filledFrom(i int) int {
	for i < len(f.lines) && lines.IsBlank(f.lines[i]) {
		i++
	}
	return i
}

// findHead settles the columns too. body is the first line that may be a record.
func (f *sample) findHead() (head format.Head, body int, err error) {
	first, proposed := f.filledFrom(0), f.Columns == nil
	if first == len(f.lines) {
		if proposed || f.Header != nil && *f.Header {
			return head, 0, f.Errorf(0, "there is nothing to read, not even a header")
		}
		return format.Head{Names: Names(f.Columns)}, 0, f.checkNames()
	}
	top, sure := f.findTop(first)
	ruled := top+1 < len(f.lines) && lines.IsRule(f.lines[top+1])
	if proposed {
		f.Columns = gutters(f.lines[top:], f.ruler)
	}
	table := f.Table
	table.Layout = nil
	switch {
	case f.Header != nil:
	case sure || ruled:
		table.Header = new(true)
	case !proposed:
		table.Header = new(format.StartsWithNames(f.rows(top, false)))
	default:
		table.Header = new(table.FindHead(f.rows(top, false), true, nil).HasHeader)
	}
	if proposed && *table.Header {
		f.Columns = underHeadings(f.Columns, f.rows(top, false)[0].Cells)
	}
	head, body = table.FindHead(f.rows(top, ruled && *table.Header), true, nil), top
	if head.HasHeader {
		body += 1 + int(column.Bool(ruled))
	} else if top == first {
		body = 0 // blank lines count
	}
	if top > first {
		head.Warnings = append(head.Warnings, f.Warningf(f.line+int64(first), "%s is taken for a title, and all above line %d is left out", column.Quote(string(bytes.TrimSpace(f.lines[first]))), head.Line))
	}
	if proposed {
		for i := range f.Columns {
			f.Columns[i].Name = head.Names[i]
		}
		return head, body, nil
	} else if head.HasHeader && f.Header == nil && !sure && !ruled {
		head.Warnings = append(head.Warnings, f.Warningf(head.Line, "this looks like a header, and is left out; set header to true or false to be sure"))
	}
	head.Names = Names(f.Columns)
	return head, body, f.checkNames()
}

// checkNames sees that the layout asks for no other fields than the columns.
func (f *sample) checkNames() error {
	if lacking := format.Unnamed(Names(f.Columns), f.Layout); lacking != nil {
		return f.Errorf(0, "the layout has %s, but the columns are %s", format.List(lacking), format.List(Names(f.Columns)))
	}
	return nil
}

// findTop returns the table's first line, and whether that names the columns. Titles
// are passed only for a line that names them, is underlined, or heads numbers below a blank line.
func (f *sample) findTop(first int) (top int, named bool) {
	last := min(len(f.lines), first+mostTitles)
	if f.Skip != nil || f.Header != nil && !*f.Header {
		last = first + 1
	}
	for i := first; i < last && f.Columns != nil; i++ {
		if f.namesColumns(f.lines[i]) {
			return i, true
		}
	}
	const mostUnnamed = 6
	for i := first + 1; i < min(last, first+mostUnnamed) && i+1 < len(f.lines); i++ {
		if lines.IsBlank(f.lines[i]) || lines.IsRule(f.lines[i]) {
			continue
		}
		trial := *f
		if trial.Source = new(*f.Source); f.Columns == nil {
			trial.Columns = gutters(f.lines[i:], f.ruler)
		}
		underlined := lines.IsRule(f.lines[i+1]) && len(bytes.Fields(f.lines[i+1])) > 1
		apart := lines.IsBlank(f.lines[i-1]) && len(trial.Columns) > 1 && (lines.IsRule(f.lines[i+1]) || format.StartsWithNames(trial.rows(i, false)))
		if underlined || apart {
			return i, false
		}
	}
	return first, false
}

// namesColumns reports whether most of a line's cells are their columns' names, as far as those fit.
func (f *sample) namesColumns(line []byte) bool {
	matches := 0
	for i, cell := range NewCutter(f.Columns, f.ruler).cells(line) {
		name := []rune(f.Columns[i].Name)
		matches += int(column.Bool(strings.EqualFold(strings.TrimSpace(cell), strings.TrimSpace(string(name[:min(len(name), f.Columns[i].Width)])))))
	}
	return 2*matches > len(f.Columns)
}

// rows cuts the lines from one on, less the rule below that.
func (f *sample) rows(top int, ruled bool) (rows []format.Row) {
	cutter := NewCutter(f.Columns, f.ruler)
	for i := top; i < len(f.lines); i++ {
		if row := (format.Row{Line: f.line + int64(i), Cells: cutter.cells(f.lines[i])}); i == top && row.IsBlank() {
			row.Cells[0] = string(f.lines[i]) // all of it stands in the gaps
			rows = append(rows, row)
		} else if !ruled || i != top+1 {
			rows = append(rows, row)
		}
	}
	return rows
}

// cells cuts a line, whatever is wrong with it.
func (c *Cutter) cells(line []byte) []string {
	line = slices.Clone(line)
	spans, cells := make([]int64, len(c.columns)), make([]string, len(c.columns))
	c.Cut(line, 0, len(line), spans)
	for i, span := range spans {
		start, length := column.Unspan(span)
		cells[i] = string(line[start : start+length])
	}
	return cells
}

var wideSpace = lazy.Regexp(` {2,}`)

// looseCells cuts a faulty line where it has wide spaces, as a total or a note pays no heed to columns.
func looseCells(line string) []string { return wideSpace().Split(strings.TrimSpace(line), -1) }

// endings tells a line that has lost its padding from one that is cut off.
type endings struct {
	never bool
	// flush has the columns whose values reach their last position, as numbers do.
	flush []Column
	// least is where the last column starts, if that is flush.
	least int
}

func (e endings) allow(length int) bool {
	return !e.never && length >= e.least && !slices.ContainsFunc(e.flush, func(c Column) bool { return length >= c.Start && length < c.End() })
}

// endings learns from the lines from one on. Most of them must show a habit, so that a few faulty ones do not hide it.
func (f *sample) endings(body int) (e endings) {
	if f.ShortLines != nil || f.Length == 0 {
		return endings{never: f.ShortLines != nil && !*f.ShortLines}
	}
	records := slices.DeleteFunc(slices.Clone(f.lines[body:]), lines.IsBlank)
	full, flush, order := 0, make([]int, len(f.Columns)), inOrder(f.Columns)
	for _, line := range records {
		full += int(column.Bool(f.ruler.Measure(line) >= f.Length))
		at, position := 0, 0
		for _, i := range order {
			end := f.Columns[i].End()
			size, taken := f.ruler.Advance(line[at:], max(end-position, 0))
			at, position = at+size, position+taken
			flush[i] += int(column.Bool(position == end && line[at-1] != ' '))
		}
	}
	usual := func(n int) bool { return n > 1 && n >= len(records)-max(len(records)/10, 1) }
	e.never = usual(full) &&
		slices.ContainsFunc(records, func(line []byte) bool { return f.ruler.Measure(line) == f.Length && line[len(line)-1] == ' ' })
	length := Length(f.Columns)
	for i, c := range f.Columns {
		if usual(flush[i]) {
			if e.flush = append(e.flush, c); c.End() == length {
				e.least = c.Start
			}
		}
	}
	return e
}
