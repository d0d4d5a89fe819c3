package plan

import (
	"context"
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
	// Files, if set, lists a source for each file, for an engine that reads files by itself.
	// It lists none unless their records, one file after the other, are just those of Source.
	Files func(context.Context) ([]format.Source, error)
	// Size weighs it in the run's progress.
	Size int64
	// Version changes whenever what it reads does. It is empty where that is not known.
	Version string
	Use
}

func (op Scan) outputs([]columns) []columns { return []columns{op.Layout.Types()} }

// Read reads a source for each record, and appends its columns to that record's.
type Read struct {
	// Names are the columns that say what to read, a file's path first.
	Names  []int
	Source func(names []string) format.Source
	// Locate says where the file of such a path is. It is nil where the source is no file.
	Locate func(path string) string
	Layout column.Layout
	Use
}

func (op Read) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], op.Layout.Types())}
}

// Series is the integers from 1 to Count.
type Series struct{ Count int }

func (Series) outputs([]columns) []columns { return []columns{{column.Integer.Type()}} }

// Values is records that the flow itself holds. It has at least one column.
type Values struct{ Columns []*column.Vector }

func (op Values) outputs([]columns) []columns {
	types := make(columns, len(op.Columns))
	for i, v := range op.Columns {
		types[i] = v.Type
	}
	return []columns{types}
}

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

// Join pairs each left record, in order, with its matches in right order, and
// ends with the unmatched right records if it keeps them. Its columns are the
// left's, then Carried. Paired keys have one type; without keys all match.
type Join struct {
	LeftKeys, RightKeys []int
	// Carried are the right columns that a pair has. Leaving out the others
	// keeps a flow that joins its own results again and again from growing wide.
	Carried             []int
	KeepLeft, KeepRight bool // unmatched records
	// Unmatched asks for the output UnmatchedRight. Without it, or KeepRight, that has no records.
	Unmatched  bool
	NullsEqual bool
	// Ranges are further conditions for a match.
	Ranges  []Range
	Pick    Pick
	Repeats Repeats
	// Informs says that the right records only help to choose among the left ones, and are no part of them.
	Informs bool
	// Right names the right input at the end of a message about repeats, with any advice.
	Right string
}

// A Range holds where a left column lies between two right columns of its
// type. A null bound, or the column -1, leaves that end open.
type Range struct {
	Left, From, To         int
	WithoutFrom, WithoutTo bool // the bound itself is outside
	ByCodePoint            bool
	// Differs makes it hold wherever the left column is not equal to From.
	Differs bool
}

// Pick says which of a left record's matches it is paired with.
type Pick uint8

// The choices for Pick.
const (
	EveryMatch Pick = iota
	FirstMatch
	LastMatch
)

// Repeats says what a join does about a key that several right records have.
type Repeats uint8

// The choices for Repeats.
const (
	AllowRepeats  Repeats = iota
	WarnOfRepeats         // where several left records have it too, or where one match is picked
	RefuseRepeats
)

// The further outputs of Join, with the columns of that input.
const (
	UnmatchedLeft  = 1
	UnmatchedRight = 2
)

func (op Join) outputs(in []columns) []columns {
	types := slices.Clone(in[0])
	for _, c := range op.Carried {
		types = append(types, in[1][c])
	}
	return []columns{types, in[0], in[1]}
}

// Sort orders records, and keeps the order of equal ones.
type Sort struct{ Ordering }

// An Ordering says which record comes first.
type Ordering struct {
	Keys        []SortKey
	NullsLowest bool // otherwise nulls come last in either direction
	ByCodePoint bool
}

// Columns lists the keys' columns.
func (o Ordering) Columns() []int {
	columns := make([]int, len(o.Keys))
	for i, key := range o.Keys {
		columns[i] = key.Column
	}
	return columns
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
	// Strict also stops at a key that repeats.
	Strict bool
	// Advice ends the message, or TextAdvice where the other way of ordering text would have fitted.
	Advice, TextAdvice string
}

func (Ordered) outputs(in []columns) []columns { return in }

// Union hands on all records of its first input, then of the second, and so on.
type Union struct {
	Types []column.Type
	// Columns says, for each input, which of its columns feeds each of Types; -1 is null.
	Columns [][]int
}

func (op Union) outputs([]columns) []columns { return []columns{op.Types} }

// Stack repeats each record once for each group, and appends that group's columns.
type Stack struct {
	Types []column.Type
	// Groups says, for each group, which column feeds each of Types; -1 is null.
	Groups [][]int
}

func (op Stack) outputs(in []columns) []columns { return []columns{slices.Concat(in[0], op.Types)} }

// Split repeats each record once for each part of a text, and appends the part
// and its number. A null is one part.
type Split struct {
	Column    int
	Separator string
}

func (Split) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], columns{column.Text.Type(), column.Integer.Type()})}
}

// Unnest repeats each record once for each item of a collection, and appends the
// item's fields. The reverse is an Aggregate that concatenates collections.
type Unnest struct{ Column int }

func (op Unnest) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], in[0][op.Column].Fields().Types())}
}

// Write writes some columns to a file, all or nothing, or else to Stream as they come.
type Write struct {
	Target  format.Target
	Columns []int
	Path    string
	Stream  io.Writer
	// Origins says that the target reads the records' origins.
	Origins bool
	// Split, if set, makes several files, whose names stand for the * in that of Path.
	Split *SplitFiles
}

// SplitFiles starts a file for each value of a column, or after a number of records, or both.
type SplitFiles struct {
	By      []int // one column, or none
	Records int   // 0 is any number
}

func (Write) outputs([]columns) []columns { return []columns{nil} }
