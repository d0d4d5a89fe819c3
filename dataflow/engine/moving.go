package engine

import (
	"math/big"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A window combines the latest values of a group, in constant time for each on
// average. It never subtracts, so it serves minima too, and floats do not drift.
// The zero T must combine as nothing.
type window[T any] struct {
	// Those values before next are new, and combined in newer. Each from next on
	// is old, and stands for itself combined with the old ones after it.
	values []T
	next   int
	newer  T
}

// add takes a value, and returns the latest size values combined; for size 0, all so far.
func (w *window[T]) add(value T, size int, combine func(earlier, later T) T) T {
	if size == 0 {
		w.newer = combine(w.newer, value)
		return w.newer
	}
	if w.next == size {
		for i := size - 2; i >= 0; i-- {
			w.values[i] = combine(w.values[i], w.values[i+1])
		}
		w.next, w.newer = 0, *new(T)
	}
	w.newer = combine(w.newer, value)
	if w.next == len(w.values) {
		w.values = append(w.values, value)
	}
	w.values[w.next] = value
	if w.next++; w.next < len(w.values) {
		return combine(w.values[w.next], w.newer)
	}
	return w.newer
}

func extremes(tally plan.Tally, t column.Type, byCodePoint bool) tallier {
	order, a, b := column.Order{ByCodePoint: byCodePoint}, column.Vector{Type: t}, column.Vector{Type: t}
	better := map[plan.Function]int{plan.Min: -1, plan.Max: 1}[tally.Function]
	combine := func(earlier, later cell) cell {
		if !earlier.known || later.known && order.Compare(later.show(&a), 0, earlier.show(&b), 0) == better {
			return later
		}
		return earlier
	}
	return eachRecord(func(w *window[cell], out, values *column.Vector, row int, _ column.Fail) {
		w.add(cellOf(values, row), tally.Rows, combine).put(out, row, &a)
	})
}

// A total is a count and a sum. An exact sum is small, at its type's scale, plus large.
type total struct {
	count, small int64
	large        *big.Rat
}

func totals(tally plan.Tally, t column.Type) tallier {
	if t.Kind == column.Float && tally.Function != plan.Count {
		return floatTotals(tally)
	}
	scale := max(t.Scale, 0)
	if t.Scale == column.AnyScale {
		scale = 6 // enough for most, and for sums up to millions of millions
	}
	exact := func(x total) *big.Rat { return bigSum{column.NewDec(x.small, scale), x.large}.rat() }
	combine := func(x, y total) total {
		sum := total{count: x.count + y.count, small: x.small + y.small}
		if x.large != nil || y.large != nil || (sum.small^x.small)&(sum.small^y.small) < 0 {
			sum.small, sum.large = 0, new(big.Rat).Add(exact(x), exact(y))
		}
		return sum
	}
	moments := exactMoments{function: tally.Function, t: t}
	return eachRecord(func(w *window[total], out, values *column.Vector, row int, fail column.Fail) {
		one := total{count: column.Bool(values == nil || !values.IsNull(row))}
		if tally.Function != plan.Count {
			one.small, one.large = smallOrLarge(values, row, scale)
		}
		switch sum := w.add(one, tally.Rows, combine); {
		case tally.Function == plan.Count:
			out.Values[row] = sum.count
		case tally.Function == plan.Sum && sum.large == nil && sum.count > 0 && !out.Wide:
			out.Values[row] = sum.small
		default:
			moments.set(out, row, 0, bigSum{column.NewDec(sum.small, scale), sum.large}, sum.count, fail)
		}
	})
}

func smallOrLarge(values *column.Vector, row, scale int) (int64, *big.Rat) {
	if !values.Wide {
		return values.Values[row], nil
	}
	d, exact, ok := values.Dec(row).Rescale(scale)
	if small, fits := d.Int64(); exact && ok && fits {
		return small, nil
	}
	return 0, values.Dec(row).Rat()
}

func floatTotals(tally plan.Tally) tallier {
	return eachRecord(func(w *window[floatSum], out, values *column.Vector, row int, fail column.Fail) {
		one := floatSum{count: float64(column.Bool(!values.IsNull(row))), sum: values.Float(row)}
		floatGroup{floatSum: w.add(one, tally.Rows, floatSum.plus)}.set(out, row, tally.Function, fail)
	})
}
