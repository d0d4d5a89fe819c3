package job

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// Rows are the first records of a port, as text to show.
type Rows struct {
	Layout  column.Layout
	Records []Record
}

// A Record is one row of a preview.
type Record struct {
	Cells    []Cell
	Messages []column.Message
}

// A Cell is a value as it is plainly written.
type Cell struct {
	Text string
	Null bool
	// Records counts a collection's items, and is 1 for a member. Summary is either in a few words.
	Records int
	Summary string
}

// Open returns the records within a member or a collection of that type.
func (c Cell) Open(t column.Type) Rows {
	var a column.Arena
	v, _ := column.Conversion{To: t}.Read(c.Text)
	if t.Kind == column.Collection {
		v, _ = column.Items(&a, v)
	}
	rows, b := Rows{Layout: t.Fields()}, &column.Batch{Len: v.Len(), Columns: column.Fields(&a, v)}
	for i := range b.Len {
		rows.Records = append(rows.Records, recordOf(b, i))
	}
	return rows
}

func cellOf(v *column.Vector, row int) Cell {
	c := Cell{Text: v.String(row), Null: v.IsNull(row)}
	if c.Null || !v.Type.Kind.IsNested() {
		return c
	}
	var a column.Arena
	if v = a.Gather(v, []int32{int32(row)}); v.Type.Kind == column.Collection {
		items, _ := column.Items(&a, v)
		c.Records, c.Summary = items.Len(), english.Plural(items.Len(), "item", "")
		return c
	}
	var values []string
	for _, field := range column.Fields(&a, v) {
		if !field.IsNull(0) && !field.Type.Kind.IsNested() {
			values = append(values, field.String(0))
		}
	}
	c.Records, c.Summary = 1, cmp.Or(strings.Join(values, " · "), english.Plural(len(v.Type.Fields()), "field", ""))
	return c
}

// RowsOptions say how much of a port to show.
type RowsOptions struct {
	// Limit is how many records to keep.
	Limit int
	// Total goes on to the end after those, so that the report's counts are complete.
	Total bool
	// Early gets the rows before the preview ends: when there are Limit of
	// them, and before that now and then. Progress gets a report a few times a
	// second. Both are called on other goroutines, and may be nil.
	Early    func(Rows)
	Progress func(*Report)
}

// Rows previews a port, and keeps its first records. After an error it returns
// those that came before it.
func (j *Job) Rows(ctx context.Context, port dataflow.Port, options RowsOptions) (Rows, *Report, error) {
	var rows Rows
	var shown time.Time
	keep := func(_ *column.Arena, b *column.Batch) error {
		n := min(b.Len, options.Limit-len(rows.Records))
		for i := range n {
			rows.Records = append(rows.Records, recordOf(b, i))
		}
		if n > 0 && options.Early != nil && (len(rows.Records) == options.Limit || time.Since(shown) > 250*time.Millisecond) {
			options.Early(rows)
			shown = time.Now()
		}
		return nil
	}
	view := View{Progress: options.Progress, Target: func(layout column.Layout) format.Target {
		rows.Layout = layout
		return watcher(keep)
	}}
	if !options.Total {
		view.Limit = options.Limit
	}
	report, err := j.Preview(ctx, port, view)
	return rows, report, err
}

func recordOf(b *column.Batch, row int) Record {
	record := Record{Cells: make([]Cell, len(b.Columns)), Messages: b.Messages(row)}
	for i, v := range b.Columns {
		record.Cells[i] = cellOf(v, row)
	}
	return record
}
