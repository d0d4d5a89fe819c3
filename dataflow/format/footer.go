package format

import (
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub-? ?)?total[es]?|sum|summe|gesamt(summe)?|insgesamt|totaal|somme|suma|合计|合計|итого)\s*(:.*|\(.*\)|\d+ \pL+)?$`)

// footer warns of the last rows that look like totals or notes, and not like records.
func (b *Binding) footer(cells Cells) (warnings []column.Message) {
	const rowsToSee = 30
	var rows []Row
	for i := max(cells.Lines.Len()-rowsToSee, 0); i < cells.Lines.Len(); i++ {
		row := Row{Line: cells.Lines.Values[i]}
		for _, text := range cells.Columns {
			row.Cells = append(row.Cells, string(text.Text(i)))
		}
		if row.filled() > 0 {
			rows = append(rows, row)
		}
	}
	// Notes are a run of rows with few cells at the very end, where no row above is like them.
	sparse := func(r Row) bool { return 2*r.filled() <= len(b.Names)-b.Indent }
	notes := len(rows)
	for notes > 0 && sparse(rows[notes-1]) {
		notes--
	}
	if notes < len(rows) {
		first := rows[notes].first()
		apart := notes == 0 && cells.Blank > 0 || notes > 0 && rows[notes].Line > rows[notes-1].Line+1
		prose := notes > 0 && len(b.Names) > 2 || strings.ContainsAny(first, ":*")
		if !apart && !prose || classOf(first) != word || totalLabel.MatchString(first) || slices.ContainsFunc(rows[:notes], sparse) {
			notes = len(rows)
		}
	}
	warn := func(row Row, what string) {
		warnings = append(warnings, b.Warningf(row.Line, "%s looks like %s below the table, but is read as a record; filter it out if it is none", column.Quote(row.first()), what))
	}
	for _, row := range rows[max(notes-5, 0):notes] {
		if totalLabel.MatchString(row.first()) {
			warn(row, "a total")
		}
	}
	if notes < len(rows) {
		warn(rows[notes], "a note")
	}
	return warnings
}

// first returns the first cell that has a value.
func (r Row) first() string {
	for _, cell := range r.Cells {
		if cell = strings.TrimSpace(cell); cell != "" {
			return cell
		}
	}
	return ""
}
