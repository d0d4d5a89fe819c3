package plan

import (
	"slices"

	"sluice/dataflow/column"
)

// Mark gives a message to each record whose boolean column is true. An error
// follows the node's KeepErrors like any other.
type Mark struct {
	Condition int
	Severity  column.Severity
	Field     string
	// Cause has a %s for each of Shown, which lists columns to show as keys are shown.
	Cause string
	Shown [][]int
}

func (Mark) outputs(in []columns) []columns { return in }

// Unmark takes the messages off the records, except those of some objects.
type Unmark struct{ Except []string }

func (Unmark) outputs(in []columns) []columns { return in }

// Screen skips the records that are marked with an error, other than one of some
// objects. They go to Rejected.
type Screen struct{ Except []string }

// Catches reports whether a message makes its record skipped.
func (op Screen) Catches(m column.Message) bool {
	return m.Severity == column.Error && !slices.Contains(op.Except, m.Object)
}

func (Screen) outputs(in []columns) []columns { return []columns{in[0], in[0]} }

// Describe appends Description.
type Describe struct{ ErrorsOnly bool }

// Description tells of a record's messages. message holds them all, the fields
// after it are the first one's, and without any, file and line are the record's.
var Description = column.Layout{
	{Name: "status", Type: column.Text.Type()},
	{Name: "errors", Type: column.Integer.Type()},
	{Name: "warnings", Type: column.Integer.Type()},
	{Name: "message", Type: column.Text.Type()},
	{Name: "object", Type: column.Text.Type()},
	{Name: "field", Type: column.Text.Type()},
	{Name: "text", Type: column.Text.Type()},
	{Name: "file", Type: column.Text.Type()},
	{Name: "line", Type: column.Integer.Type()},
}

func (Describe) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], Description.Types())}
}
