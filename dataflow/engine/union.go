package engine

import (
	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

type union struct {
	*step
	op plan.Union
}

func newUnion(s *step, op plan.Union) union {
	out := s.outputs[0]
	for i, in := range s.inputs {
		in.origins = out.origins
		for _, c := range out.list() {
			in.add(op.Columns[i][c])
		}
	}
	return union{s, op}
}

func (u union) accepts(input int) bool { return input == 0 || u.inputs[input-1].ended }

func (u union) push(w *worker, input int, c chunk) error {
	columns := make([]*column.Vector, len(u.op.Types))
	for i, from := range u.op.Columns[input] {
		if from >= 0 {
			columns[i] = c.Columns[from]
		} else {
			columns[i] = w.arena.Nulls(u.op.Types[i], c.Len)
		}
	}
	c.Columns = columns
	return w.emit(u.outputs[0], c)
}
