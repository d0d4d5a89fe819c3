// Package rowdiff compares two tables in CSV, row by row. It takes cells as they
// are written, so that null differs from empty text, and 1.5 from 1.50.
package rowdiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Most is how many differences a result lists.
const Most = 1000

// A Result has the first differences, and counts all.
type Result struct {
	// Rows counts those of the actual table.
	Rows, Count int
	Differences []Difference
}

// A Difference is one row that is not as expected. Rows count from 1, and the header is 0.
type Difference struct {
	// Row is its place in the actual table or, if it is missing there, in the expected one.
	Row  int
	What string
}

func (d Difference) String() string {
	if d.Row == 0 {
		return d.What
	}
	return fmt.Sprintf("row %d: %s", d.Row, d.What)
}

func (r *Result) add(row int, what func() string) {
	if r.Count++; r.Count <= Most {
		r.Differences = append(r.Differences, Difference{row, what()})
	}
}

// split cuts at a separator outside quotes.
func split(text string, separator byte) (parts []string) {
	quoted, start := false, 0
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		} else if text[i] == separator && !quoted {
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// rowsOf passes over a byte order mark and the kind of line end, which editors and version control change.
func rowsOf(text string) (header string, rows []string) {
	rows = split(strings.TrimSuffix(strings.TrimPrefix(text, "\ufeff"), "\n"), '\n')
	for i, row := range rows {
		rows[i] = strings.TrimSuffix(row, "\r")
	}
	return rows[0], rows[1:]
}

// Compare finds the rows that are changed, missing, extra or out of place. Where
// the fields differ, it says so and compares the rows by those that both have.
func Compare(expected, actual string) Result {
	wantHeader, want := rowsOf(expected)
	gotHeader, got := rowsOf(actual)
	result, fields := Result{Rows: len(got)}, split(gotHeader, ',')
	if wantHeader != gotHeader {
		result.add(0, func() string { return fmt.Sprintf("the fields are %s, expected %s", gotHeader, wantHeader) })
		wantFields := split(wantHeader, ',')
		shared := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !slices.Contains(wantFields, name) })
		fields, want, got = shared, project(want, wantFields, shared), project(got, fields, shared)
	}
	result.compare(fields, want, got)
	return result
}

func project(rows, fields, onto []string) []string {
	picked := make([]string, len(onto))
	for i, row := range rows {
		cells := append(split(row, ','), make([]string, len(fields))...)
		for j, name := range onto {
			picked[j] = cells[slices.Index(fields, name)]
		}
		rows[i] = strings.Join(picked, ",")
	}
	return rows
}

func (r *Result) compare(fields, want, got []string) {
	// surplus is how many more times a row is still to come in got than in want.
	surplus, moved := map[string]int{}, map[string]int{}
	for _, row := range got {
		surplus[row]++
	}
	for _, row := range want {
		surplus[row]--
	}
	for i, j := 0, 0; i < len(want) || j < len(got); {
		missing, extra := i < len(want) && surplus[want[i]] < 0, j < len(got) && surplus[got[j]] > 0
		switch {
		case i < len(want) && moved[want[i]] > 0:
			moved[want[i]]--
			i++
		case i < len(want) && j < len(got) && want[i] == got[j]:
			i, j = i+1, j+1
		case missing && extra:
			r.add(j+1, func() string { return changes(fields, want[i], got[j]) })
			surplus[want[i]]++
			surplus[got[j]]--
			i, j = i+1, j+1
		case missing:
			r.add(i+1, func() string { return "missing: " + want[i] })
			surplus[want[i]]++
			i++
		case extra:
			r.add(j+1, func() string { return "not expected: " + got[j] })
			surplus[got[j]]--
			j++
		default:
			r.add(j+1, func() string { return "expected later: " + got[j] })
			moved[got[j]]++
			j++
		}
	}
}

func changes(fields []string, want, got string) string {
	wanted, cells := split(want, ','), split(got, ',')
	if len(wanted) != len(fields) || len(cells) != len(fields) {
		return fmt.Sprintf("%s, expected %s", got, want)
	}
	shown := func(cell string) string { return cmp.Or(cell, "null") }
	var words []string
	for i, name := range fields {
		if cells[i] != wanted[i] {
			words = append(words, fmt.Sprintf("%s is %s, expected %s", name, shown(cells[i]), shown(wanted[i])))
		}
	}
	if len(fields) > 1 && cells[0] == wanted[0] {
		return fmt.Sprintf("%s (%s %s)", strings.Join(words, "; "), fields[0], shown(cells[0]))
	}
	return strings.Join(words, "; ")
}
