package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// A joinPart is a join with what it shares with an outer one.
type joinPart struct {
	plan.Join
	repeats *repeats
	// whole says that its right input is not to be cut any further.
	whole bool
}

// size is about how many bytes it takes to keep some right rows, besides their keys' table.
func (op joinPart) size(bytes, rows int) int { return bytes + rows*(36+160*len(op.Ranges)) }

// A spilledJoin scatters the right records, and of the left ones only what they match by.
// The left records themselves wait, and are put beside their matches in the end.
type spilledJoin struct {
	*join
	lefts, rights *scatter
	waiting       postponed
	// pairs has at least one row for each left record, and unmatched the right records without any.
	pairs, unmatched results
	// unmatchedLefts counts those of every part and stretch so far.
	unmatchedLefts int64
}

// overflow is called in the turn in which the right input has outgrown the memory.
func (j *join) overflow(w *worker) error {
	left, right, dealer := j.inputs[leftInput], j.inputs[rightInput], j.run.newDealer()
	compared, kept := need{columns: make([]bool, len(left.columns))}, need{columns: make([]bool, len(left.columns))}
	compared.add(j.op.LeftKeys...)
	for _, r := range j.op.Ranges {
		compared.add(r.Left)
	}
	kept.inherit(j.outputs[0].need)
	kept.inherit(j.outputs[plan.UnmatchedLeft].need)
	s := &spilledJoin{
		join: j, lefts: j.newScatter(dealer, left.types(), compared.list(), false), rights: j.newScatter(dealer, right.types(), right.list(), right.origins),
		waiting: postponed{like: newStore(left.types(), kept.list(), left.origins), spool: spool{file: j.file}},
	}
	if j.op.repeats.number < 0 {
		j.op.repeats.number = len(right.columns)
	}
	for p, count := 1, 0; p < len(j.right.pages); p++ {
		level := w.arena.Level()
		b := j.right.load(&w.arena, j.right.rows(p, p+1))
		numbers := w.arena.Vector(column.Integer.Type(), b.Len) // which come before those of any block
		for i := range numbers.Values {
			numbers.Values[i], count = int64(count), count+1
		}
		if err := s.prepareRight(w, b, numbers)(); err != nil {
			return err
		}
		w.arena.Release(level)
		j.right.pages[p], j.right.starts[p] = nil, nil
	}
	if j.table, j.ids = (keyed.Table{}), nil; j.ranges != nil {
		j.ranges.spans = nil
	}
	j.account.hold(0)
	j.spilled.Store(s)
	return nil
}

func (s *spilledJoin) prepareRight(w *worker, b column.Batch, numbers *column.Vector) func() error {
	return s.rights.prepare(w, b, numbers, makeKeys(&w.arena, pick(b.Columns, s.op.RightKeys), b.Len), rowsFrom(&w.arena, 0, b.Len))
}

func (s *spilledJoin) prepareLeft(w *worker, c chunk) func() error {
	numbers, ks := w.turnNumbers(c.Len), makeKeys(&w.arena, pick(c.Columns, s.op.LeftKeys), c.Len)
	wait, spill := s.waiting.prepare(w, c, numbers), s.lefts.prepare(w, column.Batch{Len: c.Len, Columns: c.Columns}, numbers, ks, rowsFrom(&w.arena, 0, c.Len))
	return func() error { return inOrder(wait, spill) }
}

func (s *spilledJoin) wantsUnmatched() bool {
	return s.op.KeepRight || s.op.Unmatched && len(s.outputs[plan.UnmatchedRight].links) > 0
}

func (s *spilledJoin) produce() (feed, error) {
	// A part's pairs have the left's turn number, the carried columns, and the right's turn number, which is null without a match.
	width, rightWidth := len(s.inputs[leftInput].columns), len(s.inputs[rightInput].columns)
	types, found := slices.Concat(s.lefts.like.types, s.Outputs[0][width:], []column.Type{column.Integer.Type()}), []int(nil)
	for c := width + 1; c < len(types); c++ {
		if c == len(types)-1 || s.outputs[0].columns[c-1] {
			found = append(found, c)
		}
	}
	s.pairs = results{step: s.step, like: newStore(types, found, false), number: width}
	s.unmatched = results{step: s.step, like: s.right, number: rightWidth}
	err := inOrder(s.lefts.end, s.rights.end)
	for i := 0; i < s.lefts.parts && err == nil; i++ {
		if left, right := &s.lefts.spools[i], &s.rights.spools[i]; i == 0 {
			err = s.joinOneKey(left, right)
		} else if left.rows+right.rows > 0 {
			err = s.joinPart(left, right, s.op, true)
		}
	}
	if err == nil && s.op.repeats.step == s.step {
		err = s.op.repeats.refusal()
	}
	if err != nil {
		return feed{}, err
	}
	s.op.repeats.warn(s.step)
	f, err := s.waiting.rejoin(s.run, s.pairs.like, s.pairs.runs, s.emitFound)
	f.then = func() (feed, error) { return s.run.merged(s.right.emptied(), s.unmatched.runs, s.emitUnmatchedRight) }
	return f, err
}

