package lines

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// Rows collects the cells of a block's records.
type Rows struct {
	format.Cells
	count int
}

// NewRows has room for that many records, whose cells are spans of data.
func NewRows(a *column.Arena, b *Block, data []byte, columns, most int) *Rows {
	r := &Rows{Cells: format.Cells{First: b.First, Last: b.Last, Lines: a.Vector(column.Integer.Type(), most)}}
	for range columns {
		r.Columns = append(r.Columns, a.View(column.Text.Type(), most, data))
	}
	return r
}

// Add adds a record. A span of zero is null. With a cause the line is a fault, and all are null.
func (r *Rows) Add(line int64, spans []int64, text []byte, cause string) {
	if cause != "" {
		r.Faults = append(r.Faults, format.Fault{Row: r.count, Text: string(text), Cause: cause})
		clear(spans)
	}
	for c, cells := range r.Columns {
		if cells.Values[r.count] = spans[c]; spans[c] == 0 {
			cells.SetNull(r.count)
		}
	}
	r.Lines.Values[r.count] = line
	r.count++
}

// Records types the cells. The warnings come first.
func (r *Rows) Records(a *column.Arena, table *format.Binding, warnings []column.Message) format.Records {
	r.Lines.Values = r.Lines.Values[:r.count]
	for _, cells := range r.Columns {
		if cells.Values = cells.Values[:r.count]; cells.Nulls != nil {
			cells.Nulls = cells.Nulls[:r.count]
		}
	}
	records := table.Records(a, r.Cells)
	records.Warnings = append(warnings, records.Warnings...)
	return records
}
