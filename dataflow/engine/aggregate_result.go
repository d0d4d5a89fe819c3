package engine

// This file emits the groups of an aggregate.

import (
	"io"

	"github.com/dustin/go-humanize/english"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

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

// blockEnd is the end of the block of groups that starts at one. It has fewer where they are large.
func (g *aggregate) blockEnd(at, groups int) int {
	var sized []*groupSizes
	for _, accumulator := range g.accumulators {
		if c, concatenates := accumulator.(concatenation); concatenates {
			sized = append(sized, c.sizes())
		}
	}
	end := min(at+g.run.rowsPerBlock(), groups)
	for _, p := range g.pickers {
		end = min(end, at+p.rows.rowsIn(8*g.run.BlockSize))
	}
	for bytes := 0; at < end && bytes < 8*g.run.BlockSize; at++ {
		for _, s := range sized {
			bytes += s.bytes[at]
		}
	}
	return at
}
