package engine

import (
	"math/big"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A median keeps every value.
type median struct {
	t      column.Type
	values [][]int64
	wide   [][]column.Dec
	bytes  int // of the values
}

func (m *median) add(_ *column.Arena, values *column.Vector, ids []int32, groups int) {
	m.values = extended(m.values, groups)
	for row, id := range ids {
		switch {
		case values.IsNull(row):
		case values.Wide:
			m.wide = extended(m.wide, groups)
			m.wide[id], m.bytes = append(m.wide[id], values.Dec(row)), m.bytes+24
		default:
			m.values[id], m.bytes = append(m.values[id], values.Values[row]), m.bytes+8
		}
	}
}

func (m *median) size() int { return 24*(cap(m.values)+cap(m.wide)) + m.bytes*3/2 }

func (m *median) result(out *column.Vector, first int, fail column.Fail) {
	for i := range out.Values {
		values := &column.Vector{Type: m.t, Values: m.values[first+i]}
		var wide []column.Dec
		if first+i < len(m.wide) {
			wide = m.wide[first+i]
		}
		switch {
		case values.Len()+len(wide) == 0:
			out.SetNull(i)
		case m.t.Kind == column.Float:
			floats := make([]float64, values.Len())
			for j := range floats {
				floats[j] = values.Float(j)
			}
			slices.Sort(floats)
			low, high := middle(floats)
			out.SetFloat(i, low/2+high/2)
		default:
			if d, ok := exactMedian(values, wide); ok {
				out.SetDec(i, d)
			} else {
				tooLarge(out, i, plan.Median, fail)
			}
		}
	}
}

func middle[T any](sorted []T) (low, high T) {
	return sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
}

func exactMedian(narrow *column.Vector, wide []column.Dec) (column.Dec, bool) {
	if wide == nil {
		slices.Sort(narrow.Values)
		low, high := middle(narrow.Values)
		narrow.Values = []int64{low, high}
	}
	for i := range narrow.Values {
		wide = append(wide, narrow.Dec(i))
	}
	slices.SortFunc(wide, column.Dec.Cmp)
	low, high := middle(wide)
	if sum, ok := low.Add(high); ok {
		if half, ok := sum.Mul(column.NewDec(5, 1)); ok {
			return half.Trim(), true
		}
	}
	half := new(big.Rat).Add(low.Rat(), high.Rat())
	return column.DecOfRat(half.Quo(half, big.NewRat(2, 1)), column.MaxDigits)
}
