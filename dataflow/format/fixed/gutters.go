package fixed

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format/lines"
)

// gutters finds columns between the positions that are blank in every line, but for notes
// below a last blank line. A gutter goes to the column whose values may grow into it.
func gutters(sample [][]byte, ruler *Ruler) (columns []Column) {
	const mostNotes = 5
	for i := max(len(sample)-mostNotes-1, 3); i < len(sample); i++ {
		if lines.IsBlank(sample[i]) && !slices.ContainsFunc(sample[:i], lines.IsBlank) {
			sample = sample[:i]
		}
	}
	var ink []int // how many lines have some at each position
	for i, line := range sample {
		if i > 0 && lines.IsRule(line) && len(bytes.Fields(line)) == 1 {
			continue
		}
		position := 0
		for _, c := range string(line) {
			for range ruler.width(c) {
				if position++; position > len(ink) {
					ink = append(ink, 0)
				}
				ink[position-1] += int(column.Bool(c != ' '))
			}
		}
	}
	for at := 0; at < len(ink); at++ {
		if ink[at] == 0 {
			continue
		}
		from := at
		for at < len(ink) && ink[at] > 0 {
			at++
		}
		start := 1
		if columns != nil {
			before := &columns[len(columns)-1]
			if start = from + 1; ink[from] < ink[at-1] { // its values stand at the right
				start = before.End() + 2
			}
			before.Width = start - before.Start
		}
		columns = append(columns, Column{Start: start, Width: at + 1 - start})
	}
	if columns == nil {
		return []Column{{Start: 1, Width: max(len(ink), 1)}}
	}
	last := &columns[len(columns)-1]
	last.Width = len(ink) + 1 - last.Start
	return columns
}

// underHeadings joins each column that has no heading to the one before, whose values have a space at the same place.
func underHeadings(columns []Column, headings []string) (joined []Column) {
	for i, c := range columns {
		if i > 0 && headings[i] == "" {
			joined[len(joined)-1].Width += c.Width
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}
