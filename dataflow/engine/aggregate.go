package engine

import (
	"io"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/keyed"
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

// An accumulator computes one measure for every group.
type accumulator interface {
	// add takes values, which are nil for a count of records, into the groups
	// with those numbers. There are that many groups so far.
	add(a *column.Arena, values *column.Vector, ids []int32, groups int)
	// result sets out to the measures of the groups from first on. Workers call it at once.
	result(out *column.Vector, first int, fail column.Fail)
	// size is about how many bytes it holds, besides its state.
	size() int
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

func newAccumulator(s *states, measure plan.Measure, t column.Type, byCodePoint bool) accumulator {
	switch f := measure.Function; f {
	case plan.Count:
		return counter{s.reserve(1)}
	case plan.CountDistinct:
		return &distinctCounter{counter: counter{s.reserve(1)}}
	case plan.Min, plan.Max:
		c := chooser{better: 2*int(column.Bool(f == plan.Max)) - 1, t: t, order: column.Order{ByCodePoint: byCodePoint}}
		if t.Kind.HasBytes() || t.Kind == column.Float || t.Scale == column.AnyScale {
			return &c
		}
		return &smallChooser{s.reserve(2), c}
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
	return &exactMoments{function: measure.Function, t: t, state: s.reserve(2)}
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

// settle returns the number of groups, after which no record may be added.
func (g *aggregate) settle(w *worker) (groups int, err error) {
	if groups = g.table.Len(); len(g.op.Keys) == 0 {
		groups = 1
	}
	// Adding no records makes sure that every accumulator knows of every group.
	none := g.prepare(w, chunk{Batch: w.empty(g.inputs[0].types(), 0)})
	none.groups = groups
	for stage := 0; stage < len(g.stages) && err == nil; stage++ {
		err = g.add(&w.arena, none, stage)
	}
	for _, p := range g.pickers {
		p.leader = nil
	}
	g.table = keyed.Table{}
	return groups, err
}

// emitAll emits the groups so far, as part of a block.
func (g *aggregate) emitAll(w *worker) error {
	groups, err := g.settle(w)
	for from, to := 0, 0; from < groups && err == nil; from = to {
		level := w.arena.Level()
		to = g.blockEnd(from, groups)
		err = g.emit(w, from, to, false)
		w.arena.Release(level)
	}
	return err
}

func (g *aggregate) produce() (feed, error) {
	if g.outgrown.Load() {
		return g.startAgain()
	} else if g.copies != nil {
		g.copies.spool.free()
		g.copies = nil
	}
	groups, err := g.settle(g.run.workers[0])
	at := 0
	f := feed{next: func(w *worker) (func() error, error) {
		if at == groups {
			return nil, io.EOF
		}
		from, to := at, g.blockEnd(at, groups)
		at = to
		return func() error { return g.emit(w, from, to, true) }, nil
	}}
	if parts := g.parts.Load(); parts != nil { // whose groups all appeared later
		f.then = func() (feed, error) { return g.fromParts(parts) }
	}
	return f, err
}

func (g *aggregate) emit(w *worker, from, to int, last bool) error {
	c := chunk{Batch: column.Batch{Len: to - from, Columns: make([]*column.Vector, len(g.op.Measures))}, last: last}
	var faults, warnings []format.Fault
	for _, p := range g.pickers {
		p.result(&w.arena, c.Columns, from, to)
	}
	for i, accumulator := range g.accumulators {
		if accumulator != nil {
			c.Columns[i] = w.arena.Vector(g.Outputs[0][i], c.Len)
			clear(c.Columns[i].Values)
			accumulator.result(c.Columns[i], from, collect(&faults, g.op.Measures[i].Field))
		}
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
