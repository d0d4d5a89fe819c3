package job

import (
	"context"
	"time"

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
		record.Cells[i] = Cell{v.String(row), v.IsNull(row)}
	}
	return record
}
