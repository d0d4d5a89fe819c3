package format

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// A Row is one of a file's first rows.
type Row struct {
	Line  int64
	Cells []string
}

func (r Row) filled() (n int) {
	for c := range r.Cells {
		n += int(column.Bool(r.cell(c) != ""))
	}
	return n
}

func (r Row) cell(c int) string {
	if c >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[c])
}

// IsBlank reports whether the row has nothing but spaces.
func (r Row) IsBlank() bool { return r.first() == "" }

// start is the column of the first cell that has a value, or zero.
func (r Row) start() int {
	return max(slices.IndexFunc(r.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }), 0)
}

// first returns the first cell that has a value.
func (r Row) first() string { return r.cell(r.start()) }
