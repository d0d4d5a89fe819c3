package preview

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/job"
)

// A Table is what a grid shows. The grid asks only for the records in sight.
type Table interface {
	Layout() column.Layout
	Len() int
	Record(row int) job.Record
	// Marked reports whether any record has messages.
	Marked() bool
}

// TableOf makes a table of records in memory.
func TableOf(rows job.Rows) Table { return kept{rows, slices.ContainsFunc(rows.Records, isMarked)} }

type kept struct {
	rows   job.Rows
	marked bool
}

func (k kept) Layout() column.Layout { return k.rows.Layout }

func (k kept) Len() int { return len(k.rows.Records) }

func (k kept) Record(row int) job.Record { return k.rows.Records[row] }

func (k kept) Marked() bool { return k.marked }

func isMarked(record job.Record) bool { return len(record.Messages) > 0 }
