package kept

// A kept vector is a byte of flags, its nulls if it has any, its numbers or the
// lengths of its spans, and then the bytes of those. A nil vector is nothing.

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"sluice/dataflow/column"
)

const (
	hasNulls = 1 << iota
	isWide
)

func appendVector(a *column.Arena, data []byte, v *column.Vector) []byte {
	if v == nil {
		return data
	}
	data = append(data, byte(hasNulls*column.Bool(v.Nulls != nil)+isWide*column.Bool(v.Wide)))
	for _, null := range v.Nulls {
		data = append(data, byte(column.Bool(null)))
	}
	if !v.HasSpans() {
		return appendNumbers(data, v.Values)
	}
	lengths := a.Vector(column.Integer.Type(), v.Len()).Values
	for i, span := range v.Values {
		lengths[i] = int64(uint32(span))
	}
	data = appendNumbers(data, lengths)
	for i := range v.Values {
		data = append(data, v.Text(i)...)
	}
	return data
}

// appendNumbers writes the least of them, and how far above that each is, in as few bytes as the greatest needs.
func appendNumbers(data []byte, numbers []int64) []byte {
	least := slices.Min(numbers)
	size := (bits.Len64(uint64(slices.Max(numbers)-least)) + 7) / 8
	data = append(binary.LittleEndian.AppendUint64(data, uint64(least)), byte(size))
	at, end := len(data), len(data)+size*len(numbers)+8 // the last word is written, and read, whole
	data = slices.Grow(data, end-at)[:end]
	for i, number := range numbers {
		binary.LittleEndian.PutUint64(data[at+i*size:], uint64(number-least))
	}
	return data
}

func readVector(a *column.Arena, t column.Type, n int, data []byte) *column.Vector {
	flags, nulls := data[0], data[1:1+n*int(data[0]&hasNulls)]
	data = data[1+len(nulls):]
	least, size := int64(binary.LittleEndian.Uint64(data)), int(data[8])
	numbers, mask, texts := data[9:], uint64(1)<<(8*size)-1, data[9+size*n+8:]
	v := a.View(t, n, texts)
	for i := range v.Values {
		v.Values[i] = least + int64(binary.LittleEndian.Uint64(numbers[i*size:])&mask)
	}
	if v.Wide = flags&isWide != 0; v.HasSpans() {
		at := 0
		for i, length := range v.Values {
			v.Values[i], at = column.Span(at, at+int(length)), at+int(length)
		}
	}
	for i, null := range nulls {
		if null != 0 {
			v.SetNull(i)
		}
	}
	return v
}
