package format

// This file finds the totals and notes below a table. A row that may as well be
// a record stays one.

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

const (
	// mostFooterRows is how far up a footer is looked for.
	mostFooterRows = 30
	// tailRows is those rows, and some records to compare them with.
	tailRows = mostFooterRows + 10

	totalWords = `(grand |sub-? ?|overall |net )?total(s|e|es|i)?( g[ée]n[ée]ral| geral)?|sum|summe|summa|gesamt(summe|betrag|ergebnis)?|insgesamt|(eind)?totaal|totalt|somme|suma|soma|razem|celkem|合计|合計|总计|итого|всего`
	statWords  = `average|avg|mean|median|count|min(imum)?|max(imum)?|(closing|ending|final) balance|mittelwert|anzahl|(end)?saldo`
)

var (
	totalLabel = lazy.Regexp(`(?i)^(` + totalWords + `|` + statWords + `)(\s*:|\s*\(.*\)|\s+(\d+ \pL+|\d{4}|amount|sales|all.*|for .*|of .*))?$`)
	plainLabel = lazy.Regexp(`^\pL+$`) // which may be a name
	// noteStart matches what only a note starts with.
	noteStart = lazy.Regexp(`(?i)^([-=_*#\x60]{3}|[*#†]+ |\*+\pL|©|\(?\d[\d,.]* (rows?|records?|lines|row\(s\))( \pL+)?[.)]*$|page \d|end of (report|file|data|list|export|statement)|copyright |` +
		`(report |file |data )?(generated|exported|printed|created|downloaded|extracted|prepared|(last )?updated)( (on|by|at|from|with) |:| \d)|` +
		`(` + totalWords + `|(data )?sources?|(foot)?notes?|remarks?|disclaimer|quellen?|hinweise?|stand|fuente|fonte|notas?|bron|rows|records)( \pL+| ?\(\pL+\))? ?:)`)
	noteLabel = lazy.Regexp(`^\pL[^:]{1,40}:( |$)`)
)

// TailRows is how many of a table's last rows with values its last block must
// hold, unless that block is also the first.
func (t Table) TailRows() int {
	if t.FooterRows != nil {
		return *t.FooterRows
	}
	return tailRows
}

// A tailRow is one of a table's last rows that has a value.
type tailRow struct {
	Row
	index  int  // among the block's cells
	ragged bool // it has not the table's number of fields
	apart  bool // a blank row stands above it
}

// tail returns up to that many of the last rows with values.
func (b *Binding) tail(cells Cells, count int) (rows []tailRow) {
	faulty := map[int][]Fault{}
	for _, fault := range cells.Faults {
		faulty[fault.Row] = append(faulty[fault.Row], fault)
	}
	for i := cells.Lines.Len() - 1; i >= 0 && len(rows) < count; i-- {
		row := tailRow{Row: Row{Line: cells.Lines.Values[i], Cells: make([]string, len(cells.Columns))}, index: i}
		var all strings.Builder // so that the cells share their bytes
		all.Grow(16 * len(cells.Columns))
		for c, text := range cells.Columns {
			start := all.Len()
			all.Write(text.Text(i))
			row.Cells[c] = all.String()[start:]
		}
		for _, fault := range faulty[i] {
			if field := b.Layout.Index(fault.Field); field >= 0 {
				row.Cells[b.columns[field]] = fault.Text
			} else if row.Cells, row.ragged = []string{fault.Text}, true; cells.Split != nil {
				row.Cells = cells.Split(fault.Text)
			}
		}
		if !row.IsBlank() || row.ragged {
			rows = append(rows, row)
		}
	}
	slices.Reverse(rows)
	for i := 1; i < len(rows); i++ {
		rows[i].apart = rows[i].Line > rows[i-1].Line+1+linesWithin(rows[i-1].Row, cells)
	}
	return rows
}

// linesWithin counts the line ends in a row's cells, which in a text file move the next row down.
func linesWithin(row Row, cells Cells) (lines int64) {
	for _, cell := range row.Cells {
		if cells.Split != nil {
			lines += int64(max(strings.Count(cell, "\n"), strings.Count(cell, "\r")))
		}
	}
	return lines
}

