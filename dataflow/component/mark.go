package component

import (
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A marking is what becomes of a record that meets some condition.
type marking uint8

const (
	warning    marking = iota
	askedError         // it passes, marked, as the flow asked for the error
	fault              // a record error, under the object's rule for errors
	fatal              // it stops the run, whatever the rule
)

// mark gives a message to the records that meet a condition. cause has a %s for each list of fields to show.
func (b *Builder) mark(s Stream, condition *expr.Expr, how marking, field, cause string, shown ...[]Field) Stream {
	s, met := b.value(s, field, condition)
	op := plan.Mark{Condition: met.Column, Field: field, Cause: cause}
	for _, fields := range shown {
		op.Shown = append(op.Shown, columnsOf(fields))
	}
	if how == warning {
		op.Severity = column.Warning
	}
	node := b.Add(op, s.Port)
	node.KeepErrors = how == askedError || how == fault && node.KeepErrors
	if s.Port = node.Port(0); how == askedError || how == fault {
		return b.Screen(s)
	}
	return s
}

// plainly keeps a user's words from being read as a format by Builder.mark.
func plainly(text string) string { return strings.ReplaceAll(text, "%", "%%") }
