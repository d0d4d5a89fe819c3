package engine

import (
	"bytes"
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
		var words [16]byte
		if start+16 <= len(data) {
			words = [16]byte(data[start:])
		} else {
			copy(words[:], data[start:])
		}
		low[i] = int64(binary.LittleEndian.Uint64(words[:]) & lowBytes[length])
		high[i] = int64(binary.LittleEndian.Uint64(words[8:])&highBytes[length] | uint64(length)<<56)
	}
}

// highBytes[n] keeps those of the first n bytes that are in a second word.
var highBytes = [16]uint64(slices.Concat(make([]uint64, 8), lowBytes[:8]))

// A keyTable numbers keys by first appearance. The zero table is empty.
type keyTable struct {
	// A slot is a hash above a number plus one, or zero. The hash's top bits say where it belongs.
	slots []uint64
	shift uint
	keys  []key
	long  []byte

	// direct has the numbers, plus one, of integer keys that lie close together, from base on.
	direct []int32
	base   int64
}

func (t *keyTable) len() int { return len(t.keys) }

// cachedKeys is about how many keys stay in the processor's cache.
const cachedKeys = 1 << 15

// number gives each key's number, and adds those that are new.
func (t *keyTable) number(a *column.Arena, ks keys) []int32 {
	t.reserve(len(ks.low))
	return t.lookUp(a, ks, true)
}

// find gives each key's number, or -1. Workers call it at once.
func (t *keyTable) find(a *column.Arena, ks keys) []int32 {
	if t.direct == nil {
		return t.lookUp(a, ks, false)
	}
	ids, high := a.Rows(len(ks.low)), ks.high[:len(ks.low)]
	direct, base := t.direct, t.base
	for i, value := range ks.low {
		at := min(uint64(value-base)|uint64(high[i]), uint64(len(direct)-1))
		ids[i] = direct[at] - 1
	}
	return ids
}

func (t *keyTable) lookUp(a *column.Arena, ks keys, add bool) []int32 {
	ids := a.Rows(len(ks.low))
	for i := range ids {
		ids[i] = int32(ks.at(i).hash())
	}
	// A large table is fetched ahead in short runs, so that the waits for memory overlap.
	const ahead = 256
	slots, shift, mask := t.slots, t.shift&63, uint32(len(t.slots)-1)
	for i, h := range ids {
		if i%ahead == 0 && len(t.keys) > cachedKeys {
			t.fetch(ids[i:min(i+ahead, len(ids))])
		}
		k, hash, id := ks.at(i), uint32(h), int32(-1)
		at := hash >> shift
		for ; slots[at] != 0; at = (at + 1) & mask {
			if slot := slots[at]; uint32(slot>>32) == hash {
				if known := t.keys[uint32(slot)-1]; known.low == k.low && (known.high == k.high && !k.isLong() || t.sameBytes(known, ks, i)) {
					id = int32(slot) - 1
					break
				}
			}
		}
		if id < 0 && add {
			id = t.add(k, ks, i)
			slots[at] = uint64(hash)<<32 | uint64(id+1)
		}
		ids[i] = id
	}
	return ids
}

// fetch touches what the look-ups of some hashes will read.
//
//go:noinline
func (t *keyTable) fetch(hashes []int32) (sum uint64) {
	var found [256]uint32
	shift := t.shift & 63
	for i, hash := range hashes {
		slot := t.slots[uint32(hash)>>shift]
		found[i] = uint32(slot) * uint32(column.Bool(uint32(slot>>32) == uint32(hash)))
	}
	for i, id := range found[:len(hashes)] {
		k := t.keys[max(id, 1)-1]
		found[i] = uint32(k.high) * uint32(column.Bool(k.isLong()))
		sum += k.low
	}
	if len(t.long) > 0 {
		for _, at := range found[:len(hashes)] {
			sum += uint64(t.long[at])
		}
	}
	return sum
}

func (t *keyTable) sameBytes(known key, ks keys, i int) bool {
	if !known.isLong() || !ks.at(i).isLong() {
		return false
	}
	stored := t.long[known.high-longKey:]
	length, head := binary.Uvarint(stored)
	return bytes.Equal(stored[head:head+int(length)], ks.bytes.Text(i))
}

func (t *keyTable) add(k key, ks keys, i int) int32 {
	if k.isLong() {
		text := ks.bytes.Text(i)
		k.high += uint64(len(t.long))
		t.long = append(binary.AppendUvarint(doubling(t.long, len(text)+binary.MaxVarintLen32), uint64(len(text))), text...)
	}
	t.keys = append(t.keys, k)
	return int32(len(t.keys) - 1)
}

// reserve makes room for n more keys, with the slots at most half full.
func (t *keyTable) reserve(n int) {
	t.keys = doubling(t.keys, n)
	if 2*(len(t.keys)+n) < len(t.slots) {
		return
	}
	power := bits.Len(uint(2*(len(t.keys)+n)) | 15)
	if power > 31 {
		panic("more than a thousand million distinct keys")
	}
	old := t.slots
	t.slots, t.shift = make([]uint64, 1<<power), uint(32-power)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := int(slot >> 32 >> t.shift)
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = slot
	}
}

// seal ends the adding of keys. Integers that lie close together, as most
// identifiers do, are from now on found by position.
func (t *keyTable) seal() {
	t.reserve(0)
	least, most := int64(1<<63-1), int64(-1<<63)
	for _, k := range t.keys {
		if k.high != 0 {
			return
		}
		least, most = min(least, int64(k.low)), max(most, int64(k.low))
	}
	if len(t.keys) == 0 || uint64(most-least) > uint64(8*len(t.keys)) {
		return
	}
	t.base, t.direct = least, make([]int32, most-least+2) // the last is for all others
	for id, k := range t.keys {
		t.direct[int64(k.low)-least] = int32(id + 1)
	}
}
