package engine

// This file has the measures that take a group's records in another order than
// the input's. None of them sorts the records.

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A lead is a way to pick one record of each group. Measures with the same lead share the work.
type lead struct {
	order int
	where plan.Selector
	last  bool
}

func leadOf(m plan.Measure) (lead, bool) {
	return lead{m.Order, m.Where, m.Function == plan.Last}, m.Order > 0 && (m.Function == plan.First || m.Function == plan.Last)
}

// A leader keeps the sort key of each group's leading record.
type leader struct {
	last bool
	best []leadingKey
	// rests has what follows the start of longer keys.
	rests map[int32][]byte
}

// A leadingKey is the first 15 bytes of a sort key, and its length up to 16. No key is empty.
type leadingKey struct{ high, low uint64 }

func newLeader(l lead) *leader { return &leader{last: l.last, rests: map[int32][]byte{}} }

func (l *leader) size() int { return 16*cap(l.best) + 96*len(l.rests) }

// advance returns those of some rows that take the lead in their group, in order.
func (l *leader) advance(a *column.Arena, keys *column.Vector, rows, ids []int32, groups int) []int32 {
	l.best = extended(l.best, groups)
	leading := a.Rows(len(rows))[:0]
	l.fetch(rows, ids)
	for _, row := range rows {
		id, key := ids[row], keys.Text(int(row))
		low, high := firstWords(key)
		k, best := leadingKey{bits.ReverseBytes64(low), bits.ReverseBytes64(high) | uint64(min(len(key), 16))}, &l.best[id]
		rest := key[min(len(key), 15):]
		before := k.high < best.high || k.high == best.high && k.low < best.low
		if k == *best && len(rest) > 0 {
			before = bytes.Compare(rest, l.rests[id]) < 0
		}
		if before == l.last && best.low != 0 {
			continue
		}
		if *best, leading = k, append(leading, row); len(rest) > 0 {
			l.rests[id] = append(l.rests[id][:0], rest...)
		}
	}
	return leading
}

// fetch touches the groups of some rows, so that the waits for memory overlap.
//
//go:noinline
func (l *leader) fetch(rows, ids []int32) (sum uint64) {
	for _, row := range rows {
		sum += l.best[ids[row]].low
	}
	return sum
}

// withKeys returns each value as text behind its sort key, and behind that the key's length.
func withKeys(a *column.Arena, values, keys *column.Vector) *column.Vector {
	texts, out := partsOf(a, values), a.Vector(column.Binary.Type(), values.Len())
	for i := range out.Values {
		key := keys.Text(i)
		out.SetAppended(i, binary.LittleEndian.AppendUint32(append(append(out.Bytes, key...), texts.Text(i)...), uint32(len(key))))
	}
	out.SetNullsOf(values)
	return out
}

// A sortingConcatenator takes the values of withKeys.
type sortingConcatenator struct {
	groupSizes
	separator string
	parts     [][]keyedText
}

type keyedText struct {
	both string
	cut  uint32
}

func (c *sortingConcatenator) add(_ *column.Arena, values *column.Vector, ids []int32, groups int) {
	c.parts, c.bytes = extended(c.parts, groups), extended(c.bytes, groups)
	for row, id := range ids {
		if value := values.Text(row); !values.IsNull(row) {
			end := len(value) - 4
			if cut := binary.LittleEndian.Uint32(value[end:]); c.fits(id, end-int(cut)+len(c.separator)) {
				c.parts[id] = append(c.parts[id], keyedText{string(value[:end]), cut})
			}
		}
	}
}

func (c *sortingConcatenator) size() int { return 32*cap(c.parts) + c.total + 64*c.groupSizes.parts }

func (c *sortingConcatenator) result(out *column.Vector, first int, _ column.Fail) {
	for i := range out.Values {
		parts, text := c.parts[first+i], out.Bytes
		slices.SortStableFunc(parts, func(a, b keyedText) int { return strings.Compare(a.both[:a.cut], b.both[:b.cut]) })
		for j, part := range parts {
			if j > 0 {
				text = append(text, c.separator...)
			}
			text = append(text, part.both[part.cut:]...)
		}
		if out.SetAppended(i, text); parts == nil {
			out.SetNull(i)
		}
	}
}
