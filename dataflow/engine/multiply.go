package engine

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// emitRepeated emits some rows of a chunk, which may repeat, with columns appended.
func (w *worker) emitRepeated(s *step, c chunk, rows []int32, last bool, appended ...*column.Vector) error {
	if err := w.stopped(); err != nil {
		return err
	}
	c = w.gather(c, rows, s.outputs[0].need)
	c.Columns, c.last = slices.Concat(c.Columns, appended), c.last && last
	return w.emit(s.outputs[0], c)
}

type stack struct {
	*step
	op plan.Stack
}

func newStack(s *step, op plan.Stack) stack {
	s.passingOn().inputs[0].add(slices.Concat(op.Groups...)...)
	return stack{s, op}
}

func (s stack) push(w *worker, _ int, c chunk) error {
	groups := len(s.op.Groups)
	atOnce := max(s.run.rowsPerBlock()/groups, 1)
	for from := 0; ; from += atOnce {
		level, to := w.arena.Level(), min(from+atOnce, c.Len)
		rows := w.arena.Rows((to - from) * groups)
		for i := range rows {
			rows[i] = int32(from + i/groups)
		}
		appended := make([]*column.Vector, len(s.op.Types))
		for i, t := range s.op.Types {
			v := w.arena.Vector(t, len(rows))
			for g, group := range s.op.Groups {
				for row := from; row < to; row++ {
					if at := (row-from)*groups + g; group[i] < 0 {
						v.SetNull(at)
					} else {
						v.Set(at, c.Columns[group[i]], row)
					}
				}
			}
			appended[i] = v
		}
		if err := w.emitRepeated(s.step, c, rows, to == c.Len, appended...); err != nil || to == c.Len {
			return err
		}
		w.arena.Release(level)
	}
}

type splitter struct {
	*step
	op plan.Split
}

func newSplitter(s *step, op plan.Split) splitter {
	s.passingOn().inputs[0].add(op.Column)
	return splitter{s, op}
}

func (s splitter) push(w *worker, _ int, c chunk) error {
	texts, separator, most := c.Columns[s.op.Column], []byte(s.op.Separator), s.run.rowsPerBlock()
	row, passed, number := 0, 0, int64(0) // passed is how much of the row's text is used up
	for {
		level := w.arena.Level()
		rows, parts, numbers := w.arena.Rows(most), w.arena.View(column.Text.Type(), most, texts.Bytes), w.arena.Vector(column.Integer.Type(), most)
		n := 0
		for ; n < most && row < c.Len; n++ {
			start, _ := column.Unspan(texts.Values[row])
			part, _, more := bytes.Cut(texts.Text(row)[passed:], separator)
			number++
			rows[n], parts.Values[n], numbers.Values[n] = int32(row), column.Span(start+passed, start+passed+len(part)), number
			if texts.IsNull(row) {
				parts.SetNull(n)
			}
			if passed += len(part) + len(separator); !more {
				row, passed, number = row+1, 0, 0
			}
		}
		parts.Values, numbers.Values = parts.Values[:n], numbers.Values[:n]
		if parts.Nulls != nil {
			parts.Nulls = parts.Nulls[:n]
		}
		if err := w.emitRepeated(s.step, c, rows[:n], row == c.Len, parts, numbers); err != nil || row == c.Len {
			return err
		}
		w.arena.Release(level)
	}
}
