package expr

import (
	"golang.org/x/text/cases"

	"sluice/dataflow/column"
)

// Fold applies Unicode case folding, for keys that ignore case.
func Fold(text *Expr) *Expr {
	return &Expr{Type: column.Text.Type(), Op: OpCall, Args: []*Expr{text}, canFail: text.canFail,
		kernel: eachRow(func(r *row) { r.setText(cases.Fold().Bytes(r.text(0))) })}
}
