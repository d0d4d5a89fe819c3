package expr

import "sluice/dataflow/column"

// Reinterpret takes integers as the values of another type that a vector holds
// in that way: a decimal's digits, a date's days, a moment's microseconds. A
// boolean is the lowest bit, and a time goes round the clock.
func Reinterpret(integers *Expr, t column.Type) *Expr {
	if t == integers.Type {
		return integers
	}
	return settle(&Expr{
		Type: t, Op: OpReinterpret, Args: []*Expr{integers}, canFail: t.Kind.IsTemporal(),
		kernel: eachRow(func(r *row) {
			switch n := r.integer(0); {
			case t.Kind == column.Boolean:
				r.setInteger(n & 1)
			case t.Kind == column.Time:
				_, micros := column.SplitMoment(n)
				r.setInteger(micros)
			case t.Kind == column.Date:
				r.setDays(n)
			case t.Kind.IsTemporal():
				r.setMoment(n)
			default:
				r.setInteger(n)
			}
		}),
	})
}
