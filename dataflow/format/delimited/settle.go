package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// sampleSize is how many bytes settle how a file is read, unless its first records need more.
const sampleSize = 64 << 10

// separators are tried in this order. Where two fit alike, the commoner is part of the values.
var separators = []string{"\t", "|", ";", ","}

// rareSeparators count only where they split every row alike, and no other does.
var rareSeparators = []string{"\x1F", "\x01", "~", "^", "¦"}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^\r\n])"?[,;\t]*[\r\n]`)

// settle finds all that the source leaves open, and moves to the first record.
func (r *reader) settle() error {
	if err := r.start(); err != nil {
		return err
	}
	s, skip := r.source, 0
	if err := s.checkIsTable(r.pending); err != nil {
		return err
	}
	if found := separatorLine.FindSubmatch(r.pending); found != nil {
		if skip = 1; s.Delimiter == "" && int(found[1][0]) != r.syntax.quote {
			s.Delimiter = string(found[1])
		}
	}
	if s.Skip != nil {
		skip = max(skip, *s.Skip)
	}
	if err := r.skipLines(skip); err != nil {
		return err
	}
	best, err := r.bestReading(s)
	if err != nil {
		return err
	}
	var a column.Arena
	passed := r.pending[:best.starts[best.head.Body()]]
	if _, err := r.checkText(&a, passed, r.line); err != nil {
		return err
	}
	if best.head.HasHeader && best.records[best.head.Top].stray > 0 {
		return s.Errorf(best.head.Line, "a name in the header has text after its closing quote; a quote inside quotes is written twice")
	}
	r.syntax, r.pending, r.line = best.syntax, r.pending[len(passed):], r.line+int64(countLines(&a, passed))
	r.widths, r.unsplit, r.rowSize = best.widths(), best.unsplit(), best.starts[len(best.rows)]/max(len(best.rows), 1)
	if r.quoting = cmp.Or(best.quoting, s.quoting); r.quoting != "" {
		best.head.Warnings = append(best.head.Warnings, s.Warningf(0, "%s", r.quoting))
	}
	r.table, err = s.Bind(best.head)
	return err
}

// start reads the first text.
func (r *reader) start() (err error) {
	s := r.source
	if r.pending, err = r.fill(nil, sampleSize); err != nil {
		return err
	}
	if text := bytes.TrimRight(r.pending, "\r\n"); s.LineEnd != "" && bytes.ContainsAny(text, "\r\n") &&
		!bytes.Contains(text, []byte(s.LineEnd)) {
		return s.Errorf(1, "the lines do not end as line_end says; leave that setting out")
	}
	return nil
}

// skipLines passes over lines, whatever quotes they hold.
func (r *reader) skipLines(count int) (err error) {
	anyEnd := Dialect{}.syntax()
	for count > 0 && len(r.pending) > 0 {
		at := bytes.IndexAny(r.pending, "\r\n")
		if at >= 0 && (at+1 < len(r.pending) || r.text.Ended) {
			r.pending, r.line, count = r.pending[at+anyEnd.lineEndAt(r.pending, at):], r.line+1, count-1
		} else {
			r.pending = r.pending[len(r.pending)-1:]
		}
		if len(r.pending) < 2 {
			if r.pending, err = r.fill(r.pending, sampleSize); err != nil {
				return err
			}
		}
	}
	return nil
}

// A reading is the first rows as one syntax splits them.
type reading struct {
	syntax  *syntax
	rows    []format.Row
	starts  []int    // of each row, and of what follows them
	records []traits // of each row
	head    format.Head
	fit     float64 // the share of the table's rows that have its width
	quoting string  // a warning, if the quote is not the double one
}

// bestReading tries the separators on the first rows, of which it reads enough.
func (r *reader) bestReading(s Source) (best *reading, err error) {
	const enough = 3
	for size := sampleSize; ; size *= 4 {
		if r.pending, err = r.fill(r.pending, min(size, format.MaxRecord+1)); err != nil {
			return nil, err
		}
		best = s.chooseWithQuote(r.pending, r.line, r.text.Ended)
		if len(best.rows) >= enough || r.text.Ended || size > format.MaxRecord {
			break
		}
	}
	if best.rows != nil {
		return best, nil
	}
	if end, opened := best.syntax.border(r.pending); end < len(r.pending) {
		return nil, r.endless(new(column.Arena), r.pending, opened, r.text.Ended)
	}
	best.head, err = s.LayoutHead()
	return best, err
}

