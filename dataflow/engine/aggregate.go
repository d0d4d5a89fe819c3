package engine

import (
	"github.com/dustin/go-humanize/english"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// An aggregate adds records to their groups in input order, so that first,
// last, concatenate and sums of floats are the same on any number of threads.
type aggregate struct {
	*step
	op plan.Aggregate

	selectors map[int]int // the largest value that is selected of each column
	// leaders has one for each way in which some First or Last picks its records.
	leaders      map[lead]*leader
	table        keyTable
	accumulators []accumulator
	marked       []int64 // records of each group
}

// An accumulator computes one measure for every group.
type accumulator interface {
	// add takes values, which are nil for a count of records, into the groups
	// with those numbers. There are that many groups so far.
	add(a *column.Arena, values *column.Vector, ids []int32, groups int)
	// result sets out to the measures of the groups from first on. Workers call it at once.
	result(out *column.Vector, first int, fail column.Fail)
}

func newAggregate(s *step, op plan.Aggregate) *aggregate {
	g := &aggregate{step: s, op: op, selectors: map[int]int{}, leaders: map[lead]*leader{}}
	in := s.inputs[0]
	in.add(op.Keys...)
	for _, ordering := range op.Orders {
		in.add(ordering.Columns()...)
	}
	for _, measure := range op.Measures {
		var t column.Type
		if in.add(measure.Column); measure.Column >= 0 {
			t = in.types()[measure.Column]
		}
		if where := measure.Where; where.Is > 0 {
			in.add(where.Column)
			g.selectors[where.Column] = max(g.selectors[where.Column], where.Is)
		}
		if l, ok := leadOf(measure); ok {
			g.leaders[l] = newLeader(l)
			measure.Function = plan.Last // of the records that took the lead
		}
		g.accumulators = append(g.accumulators, newAccumulator(measure, t, op.ByCodePoint))
	}
	// While one block is at some measures, the next can be at others.
	s.stages = make([]turn, min(len(op.Measures)/3+1, 2*s.run.Threads))
	return g
}

func newAccumulator(measure plan.Measure, t column.Type, byCodePoint bool) accumulator {
	switch f := measure.Function; f {
	case plan.Count:
		return new(counter)
	case plan.CountDistinct:
		return new(distinctCounter)
	case plan.First, plan.Last, plan.Min, plan.Max:
		return &chooser{function: f, t: t, order: column.Order{ByCodePoint: byCodePoint}}
	case plan.Concatenate:
		if t.Kind == column.Collection {
			measure.Separator = ""
		}
		if measure.Order > 0 {
			return &sortingConcatenator{separator: measure.Separator}
		}
		return &concatenator{separator: measure.Separator}
	case plan.Median:
		return &median{t: t}
	}
	if t.Kind == column.Float {
		return &floatMoments{function: measure.Function}
	}
	return &exactMoments{function: measure.Function, t: t}
}

func (*aggregate) absorbs(int) bool { return true }

// A grouped batch has what the measures share.
type grouped struct {
	*column.Batch
	orders   []*column.Vector // the sort keys of each order, by its number
	selected map[int][][]int32
	ids      []int32
	groups   int
	leading  map[lead][]int32
}

func (g *aggregate) push(w *worker, _ int, c chunk) error {
	a := &w.arena
	ks, b := makeKeys(a, pick(c.Columns, g.op.Keys), c.Len), g.prepare(w, c)
	err := g.turn.take(w, c, func() error {
		b.ids = g.table.number(a, ks)
		b.groups = g.table.len()
		for i := 0; g.outputs[0].traced != nil && i < len(b.ids); i++ {
			g.outputs[0].traced.groups.add(int64(b.ids[i]))
		}
		return nil
	})
	for stage := 0; stage < len(g.stages) && err == nil; stage++ {
		err = g.stages[stage].take(w, c, func() error { return g.add(a, b, stage) })
	}
	return err
}

func (g *aggregate) prepare(w *worker, c chunk) *grouped {
	b := &grouped{Batch: &c.Batch, orders: []*column.Vector{nil}, selected: map[int][][]int32{}, leading: map[lead][]int32{}}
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
	count := len(g.op.Measures)
	for i := count * stage / len(g.stages); i < count*(stage+1)/len(g.stages); i++ {
		measure := g.op.Measures[i]
		l, leads := leadOf(measure)
		if _, known := b.leading[l]; leads && !known { // always at the same measure, and so at the same stage
			b.leading[l] = g.leaders[l].advance(a, b.orders[l.order], b.rows(a, l.where), b.ids, b.groups)
		}
		level := a.Level()
		var values *column.Vector
		if measure.Column >= 0 {
			values = b.Columns[measure.Column]
		}
		if measure.Function == plan.Concatenate && measure.Order > 0 {
			values = withKeys(a, values, b.orders[measure.Order])
		}
		switch {
		case leads:
			addRows(a, g.accumulators[i], values, b.leading[l], b.ids, b.groups)
		case measure.Where.Is == 0:
			g.accumulators[i].add(a, values, b.ids, b.groups)
		case len(b.rows(a, measure.Where)) > 0 || b.Len == 0:
			addRows(a, g.accumulators[i], values, b.rows(a, measure.Where), b.ids, b.groups)
		}
		a.Release(level)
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

func (g *aggregate) produce() (feed, error) {
	groups := g.table.len()
	if len(g.op.Keys) == 0 {
		groups = 1
	}
	// Adding no records makes sure that every accumulator knows of every group.
	w := g.run.workers[0]
	none := g.prepare(w, chunk{Batch: w.empty(g.inputs[0].types(), 0)})
	none.groups = groups
	for stage := range g.stages {
		if err := g.add(&w.arena, none, stage); err != nil {
			return feed{}, err
		}
	}
	g.table, g.leaders = keyTable{}, nil
	return g.blocks(groups), nil
}

func (g *aggregate) emit(w *worker, from, to int) error {
	c := chunk{column.Batch{Len: to - from}, true}
	var faults, warnings []format.Fault
	for i, t := range g.Outputs[0] {
		out := w.arena.Vector(t, c.Len)
		clear(out.Values)
		g.accumulators[i].result(out, from, collect(&faults, g.op.Measures[i].Field))
		c.Columns = append(c.Columns, out)
	}
	for id := from; id < min(to, len(g.marked)); id++ {
		if n := g.marked[id]; n > 0 {
			warnings = append(warnings, format.Fault{Row: id - from, Cause: g.describeGroup(c, id-from) + " holds " + english.Plural(int(n), "marked record", "")})
		}
	}
	if warnings != nil {
		c = w.mark(g.step, c, column.Warning, warnings)
	}
	for i := range faults {
		faults[i].Cause += " in " + g.describeGroup(c, faults[i].Row)
	}
	return w.emitWithFaults(g.step, c, faults)
}

// describeGroup names a group by those of its keys that are among the measures.
func (g *aggregate) describeGroup(c chunk, row int) string {
	var keys []int
	for _, key := range g.op.Keys {
		for i, measure := range g.op.Measures {
			if measure.Function == plan.First && measure.Column == key && measure.Where.Is == 0 {
				keys = append(keys, i)
				break
			}
		}
	}
	if keys == nil {
		return "the group"
	}
	return "the group " + describe(&c.Batch, keys, row)
}
