package engine

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// Rearranged counts the sorts and formulas that were moved, and the formulas that became another's column.
type Rearranged struct{ Sorts, Formulas, Shared int64 }

func (r *Rearranged) Count(nodes []*plan.Node) {
	a := new(run).rearrange(nodes)
	for _, n := range nodes {
		for _, op := range a.behind[n] {
			late, computes := op.(refill)
			r.Sorts, r.Formulas = r.Sorts+column.Bool(!computes), r.Formulas+int64(len(late.columns))
		}
		for _, formula := range a.formulasOf(n) {
			r.Shared += column.Bool(formula.Value.Op == expr.OpColumn)
		}
	}
}
