package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go"

	"sluice/dataflow/column"
)

// A shredder takes a batch apart into the values of each leaf, with their levels.
type shredder struct {
	arena  *column.Arena
	leaves [][]parquet.Value
	done   int
	top    []entry
}

// An entry is a place for a value. Its row is -1 where something above it is null or empty.
type entry struct {
	row                    int32
	definition, repetition byte
}

func (s *shredder) shredAll(a *column.Arena, b *column.Batch) {
	s.arena, s.done, s.top = a, 0, s.top[:0]
	for row := range b.Len {
		s.top = append(s.top, entry{row: int32(row)})
	}
	for _, v := range b.Columns {
		s.shred(v, s.top, 0)
	}
}

// shred takes a vector apart that stands within that many collections. Every field is optional.
func (s *shredder) shred(v *column.Vector, entries []entry, depth byte) {
	if !v.Type.Kind.IsNested() {
		s.leaf(v, entries)
		return
	}
	within := make([]entry, 0, len(entries))
	if v.Type.Kind == column.Member {
		for _, e := range entries {
			within = append(within, e.into(v))
		}
		for _, field := range column.Fields(s.arena, v) {
			s.shred(field, within, depth)
		}
		return
	}
	items, ends := column.Items(s.arena, v)
	for _, e := range entries {
		first, end := int32(0), int32(0)
		if e = e.into(v); e.row >= 0 {
			if end = ends[e.row]; e.row > 0 {
				first = ends[e.row-1]
			}
		}
		if first == end {
			within = append(within, entry{-1, e.definition, e.repetition})
		}
		for item := first; item < end; item++ {
			within, e.repetition = append(within, entry{item, e.definition + 1, e.repetition}), depth+1
		}
	}
	if items.Type.Fields().IsBare() {
		items = column.FieldOf(s.arena, items, 0)
	}
	s.shred(items, within, depth+1)
}

// into is the entry for what stands within a value.
func (e entry) into(v *column.Vector) entry {
	if e.row < 0 || v.IsNull(int(e.row)) {
		e.row = -1
	} else {
		e.definition++
	}
	return e
}

func (s *shredder) leaf(v *column.Vector, entries []entry) {
	if s.done == len(s.leaves) {
		s.leaves = append(s.leaves, nil)
	}
	values := slices.Grow(s.leaves[s.done][:0], len(entries))[:len(entries)]
	kind := v.Type.Kind
	var digits []byte
	if kind == column.Decimal {
		digits = s.digits(v)
	}
	for i, e := range entries {
		var value parquet.Value
		e = e.into(v)
		switch row := int(e.row); {
		case row < 0:
		case kind == column.Decimal:
			value = parquet.FixedLenByteArrayValue(digits[16*row : 16*row+16])
		case kind.HasBytes():
			value = parquet.ByteArrayValue(v.Text(row))
		case kind == column.Boolean:
			value = parquet.BooleanValue(v.Values[row] != 0)
		case kind == column.Date:
			value = parquet.Int32Value(int32(v.Values[row]))
		case kind == column.Float:
			value = parquet.DoubleValue(v.Float(row))
		default:
			value = parquet.Int64Value(v.Values[row])
		}
		values[i] = value.Level(int(e.repetition), int(e.definition), s.done)
	}
	s.leaves[s.done], s.done = values, s.done+1
}

// digits returns each decimal as 16 bytes of two's complement.
func (s *shredder) digits(v *column.Vector) []byte {
	buffer := s.arena.Buffer()
	data := slices.Grow(*buffer, 16*v.Len())
	for i, value := range v.Values {
		high, low := value>>63, uint64(value)
		if v.Wide {
			d, _, _ := v.Dec(i).Rescale(storedScale(v.Type))
			high, low = d.Words()
		}
		data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(data, uint64(high)), low)
	}
	*buffer = data
	return data
}
