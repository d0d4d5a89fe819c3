package parquet

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sluice/dataflow/column"
)

// A shredder takes a batch apart into the values of each leaf, with their levels.
type shredder struct {
	arena  *column.Arena
	leaves []run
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
		s.leaf(v, entries, depth > 0)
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

func (s *shredder) leaf(v *column.Vector, entries []entry, repeats bool) {
	r, rows := &s.leaves[s.done], s.arena.Rows(len(entries))[:0]
	r.reset()
	r.definitions = slices.Grow(r.definitions, len(entries))[:len(entries)]
	for i, e := range entries {
		if e = e.into(v); e.row >= 0 {
			rows = append(rows, e.row)
		}
		r.definitions[i] = e.definition
	}
	for i := 0; repeats && i < len(entries); i++ {
		r.repetitions = append(r.repetitions, entries[i].repetition)
	}
	r.plain, r.values, s.done = appendPlain(r.plain, v, rows), len(rows), s.done+1
}

func appendPlain(data []byte, v *column.Vector, rows []int32) []byte {
	switch kind := v.Type.Kind; {
	case kind.HasBytes():
		for _, row := range rows {
			text := v.Text(int(row))
			data = append(binary.LittleEndian.AppendUint32(data, uint32(len(text))), text...)
		}
	case kind == column.Decimal:
		for _, row := range rows {
			high, low := v.Values[row]>>63, uint64(v.Values[row])
			if v.Wide {
				d, _, _ := v.Dec(int(row)).Rescale(storedScale(v.Type))
				high, low = d.Words()
			}
			data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(data, uint64(high)), low)
		}
	default:
		size := cmp.Or(map[column.Kind]int{column.Boolean: 1, column.Date: 4}[kind], 8)
		for _, row := range rows {
			data = binary.LittleEndian.AppendUint64(data, uint64(v.Values[row]))[:len(data)+size]
		}
	}
	return data
}
