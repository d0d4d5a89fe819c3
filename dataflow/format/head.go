package format

import (
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// SampleRows is how many of a file's first rows settle how it is read.
const SampleRows = 200

// A Head is where a table starts, and what its columns are called.
type Head struct {
	// Top is the index of the header, or else of the first record, among the first rows.
	Top       int
	Line      int64 // of that row
	HasHeader bool
	// Names has a name for every column, and none twice.
	Names []string
	// Indent counts the empty columns to the left of a table in a sheet.
	Indent int
	// Matches counts the layout's fields that the header names.
	Matches  int
	Warnings []column.Message
	// UnitsLine is that of the row of units, or zero.
	UnitsLine int64
	// TotalsLine is that of a row which the file itself marks as totals, or zero.
	TotalsLine int64

	header      Row  // as the file has it
	headsValues bool // it has words above numbers or dates

	sample []Row  // the first records
	doubt  error  // the table may as well start elsewhere
	advice string // ends the error of a missing column
}

// Body is the index of the first row that may be a record.
func (h Head) Body() int { return h.Top + int(column.Bool(h.HasHeader)) }

// Widen adds columns without headings, up to that many in all.
func (h *Head) Widen(width int) {
	h.Names = columnNames(h.Names, max(width, len(h.Names)))
}

// FindHead looks for the table in a file's first rows, of which one at least is
// not blank. Unless pinned says that it starts at once, titles may stand above it.
func (t Table) FindHead(rows []Row, pinned bool, startAt StartAt) Head {
	first := slices.IndexFunc(rows, func(r Row) bool { return !r.IsBlank() })
	head := Head{Top: first, HasHeader: t.Header == nil || *t.Header}
	if head.HasHeader && pinned {
		t.findNames(&head, rows[:first+1])
	} else if head.HasHeader {
		t.passTitles(&head, rows, startAt)
	}
	top := rows[head.Top]
	head.Line = top.Line
	if head.Top > first {
		head.Warnings = append(head.Warnings, t.Warningf(rows[first].Line, "%s is taken for a title, and all above line %d is left out; if the table starts with it, set %s",
			column.Quote(rows[first].first()), top.Line, startAt(rows[first].Line)))
	}
	if t.Header == nil && head.Matches == 0 {
		names, values := votes(rows[head.Top:])
		if names+values == 0 && isLikeTheRest(rows[head.Top:]) {
			values++
		}
		if head.HasHeader = names >= values; !head.HasHeader && !t.namesPositions() {
			head.Warnings = append(head.Warnings, t.Warningf(top.Line, "this looks like a record and not like a header, so columns go by position; set header to true or false to be sure"))
		}
	}
	if head.sample = rows[head.Body():]; head.HasHeader {
		head.Names = columnNames(top.Cells, len(top.Cells))
		t.findUnits(&head)
		head.header, head.headsValues = top, headsValues(top, head.sample)
		return head
	}
	head.Names = columnNames(nil, len(top.Cells))
	if head.Top == first {
		head.Top = 0 // blank rows count
	}
	return head
}

var (
	addressLike = lazy.Regexp(`^(\S+@\S+\.\pL+|https?://\S+)$`)
	codeLike    = lazy.Regexp(`\d{3}`)
)

// isLikeTheRest reports whether a first row of words is a record: one of its cells comes
// again in a column of few values, or is an address or a code as those below it are.
func isLikeTheRest(rows []Row) bool {
	top := rows[0]
	below := slices.DeleteFunc(slices.Clone(rows[1:]), func(r Row) bool { return r.IsBlank() || slices.Equal(r.Cells, top.Cells) })
	for c := range min(len(top.Cells), columnsToSee) {
		own, same, alike, distinct := top.cell(c), 0, 0, map[string]bool{}
		address, code := addressLike().MatchString(own), codeLike().MatchString(own)
		for _, row := range below {
			cell := row.cell(c)
			distinct[cell] = true
			same += int(column.Bool(cell == own))
			alike += int(column.Bool(address && addressLike().MatchString(cell) || code && len(cell) == len(own) && codeLike().MatchString(cell)))
		}
		if classOf(own) != empty && (same > 1 || same > 0 && 2*len(distinct) < len(below) || alike > 1 && 10*alike >= 9*len(below)) {
			return true
		}
	}
	return false
}

// namesPositions reports whether the layout was made for a table without a header.
func (t Table) namesPositions() bool {
	return t.Layout != nil && !slices.ContainsFunc(t.Layout, func(f column.Field) bool { return !strings.HasPrefix(f.Name, positionPrefix) })
}

// PositionsNamed is the last column that the layout names by its position.
func (t Table) PositionsNamed() (last int) {
	for _, field := range t.Layout {
		if digits, found := strings.CutPrefix(field.Name, positionPrefix); found {
			if n, _ := strconv.Atoi(digits); n <= MaxColumns {
				last = max(last, n)
			}
		}
	}
	return last
}

// findNames moves the head to the row that names most of the layout's fields.
func (t Table) findNames(head *Head, rows []Row) {
	for i := head.Top; i < len(rows) && head.Matches < len(t.Layout); i++ {
		matches := 0
		for _, c := range MatchNames(t.Layout, columnNames(rows[i].Cells, len(rows[i].Cells))) {
			matches += int(column.Bool(c >= 0 && rows[i].cell(c) != ""))
		}
		if matches > head.Matches {
			head.Top, head.Matches = i, matches
		}
	}
}

const columnsToSee, rowsToSee = 100, 12

// votes counts the columns of numbers or dates in which the first row stands
// out as a name, and those in which it is one more value.
func votes(rows []Row) (names, values int) {
	top := rows[0]
	for c := range min(len(top.Cells), columnsToSee) {
		below := make([]class, 0, rowsToSee)
		for _, row := range rows[1:min(len(rows), rowsToSee)] {
			if class := classOf(row.cell(c)); class != empty {
				below = append(below, class)
			}
		}
		switch own := classOf(top.cell(c)); {
		case own == empty:
		case follows(top, c) || follows(top, c+1), len(below) > 0 && below[0] != word && below[0] != own && below[len(below)/2] == below[0]:
			names++
		case own != word && (len(below) == 0 || below[0] == own):
			values++
		}
	}
	return names, values
}

// follows reports whether a cell is the year next to the one on its left, as headings are.
func follows(row Row, c int) bool {
	if len(row.cell(c)) > len("+2024") {
		return false
	}
	year, _ := strconv.Atoi(row.cell(c))
	if c == 0 || year < 1900 || year > 2100 {
		return false
	}
	left, _ := strconv.Atoi(row.cell(c - 1))
	return left == year-1 || left == year+1
}

// LayoutHead is the head of a table that has no rows to show one.
func (t Table) LayoutHead() (Head, error) {
	if t.Layout == nil || t.Header == nil || *t.Header {
		return Head{}, t.Errorf(0, "there is nothing to read, not even a header")
	}
	return Head{Names: columnNames(nil, len(t.Layout))}, nil
}
