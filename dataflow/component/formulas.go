package component

// This file has short ways to write the expressions that kinds make themselves.

import (
	"strconv"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

func call(name string, args ...*expr.Expr) *expr.Expr { return expr.Must(name, args...) }

// try is call for arguments that come from a setting, and may not fit.
func (b *Builder) try(setting string, scope expr.Scope, name string, args ...*expr.Expr) *expr.Expr {
	e, err := scope.Call(name, args...)
	if err != nil {
		b.Problem(setting, "%v", err)
		return expr.Null(column.Null.Type())
	}
	return e
}

// Condition compiles a setting that must be true or false.
func (b *Builder) Condition(e Expression, scope expr.Scope) *expr.Expr {
	condition := b.Compile(e, scope)
	if kind := condition.Type.Kind; kind != column.Boolean && kind != column.Null {
		b.report(Problem{Level: Invalid, Setting: e.place.setting, Line: e.place.line, Cause: "this gives " + kind.Phrase() + ", not true or false; compare it with something"})
	} else if kind == column.Boolean {
		return condition
	}
	return truth(false)
}

// literal reads a setting's text as a value of a type.
func (b *Builder) literal(setting string, t column.Type, text string) *expr.Expr {
	value, err := column.Conversion{To: t}.Read(text)
	b.refuse(setting, err)
	return expr.Literal(value)
}

// converted is a value in a type, or a problem where none of its kind can become one.
func (b *Builder) converted(setting string, value *expr.Expr, t column.Type) *expr.Expr {
	if !column.CanConvert(value.Type.Kind, t.Kind) {
		b.Problem(setting, "%s cannot become %s", value.Type.Kind.Phrase(), t.Kind.Phrase())
		return expr.Null(t)
	}
	return expr.Convert(value, column.Conversion{To: t})
}

// typed gives a bare null the type text, as every field needs one.
func typed(e *expr.Expr) *expr.Expr {
	if e.Type.Kind == column.Null {
		return expr.Null(column.Text.Type())
	}
	return e
}

func truth(b bool) *expr.Expr {
	value, _ := column.Conversion{To: column.Boolean.Type()}.Read(strconv.FormatBool(b))
	return expr.Literal(value)
}

func integer(n int) *expr.Expr                     { return expr.Integer(int64(n)) }
func not(e *expr.Expr) *expr.Expr                  { return call("not", e) }
func isNotNull(e *expr.Expr) *expr.Expr            { return not(call("IsNull", e)) }
func anyOf(conditions ...*expr.Expr) *expr.Expr    { return fold("or", truth(false), conditions) }
func allOf(conditions ...*expr.Expr) *expr.Expr    { return fold("and", truth(true), conditions) }
func choose(condition, a, b *expr.Expr) *expr.Expr { return call("If", condition, a, b) }

// fold joins operands with an operator, as a shallow tree.
func fold(operator string, none *expr.Expr, operands []*expr.Expr) *expr.Expr {
	switch half := len(operands) / 2; len(operands) {
	case 0:
		return none
	case 1:
		return operands[0]
	default:
		return call(operator, fold(operator, none, operands[:half]), fold(operator, none, operands[half:]))
	}
}

// amount reads a setting that is a number from 0 up.
func (b *Builder) amount(setting, text string) *expr.Expr {
	value := b.literal(setting, column.Decimal.Type(), text)
	if !b.Failed() && (value.Value.IsNull(0) || value.Value.Dec(0).Sign() < 0) {
		b.Problem(setting, "%s is not a number from 0 up", column.Quote(text))
	}
	return value
}

// share reads a setting that is a number from 0 to 1.
func (b *Builder) share(setting, text string) *expr.Expr {
	value := b.amount(setting, text)
	if value.Value.Dec(0).Cmp(column.NewDec(1, 0)) > 0 {
		b.Problem(setting, "%s is not a number from 0 to 1", column.Quote(text))
	}
	return value
}

// pseudoRandom is a number from 0 to just below a bound, which depends on some values alone.
func pseudoRandom(below *expr.Expr, of ...*expr.Expr) *expr.Expr {
	return call("%", call("HashCode", of...), below)
}

// chance is true for about that share of all values.
func chance(share *expr.Expr, of ...*expr.Expr) *expr.Expr {
	steps := expr.Integer(1e12)
	return call("<", pseudoRandom(steps, of...), call("ToInteger", call("Round", call("*", share, steps), integer(0))))
}
