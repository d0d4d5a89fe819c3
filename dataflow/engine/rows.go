package engine

import (
	"iter"
	"math/bits"
	"slices"
)

// Rows is a set of a port's rows.
type Rows []uint64

func (r Rows) with(row int) Rows {
	r = append(r, make(Rows, max(0, row/64+1-len(r)))...)
	r[row/64] |= 1 << (row % 64)
	return r
}

// Has reports whether a row is among them.
func (r Rows) Has(row int) bool { return row/64 < len(r) && r[row/64]>>(row%64)&1 != 0 }

// Len counts them.
func (r Rows) Len() (n int) {
	for _, word := range r {
		n += bits.OnesCount64(word)
	}
	return n
}

// First is the first of them.
func (r Rows) First() int {
	i := slices.IndexFunc(r, func(word uint64) bool { return word != 0 })
	return 64*i + bits.TrailingZeros64(r[i])
}

// All lists them in order.
func (r Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range r {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
