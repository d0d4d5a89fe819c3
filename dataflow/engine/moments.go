package engine

import (
	"math"
	"math/big"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// exactMoments computes sums, averages and spreads of integers and decimals.
// A group's sum grows in 64 bits, and moves on to a bigSum when that overflows.
type exactMoments struct {
	function plan.Function
	t        column.Type
	state    // the sum and the count
	// These stay empty until they are needed.
	overflow, squares []bigSum
}

// A bigSum never overflows: what does not fit a decimal moves to a fraction.
type bigSum struct {
	dec  column.Dec
	rest *big.Rat
}

func (s *bigSum) add(d column.Dec) {
	if sum, ok := s.dec.Add(d); ok {
		s.dec = sum
	} else {
		s.addRat(d.Rat())
	}
}

func (s *bigSum) addRat(r *big.Rat) {
	if s.rest != nil {
		r.Add(r, s.rest)
	}
	s.rest = r
}

func (s bigSum) rat() *big.Rat {
	s.addRat(s.dec.Rat())
	return s.rest
}

func (m *exactMoments) add(_ *column.Arena, values *column.Vector, ids []int32, groups int) {
	for row, id := range ids {
		words, value := m.of(id), values.Values[row]
		words[1] += column.Bool(!values.IsNull(row))
		if sum := words[0] + value; !values.Wide && (sum^words[0])&(sum^value) >= 0 {
			words[0] = sum
		} else {
			m.overflow = extended(m.overflow, groups)
			m.overflow[id].add(values.Dec(row))
		}
	}
	if m.function == plan.Variance || m.function == plan.StandardDeviation {
		m.squares = extended(m.squares, groups)
		for row, id := range ids {
			d := values.Dec(row)
			if square, ok := d.Mul(d); ok {
				m.squares[id].add(square)
			} else {
				m.squares[id].addRat(new(big.Rat).Mul(d.Rat(), d.Rat()))
			}
		}
	}
}

func (m *exactMoments) size() int { return 32 * (cap(m.overflow) + cap(m.squares)) }

func (m *exactMoments) result(out *column.Vector, first int, fail column.Fail) {
	isSmall := m.function == plan.Sum && m.overflow == nil && !out.Wide
	for i := range out.Values {
		id := first + i
		words := m.of(int32(id))
		if isSmall && words[1] > 0 {
			out.Values[i] = words[0]
			continue
		}
		var sum bigSum
		if id < len(m.overflow) {
			sum = m.overflow[id]
		}
		sum.add(column.NewDec(words[0], max(m.t.Scale, 0)))
		m.set(out, i, id, sum, words[1], fail)
	}
}

// set sets one row to the measure of a group.
func (m *exactMoments) set(out *column.Vector, row, id int, sum bigSum, count int64, fail column.Fail) {
	if count == 0 || count == 1 && m.squares != nil {
		out.SetNull(row)
		return
	}
	d, ok := m.value(id, sum, count)
	if _, fits := d.Int64(); ok && (fits || out.Type.Kind == column.Decimal) {
		out.SetDec(row, d)
	} else {
		tooLarge(out, row, m.function, fail)
	}
}

func tooLarge(out *column.Vector, row int, f plan.Function, fail column.Fail) {
	out.SetNull(row)
	fail(row, "", "the "+string(f)+" is too large for "+out.Type.Kind.Phrase())
}

func (m *exactMoments) value(id int, sum bigSum, count int64) (column.Dec, bool) {
	switch {
	case m.function == plan.Sum && sum.rest == nil:
		return sum.dec, true
	case m.function == plan.Sum:
		d, ok := column.DecOfRat(sum.rat(), column.MaxDigits)
		d, _, fits := d.Rescale(max(m.t.Scale, d.Scale()))
		return d, ok && fits
	case m.function == plan.Average && sum.rest == nil:
		return sum.dec.Quo(column.NewDec(count, 0))
	}
	total := sum.rat()
	value := new(big.Rat).Quo(total, big.NewRat(count, 1))
	if m.function != plan.Average {
		value.Sub(m.squares[id].rat(), value.Mul(value, total)).Quo(value, big.NewRat(count-1, 1))
	}
	if m.function == plan.StandardDeviation {
		// The root, cut off one place further on, rounds as the true root does.
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(column.QuotientPlaces+1), nil)
		root := new(big.Int).Mul(unit, unit)
		value.SetFrac(root.Sqrt(root.Mul(root, value.Num()).Quo(root, value.Denom())), unit)
	}
	return column.DecOfRat(value, column.QuotientPlaces)
}

// floatMoments is exactMoments for floats. Sums carry what rounding lost, and
// spreads are Welford's.
type floatMoments struct {
	function plan.Function
	groups   []floatGroup
}

type floatGroup struct {
	floatSum
	mean, squares float64
}

// A floatSum carries what its rounding has lost.
type floatSum struct{ count, sum, lost float64 }

func (x floatSum) plus(y floatSum) floatSum {
	sum := x.sum + y.sum
	taken := sum - x.sum
	return floatSum{x.count + y.count, sum, x.lost + y.lost + ((x.sum - (sum - taken)) + (y.sum - taken))}
}

func (m *floatMoments) add(_ *column.Arena, values *column.Vector, ids []int32, groups int) {
	m.groups = extended(m.groups, groups)
	spread := m.function != plan.Sum && m.function != plan.Average
	for row, id := range ids {
		if values.IsNull(row) {
			continue
		}
		g, x := &m.groups[id], values.Float(row)
		g.floatSum = g.plus(floatSum{count: 1, sum: x})
		if spread {
			step := x - g.mean
			g.mean += step / g.count
			g.squares += float64(step * (x - g.mean)) // never fused, so every processor agrees
		}
	}
}

func (m *floatMoments) size() int { return 40 * cap(m.groups) }

func (m *floatMoments) result(out *column.Vector, first int, fail column.Fail) {
	for i := range out.Values {
		m.groups[first+i].set(out, i, m.function, fail)
	}
}

func (g floatGroup) set(out *column.Vector, row int, f plan.Function, fail column.Fail) {
	value, least := g.sum+g.lost, 1.0
	switch f {
	case plan.Average:
		value /= g.count
	case plan.Variance:
		value, least = g.squares/(g.count-1), 2
	case plan.StandardDeviation:
		value, least = math.Sqrt(g.squares/(g.count-1)), 2
	}
	if out.SetFloat(row, value); g.count < least {
		out.SetNull(row)
	} else if math.IsInf(value, 0) || math.IsNaN(value) {
		tooLarge(out, row, f, fail)
	}
}
