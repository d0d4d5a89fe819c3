package engine

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type running struct {
	*step
	op       plan.Running
	table    keyTable
	talliers []tallier
}

// A tallier sets out to one tally of some records, given their values and their
// groups' numbers. There are that many groups so far. It keeps each group's state.
type tallier func(out, values *column.Vector, ids []int32, groups int, fail column.Fail)

func newRunning(s *step, op plan.Running) *running {
	r := &running{step: s, op: op}
	in := s.passingOn().inputs[0]
	in.add(slices.Concat(op.Keys, op.Peers)...)
	for _, tally := range op.Tallies {
		var t column.Type
		if in.add(tally.Column); tally.Column >= 0 {
			t = in.types()[tally.Column]
		}
		in.origins = in.origins || tally.Function.CanOverflow()
		r.talliers = append(r.talliers, newTallier(tally, t, op.ByCodePoint))
	}
	return r
}

func newTallier(tally plan.Tally, t column.Type, byCodePoint bool) tallier {
	switch tally.Function {
	case plan.RowNumber:
		return rowNumbers()
	case plan.GroupNumber:
		return func(out, _ *column.Vector, ids []int32, _ int, _ column.Fail) {
			for i, id := range ids {
				out.Values[i] = int64(id) + 1
			}
		}
	case plan.Rank, plan.DenseRank:
		return ranks(tally.Function == plan.DenseRank)
	case plan.Previous:
		return previous(tally.Rows)
	case plan.FillDown:
		return fillDown()
	case plan.Min, plan.Max:
		return extremes(tally, t, byCodePoint)
	}
	return totals(tally, t)
}

func (r *running) push(w *worker, _ int, c chunk) error {
	ks := makeKeys(&w.arena, pick(c.Columns, r.op.Keys), c.Len)
	var peers *column.Vector
	first := len(c.Columns)
	c.Columns = slices.Clip(c.Columns)
	for i, tally := range r.op.Tallies {
		c.Columns = append(c.Columns, w.arena.Vector(r.Outputs[0][first+i], c.Len))
		if peers == nil && (tally.Function == plan.Rank || tally.Function == plan.DenseRank) {
			peers = pack(&w.arena, packable(&w.arena, pick(c.Columns, r.op.Peers)), c.Len)
		}
	}
	var faults []format.Fault
	err := r.turn.take(w, c, func() error {
		ids := r.table.number(&w.arena, ks)
		if traced := r.outputs[0].traced; traced != nil {
			traced.neighbours.note(c.Columns, ids)
		}
		for i, tally := range r.op.Tallies {
			var values *column.Vector
			if tally.Column >= 0 {
				values = c.Columns[tally.Column]
			} else if tally.Function != plan.Count {
				values = peers
			}
			r.talliers[i](c.Columns[first+i], values, ids, r.table.len(), collect(&faults, tally.Field))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.emitWithFaults(r.step, c, faults)
}

// eachRecord makes a tallier of a step from one state of a group to the next.
func eachRecord[State any](step func(state *State, out, values *column.Vector, row int, fail column.Fail)) tallier {
	var states []State
	return func(out, values *column.Vector, ids []int32, groups int, fail column.Fail) {
		states = extended(states, groups)
		for row, id := range ids {
			step(&states[id], out, values, row, fail)
		}
	}
}

// rowNumbers is written out, because every Distinct runs through it.
func rowNumbers() tallier {
	var seen []int64
	return func(out, _ *column.Vector, ids []int32, groups int, _ column.Fail) {
		seen = extended(seen, groups)
		for i, id := range ids {
			seen[id]++
			out.Values[i] = seen[id]
		}
	}
}

func ranks(dense bool) tallier {
	type state struct {
		seen, rank int64
		peer       []byte
	}
	return eachRecord(func(s *state, out, peers *column.Vector, row int, _ column.Fail) {
		if s.seen++; s.seen == 1 || !bytes.Equal(s.peer, peers.Text(row)) {
			if s.peer, s.rank = append(s.peer[:0], peers.Text(row)...), s.rank+1; !dense {
				s.rank = s.seen
			}
		}
		out.Values[row] = s.rank
	})
}

// A cell is one value that outlives its batch. The zero cell is null.
type cell struct {
	word        int64
	bytes       string
	known, wide bool
}

func cellOf(v *column.Vector, row int) cell {
	if v.HasSpans() {
		return cell{bytes: string(v.Text(row)), known: !v.IsNull(row), wide: v.Wide}
	}
	return cell{word: v.Values[row], known: !v.IsNull(row)}
}

// show makes one, a vector of the cell's type, hold the cell alone.
func (c cell) show(one *column.Vector) *column.Vector {
	one.Values, one.Bytes, one.Wide = append(one.Values[:0], c.word), append(one.Bytes[:0], c.bytes...), c.wide
	if one.HasSpans() {
		one.Values[0] = column.Span(0, len(c.bytes))
	}
	return one
}

func (c cell) put(out *column.Vector, row int, scratch *column.Vector) {
	switch {
	case !c.known:
		out.SetNull(row)
	case !c.wide && !out.HasSpans():
		out.Values[row] = c.word
	default:
		scratch.Type = out.Type
		out.Set(row, c.show(scratch), 0)
	}
}

func previous(back int) tallier {
	type state struct {
		recent []cell
		oldest int
	}
	var scratch column.Vector
	return eachRecord(func(s *state, out, values *column.Vector, row int, _ column.Fail) {
		if len(s.recent) < back {
			out.SetNull(row)
			s.recent = append(s.recent, cellOf(values, row))
			return
		}
		s.recent[s.oldest].put(out, row, &scratch)
		s.recent[s.oldest], s.oldest = cellOf(values, row), (s.oldest+1)%back
	})
}

func fillDown() tallier {
	var scratch column.Vector
	return eachRecord(func(last *cell, out, values *column.Vector, row int, _ column.Fail) {
		if !values.IsNull(row) {
			*last = cellOf(values, row)
		}
		last.put(out, row, &scratch)
	})
}
