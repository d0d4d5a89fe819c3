package engine

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type compute struct {
	*step
	formulas []plan.Formula
	columns  []int // of their values
	// live says which formulas matter: those that are read, or that can fail.
	live []bool
}

func newCompute(s *step, op plan.Compute, columns []int) *compute {
	c := &compute{step: s, formulas: op.Formulas, columns: columns, live: make([]bool, len(op.Formulas))}
	needed := need{columns: slices.Clone(s.outputs[0].columns), origins: s.outputs[0].origins}
	first, read := len(s.inputs[0].columns), need{columns: make([]bool, len(needed.columns))}
	for i, formula := range slices.Backward(op.Formulas) {
		c.live[i] = needed.columns[columns[i]] || formula.Value.CanFail()
		if needed.columns[columns[i]] = false; c.live[i] {
			formula.Value.EachColumn(func(column int) {
				needed.add(column)
				read.add(column)
			})
			needed.origins = needed.origins || formula.Value.CanFail()
		}
	}
	s.inputs[0].inherit(needed)
	s.inputs[0].touches = read.columns[:first]
	return c
}

func (c *compute) push(w *worker, _ int, in chunk) error {
	evaluators := local(w, c.step, func() []*expr.Evaluator {
		evaluators := make([]*expr.Evaluator, len(c.formulas))
		for i, formula := range c.formulas {
			evaluators[i] = formula.Value.EvaluatorWithMemos(w.allowsMemo)
		}
		return evaluators
	})
	var faults []format.Fault
	in.Columns = slices.Concat(in.Columns, make([]*column.Vector, len(c.Outputs[0])-len(in.Columns)))
	for i, formula := range c.formulas {
		if c.live[i] {
			level := w.arena.Level()
			in.Columns[c.columns[i]] = evaluators[i].Eval(&w.arena, &in.Batch, collect(&faults, formula.Field))
			w.arena.Keep(in.Columns[c.columns[i]], level) // so that the next formula works in the same, cached memory
		}
	}
	if len(faults) > 0 {
		in.Origins = w.originsOf(in)
	}
	return w.emitWithFaults(c.step, in, faults)
}

// allowsMemo keeps the memos of all workers to a small share of the budget.
func (w *worker) allowsMemo() bool {
	w.memos++
	return w.memos <= min(int(w.run.budget.limit/expr.MemoBytes)/8/len(w.run.workers), 24)
}
