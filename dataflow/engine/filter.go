package engine

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

type filter struct {
	*step
	condition int
}

func newFilter(s *step, op plan.Filter) filter {
	s.passingOn().inputs[0].add(op.Column)
	return filter{s, op.Column}
}

func (f filter) push(w *worker, _ int, c chunk) error {
	conditions := c.Columns[f.condition].Values
	kept := rowsWhere(&w.arena, conditions, 1)
	err := w.emitRows(f.outputs[0], c, kept)
	if out := f.outputs[plan.Rejected]; len(out.links) > 0 {
		return earlier(err, w.emitRows(out, c, rowsWhere(&w.arena, conditions, 0)))
	}
	f.outputs[plan.Rejected].count.Add(int64(c.Len - len(kept)))
	return err
}

// rowsWhere lists the rows in which a boolean is 0, or 1. It has no branch to mispredict.
func rowsWhere(a *column.Arena, booleans []int64, wanted int64) []int32 {
	rows, n := a.Rows(len(booleans)), 0
	for i, value := range booleans {
		rows[n] = int32(i)
		n += int(value ^ wanted ^ 1)
	}
	return rows[:n]
}

type screen struct{ *step }

func (s screen) push(w *worker, _ int, c chunk) error {
	var caught []int32
	var err error
	if c.Marks == nil {
		err = w.emit(s.outputs[0], c)
	} else {
		bad := w.arena.Vector(column.Boolean.Type(), c.Len).Values
		for i := range bad {
			bad[i] = column.Bool(c.HasError(i))
		}
		caught = rowsWhere(&w.arena, bad, 1)
		err = w.emitRows(s.outputs[0], c, rowsWhere(&w.arena, bad, 0))
		w.run.tally.skipped.Add(int64(len(caught)))
	}
	out := s.outputs[plan.Rejected]
	if len(out.links) == 0 {
		out.count.Add(int64(len(caught)))
		return err
	}
	c = w.gather(c, caught, out.need)
	c.Columns = slices.Concat(c.Columns, describeErrors(&w.arena, &c.Batch))
	return earlier(err, w.emit(out, c))
}

// describeErrors returns the columns of plan.ErrorFields for records that each have an error.
func describeErrors(a *column.Arena, b *column.Batch) []*column.Vector {
	columns := make([]*column.Vector, len(plan.ErrorFields))
	for i, field := range plan.ErrorFields {
		columns[i] = a.Vector(field.Type, b.Len)
	}
	for row := range b.Len {
		errors := slices.DeleteFunc(b.Messages(row), func(m column.Message) bool { return m.Severity != column.Error })
		causes := make([]string, len(errors))
		for i, m := range errors {
			causes[i] = column.Message{Field: m.Field, Cause: m.Cause}.Detail()
		}
		first := errors[0]
		for i, text := range [...]string{strings.Join(causes, "; "), first.Object, first.Field, first.Text, first.File} {
			if columns[i].SetText(row, []byte(text)); text == "" {
				columns[i].SetNull(row)
			}
		}
		lines := columns[len(columns)-1]
		if lines.Values[row] = first.Line; first.Line == 0 {
			lines.SetNull(row)
		}
	}
	return columns
}

type unmark struct{ *step }

func (u unmark) push(w *worker, _ int, c chunk) error {
	c.Marks = nil
	return w.emit(u.outputs[0], c)
}
