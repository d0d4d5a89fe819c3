package engine

// This file keeps the right input of a join, and groups it by key.

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

func (j *join) keep(w *worker, c chunk) error {
	if spilled := j.spilled.Load(); spilled != nil {
		return j.turn.take(w, c, spilled.prepareRight(w, c.Batch, w.turnNumbers(c.Len)))
	}
	ks, rows := makeKeys(&w.arena, pick(c.Columns, j.op.RightKeys), c.Len), j.right.pack(w, c)
	j.scout.Fetch(&w.arena, ks)
	var spans []span
	if j.ranges != nil {
		spans = j.ranges.spansOf(w, j.step, c)
	}
	return j.turn.take(w, c, func() error {
		if spilled := j.spilled.Load(); spilled != nil {
			return spilled.prepareRight(w, c.Batch, w.turnNumbers(c.Len))()
		}
		newest := int32(j.table.Len() - 1)
		ids := j.table.Number(&w.arena, ks)
		j.scout.Follow(&j.table)
		j.dropNullKeys(ids, c, j.op.RightKeys)
		for row, id := range ids {
			if j.op.Repeats == plan.RefuseRepeats && id >= 0 && id <= newest {
				if err := j.op.repeats.refuse(j.step, &c.Batch, row); err != nil {
					return err
				}
			}
			newest = max(newest, id)
		}
		if j.ids == nil && (j.table.Len() != j.right.count+len(ids) || slices.Contains(ids, -1)) {
			j.ids = rowsFrom(new(column.Arena), 0, j.right.count+1)[:j.right.count]
		}
		if j.ids != nil {
			j.ids = append(doubling(j.ids, len(ids)), ids...)
		}
		if j.right.add(rows); spans != nil {
			j.ranges.spans = append(j.ranges.spans, spans...)
		}
		if size := j.op.size(j.right.size, j.right.count) + j.table.Size()*3/2; !j.account.hold(size) && !j.op.whole {
			return j.overflow(w)
		}
		return nil
	})
}

// id returns the number of a right row's key.
func (j *join) id(row int) int32 {
	if j.ids == nil {
		return int32(row)
	}
	return j.ids[row]
}

// seal groups the right rows by key.
func (j *join) seal() {
	j.table.Seal()
	count := j.table.Len()
	j.rows = j.right.rows(0, len(j.right.pages))
	if j.ranges != nil {
		j.ranges.seal(j.id, len(j.rows), count)
		return
	}
	if j.op.KeepRight || j.op.Unmatched || j.op.Repeats == plan.WarnOfRepeats && j.ids != nil {
		j.hits = newHitCounts(count)
	}
	if j.ids == nil {
		j.matches = j.rows
		return
	}
	if j.op.Pick != plan.EveryMatch {
		j.sealPicks(count)
		return
	}
	ends, repeats := make([]int32, count+1), false
	for _, id := range j.ids {
		if id >= 0 {
			ends[id]++
			repeats = repeats || ends[id] > 1
		}
	}
	for id, total := 0, int32(0); id <= count; id++ {
		if total += ends[id]; !repeats {
			total = int32(id + 1)
		}
		ends[id] = total
	}
	j.matches = make([]ref, ends[count])
	for row, id := range slices.Backward(j.ids) {
		if id >= 0 {
			ends[id]--
			j.matches[ends[id]] = j.rows[row]
		}
	}
	if repeats {
		j.starts = ends
	}
}

func (j *join) sealPicks(count int) {
	j.matches = make([]ref, count)
	for row, id := range j.ids {
		if id < 0 {
			continue
		}
		repeated := j.matches[id] != noRow
		if repeated {
			j.several = extended(j.several, count)
			j.several[id] = true
		}
		if !repeated || j.op.Pick == plan.LastMatch {
			j.matches[id] = j.rows[row]
		}
	}
}

// countRepeats finds the keys that repeat on both sides.
func (j *join) countRepeats() {
	first := true
	for id := 0; j.hits != nil && id < len(j.starts)-1 && j.op.Repeats == plan.WarnOfRepeats; id++ {
		if j.hits.of(id) <= 1 || j.starts[id+1]-j.starts[id] <= 1 {
			continue
		} else if j.op.repeats.keys++; first {
			rows := j.right.load(new(column.Arena), j.matches[j.starts[id]:][:2])
			j.op.repeats.see(&rows, 0, 1)
		}
		first = false
	}
}
