package format

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sluice/dataflow/column"
)

const positionPrefix = "field_"

func positionName(c int) string { return positionPrefix + strconv.Itoa(c+1) }

// unwrapped puts a heading that is wrapped in its cell on one line.
func unwrapped(heading string) string {
	if strings.ContainsAny(heading, "\r\n") {
		return strings.Join(strings.Fields(heading), " ")
	}
	return heading
}

// columnNames names an empty heading by its position, and numbers a repeated one.
func columnNames(headings []string, width int) []string {
	heading := func(c int) string { return unwrapped(Row{Cells: headings}.cell(c)) }
	names := make([]string, width)
	taken, repeats := map[string]bool{}, map[string]int{}
	for c := range names {
		if name := heading(c); name != "" && !taken[name] {
			names[c], taken[name] = name, true
		}
	}
	for c := range names {
		if names[c] != "" {
			continue
		}
		base := heading(c)
		if base == "" {
			base = positionName(c)
		}
		for names[c] = base; taken[names[c]]; repeats[base]++ {
			names[c] = base + "_" + strconv.Itoa(repeats[base]+2)
		}
		taken[names[c]] = true
	}
	return names
}

// MatchNames returns each field's column, or -1. Exact names are matched first,
// so that fields which differ only in case keep their columns.
func MatchNames(layout column.Layout, names []string) []int {
	columns := slices.Repeat([]int{-1}, len(layout))
	used := make([]bool, len(names))
	loose := func(name string) string {
		return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
	}
	for _, key := range []func(string) string{strings.TrimSpace, loose} {
		if !slices.Contains(columns, -1) {
			break
		}
		free := make(map[string]int, len(names))
		for c, name := range slices.Backward(names) {
			if !used[c] {
				free[key(name)] = c
			}
		}
		for i, field := range layout {
			if c, found := free[key(field.Name)]; found && columns[i] < 0 && !used[c] {
				columns[i], used[c] = c, true
			}
		}
	}
	return columns
}

// Unnamed lists the fields of a layout that find no column among some names.
func Unnamed(names []string, layout column.Layout) (lacking []string) {
	for i, c := range MatchNames(layout, names) {
		if c < 0 {
			lacking = append(lacking, layout[i].Name)
		}
	}
	return lacking
}