// joinPart joins two spools. Of those that share a left one, only one leads, and says which of its records have no match.
func (s *spilledJoin) joinPart(left, right *spool, op joinPart, leads bool) error {
	op.Carried = append(slices.Clip(op.Carried), s.unmatched.number)
	op.KeepLeft, op.KeepRight, op.Unmatched = leads, false, op.KeepRight || op.Unmatched
	if !leads && op.Repeats == plan.WarnOfRepeats {
		op.Repeats, op.repeats = plan.AllowRepeats, &repeats{number: op.repeats.number}
	}
	node := plan.New(op, unspool(left, s.lefts.like), unspool(right, s.rights.like))
	ends := []*plan.Node{node}
	if leads || op.Pick == plan.EveryMatch {
		ends = append(ends, s.pairs.from(node.Port(0)))
	}
	if s.wantsUnmatched() {
		ends = append(ends, s.unmatched.from(node.Port(plan.UnmatchedRight)))
	}
	inner, err := s.runInner(ends...)
	outputs := inner.steps[slices.IndexFunc(inner.steps, func(s *step) bool { return s.Node == node })].outputs
	s.unmatchedLefts += outputs[plan.UnmatchedLeft].count.Load()
	if !s.wantsUnmatched() {
		s.outputs[plan.UnmatchedRight].count.Add(outputs[plan.UnmatchedRight].count.Load())
	}
	return cmp.Or(err, s.pairs.end(), s.unmatched.end())
}

// joinOneKey takes the right records of a single key a stretch at a time. Each left record
// matches all of them or none, so one stretch of two or more can speak for the rest.
func (s *spilledJoin) joinOneKey(left, right *spool) error {
	op, starts := s.op, []int{0}
	if op.whole = true; len(op.Ranges) > 0 { // where that is not so
		const small = 16 << 20
		if size := op.size(right.size, right.rows); size > max(s.account.room(), small) {
			return s.fail(fmt.Errorf("%w for the ranges of one key, which need %s", errTooLarge, humanize.Bytes(uint64(size))))
		}
		return s.joinPart(left, right, op, true)
	}
	size, rows, rest := 0, 0, right.rows
	for i, slip := range right.slips {
		size, rows, rest = size+int(slip.size), rows+int(slip.rows), rest-int(slip.rows)
		if op.size(size, rows) > s.account.room()/2 && rows > 1 && rest > 1 {
			starts, size, rows = append(starts, i+1), 0, 0
		}
	}
	leader, pairs := 0, op.Pick == plan.EveryMatch
	if op.Pick == plan.LastMatch {
		leader = len(starts) - 1
	}
	for i, end := range append(starts[1:], len(right.slips)) {
		lefts, unmatched := left, s.unmatchedLefts
		if i != leader && !pairs { // then any left record says as much as all
			lefts = left.part(0, min(len(left.slips), 1))
		}
		if err := s.joinPart(lefts, right.part(starts[i], end), op, i == leader); err != nil {
			return err
		}
		pairs = pairs && s.unmatchedLefts == unmatched
	}
	return nil
}

// emitFound emits left records beside what the parts have found for them.
func (s *spilledJoin) emitFound(w *worker, left chunk, found column.Batch) error {
	matched, unmatched, present := w.arena.Rows(left.Len)[:0], w.arena.Rows(left.Len)[:0], found.Columns[len(found.Columns)-1]
	for row := range left.Len {
		if present.IsNull(row) {
			unmatched = append(unmatched, int32(row))
		}
		if s.op.KeepLeft || !present.IsNull(row) {
			matched = append(matched, int32(row))
		}
	}
	pairs := left
	pairs.Columns, pairs.Marks = slices.Concat(left.Columns, found.Columns[s.pairs.number+1:len(found.Columns)-1]), joinMarks(&w.arena, left.Marks, found.Marks)
	return earlier(w.emitRows(s.outputs[0], pairs, matched), w.emitRows(s.outputs[plan.UnmatchedLeft], left, unmatched))
}

// errTooLarge is for what cannot be cut into parts.
var errTooLarge = errors.New("the memory budget is too small")
