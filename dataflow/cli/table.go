package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/mattn/go-runewidth"

	"sluice/dataflow/column"
	"sluice/dataflow/job"
)

const widestCell = 40

// aligned lines up cells between tabs, once it is flushed.
func aligned(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// writeTable shows rows under their names and types. A ! marks a record with an error.
func (d display) writeTable(w io.Writer, rows job.Rows, more bool) {
	lines, marks := make([][]string, 3, 3+len(rows.Records)), make([]string, 3)
	for _, field := range rows.Layout {
		lines[0], lines[1] = append(lines[0], visible(field.Name)), append(lines[1], field.Type.String())
	}
	for _, record := range rows.Records {
		cells := make([]string, len(record.Cells))
		for i, cell := range record.Cells {
			switch {
			case d.uncut:
				cells[i] = printable(cell.Text)
			case cell.Null:
				cells[i] = "null"
			default:
				cells[i] = visible(cell.Text)
			}
		}
		lines, marks = append(lines, cells), append(marks, "")
		if slices.ContainsFunc(record.Messages, func(m column.Message) bool { return m.Severity == column.Error }) {
			marks[len(marks)-1] = "!"
		}
	}
	widths := make([]int, len(rows.Layout))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, width := range widths {
		lines[2] = append(lines[2], strings.Repeat("-", width))
	}
	for row, cells := range lines {
		for i, cell := range cells {
			if cells[i] = runewidth.FillRight(cell, widths[i]); rows.Layout[i].Type.Kind.IsNumber() {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(append(cells, marks[row]), "  "), " "))
	}
	if more {
		fmt.Fprintln(w, "…")
	}
}

// visible quotes text that would otherwise be taken for something else, or would steer the terminal.
func visible(text string) string {
	if text == "" || text == "null" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, unicode.IsControl) {
		text = strconv.Quote(text)
	}
	return runewidth.Truncate(text, widestCell, "…")
}

// printable quotes only text that would steer the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
