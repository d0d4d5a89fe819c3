package profile

import (
	"math"
	"slices"

	"sluice/dataflow/column"
)

// An extreme is the greatest value so far or, with the sign -1, the least.
type extreme struct {
	sign  int
	order column.Order
	value *column.Vector
}

func (e *extreme) see(v *column.Vector) {
	if v.Nulls == nil && !v.HasSpans() && v.Type.Kind != column.Float {
		best := slices.Max[[]int64]
		if e.sign < 0 {
			best = slices.Min
		}
		e.offer(v, slices.Index(v.Values, best(v.Values)))
		return
	}
	best := -1
	for i := range v.Values {
		if !v.IsNull(i) && (best < 0 || e.order.Compare(v, i, v, best) == e.sign) {
			best = i
		}
	}
	if best >= 0 {
		e.offer(v, best)
	}
}

func (e *extreme) offer(v *column.Vector, row int) {
	if e.value == nil || e.order.Compare(v, row, e.value, 0) == e.sign {
		var a column.Arena
		e.value = a.Copy(a.Gather(v, []int32{int32(row)}))
	}
}

func (e *extreme) text() string {
	if e.value == nil {
		return ""
	}
	return e.value.String(0)
}

// position is where a number or a time stands on its axis.
func position(v *column.Vector, row int) float64 {
	switch {
	case v.Type.Kind == column.Float:
		return v.Float(row)
	case v.Wide && v.Type.Scale != column.AnyScale:
		return v.Dec(row).Float() * math.Pow10(v.Type.Scale)
	case v.Wide:
		return v.Dec(row).Float()
	}
	return float64(v.Values[row])
}

type histogram struct {
	from, width float64
	bins        []bin
}

type bin struct {
	records         int64
	least, greatest extreme
	low, high       float64
	// lowAt and highAt are the rows of those in the batch at hand, or -1.
	lowAt, highAt int
}

func newHistogram(least, greatest extreme) *histogram {
	from, to := position(least.value, 0), position(greatest.value, 0)
	h, bins := &histogram{from: from, width: to/Bins - from/Bins}, Bins
	if kind := least.value.Type.Kind; kind == column.Integer || kind == column.Date { // each bin has as many whole values
		h.width = math.Ceil((to - from + 1) / Bins)
		bins = min(int((to-from)/h.width)+1, Bins)
	}
	for range bins {
		h.bins = append(h.bins, bin{least: extreme{sign: -1}, greatest: extreme{sign: 1}, low: math.Inf(1), high: math.Inf(-1), lowAt: -1, highAt: -1})
	}
	return h
}

func (h *histogram) see(v *column.Vector) {
	for i := range v.Values {
		if v.IsNull(i) {
			continue
		}
		x := position(v, i)
		b := &h.bins[max(0, min(int((x-h.from)/h.width), len(h.bins)-1))]
		if b.records++; x < b.low {
			b.low, b.lowAt = x, i
		}
		if x > b.high {
			b.high, b.highAt = x, i
		}
	}
	for i := range h.bins {
		b := &h.bins[i]
		if b.lowAt >= 0 {
			b.least.offer(v, b.lowAt)
		}
		if b.highAt >= 0 {
			b.greatest.offer(v, b.highAt)
		}
		b.lowAt, b.highAt = -1, -1
	}
}

func (h *histogram) finish() []Bin {
	bins := make([]Bin, len(h.bins))
	for i, b := range h.bins {
		bins[i] = Bin{b.least.text(), b.greatest.text(), b.records}
	}
	return bins
}
