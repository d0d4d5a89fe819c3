package engine

// This file ends a join, with the right records that nothing matched.

import (
	"slices"

	"sluice/dataflow/plan"
)

// produce emits the right records that nothing matched.
func (j *join) produce() (feed, error) {
	if j.stretches != nil && j.op.KeepRight && j.unmatchedSoFar == nil {
		j.unmatchedSoFar = j.newHolder(j.inputs[rightInput])
	}
	f, err := j.unmatched()
	if j.unmatchedSoFar != nil && !j.stretches.goesOn() {
		f = f.followedBy(func() (feed, error) { return j.unmatchedSoFar.release(j.emitPadded), nil })
	}
	return f, err
}

func (j *join) unmatched() (feed, error) {
	if spilled := j.spilled.Load(); spilled != nil {
		return spilled.produce()
	}
	j.sealing.Do(j.seal)
	j.countRepeats()
	j.op.repeats.warn(j.step)
	var unmatched []ref
	for row := 0; row < len(j.rows) && (j.op.KeepRight || j.op.Unmatched); row++ {
		if id := j.id(row); id < 0 || j.ranges == nil && j.hits.of(int(id)) == 0 || j.ranges != nil && !j.ranges.used[row].Load() {
			unmatched = append(unmatched, j.rows[row])
		}
	}
	if out := j.outputs[plan.UnmatchedRight]; len(out.links) == 0 && !j.op.KeepRight {
		out.count.Add(int64(len(unmatched)))
		unmatched = nil
	}
	return j.right.replay(j.run, unmatched, j.emitUnmatchedRight), nil
}

func (j *join) emitUnmatchedRight(w *worker, c chunk) (err error) {
	if j.unmatchedSoFar != nil {
		err = j.unmatchedSoFar.addIn(&j.turn, w, c)
	} else if j.op.KeepRight {
		err = j.emitPadded(w, c)
	}
	return earlier(err, w.emit(j.outputs[plan.UnmatchedRight], c))
}

// emitPadded emits right records with nulls on their left.
func (j *join) emitPadded(w *worker, c chunk) error {
	c.Columns = slices.Concat(w.empty(j.inputs[leftInput].types(), c.Len).Columns, pick(c.Columns, j.op.Carried))
	return w.emit(j.outputs[0], c)
}
