package engine

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type marker struct {
	*step
	op plan.Mark
}

func newMarker(s *step, op plan.Mark) marker {
	in := s.passingOn().inputs[0]
	in.add(op.Condition)
	in.add(slices.Concat(op.Shown...)...)
	in.origins = true
	return marker{s, op}
}

func (m marker) push(w *worker, _ int, c chunk) error {
	var faults []format.Fault
	for _, row := range rowsWhere(&w.arena, c.Columns[m.op.Condition].Values, 1) {
		fault := format.Fault{Row: int(row), Field: m.op.Field}
		shown := make([]any, len(m.op.Shown))
		for i, columns := range m.op.Shown {
			shown[i] = describe(&c.Batch, columns, fault.Row)
		}
		if len(shown) > 0 && len(m.op.Shown[0]) > 0 {
			fault.Text = c.Columns[m.op.Shown[0][0]].String(fault.Row)
		}
		fault.Cause = fmt.Sprintf(m.op.Cause, shown...)
		faults = append(faults, fault)
	}
	if m.op.Severity == column.Warning && faults != nil {
		return w.emit(m.outputs[0], w.mark(m.step, c, column.Warning, faults))
	}
	return w.emitWithFaults(m.step, c, faults)
}

type unmark struct {
	*step
	op plan.Unmark
}

func (u unmark) push(w *worker, _ int, c chunk) error {
	var kept *column.Vector
	if c.Marks != nil && len(u.op.Except) > 0 {
		kept = w.arena.Vector(c.Marks.Type, c.Len)
		for row := range c.Len {
			marks := kept.Bytes
			for _, m := range c.Messages(row) {
				if slices.Contains(u.op.Except, m.Object) {
					marks = m.Append(marks)
				}
			}
			kept.SetAppended(row, marks)
		}
	}
	c.Marks = kept
	return w.emit(u.outputs[0], c)
}

type screen struct {
	*step
	op plan.Screen
}

func (s screen) push(w *worker, _ int, c chunk) error {
	if c.Marks == nil {
		return earlier(w.emit(s.outputs[0], c), w.emitRows(s.outputs[plan.Rejected], c, nil))
	}
	bad := w.arena.Vector(column.Boolean.Type(), c.Len).Values
	for i := range bad {
		bad[i] = column.Bool(slices.ContainsFunc(c.Messages(i), s.op.Catches))
	}
	caught := rowsWhere(&w.arena, bad, 1)
	if !s.Quiet {
		s.skipped.Add(int64(len(caught)))
	}
	return earlier(w.emitRows(s.outputs[0], c, rowsWhere(&w.arena, bad, 0)), w.emitRows(s.outputs[plan.Rejected], c, caught))
}

type describer struct {
	*step
	op plan.Describe
}

func newDescriber(s *step, op plan.Describe) describer {
	s.passingOn().inputs[0].origins = true
	return describer{s, op}
}

func (d describer) push(w *worker, _ int, c chunk) error {
	columns := make([]*column.Vector, len(plan.Description))
	for i, field := range plan.Description {
		columns[i] = w.arena.Vector(field.Type, c.Len)
	}
	status, errors, warnings, texts, lines := columns[0], columns[1], columns[2], columns[3:8], columns[8]
	for row := range c.Len {
		var first column.Message
		first.File, first.Line = w.run.place(c.Origin(row))
		var counts [2]int64
		var causes []string
		for _, m := range c.Messages(row) {
			if counts[m.Severity]++; m.Severity == column.Error || !d.op.ErrorsOnly {
				if causes = append(causes, column.Message{Field: m.Field, Cause: m.Cause}.Detail()); len(causes) == 1 {
					first = m
				}
			}
		}
		errors.Values[row], warnings.Values[row] = counts[column.Error], counts[column.Warning]
		status.SetText(row, []byte([...]string{"ok", "warning", "error", "error"}[2*min(counts[column.Error], 1)+min(counts[column.Warning], 1)]))
		for i, text := range [...]string{strings.Join(causes, "; "), first.Object, first.Field, first.Text, first.File} {
			if texts[i].SetText(row, []byte(text)); text == "" {
				texts[i].SetNull(row)
			}
		}
		if lines.Values[row] = first.Line; first.Line == 0 {
			lines.SetNull(row)
		}
	}
	c.Columns = slices.Concat(c.Columns, columns)
	return w.emit(d.outputs[0], c)
}
