package plan

import (
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
)

type columns = []column.Type

// Scan reads a source, in its order.
type Scan struct {
	Source format.Source
	Layout column.Layout
	Path   string
}

func (op Scan) outputs([]columns) []columns {
	types := make(columns, len(op.Layout))
	for i, field := range op.Layout {
		types[i] = field.Type
	}
	return []columns{types}
}

// Single is one record without columns.
type Single struct{}

func (Single) outputs([]columns) []columns { return []columns{nil} }

// Compute appends a column for each formula. A formula may read those before it.
type Compute struct{ Formulas []Formula }

// A Formula is a computed column. Its field is named in messages.
type Formula struct {
	Field string
	Value *expr.Expr
}

func (op Compute) outputs(in []columns) []columns {
	types := slices.Clone(in[0])
	for _, formula := range op.Formulas {
		types = append(types, formula.Value.Type)
	}
	return []columns{types}
}

// Filter keeps the records whose boolean column is true. The others go to Rejected.
type Filter struct{ Column int }

// Rejected is the second output of Filter and of Screen.
const Rejected = 1

func (Filter) outputs(in []columns) []columns { return []columns{in[0], in[0]} }

// Screen skips the records that are marked with an error. They go to Rejected,
// with ErrorFields appended.
type Screen struct{}

// ErrorFields describe a record's first error. error_message holds them all.
var ErrorFields = column.Layout{
	{Name: "error_message", Type: column.Text.Type()},
	{Name: "error_object", Type: column.Text.Type()},
	{Name: "error_field", Type: column.Text.Type()},
	{Name: "error_text", Type: column.Text.Type()},
	{Name: "error_file", Type: column.Text.Type()},
	{Name: "error_line", Type: column.Integer.Type()},
}

func (Screen) outputs(in []columns) []columns {
	return []columns{in[0], slices.Concat(in[0], Scan{Layout: ErrorFields}.outputs(nil)[0])}
}

// Unmark takes all messages off the records.
type Unmark struct{}

func (Unmark) outputs(in []columns) []columns { return in }

// Join pairs each left record, in order, with its matches in right order, and
// ends with the unmatched right records if it keeps them. Its columns are the
// left's, then the right's. Paired keys have one type; without keys all match.
type Join struct {
	LeftKeys, RightKeys []int
	KeepLeft, KeepRight bool // unmatched records
	NullsEqual          bool
	Repeats             Repeats
}

// Repeats says what a join does about a key that several right records have.
type Repeats uint8

// The choices for Repeats.
const (
	AllowRepeats  Repeats = iota
	WarnOfRepeats         // where several left records have it too
	RefuseRepeats
)

// The further outputs of Join, with the columns of that input.
const (
	UnmatchedLeft  = 1
	UnmatchedRight = 2
)

func (Join) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], in[1]), in[0], in[1]}
}

// Rank appends each record's number, from 1, among those with equal keys.
type Rank struct{ Keys []int }

func (Rank) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], columns{column.Integer.Type()})}
}

// Sort orders records, and keeps the order of equal ones.
type Sort struct{ Ordering }

// An Ordering says which record comes first.
type Ordering struct {
	Keys        []SortKey
	NullsLowest bool // otherwise nulls come last in either direction
	ByCodePoint bool
}

// A SortKey is one column of an ordering.
type SortKey struct {
	Column     int
	Descending bool
}

func (Sort) outputs(in []columns) []columns { return in }

// Ordered passes records on, and stops the run at the first that is out of order.
type Ordered struct {
	Ordering
	// Advice ends the message. It is told whether the other way of ordering
	// text would have fitted there.
	Advice func(otherTextOrderFits bool) string
}

func (Ordered) outputs(in []columns) []columns { return in }

// Union hands on all records of its first input, then of the second, and so on.
type Union struct {
	Types []column.Type
	// Columns says, for each input, which of its columns feeds each of Types; -1 is null.
	Columns [][]int
}

func (op Union) outputs([]columns) []columns { return []columns{op.Types} }

// Write writes some columns to a file, all or nothing, or else to Stream as they come.
type Write struct {
	Target  format.Target
	Columns []int
	Path    string
	Stream  io.Writer
}

func (Write) outputs([]columns) []columns { return []columns{nil} }
