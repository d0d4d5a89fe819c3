package format

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// A StartAt words the setting that makes a table start at a line.
type StartAt func(line int64) string

// passTitles moves the head to the header, past rows that are no more than titles.
// Rows that may be records are never passed: the head stays with them, or is in doubt.
func (t Table) passTitles(head *Head, rows []Row, startAt StartAt) {
	first := head.Top
	if t.findNames(head, rows); head.Matches == 0 {
		head.Top = belowTitles(rows, first)
	}
	if head.Top == first {
		return
	}
	header, above := rows[head.Top], rows[:head.Top]
	names, values := votes(rows[head.Top:])
	named, apart := head.Matches > 0, rows[head.Top-1].IsBlank()
	clear := named || names > values
	start, length := firstRun(above, min(2, header.filled()))
	switch {
	case start >= 0 && clear && apart && header.filled() > 2 && isKeysAndValues(above[start:], named):
		return
	case !clear:
		start = slices.IndexFunc(above, func(r Row) bool { return r.breadth() > 1 })
	}
	if start < 0 {
		if start = firstOfList(above, clear); start >= 0 {
			head.doubt = t.twoStarts(rows[start], header, startAt)
		}
		return
	}
	switch {
	case named:
		head.advice = fmt.Sprintf("; if the table starts on line %d, below these rows, set %s", header.Line, startAt(header.Line))
		head.Top, head.Matches = start, 0
		t.findNames(head, rows[:start+1])
	case clear || apart:
		head.doubt = t.twoStarts(rows[start], header, startAt)
	default:
		if head.Top = start; length == 0 {
			head.Warnings = append(head.Warnings, t.Warningf(rows[start].Line,
				"this is taken for the header, though the rows below have more values; if it is a title, set %s", startAt(header.Line)))
		}
	}
}

func (t Table) twoStarts(upper, lower Row, startAt StartAt) error {
	return t.Errorf(upper.Line, "the table may start here, at %s, or on line %d, at %s; set %s for the first, or %s for the second",
		column.Quote(upper.first()), lower.Line, column.Quote(lower.first()), startAt(upper.Line), startAt(lower.Line))
}

// belowTitles returns the first row that is fuller than those above it, and could be a header.
func belowTitles(rows []Row, first int) int {
	width := usualWidth(rows)
	top, widest := first, rows[first].filled()
	for i := first + 1; i < len(rows) && widest < width; i++ {
		filled := rows[i].filled()
		if filled <= widest {
			continue
		}
		if names, _ := votes(rows[top:]); names > 0 && 2*rows[top].filled() > width {
			break
		}
		names, values := votes(rows[i:])
		apart := filled >= 2*widest || rows[i-1].IsBlank()
		lone := rows[top].breadth() == 1 && rows[top].cell(0) != "" && len(rows[top].Cells) < len(rows[i].Cells)
		// A row of words that is no header does not make a title of a half-empty one.
		record := 2*widest >= width && !rows[i-1].IsBlank() && (rows[i].repeatsAValue() || !lone && isLikeTheRest(rows[i:]))
		if names > values || !record && (lone || apart && values == 0 && rows[top].cell(len(rows[i].Cells)-1) == "") {
			top = i
		}
		widest = filled
	}
	return top
}

// usualWidth is the most cells that more than a stray row fills.
func usualWidth(rows []Row) int {
	var widths []int
	for _, row := range rows {
		widths = append(widths, row.filled())
	}
	slices.Sort(widths)
	return widths[len(widths)-1-len(widths)/20]
}

// breadth counts a row's values. A remark has one, however it splits: a
// comment, a label with its colon, or a sentence with commas.
func (r Row) breadth() int {
	first := r.first()
	sentence := len(r.Cells) > 1 && strings.HasPrefix(r.Cells[1], " ") && r.cell(1) != "" && classOf(r.cell(1)) == word
	if sentence || strings.HasSuffix(first, ":") || strings.Contains(first, ": ") || strings.HasPrefix(first, "# ") {
		return 1
	}
	return r.filled()
}

func (r Row) repeatsAValue() bool {
	distinct := map[string]bool{"": true}
	for c := range r.Cells {
		distinct[r.cell(c)] = true
	}
	return len(distinct)-1 < r.filled()
}

// fitsUnder reports whether a row has values only where another has.
func (r Row) fitsUnder(top Row) bool {
	for c := range r.Cells {
		if r.cell(c) != "" && top.cell(c) == "" {
			return false
		}
	}
	return true
}

// hasGap reports whether an empty cell stands between two values.
func (r Row) hasGap() bool {
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	for c := range r.filled() {
		if r.cell(first+c) == "" {
			return true
		}
	}
	return false
}

// firstRun finds the first row of that breadth or more with rows like records
// below it, and counts those. Without one, it returns -1.
func firstRun(rows []Row, breadth int) (start, length int) {
	for start, top := range rows {
		if top.breadth() < breadth {
			continue
		}
		length, broad := 0, 0
		for _, row := range rows[start+1:] {
			if !row.IsBlank() && (row.fitsUnder(top) || !top.hasGap() && top.fitsUnder(row)) {
				length, broad = length+1, broad+int(column.Bool(row.breadth() >= breadth))
			}
		}
		if broad > int(column.Bool(top.hasGap())) || length >= longList {
			return start, length
		}
	}
	return -1, 0
}

// longList is how many rows of one value are more than a title usually has.
const longList = 4

// firstOfList finds a run of lone values that may be a table's first column, or
// returns -1. Above a clear header, only numbers and dates are taken for that.
func firstOfList(rows []Row, clear bool) int {
	start, values := -1, 0
	for i, row := range rows {
		switch {
		case row.filled() != 1 || strings.ContainsAny(row.first(), "#:*"):
			start, values = -1, 0
			continue
		case start < 0:
			start = i
		}
		values += int(column.Bool(classOf(row.first()) > word))
		touches := i == len(rows)-1 && i > start && !strings.Contains(rows[start].first(), " ")
		if values > 2 || !clear && (i+1-start >= longList || touches) {
			return start
		}
	}
	return -1
}

var statementLabel = lazy.Regexp(`(?i)^(iban|bic|period|zeitraum|période|periodo?|sort code|account (number|no\.?)|kontonummer):?$`)

// isKeysAndValues reports whether a few rows are pairs such as those above a bank
// statement. Unless a layout names the header below, or a label is a statement's, their values must differ in kind.
func isKeysAndValues(rows []Row, named bool) bool {
	const most = 20
	var classes []class
	for i, row := range rows {
		named = named || i > 0 && statementLabel().MatchString(row.first())
		if row.filled() > 2 || classOf(row.first()) > word {
			return false
		}
		if class := classOf(row.cell(1)); class != empty {
			classes = append(classes, class)
		}
	}
	mixed := len(classes) > 2 && slices.Min(classes[1:]) != slices.Max(classes[1:])
	return len(rows) <= most && (named || mixed)
}
