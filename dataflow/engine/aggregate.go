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

	selectors    map[int]int // the largest value that is selected of each column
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
	g := &aggregate{step: s, op: op, selectors: map[int]int{}}
	in := s.inputs[0]
	in.add(op.Keys...)
	for _, measure := range op.Measures {
		var t column.Type
		if in.add(measure.Column); measure.Column >= 0 {
			t = in.types()[measure.Column]
		}
		if where := measure.Where; where.Is > 0 {
			in.add(where.Column)
			g.selectors[where.Column] = max(g.selectors[where.Column], where.Is)
		}
		g.accumulators = append(g.accumulators, newAccumulator(measure, t, op.ByCodePoint))
	}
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

func (g *aggregate) push(w *worker, _ int, c chunk) error {
	ks := makeKeys(&w.arena, pick(c.Columns, g.op.Keys), c.Len)
	return g.turn.take(w, c, func() error {
		g.add(&w.arena, &c.Batch, g.table.number(&w.arena, ks), g.table.len())
		return nil
	})
}

func (g *aggregate) add(a *column.Arena, b *column.Batch, ids []int32, groups int) {
	selected := map[int][][]int32{}
	for c, largest := range g.selectors {
		selected[c] = rowsByValue(a, b.Columns[c].Values, largest)
	}
	for i, measure := range g.op.Measures {
		var values *column.Vector
		if measure.Column >= 0 {
			values = b.Columns[measure.Column]
		}
		if measure.Where.Is == 0 {
			g.accumulators[i].add(a, values, ids, groups)
		} else if rows := selected[measure.Where.Column][measure.Where.Is]; len(rows) > 0 || b.Len == 0 {
			level := a.Level()
			chosen := a.Rows(len(rows))
			for j, row := range rows {
				chosen[j] = ids[row]
			}
			g.accumulators[i].add(a, a.Gather(values, rows), chosen, groups)
			a.Release(level)
		}
	}
	if b.Marks != nil {
		g.marked = extended(g.marked, groups)
		for row, id := range ids {
			g.marked[id] += column.Bool(len(b.Marks.Text(row)) > 0)
		}
	}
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
	var w worker
	none := w.empty(g.inputs[0].types(), 0)
	g.add(&w.arena, &none, nil, groups)
	g.table = keyTable{}
	return ranges(groups, g.run.rowsPerBlock(), g.emit), nil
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
