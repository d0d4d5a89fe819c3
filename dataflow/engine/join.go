package engine

import (
	"slices"
	"sync"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

const leftInput, rightInput = 0, 1

// A join keeps its right input, and streams its left input past it.
type join struct {
	*step
	op joinPart

	table keyed.Table
	scout keyed.Scout
	right *store
	// carried is how many of the store's columns go into matched records.
	carried int
	// ids has the number of each right row's key, or -1 for one that cannot
	// match. While that is the row's own number, as with unique keys, it is nil.
	ids []int32

	sealing sync.Once
	rows    []ref // of the right input, in order
	// The rows of key number k are matches[starts[k]:starts[k+1]]. If no key
	// repeats, starts is nil and its row is matches[k].
	matches []ref
	starts  []int32
	// hits counts the left records of each key, if anything depends on that.
	hits hitCounts
	// several marks the keys of which one match was picked.
	several []bool

	unpacking sync.Once
	columns   column.Batch // see rightColumns

	ranges *rangeIndex // nil without any
	// spilled is set once the right input has outgrown the memory. All of it is then there, and none here.
	spilled atomic.Pointer[spilledJoin]
	// unmatchedSoFar has those right records of all stretches, as they come after the last.
	unmatchedSoFar *holder
}

func newJoin(s *step, op joinPart) *join {
	if op.repeats == nil {
		op.repeats = &repeats{step: s, op: op.Join, number: -1}
	}
	left, right := s.inputs[leftInput], s.inputs[rightInput]
	left.inherit(s.outputs[0].need)
	left.inherit(s.outputs[plan.UnmatchedLeft].need)
	left.add(op.LeftKeys...)

	for i, c := range op.Carried {
		if s.outputs[0].columns[len(left.columns)+i] {
			right.add(c)
		}
	}
	kept := right.list()
	j := &join{step: s, op: op, carried: len(kept)}
	right.inherit(s.outputs[plan.UnmatchedRight].need)
	right.origins = right.origins || op.KeepRight && s.outputs[0].origins || s.run.Trace
	right.origins = right.origins || op.Repeats != plan.AllowRepeats // whose messages show a line
	right.add(op.RightKeys...)
	right.add(op.repeats.number)
	if len(op.Ranges) > 0 {
		j.ranges = newRangeIndex(op.Ranges, left, right)
	}
	for _, c := range right.list() {
		if !slices.Contains(kept[:j.carried], c) {
			kept = append(kept, c)
		}
	}
	j.right = newStore(right.types(), kept, right.origins)
	return j
}

// renewed is the join for the next stretch, with what this one has to tell at the end.
func (j *join) renewed() *join {
	j.op.repeats.carryOn()
	next := newJoin(j.step, j.op)
	next.unmatchedSoFar = j.unmatchedSoFar
	return next
}

func (j *join) accepts(input int) bool { return input == rightInput || j.inputs[rightInput].ended }
func (j *join) absorbs(input int) bool { return input == rightInput || j.spilled.Load() != nil }

func (j *join) push(w *worker, input int, c chunk) error {
	if input == rightInput {
		return j.keep(w, c)
	} else if spilled := j.spilled.Load(); spilled != nil {
		return j.turn.take(w, c, spilled.prepareLeft(w, c))
	}
	j.sealing.Do(j.seal)
	ids := j.table.Find(&w.arena, makeKeys(&w.arena, pick(c.Columns, j.op.LeftKeys), c.Len))
	j.dropNullKeys(ids, c, j.op.LeftKeys)
	if j.ranges != nil {
		return j.matchRanges(w, c, ids)
	}
	unmatched, n := w.arena.Rows(c.Len), 0
	for row, id := range ids {
		unmatched[n] = int32(row)
		n += int(uint32(id) >> 31)
	}
	unmatched = unmatched[:n]
	j.hits.add(ids, j.starts != nil)
	j.countPicks(ids)
	var err error
	if j.starts == nil {
		err = j.emitSingleMatches(w, c, ids)
	} else {
		from, to := j.findMatches(&w.arena, ids)
		err = j.emitMatches(w, c, func(row int) []ref { return j.matches[from[row]:to[row]] })
	}
	return earlier(err, w.emitRows(j.outputs[plan.UnmatchedLeft], c, unmatched))
}

// findMatches says where the matches of each key stand. Its loops have no branch, so that the waits for memory overlap.
func (j *join) findMatches(a *column.Arena, ids []int32) (from, to []int32) {
	from, to = a.Rows(len(ids)), a.Rows(len(ids))
	for i, id := range ids {
		from[i], to[i] = j.starts[max(id, 0)], j.starts[id+1] // both are 0 for no key
	}
	touch(j.matches, from)
	return from, to
}

//go:noinline
func touch(rows []ref, places []int32) (sum ref) {
	for _, at := range places {
		sum += rows[min(int(at), len(rows)-1)]
	}
	return sum
}

func (j *join) countPicks(ids []int32) {
	if j.several == nil {
		return
	}
	var picks int64
	for _, id := range ids {
		picks += column.Bool(id >= 0 && j.several[id])
	}
	j.op.repeats.picks.Add(picks)
}

func (j *join) dropNullKeys(ids []int32, c chunk, keys []int) {
	for _, key := range keys {
		for row, null := range c.Columns[key].Nulls {
			if null && !j.op.NullsEqual {
				ids[row] = -1
			}
		}
	}
}

// room returns space for that many pairs of a left and a right row.
func (j *join) room(w *worker, n int) ([]int32, []ref) {
	rights := local(w, j.step, func() *joinScratch { return new(joinScratch) })
	rights.refs = slices.Grow(rights.refs[:0], n)[:n]
	return w.arena.Rows(n), rights.refs
}

type joinScratch struct {
	refs   []ref
	orders [2]column.Order
}

// emitSingleMatches pairs each of a chunk's records with the one row of its key.
func (j *join) emitSingleMatches(w *worker, c chunk, ids []int32) error {
	if right := j.rightColumns(); right != nil {
		return j.emitFromColumns(w, c, ids, right)
	}
	lefts, rights := j.room(w, c.Len)
	n, matches, keeps := 0, j.matches, column.Bool(j.op.KeepLeft)
	if len(matches) == 0 {
		matches = []ref{noRow}
	}
	for row, id := range ids {
		found := column.Bool(id >= 0) // without a branch, so that the waits for memory overlap
		lefts[n], rights[n] = int32(row), matches[max(id, 0)]&ref(-found)
		n += int(found | keeps)
	}
	return j.emitPairs(w, c, lefts[:n], rights[:n], n == c.Len)
}

// emitMatches pairs a chunk's records with their matches, in chunks of bounded size.
func (j *join) emitMatches(w *worker, c chunk, matchesOf func(row int) []ref) error {
	lefts, rights := j.room(w, max(j.right.rowsIn(4*j.run.BlockSize), c.Len))
	n := 0
	for row := range c.Len {
		matches := matchesOf(row)
		if len(matches) == 0 && j.op.KeepLeft {
			matches = []ref{noRow}
		}
		for _, match := range matches {
			if n == len(lefts) {
				if err := j.emitPairs(w, chunk{Batch: c.Batch, last: false}, lefts, rights, false); err != nil {
					return err
				}
				n = 0
			}
			lefts[n], rights[n] = int32(row), match
			n++
		}
	}
	return j.emitPairs(w, c, lefts[:n], rights[:n], false)
}

// emitPairs emits left rows beside right rows. whole says that the left rows are the chunk's own.
func (j *join) emitPairs(w *worker, c chunk, lefts []int32, rights []ref, whole bool) error {
	if err := w.stopped(); err != nil {
		return err
	}
	defer w.arena.Release(w.arena.Level())
	if !whole {
		c = w.gather(c, lefts, j.outputs[0].need)
	}
	if traced := j.outputs[0].traced; traced != nil && !j.op.Informs {
		traced.others.addOrigins(j.right.load(&w.arena, rights).Origins, len(rights))
	}
	return j.emitBeside(w, c, j.right.loadFirst(&w.arena, rights, j.carried))
}

func (j *join) emitBeside(w *worker, c chunk, right column.Batch) error {
	c.Columns, c.Marks = slices.Concat(c.Columns, pick(right.Columns, j.op.Carried)), joinMarks(&w.arena, c.Marks, right.Marks)
	return w.emit(j.outputs[0], c)
}

func joinMarks(a *column.Arena, left, right *column.Vector) *column.Vector {
	if left == nil {
		return right
	} else if right == nil {
		return left
	}
	marks := a.Vector(left.Type, left.Len())
	for i := range marks.Values {
		marks.SetAppended(i, append(append(marks.Bytes, left.Text(i)...), right.Text(i)...))
	}
	return marks
}
