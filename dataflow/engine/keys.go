package engine

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"

	"sluice/dataflow/column"
)

// A key is two words that stand for a record's key values. A number, or up to
// 15 bytes, is held whole, with its length in the top byte. A longer key is its
// hash and the place of its bytes.
type key struct{ low, high uint64 }

const (
	longKey = 16 << 56
	nullKey = 17 << 56
)

func (k key) isLong() bool { return k.high>>56 == longKey>>56 }

// The seed keeps data from being made to collide. No order depends on it.
var seed = rand.Uint64()

func (k key) hash() uint32 {
	high := k.high
	if k.isLong() {
		high = 0
	}
	hi, lo := bits.Mul64(k.low^seed, high^0x9E3779B97F4A7C15)
	return uint32((hi ^ lo) * 0xD6E8FEB86659FD93 >> 32)
}

// keys are those of a chunk's records.
type keys struct {
	low, high []int64
	bytes     *column.Vector // for those that are long
}

func (ks keys) at(i int) key { return key{uint64(ks.low[i]), uint64(ks.high[i])} }

// makeKeys returns keys that are equal where all the values are. Nulls are equal.
func makeKeys(a *column.Arena, vectors []*column.Vector, n int) keys {
	vectors = packable(a, vectors)
	var v *column.Vector
	if len(vectors) == 1 && vectors[0].Type.Kind != column.Decimal {
		v = vectors[0]
	} else {
		v = pack(a, vectors, n)
	}
	ks := keys{low: v.Values, high: a.Vector(column.Integer.Type(), n).Values, bytes: v}
	if v.HasSpans() {
		ks.low = a.Vector(column.Integer.Type(), n).Values
		ks.readBytes()
	} else {
		clear(ks.high)
	}
	for i, null := range v.Nulls {
		if null {
			ks.high[i] = nullKey
		}
	}
	return ks
}

// packable returns vectors in which equal values pack to equal bytes.
func packable(a *column.Arena, vectors []*column.Vector) []*column.Vector {
	vectors = slices.Clone(vectors)
	for i, v := range vectors {
		if v.Type.Kind == column.Float || v.Type.Scale == column.AnyScale {
			vectors[i] = canonical(a, v)
		}
	}
	return vectors
}

// canonical returns bytes that are equal for equal values: 0 and -0, 1.5 and 1.50.
func canonical(a *column.Arena, v *column.Vector) *column.Vector {
	out := a.Vector(column.Binary.Type(), v.Len())
	var order column.Order
	for i := range v.Values {
		out.SetAppended(i, order.AppendKey(out.Bytes, v, i))
	}
	out.SetNullsOf(v)
	return out
}

func (ks keys) readBytes() {
	data := ks.bytes.Bytes[:cap(ks.bytes.Bytes)]
	low, high := ks.low[:len(ks.bytes.Values)], ks.high[:len(ks.bytes.Values)]
	for i, span := range ks.bytes.Values {
		start, length := column.Unspan(span)
		if length > 15 {
			low[i], high[i] = int64(xxh3.HashSeed(data[start:start+length], seed)), longKey
			continue
		}
		first, second := firstWords(data[start : start+length])
		low[i], high[i] = int64(first), int64(second|uint64(length)<<56)
	}
}

// firstWords returns up to 15 bytes of a text, the first one lowest, and zeros after them.
func firstWords(text []byte) (first, second uint64) {
	length := min(len(text), 15)
	if cap(text) < 16 {
		text = append(make([]byte, 0, 16), text...)
	}
	words := (*[16]byte)(text[:16])
	return binary.LittleEndian.Uint64(words[:]) & lowBytes[length], binary.LittleEndian.Uint64(words[8:]) & highBytes[length]
}

// highBytes[n] keeps those of the first n bytes that are in a second word.
var highBytes = [16]uint64(slices.Concat(make([]uint64, 8), lowBytes[:8]))
