package engine

import (
	"bytes"
	"cmp"
	"math"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A tallier sets out to one tally of some records, given their values and their
// groups' numbers. There are that many groups so far. It keeps each group's state.
type tallier func(out, values *column.Vector, ids []int32, groups int, fail column.Fail)

func newTallier(tally plan.Tally, t column.Type, byCodePoint bool) tallier {
	switch tally.Function {
	case plan.RowNumber:
		return rowNumbers()
	case plan.Leader:
		return eachRecord(func(first *int64, out, numbers *column.Vector, row int, _ column.Fail) {
			*first = cmp.Or(*first, numbers.Values[row])
			out.Values[row] = *first
		})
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

// rowNumbers is written out, because every Distinct runs through it. Small counts take a byte, to stay in the processor's cache.
func rowNumbers() tallier {
	var few []uint8
	var more []int64
	return func(out, _ *column.Vector, ids []int32, groups int, _ column.Fail) {
		few = extended(few, groups)
		for i, id := range ids {
			if count := few[id]; count < math.MaxUint8 {
				few[id], out.Values[i] = count+1, int64(count+1)
				continue
			}
			more = extended(more, groups)
			more[id]++
			out.Values[i] = math.MaxUint8 + more[id]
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
