package engine

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"sluice/dataflow/column"
)

// A keyTable numbers keys by first appearance. The zero table is empty.
type keyTable struct {
	count int
	// A slot is a hash above a number plus one, or zero. The hash's top bits say where it belongs.
	slots []uint64
	shift uint
	keys  []key
	long  []byte

	// While all keys are integers that lie close together, as most identifiers
	// do, direct takes the place of slots and keys: it has their numbers, plus one, from
	// base on. Its last entry stays zero, for all others.
	direct      []int32
	base        int64
	least, most int64
	mixed       bool // some key is no integer
}

func (t *keyTable) len() int { return t.count }

func (t *keyTable) size() int { return 8*len(t.slots) + 16*cap(t.keys) + cap(t.long) + 4*len(t.direct) }

// cachedKeys is about how many keys stay in the processor's cache.
const cachedKeys = 1 << 15

// number gives each key's number, and adds those that are new.
func (t *keyTable) number(a *column.Arena, ks keys) []int32 {
	if t.reserve(ks); t.direct == nil {
		return t.lookUp(a, ks, true)
	}
	ids := t.find(a, ks) // all at once, so that the waits for memory overlap
	for i, id := range ids {
		if id < 0 {
			known := &t.direct[ks.low[i]-t.base]
			if *known == 0 {
				t.count++
				*known = int32(t.count)
			}
			ids[i] = *known - 1
		}
	}
	return ids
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
	t.keys, t.count = append(t.keys, k), t.count+1
	return int32(t.count - 1)
}

// reserve makes room for some keys. It chooses between slots and direct
// whenever the one in use is outgrown.
func (t *keyTable) reserve(ks keys) {
	if t.count == 0 && len(ks.low) > 0 {
		t.least, t.most = ks.low[0], ks.low[0]
	}
	for i := 0; i < len(ks.low) && !t.mixed; i++ {
		t.least, t.most, t.mixed = min(t.least, ks.low[i]), max(t.most, ks.low[i]), ks.high[i] != 0
	}
	count := t.count + len(ks.low)
	switch covered := !t.mixed && t.least >= t.base && uint64(t.most-t.base)+1 < uint64(len(t.direct)); {
	case covered || 2*count < len(t.slots):
	case t.isDense(count):
		t.makeDirect((t.most - t.least) / 2)
	default:
		t.makeSlots(count)
	}
	if t.direct == nil {
		t.keys = doubling(t.keys, len(ks.low))
	}
}

func (t *keyTable) isDense(count int) bool {
	const farFromOverflow = 1 << 62
	return !t.mixed && t.least > -farFromOverflow && t.most < farFromOverflow && t.most-t.least <= int64(8*count)
}

// makeDirect leaves a margin for further keys on either side.
func (t *keyTable) makeDirect(margin int64) {
	base := t.least - margin
	direct := make([]int32, t.most-base+margin+2)
	for id, k := range t.keys {
		direct[int64(k.low)-base] = int32(id + 1)
	}
	for at, number := range t.direct {
		if number != 0 {
			direct[t.base+int64(at)-base] = number
		}
	}
	t.slots, t.keys, t.base, t.direct = nil, nil, base, direct
}

// makeSlots leaves them at most half full.
func (t *keyTable) makeSlots(count int) {
	power := bits.Len(uint(2*count) | 15)
	if power > 31 {
		panic("more than a thousand million distinct keys")
	}
	old := t.slots
	if t.direct != nil {
		t.keys = extended(t.keys, t.count)
		for at, number := range t.direct {
			if k := (key{low: uint64(t.base + int64(at))}); number != 0 {
				t.keys[number-1], old = k, append(old, uint64(k.hash())<<32|uint64(number))
			}
		}
	}
	t.direct, t.slots, t.shift = nil, make([]uint64, 1<<power), uint(32-power)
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

// seal ends the adding of keys.
func (t *keyTable) seal() {
	if t.reserve(keys{}); t.direct == nil && t.isDense(t.count) {
		t.makeDirect(0)
	}
}
