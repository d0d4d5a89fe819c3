package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"sluice/dataflow/column"
)

// hashes appends one for each value. None is zero.
func hashes(to []uint64, v *column.Vector) []uint64 {
	var key []byte
	for i, value := range v.Values {
		switch {
		case v.Wide && !v.IsNull(i):
			// It must hash as it does in a batch in which all values have 64 bits.
			small, fits := v.Dec(i).Int64()
			if value = small; !fits || v.Type.Scale == column.AnyScale {
				key = v.Dec(i).AppendKey(key[:0])
				value = int64(xxh3.Hash(key))
			}
		case v.HasSpans():
			value = int64(xxh3.Hash(v.Text(i)))
		}
		to = append(to, max(mix(uint64(value)), 1))
	}
	return to
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A counter counts values by their hashes. Each time that it has too many, it
// goes on with the half whose hashes start with one more zero.
type counter struct {
	slots []slot
	size  int
	level uint
	texts map[uint64]string
}

type slot struct {
	hash  uint64
	count int64
}

func (c *counter) takes(hash uint64) bool { return c.level == 0 || hash>>(64-c.level) == 0 }
func (c *counter) distinct() int64        { return int64(c.size) << c.level }

// slot returns that of a hash, or the empty one that it would get.
func (c *counter) slot(hash uint64) *slot {
	for i := hash; ; i++ {
		if s := &c.slots[i&uint64(len(c.slots)-1)]; s.hash == hash || s.hash == 0 {
			return s
		}
	}
}

// add reports whether the hash is new.
func (c *counter) add(hash uint64) bool {
	if 2*c.size >= len(c.slots) {
		c.refill(max(2*len(c.slots), 1024))
	}
	s := c.slot(hash)
	if s.count++; s.hash != 0 {
		return false
	}
	if s.hash, c.size = hash, c.size+1; c.size > MostExact {
		c.level, c.texts = c.level+1, nil
		c.refill(len(c.slots))
	}
	return true
}

func (c *counter) refill(slots int) {
	old := c.slots
	c.slots, c.size = make([]slot, slots), 0
	for _, s := range old {
		if s.hash != 0 && c.takes(s.hash) {
			*c.slot(s.hash), c.size = s, c.size+1
		}
	}
}

// name notes the text of a value, if that is wanted. A long one is cut.
func (c *counter) name(hash uint64, wanted bool, v *column.Vector, row int) {
	const longest = 200
	if !wanted {
		return
	} else if c.texts == nil {
		c.texts = map[uint64]string{}
	}
	text := v.String(row)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	c.texts[hash] = text
}

func (c *counter) ranked() []slot {
	slots := slices.DeleteFunc(slices.Clone(c.slots), func(s slot) bool { return s.hash == 0 })
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.hash, b.hash)) })
	return slots
}

// values lists them, the commonest first.
func (c *counter) values() []Value {
	values := make([]Value, 0, c.size)
	for _, s := range c.slots {
		if s.hash != 0 {
			values = append(values, Value{c.texts[s.hash], s.count})
		}
	}
	slices.SortFunc(values, func(a, b Value) int {
		if a.Records != b.Records {
			return cmp.Compare(b.Records, a.Records)
		}
		return strings.Compare(a.Text, b.Text)
	})
	return values
}

// top returns a counter of the commonest values alone, with their counts at zero.
func (c *counter) top(n int) *counter {
	top := &counter{texts: c.texts, slots: make([]slot, 1024)}
	for _, s := range c.ranked()[:min(n, c.size)] {
		top.slot(s.hash).hash, top.size = s.hash, top.size+1
	}
	return top
}
