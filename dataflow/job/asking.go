package job

// This file has the steps from which questions about records are put together as plans.

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// computed appends values to a port's records, and returns their columns.
func computed(port plan.Port, values ...*expr.Expr) (plan.Port, []int) {
	var op plan.Compute
	var columns []int
	for i, value := range values {
		op.Formulas, columns = append(op.Formulas, plan.Formula{Value: value}), append(columns, len(port.Types())+i)
	}
	return plan.New(op, port).Port(0), columns
}

func where(port plan.Port, condition *expr.Expr) plan.Port {
	port, columns := computed(port, condition)
	return plan.New(plan.Filter{Column: columns[0]}, port).Port(0)
}

// numbered appends each record's number, from 1, and returns that column.
func numbered(port plan.Port) (plan.Port, int) {
	return plan.New(plan.Running{Tallies: []plan.Tally{{Function: plan.RowNumber, Column: -1}}}, port).Port(0), len(port.Types())
}

// picked keeps some of a port's rows, counted from 0.
func picked(port plan.Port, rows []int) plan.Port {
	numbers := &column.Vector{Type: column.Integer.Type()}
	for _, row := range rows {
		numbers.Values = append(numbers.Values, int64(row+1))
	}
	port, number := numbered(port)
	wanted := plan.New(plan.Values{Columns: []*column.Vector{numbers}}).Port(0)
	return plan.New(plan.Join{LeftKeys: []int{number}, RightKeys: []int{0}}, port, wanted).Port(0)
}

// watch shows some columns of each batch to a function, in order.
func watch(port plan.Port, columns []int, see func(*column.Batch)) *plan.Node {
	return plan.New(plan.Write{Columns: columns, Target: watcher(func(_ *column.Arena, b *column.Batch) error {
		see(b)
		return nil
	})}, port)
}

func valueAt(port plan.Port, c int) *expr.Expr { return expr.Column(c, port.Types()[c]) }

func asText(value *expr.Expr) *expr.Expr {
	return expr.Convert(value, column.Conversion{To: column.Text.Type()})
}

func firstColumns(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}