// cutFooter takes the footer off the last block, and says what it took or doubts.
func (b *Binding) cutFooter(cells *Cells) (count int, warnings []column.Message) {
	if last := b.tail(*cells, 1); b.FooterRows == nil && len(last) == 1 && !(&footer{Binding: b, cells: *cells, rows: last}).mayFollow(last[0]) {
		return 0, nil
	}
	rows := b.tail(*cells, b.TailRows())
	if b.FooterRows == nil {
		f := footer{Binding: b, cells: *cells, rows: rows}
		rows, warnings = rows[f.find():], f.warnings
	} else if len(rows) < *b.FooterRows {
		warnings = append(warnings, b.Warningf(0, "footer_rows is %d, but only %d rows were found to leave out", *b.FooterRows, len(rows)))
	}
	if len(rows) > 0 {
		cells.drop(rows[0].index, cells.Lines.Len())
	}
	return len(rows), warnings
}

// A footer is the search among a table's last rows.
type footer struct {
	*Binding
	cells    Cells
	rows     []tailRow
	warnings []column.Message
}

// find returns the first row of the footer, or the number of rows.
func (f *footer) find() int {
	if len(f.Names)-f.Indent < 2 {
		return len(f.rows)
	}
	from := len(f.rows)
	for from > max(len(f.rows)-mostFooterRows, 1) && f.mayFollow(f.rows[from-1]) {
		from--
	}
	for i := from; i < len(f.rows); i++ {
		row, above := f.rows[i], f.bodyAbove(i)
		if slices.ContainsFunc(f.rows[i+1:], above.mayHold) {
			continue
		}
		what, doubt := above.note(row)
		if above.areScattered(f.rows[i:]) {
			what, doubt = aNote, ""
		} else if what == "" && doubt == "" {
			what, doubt = f.total(row, above)
		}
		if doubt != "" {
			f.warn(row, "looks like %s, but is read as a record; if it is none, set footer_rows: %d", doubt, len(f.rows)-i)
		}
		if what == "" {
			continue
		}
		f.warn(row, "is taken for %s, and is left out; to read it, set footer_rows: 0", what)
		for _, row := range f.rows[i+1:] {
			if strings.Trim(row.first(), "-=_*#") != "" {
				f.warn(row, "stands below the table, and is left out")
			}
		}
		return i
	}
	return len(f.rows)
}

func (f *footer) warn(row tailRow, cause string, args ...any) {
	f.warnings = append(f.warnings, f.Warningf(row.Line, "%s "+cause, append([]any{column.Quote(row.first())}, args...)...))
}

// mayFollow reports whether a row could be any part of a footer.
func (f *footer) mayFollow(row tailRow) bool {
	first := row.first()
	return f.isSparse(row.Row) || row.cell(f.Indent) == "" || totalLabel().MatchString(first) || noteStart().MatchString(first) || row.isProse()
}

func (b *Binding) isSparse(row Row) bool { return 2*row.filled() <= len(b.Names)-b.Indent }

// isProse reports whether a row is a label with a value, or a sentence that its commas have split.
func (r Row) isProse() bool {
	split := len(r.Cells) > 1 && strings.HasPrefix(r.Cells[1], " ") && strings.Contains(r.cell(0), " ")
	return r.breadth() == 1 && r.filled() <= 2 || split
}

// A body is what the records above a row are like.
type body struct {
	*Binding
	rows    []Row
	classes []class // that all of a column's values have, or else word
	full    []bool  // the columns that always have a value
	gaps    bool    // blank rows are usual
}

func (f *footer) bodyAbove(i int) body {
	b := body{Binding: f.Binding, classes: make([]class, len(f.Names)), full: slices.Repeat([]bool{true}, len(f.Names))}
	for _, row := range f.sample {
		if row.Line < f.rows[0].Line && !row.IsBlank() {
			b.rows = append(b.rows, row)
		}
	}
	for _, row := range f.rows[:i] {
		if b.gaps = b.gaps || row.apart; !row.ragged {
			b.rows = append(b.rows, row.Row)
		}
	}
	b.rows = slices.DeleteFunc(b.rows, func(r Row) bool { return totalLabel().MatchString(r.first()) && r.filled() < len(f.Names)-f.Indent })
	for _, row := range b.rows {
		for c, before := range b.classes {
			b.full[c] = b.full[c] && row.cell(c) != ""
			if own := classOf(row.cell(c)); before == empty {
				b.classes[c] = own
			} else if own != empty && own != before {
				b.classes[c] = word
			}
		}
	}
	return b
}

// misfits reports whether a row starts with words where the records have numbers, dates or nothing.
func (b body) misfits(row tailRow) bool {
	c := row.start()
	return len(b.rows) > 0 && classOf(row.first()) == word && (c >= len(b.classes) || b.classes[c] > word || c < b.Indent)
}