// choose returns a reading without rows if the sample has no whole row with a value.
func (s Source) choose(sample []byte, line int64) *reading {
	if s.Delimiter != "" {
		return s.readSpacedOrNot(s.Delimiter, sample, line)
	}
	var best, unfinished *reading
	for i, separator := range slices.Concat(separators, rareSeparators) {
		if !bytes.Contains(sample, []byte(separator)) || strings.Contains(separator, s.Quote) && s.Quote != "" {
			continue
		}
		next := s.readSpacedOrNot(separator, sample, line)
		if next.rows == nil {
			unfinished = next
		}
		if len(next.head.Names) <= 1 || next.splitsValues() || i >= len(separators) && (best != nil || next.fit < 1) {
			continue
		}
		if best == nil || next.score() > best.score() {
			best = next
		}
	}
	if best != nil && (best.head.Matches > 0 || len(s.Layout) != 1) {
		return best
	}
	if unfinished != nil {
		return unfinished
	}
	// A table of one column has no separator, so take one that its values lack.
	for _, separator := range slices.Backward(separators) {
		if one := s.read(separator, false, sample, line); one.fit == 1 && len(one.head.Names) == 1 {
			return one
		}
	}
	return s.read(",", false, sample, line)
}

func (g *reading) score() float64 {
	covered := g.fit * float64(len(g.rows)-g.head.Top) / float64(len(g.rows))
	return 4*float64(g.head.Matches) + g.fit + covered + float64(column.Bool(g.head.HasHeader))/4
}

// splitsValues reports whether this is one column, whose heading was taken for
// a title because some of its values hold the separator: 1,5 or Smith, John.
func (g *reading) splitsValues() bool {
	top := g.head.Top
	switch {
	case top == 0 || g.head.Matches > 0 || len(g.rows[top-1].Cells) > 1 || g.rows[top-1].IsBlank():
		return false
	case g.fit < 0.75 || 4*top > 3*len(g.rows):
		return true
	}
	return g.syntax.separator[0] == ',' && len(g.head.Names) == 2 && (!g.head.HasHeader || g.syntax.spaced)
}

func (s Source) readSpacedOrNot(separator string, sample []byte, line int64) *reading {
	plain := s.read(separator, false, sample, line)
	if !strings.Contains(separator, " ") && bytes.Contains(sample, []byte(separator+" ")) && !plain.endsTight(sample) {
		g := s.read(separator, true, sample, line)
		if table := g.records[g.head.Top:]; len(table) > 0 && table[0].spaced && !slices.ContainsFunc(table, func(r traits) bool { return r.tight }) {
			return g
		}
	}
	return plain
}

// endsTight reports whether the last row rules out a space after each separator, where such spaces would not move the rows.
func (g *reading) endsTight(sample []byte) bool {
	spaced, last := *g.syntax, len(g.rows)-1
	if spaced.spaced = true; last < 0 || g.rows[last].IsBlank() || spaced.opensAfterSpace(sample) {
		return false
	}
	var r record
	spaced.split(sample, g.starts[last], &r)
	return r.tight
}

// opensAfterSpace goes from quote to quote, as those are fewer than the separators.
func (s *syntax) opensAfterSpace(sample []byte) bool {
	for before := range bytes.SplitSeq(sample, []byte{byte(s.quote)}) {
		if end := len(before) - 1; end > 0 && before[end] == ' ' && bytes.HasSuffix(before[:end], s.separator) {
			return true
		}
	}
	return false
}

