package plan

import "sluice/dataflow/column"

// Aggregate gives one record for each group of equal keys, by first appearance,
// and without keys always one. Its columns are the measures; a key is among
// them as First.
type Aggregate struct {
	Keys        []int
	Measures    []Measure
	ByCodePoint bool // for Min and Max of text
}

// A Measure is one column of an aggregate. Its field is named in messages.
type Measure struct {
	Field     string
	Function  Function
	Column    int    // -1 for a Count of records
	Separator string // for Concatenate
}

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

// Result is the type of the function's value, if it applies to that type.
func (f Function) Result(of column.Type) (column.Type, bool) {
	switch f {
	case Count, CountDistinct:
		return column.Integer.Type(), true
	case Concatenate:
		return column.Text.Type(), true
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
		var of column.Type
		if measure.Column >= 0 {
			of = in[0][measure.Column]
		}
		types[i], _ = measure.Function.Result(of)
	}
	return []columns{types}
}