// isHollow reports whether a row lacks a value that every record has.
func (b body) isHollow(row tailRow) bool {
	for c, full := range b.full {
		if full && len(b.rows) > 0 && row.cell(c) == "" {
			return true
		}
	}
	return false
}

// mayHold reports whether a row below a total or a note is still too much like a record to be left out.
func (b body) mayHold(row tailRow) bool {
	first, c := row.first(), row.start()
	switch own := classOf(first); {
	case noteStart().MatchString(first) || totalLabel().MatchString(first) || b.misfits(row):
		return false
	case own > word:
		return c < len(b.classes) && b.classes[c] == own
	}
	return !row.ragged && !noteLabel().MatchString(first) && (!b.isHollow(row) || row.filled() > 1 && !b.isSparse(row.Row))
}

const aNote = "a note below the table"

// areScattered reports whether some rows are one remark, typed into cells here and there below full records.
func (b body) areScattered(rows []tailRow) bool {
	other := func(row tailRow) bool {
		return row.ragged || row.apart || !b.isSparse(row.Row) || noteStart().MatchString(row.first()) || totalLabel().MatchString(row.first()) ||
			slices.ContainsFunc(row.Cells, func(cell string) bool { return classOf(strings.TrimSpace(cell)) > word })
	}
	return len(rows) > 2 && len(b.rows) > 2 && slices.ContainsFunc(rows, b.misfits) && !slices.ContainsFunc(rows, other) && !slices.ContainsFunc(b.rows, b.isSparse)
}

// note says that a row is the first of the notes, or may be.
func (b body) note(row tailRow) (what, doubt string) {
	first := row.first()
	if classOf(first) != word || totalLabel().MatchString(first) && row.filled() > 1 || !b.isSparse(row.Row) && !row.isProse() {
		return "", ""
	}
	marked, words := noteStart().MatchString(first), len(strings.Fields(first))
	apart, lone := row.apart && !b.gaps, row.breadth() == 1
	usual := slices.ContainsFunc(b.rows, func(r Row) bool {
		return r.start() == row.start() && (marked && noteStart().MatchString(r.first()) || !marked && r.filled() <= row.filled())
	})
	switch {
	case b.misfits(row) && (marked || apart || lone && len(b.rows) > 2 && (words > 2 || noteLabel().MatchString(first))):
		return aNote, ""
	case marked && !usual && !apart && !row.ragged && !b.isHollow(row):
		if 2*len(slices.DeleteFunc(slices.Clone(b.rows), b.isSparse)) > len(b.rows) {
			return aNote, ""
		}
		return "", aNote
	case usual || !row.ragged && !b.isHollow(row) && !marked && (!apart || b.mayHold(row)):
		return "", ""
	case marked, apart && (noteLabel().MatchString(first) || lone && words > 3):
		return aNote, ""
	case !row.ragged && (apart || lone && words > 3):
		return "", aNote
	}
	return "", ""
}

// total says that a row is a total, or may be.
func (f *footer) total(row tailRow, above body) (what, doubt string) {
	var numbers []int
	words := 0
	for c := range row.Cells {
		switch classOf(row.cell(c)) {
		case empty:
		case number:
			numbers = append(numbers, c)
		default:
			words++
		}
	}
	labelled, hollow := totalLabel().MatchString(row.first()), above.isHollow(row)
	bare := words == 0 && len(above.rows) > 2 && !row.ragged && row.cell(f.Indent) == "" && above.full[f.Indent]
	if !labelled && !bare || words > 1 && !hollow && !above.misfits(row) {
		return "", ""
	}
	equal := f.equalSums(row, numbers)
	switch {
	case bare && equal == len(numbers) && equal > 0,
		labelled && equal > 0 && (hollow || above.misfits(row) || row.apart || 2*equal > len(numbers) && len(above.rows) > 1):
		return "a total, as it is the sum of the rows above", ""
	case bare:
		return "", ""
	case above.misfits(row), hollow && words == 1 && (row.apart && !above.gaps || !row.ragged && !plainLabel().MatchString(row.first())):
		if len(numbers) == 0 {
			return "a total", ""
		}
		return "a total, though it is not the sum of the rows above", ""
	case words == 1 && len(numbers) > 0 && !row.ragged:
		return "", "a total"
	}
	return "", ""
}
