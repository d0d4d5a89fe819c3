package engine

import (
	"bytes"
	"math/bits"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// A lead is a way to pick one record of each group, for First or Last.
type lead struct {
	order int
	where plan.Selector
	last  bool
}

func leadOf(m plan.Measure) (lead, bool) {
	return lead{m.Order, m.Where, m.Function == plan.Last}, m.Function == plan.First || m.Function == plan.Last
}

// A picker keeps the values of all the measures with one lead, as a packed row for each group.
type picker struct {
	lead
	measures []int
	leader   *leader // nil in input order
	rows     *store
	// The word of a group is the ref of its row.
	state
	groups int
	// replaced says that some rows are dead. They are cleared out once the store is well beyond its tidy size.
	replaced bool
	tidySize int
}

func newPicker(s *states, l lead, types []column.Type, all []plan.Measure, measures []int) *picker {
	var columns []int
	for _, i := range measures {
		columns = append(columns, all[i].Column)
	}
	p := &picker{lead: l, measures: measures, state: s.reserve(1), rows: newStore(types, columns, false)}
	if l.order > 0 {
		p.leader = &leader{last: l.last, state: s.reserve(2), rests: map[int32][]byte{}}
	}
	return p
}

func (p *picker) size() int { return p.rows.size + p.leader.size() }

func (p *picker) add(a *column.Arena, b *grouped) {
	defer a.Release(a.Level())
	known := p.groups
	p.groups = b.groups
	var rows []int32
	switch {
	case p.leader != nil:
		rows = p.latest(a, p.leader.advance(a, b.orders[p.order], b.rows(a, p.where), b.ids), b.ids)
	case p.last:
		rows = p.latest(a, b.rows(a, p.where), b.ids)
	case p.where.Is == 0 && known == b.groups:
	case p.where.Is == 0:
		rows = keyed.Founders(a, b.ids, known)
	default:
		rows = a.Rows(b.Len)[:0]
		for _, row := range b.rows(a, p.where) {
			if pick := &p.of(b.ids[row])[0]; ref(*pick) == noRow {
				*pick, rows = -1, append(rows, row)
			}
		}
	}
	if len(rows) == 0 {
		return
	}
	vectors := p.rows.vectors(column.Batch{Columns: b.Columns}, nil)
	for i, v := range vectors {
		vectors[i] = a.Gather(v, rows)
	}
	packed := pack(a, vectors, len(rows))
	for i, row := range rows {
		p.of(b.ids[row])[0] = int64(p.rows.addRow(packed.Text(i)))
	}
	if p.replaced && p.rows.size > 3*p.tidySize+1<<13 {
		p.tidy()
	}
}

// result sets the columns of its measures to those of some groups. Workers call it at once.
func (p *picker) result(a *column.Arena, columns []*column.Vector, from, to int) {
	b := p.rows.load(a, p.picks(from, to))
	for i, measure := range p.measures {
		columns[measure] = b.Columns[p.rows.columns[i]]
	}
}

func (p *picker) picks(from, to int) []ref {
	rows := make([]ref, to-from)
	for i := range rows {
		rows[i] = ref(p.of(int32(from + i))[0])
	}
	return rows
}

// latest keeps, of some rows that take the lead one after the other, the last of each group.
func (p *picker) latest(a *column.Arena, rows, ids []int32) []int32 {
	var old int64
	for _, row := range rows {
		pick := &p.of(ids[row])[0]
		old, *pick = max(old, *pick), ^int64(row)
	}
	kept, n := a.Rows(len(rows)), 0
	for _, row := range rows {
		kept[n] = row
		n += int(column.Bool(p.of(ids[row])[0] == ^int64(row)))
	}
	p.replaced = p.replaced || ref(old) != noRow
	return kept[:n]
}

func (p *picker) tidy() {
	old := p.rows
	p.rows = old.emptied()
	for from := 0; from < p.groups; from += fetchedRows {
		rows := p.picks(from, min(from+fetchedRows, p.groups))
		old.fetch(rows)
		for i, row := range rows {
			if row != noRow {
				p.of(int32(from + i))[0] = int64(p.rows.addRow(old.bytesOf(row)))
			}
		}
	}
	p.replaced, p.tidySize = false, p.rows.size+p.groups
}

// A leader keeps the sort key of each group's leading record.
type leader struct {
	last bool
	// The words are the first 15 bytes of the key, and its length up to 16. No key is empty.
	state
	// rests has what follows the start of longer keys.
	rests map[int32][]byte
}

func (l *leader) size() int {
	if l == nil {
		return 0
	}
	return 96 * len(l.rests)
}

// advance returns those of some rows that take the lead in their group, in order.
func (l *leader) advance(a *column.Arena, keys *column.Vector, rows, ids []int32) []int32 {
	leading, n := a.Rows(len(rows)), 0
	for _, row := range rows {
		id, key := ids[row], keys.Text(int(row))
		low, high := column.Word(key), column.Word(key[min(len(key), 8):min(len(key), 15)])
		first, second, best := bits.ReverseBytes64(low), bits.ReverseBytes64(high)|uint64(min(len(key), 16)), l.of(id)[:2]
		_, borrow := bits.Sub64(second, uint64(best[1]), 0)
		_, before := bits.Sub64(first, uint64(best[0]), borrow)
		if len(key) > 15 && int64(first) == best[0] && int64(second) == best[1] {
			before = uint64(column.Bool(bytes.Compare(key[15:], l.rests[id]) < 0))
		}
		leads := (int64(before) ^ column.Bool(l.last)) | column.Bool(best[1] == 0) // no branch, as that comes at random
		best[0], best[1] = best[0]^(best[0]^int64(first))&-leads, best[1]^(best[1]^int64(second))&-leads
		if leading[n], n = row, n+int(leads); len(key) > 15 && leads == 1 {
			l.rests[id] = append(l.rests[id][:0], key[15:]...)
		}
	}
	return leading[:n]
}