func (s Source) read(separator string, spaced bool, sample []byte, line int64) *reading {
	s.Delimiter = separator
	expected := min(bytes.Count(sample, []byte{'\n'}), format.SampleRows)
	g := &reading{syntax: s.syntax(), starts: make([]int, 1, expected+1), rows: make([]format.Row, 0, expected), records: make([]traits, 0, expected)}
	g.syntax.spaced = spaced
	end, _ := g.syntax.border(sample)
	var (
		a      column.Arena
		r      record
		filled int
		cells  []string // room for those of several rows
	)
	for at, text := 0, string(sample[:end]); at < end && filled < format.SampleRows; at = r.next {
		if g.syntax.split(sample, at, &r); cap(cells) < len(r.fields) {
			cells = make([]string, 0, len(r.fields)*min(max(expected-len(g.rows), 1), 32))
		}
		cells = g.syntax.appendCells(cells, text, &r)
		row := format.Row{Line: line, Cells: slices.Clip(cells)}
		cells = cells[len(cells):]
		blank := row.IsBlank()
		g.rows, g.starts = append(g.rows, row), append(g.starts, r.next)
		g.records = append(g.records, traits{stray: r.stray, spaced: r.spaced, tight: r.tight && !blank})
		line, filled = line+int64(countLines(&a, sample[at:r.next])), filled+int(column.Bool(!blank))
	}
	if filled == 0 {
		return &reading{syntax: g.syntax, starts: []int{0}}
	}
	g.head = s.FindHead(g.rows, s.Skip != nil, func(line int64) string { return fmt.Sprint("skip_rows: ", line-1) })
	g.settleWidth(s)
	return g
}

// settleWidth goes by the header, unless all rows differ from it by empty fields
// at the end. Without a header it goes by most rows.
func (g *reading) settleWidth(s Source) {
	counts, total, longest := map[int]int{}, 0, 0
	usual := len(g.head.Names)
	for i := g.head.Top; i < len(g.rows); i++ {
		if row := g.rows[i]; !row.IsBlank() {
			total++
			if g.records[i].stray == 0 {
				counts[len(row.Cells)]++
			}
			longest = max(longest, lastFilled(row))
			if counts[len(row.Cells)] > counts[usual] || i == g.head.Body() && g.head.HasHeader {
				usual = len(row.Cells)
			}
		}
	}
	width := len(g.head.Names)
	switch {
	case !g.head.HasHeader && s.Layout != nil && (s.RestOfLine || counts[len(s.Layout)] > 0):
		width = len(s.Layout)
	case !g.head.HasHeader:
		width = usual
	case usual != width && counts[usual] == total-1 && longest <= min(usual, width):
		width, counts[usual] = usual, total
	}
	g.head.Widen(width)
	g.head.Names, g.fit = g.head.Names[:width], float64(counts[width])/float64(total)
}

// widths is how far rows may differ from the table's width, by empty fields at their ends.
type widths struct {
	// spare allows separators after the last field. Where that field may be empty they
	// could as well come from a separator in a value, which has moved the others along.
	spare bool
	// least is the fewest fields: columns without headings may be left off, if the first rows do so.
	least int
}

func (g *reading) widths() widths {
	width := len(g.head.Names)
	w, named := widths{least: width}, width
	if g.head.HasHeader {
		named = lastFilled(g.rows[g.head.Top])
	}
	rows := g.rows[g.head.Body():]
	if slices.ContainsFunc(rows, format.Row.IsBlank) {
		rows = slices.DeleteFunc(slices.Clone(rows), format.Row.IsBlank)
	}
	for i, row := range rows {
		if n := len(row.Cells); n >= named && i < len(rows)-1 { // the last may be cut off
			w.least = min(w.least, n)
		}
	}
	w.spare = len(rows) > 1 && width > 1 && (named < width || !slices.ContainsFunc(rows, func(r format.Row) bool { return len(r.Cells) >= width && lastFilled(r) < width }))
	w.spare = w.spare && slices.ContainsFunc(rows, func(r format.Row) bool { return len(r.Cells) > width && lastFilled(r) <= named })
	return w
}

// lastFilled counts a row's cells up to the last that has a value.
func lastFilled(row format.Row) int {
	n := len(row.Cells)
	for n > 0 && strings.TrimSpace(row.Cells[n-1]) == "" {
		n--
	}
	return n
}
