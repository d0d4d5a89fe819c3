package engine

import (
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// An aggregate adds records to their groups in input order, so that first,
// last, concatenate and sums of floats are the same on any number of threads.
type aggregate struct {
	grouping
	op plan.Aggregate

	selectors map[int]int // the largest value that is selected of each column
	// The measures First and Last share pickers. Each of the others has an accumulator.
	pickers      []*picker
	accumulators []accumulator
	states       []states // of each stage
	marked       []int64  // records of each group
	// sizes has the bytes of each stage's accumulators.
	sizes []atomic.Int64

	// copies has all the records, where a group grows with each. If the groups outgrow the memory, they are made again from those.
	copies   *holder
	outgrown atomic.Bool
	oneKey   bool
}

func newAggregate(s *step, op aggregatePart) *aggregate {
	g := &aggregate{op: op.Aggregate, selectors: map[int]int{}, oneKey: op.oneKey || len(op.Keys) == 0}
	g.init(s, op.Keys)
	in := s.inputs[0]
	in.add(op.Keys...)
	for _, ordering := range op.Orders {
		in.add(ordering.Columns()...)
	}
	for _, measure := range op.Measures {
		in.add(measure.Column)
		if where := measure.Where; where.Is > 0 {
			in.add(where.Column)
			g.selectors[where.Column] = max(g.selectors[where.Column], where.Is)
		}
	}
	if g.mayOutgrow() && !op.thinned && !s.run.Trace {
		g.clustered, g.copies = false, s.newHolder(in)
	}
	// While one block is at some measures, the next can be at others.
	s.stages = make([]turn, min(len(op.Measures)/3+1, s.run.Threads))
	g.sizes = make([]atomic.Int64, len(s.stages))
	g.reset()
	return g
}

func (g *aggregate) reset() {
	types := g.inputs[0].types()
	g.pickers, g.accumulators, g.marked = nil, make([]accumulator, len(g.op.Measures)), nil
	g.states = make([]states, len(g.stages))
	var leads []lead
	led := map[lead][]int{}
	for i, measure := range g.op.Measures {
		var t column.Type
		if measure.Column >= 0 {
			t = types[measure.Column]
		}
		l, picks := leadOf(measure)
		if !picks {
			g.accumulators[i] = newAccumulator(&g.states[i%len(g.stages)], measure, t, g.op.ByCodePoint)
			continue
		} else if led[l] == nil {
			leads = append(leads, l)
		}
		led[l] = append(led[l], i)
	}
	for i, l := range leads {
		g.pickers = append(g.pickers, newPicker(&g.states[i%len(g.stages)], l, types, g.op.Measures, led[l]))
	}
	clear(g.sizes)
}

func (g *aggregate) absorbs(int) bool { return !g.clustered }

// A grouped batch has what the measures share.
type grouped struct {
	*column.Batch
	orders   []*column.Vector // the sort keys of each order, by its number
	selected map[int][][]int32
	ids      []int32
	groups   int
}

func (g *aggregate) push(w *worker, _ int, c chunk) error {
	if !g.clustered {
		return g.take(w, c)
	}
	err := g.inClusters(w, c, func(c chunk) error { return g.take(w, c) }, func() error {
		defer g.reset()
		return g.emitAll(w)
	})
	if err != nil {
		return err
	}
	return w.emit(g.outputs[0], chunk{Batch: w.empty(g.Outputs[0], 0), last: c.last})
}

func (g *aggregate) take(w *worker, c chunk) error {
	a := &w.arena
	ks := makeKeys(a, pick(c.Columns, g.op.Keys), c.Len)
	var ids []int32
	var copied page
	if g.copies != nil {
		copied = g.copies.like.pack(w, c)
	}
	g.scout.Fetch(a, ks)
	d, groups := g.divide(w, c.Batch, ks), 0
	err := g.turn.take(w, c, func() error {
		if d == nil {
			d = g.divide(w, c.Batch, ks)
		}
		switch {
		case d != nil:
			groups = g.table.Len()
			return d.spill()
		case g.outgrown.Load():
			d = new(division)
		default:
			ids = g.table.Number(a, ks)
			g.scout.Follow(&g.table)
			for i := 0; g.outputs[0].traced != nil && i < len(ids); i++ {
				g.outputs[0].traced.groups.add(int64(ids[i]))
			}
			g.weigh()
		}
		if groups = g.table.Len(); g.copies != nil {
			return g.copies.spool.addPage(copied)
		}
		return nil
	})
	if err != nil {
		return err
	} else if d != nil {
		c, ids = w.gather(c, d.rows, g.inputs[0].need), d.ids
	}
	b := g.prepare(w, c)
	b.ids, b.groups = ids, groups
	for stage := 0; stage < len(g.stages) && err == nil; stage++ {
		err = g.stages[stage].take(w, c, func() error { return g.add(a, b, stage) })
	}
	return err
}

func (g *aggregate) prepare(w *worker, c chunk) *grouped {
	b := &grouped{Batch: &c.Batch, orders: []*column.Vector{nil}, selected: map[int][][]int32{}}
	for _, ordering := range g.op.Orders {
		b.orders = append(b.orders, w.sortKeys(g.step, ordering, c))
	}
	for c, largest := range g.selectors {
		b.selected[c] = rowsByValue(&w.arena, b.Columns[c].Values, largest)
	}
	return b
}

func (b *grouped) rows(a *column.Arena, where plan.Selector) []int32 {
	if where.Is == 0 {
		return rowsFrom(a, 0, b.Len)
	}
	return b.selected[where.Column][where.Is]
}

// add does one stage's share of the measures.
func (g *aggregate) add(a *column.Arena, b *grouped, stage int) error {
	g.states[stage].grow(b.groups)
	g.states[stage].fetch(b.ids)
	size := g.states[stage].size()
	defer func() { g.sizes[stage].Store(int64(size)) }()
	for i := stage; i < len(g.pickers); i += len(g.stages) {
		g.pickers[i].add(a, b)
		size += g.pickers[i].size()
	}
	for i := stage; i < len(g.op.Measures); i += len(g.stages) {
		measure := g.op.Measures[i]
		if g.accumulators[i] == nil {
			continue
		}
		level := a.Level()
		var values *column.Vector
		if measure.Column >= 0 {
			values = b.Columns[measure.Column]
		}
		if measure.Function == plan.Concatenate && measure.Order > 0 {
			values = behindKeys(a, values, b.orders[measure.Order])
		}
		switch {
		case measure.Where.Is == 0:
			g.accumulators[i].add(a, values, b.ids, b.groups)
		case len(b.rows(a, measure.Where)) > 0 || b.Len == 0:
			addRows(a, g.accumulators[i], values, b.rows(a, measure.Where), b.ids, b.groups)
		}
		a.Release(level)
		size += g.accumulators[i].size()
		if err := g.checkSize(b, i); err != nil {
			return err
		}
	}
	if b.Marks != nil && stage == 0 {
		g.marked = extended(g.marked, b.groups)
		for row, id := range b.ids {
			g.marked[id] += column.Bool(len(b.Marks.Text(row)) > 0)
		}
	}
	return nil
}

func addRows(a *column.Arena, to accumulator, values *column.Vector, rows, ids []int32, groups int) {
	chosen := a.Rows(len(rows))
	for i, row := range rows {
		chosen[i] = ids[row]
	}
	to.add(a, a.Gather(values, rows), chosen, groups)
}

// rowsByValue lists the rows that have each value up to the largest.
func rowsByValue(a *column.Arena, values []int64, largest int) [][]int32 {
	counts, lists := make([]int, largest+2), make([][]int32, largest+2)
	for _, value := range values {
		counts[min(uint64(value), uint64(largest+1))]++
	}
	room := a.Rows(len(values))
	for value, count := range counts {
		lists[value], room = room[:0:count], room[count:]
	}
	for row, value := range values {
		at := min(uint64(value), uint64(largest+1))
		lists[at] = append(lists[at], int32(row))
	}
	return lists
}
