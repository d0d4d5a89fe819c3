package delimited

// This file tells of files that are no delimited table, though they can be read as one.

import (
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// otherTexts are known by how they start, and are often what a download saves in a table's place.
var otherTexts = []struct {
	start *regexp.Regexp
	what  string
}{
	{regexp.MustCompile(`^\s*<(?i:!doctype html|html[\s>])`), "a web page"},
	{regexp.MustCompile(`^\s*<\?xml\s`), "XML, which an XML source reads"},
	{regexp.MustCompile(`^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`), "JSON, which a JSON source reads"},
}

// checkIsTable refuses such a text, unless the source says how to split it.
func (s Source) checkIsTable(start []byte) error {
	for _, other := range otherTexts {
		if s.Delimiter == "" && other.start.Match(start) {
			return s.Errorf(0, "this is %s, and not a delimited file; to read its lines all the same, set delimiter", other.what)
		}
	}
	return nil
}

// unsplit says why a table of one column may have been meant as several, if its first rows suggest so.
func (g *reading) unsplit() string {
	rows := slices.DeleteFunc(slices.Clone(g.rows[g.head.Top:]), format.Row.IsBlank)
	if len(g.head.Names) != 1 || len(rows) < 2 {
		return ""
	}
	every := func(holds func(cell string) bool) bool {
		return !slices.ContainsFunc(rows, func(r format.Row) bool { return !holds(strings.TrimSpace(r.Cells[0])) })
	}
	top := rows[0].Cells[0]
	for _, separator := range separators {
		if n := strings.Count(top, separator); n > 0 && every(func(cell string) bool { return strings.Count(cell, separator) >= n }) {
			return "every row has " + column.Quote(separator) + " within its one value; if whole lines stand in quotes, as a spreadsheet saves a file that it did not split, export the file again"
		}
	}
	switch words := len(strings.Fields(top)); {
	case every(func(cell string) bool { return strings.Contains(cell, "  ") }):
		return "its rows have runs of spaces; if they set columns apart, read it with a fixed-length source"
	case words > 2 && every(func(cell string) bool { return len(strings.Fields(cell)) == words }):
		return `every row has as many words; if they are fields, set delimiter: " "`
	}
	return ""
}
