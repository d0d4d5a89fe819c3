package engine

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// maxGroupBytes is the most that one group's collection or concatenated text may have.
const maxGroupBytes = 256 << 20

// groupSizes counts the bytes that a concatenation has for each group.
type groupSizes struct {
	bytes        []int
	total, parts int
	past         int32 // one more than the first group that passed the limit
}

func (s *groupSizes) sizes() *groupSizes { return s }

// fits counts n more bytes, and reports whether the group may have them.
func (s *groupSizes) fits(id int32, n int) bool {
	s.total, s.parts = s.total+n, s.parts+1
	if s.bytes[id] += n; s.bytes[id] > maxGroupBytes && s.past == 0 {
		s.past = id + 1
	}
	return s.past == 0
}

type concatenation interface{ sizes() *groupSizes }

// checkSize stops the run if a batch has made a group of measure i too large.
func (g *aggregate) checkSize(b *grouped, i int) error {
	c, concatenates := g.accumulators[i].(concatenation)
	if !concatenates || c.sizes().past == 0 {
		return nil
	}
	group := "the group"
	if row := slices.Index(b.ids, c.sizes().past-1); row >= 0 && len(g.op.Keys) > 0 {
		group += " " + describe(b.Batch, g.op.Keys, row)
	}
	return g.fail(column.Message{Field: g.op.Measures[i].Field, Cause: fmt.Sprintf(
		"%s comes to more than %d MiB, which is the most that one value may have; group by more keys, or filter its records", group, maxGroupBytes>>20)})
}

type concatenator struct {
	groupSizes
	separator string
	texts     [][]byte // nil while a group has no value
}

// partsOf returns values as they are concatenated: as text, or the bytes of collections.
func partsOf(a *column.Arena, values *column.Vector) *column.Vector {
	if values.Type.Kind == column.Collection {
		return values
	}
	return column.Spelling{}.Write(a, values)
}

func (c *concatenator) add(a *column.Arena, values *column.Vector, ids []int32, groups int) {
	c.texts, c.bytes = extended(c.texts, groups), extended(c.bytes, groups)
	texts := partsOf(a, values)
	for row, id := range ids {
		switch {
		case values.IsNull(row) || !c.fits(id, len(texts.Text(row))+len(c.separator)):
		case c.texts[id] == nil:
			c.texts[id] = append([]byte{}, texts.Text(row)...)
		default:
			c.texts[id] = append(append(c.texts[id], c.separator...), texts.Text(row)...)
		}
	}
}

func (c *concatenator) size() int { return 32*cap(c.texts) + c.total*3/2 }

func (c *concatenator) result(out *column.Vector, first int, _ column.Fail) {
	for i := range out.Values {
		if out.SetText(i, c.texts[first+i]); c.texts[first+i] == nil {
			out.SetNull(i)
		}
	}
}

// behindKeys returns each value as text behind its sort key, and behind that the key's length.
func behindKeys(a *column.Arena, values, keys *column.Vector) *column.Vector {
	texts, out := partsOf(a, values), a.Vector(column.Binary.Type(), values.Len())
	for i := range out.Values {
		key := keys.Text(i)
		out.SetAppended(i, binary.LittleEndian.AppendUint32(append(append(out.Bytes, key...), texts.Text(i)...), uint32(len(key))))
	}
	out.SetNullsOf(values)
	return out
}

// A sortingConcatenator takes the values of behindKeys.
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
