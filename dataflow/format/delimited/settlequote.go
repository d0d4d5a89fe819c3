package delimited

import (
	"bytes"
	"slices"
	"strings"

	"sluice/dataflow/format"
)

// chooseWithQuote reads with double quotes, unless the source leaves the quote open and the sample speaks against them.
func (s Source) chooseWithQuote(sample []byte, line int64, whole bool) *reading {
	double := s.choose(sample, line)
	if s.Quote != "" || double.rows == nil {
		return double
	}
	end, _ := double.syntax.border(sample)
	broken := double.hasStray() || whole && end < len(sample)
	if !broken && !double.hasCell(func(cell string) bool { return strings.HasPrefix(cell, "'") }) {
		return double
	}
	plain := s
	plain.Quote, plain.Delimiter = NoQuote, string(double.syntax.separator)
	none := plain.choose(sample, line)
	if none.rows == nil || none.hasCell(func(cell string) bool { return isWrapped(cell, `"`) }) {
		return double
	}
	s.Quote = "'"
	single := s.choose(sample, line)
	switch opened := none.count(func(cell string) bool { return strings.HasPrefix(cell, `"`) }); {
	case opened == 0 && single.rows != nil && !single.hasStray() && !strings.Contains(s.Delimiter, "'") && (single.fit > none.fit || single.fit == none.fit && none.wrapsAColumn()):
		single.quoting = `single quotes are taken off the values that they stand around; to keep them, set quote: '"'`
		return single
	case broken && none.fit == 1 && len(none.head.Names) > 1 && (opened > 1 || bytes.Equal(none.syntax.separator, []byte("\t")) && double.hasStray()):
		none.quoting = `quotes are read as plain text, as they stand around no whole value; if they should, set quote: '"'`
		return none
	}
	return double
}

func isWrapped(cell, quote string) bool {
	return len(cell) > 1 && strings.HasPrefix(cell, quote) && strings.HasSuffix(cell, quote)
}

func (g *reading) hasStray() bool {
	return slices.ContainsFunc(g.records, func(r traits) bool { return r.stray > 0 })
}

func (g *reading) count(fits func(cell string) bool) (n int) {
	for _, row := range g.rows {
		for _, cell := range row.Cells {
			if fits(cell) {
				n++
			}
		}
	}
	return n
}

func (g *reading) hasCell(fits func(cell string) bool) bool { return g.count(fits) > 0 }

// wrapsAColumn reports whether single quotes stand around a heading or, without a header, all of some column.
func (g *reading) wrapsAColumn() bool {
	rows := g.rows[g.head.Top:]
	for c, top := range rows[0].Cells {
		bare := func(r format.Row) bool { return c < len(r.Cells) && r.Cells[c] != "" && !isWrapped(r.Cells[c], "'") }
		if isWrapped(top, "'") && (g.head.HasHeader || !slices.ContainsFunc(rows, bare)) {
			return true
		}
	}
	return false
}
