package plan

import (
	"slices"

	"sluice/dataflow/column"
)

// Aggregate gives one record for each group of equal keys, by first appearance,
// and without keys always one. Its columns are the measures; a key is among
// them as First.
type Aggregate struct {
	Keys        []int
	Measures    []Measure
	ByCodePoint bool // for Min and Max of text
	// Orders are those in which measures may take a group's records.
	Orders []Ordering
}

// A Measure is one column of an aggregate. Its field is named in messages.
type Measure struct {
	Field     string
	Function  Function
	Column    int    // -1 for a Count of records
	Separator string // for Concatenate
	Where     Selector
	// Order is the number, from 1, of the order for First, Last or Concatenate. Ties, and all records for 0, are in input order.
	Order int
}

// A Selector takes the records in which an integer or boolean column has a
// small value from 1 up. The zero Selector takes all.
type Selector struct{ Column, Is int }

// A Function sums up a group. All but First and Last pass over nulls.
type Function string

// The functions. Variance and StandardDeviation are those of a sample.
const (
	Sum               Function = "sum"
	Count             Function = "count"
	CountDistinct     Function = "count-distinct"
	First             Function = "first"
	Last              Function = "last"
	Min               Function = "min"
	Max               Function = "max"
	Average           Function = "average"
	Variance          Function = "variance"
	StandardDeviation Function = "standard-deviation"
	Median            Function = "median"
	Concatenate       Function = "concatenate"
)

// CanOverflow reports whether the function's value can be too large for its type.
func (f Function) CanOverflow() bool {
	_, takesText := f.Result(column.Text.Type())
	return !takesText
}

// Result is the type of the function's value, if it applies to that type.
func (f Function) Result(of column.Type) (column.Type, bool) {
	switch f {
	case Count, CountDistinct, RowNumber, Leader, Rank, DenseRank:
		return column.Integer.Type(), true
	case Concatenate:
		if of.Kind == column.Collection { // all their items
			return of, true
		}
		return column.Text.Type(), true
	case Min, Max:
		return of, !of.Kind.IsNested()
	case Sum:
		return of, of.Kind.IsNumber()
	case Average, Median, Variance, StandardDeviation:
		if of.Kind == column.Float {
			return of, true
		}
		return column.Decimal.Type(), of.Kind.IsNumber()
	}
	return of, true
}

func (op Aggregate) outputs(in []columns) []columns {
	types := make(columns, len(op.Measures))
	for i, measure := range op.Measures {
		types[i] = measure.Function.resultOf(in[0], measure.Column)
	}
	return []columns{types}
}

func (f Function) resultOf(in columns, c int) column.Type {
	var of column.Type
	if c >= 0 {
		of = in[c]
	}
	result, _ := f.Result(of)
	return result
}

// Running appends to each record what follows from it and the earlier records
// with equal keys.
type Running struct {
	Keys        []int
	Tallies     []Tally
	Peers       []int // for Rank and DenseRank: the columns in which tied records are equal
	ByCodePoint bool  // for Min and Max of text
}

// A Tally is one column of Running. Its field is named in messages.
type Tally struct {
	Field    string
	Function Function // Sum, Count, Average, Min, Max, or one of those below
	Column   int      // -1 where the function takes none
	// Rows is how far back Previous looks. For the functions of Aggregate it is
	// how many records count, this one included; 0 is all so far.
	Rows int
}

// The functions that only Running has. Numbers start at 1.
const (
	RowNumber Function = "row-number"
	Leader    Function = "leader" // of a column of row numbers, that of the group's first record
	Rank      Function = "rank"
	DenseRank Function = "dense-rank"
	Previous  Function = "previous"
	FillDown  Function = "fill-down" // the last value that was not null
)

func (op Running) outputs(in []columns) []columns {
	types := slices.Clone(in[0])
	for _, tally := range op.Tallies {
		types = append(types, tally.Function.resultOf(in[0], tally.Column))
	}
	return []columns{types}
}
