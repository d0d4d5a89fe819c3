package component

// This file has short ways to write the expressions that kinds make themselves.

import (
	"strconv"
	"strings"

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
	if err != nil {
		b.Problem(setting, "%v", err)
	}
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

// plainly keeps a user's words from being read as a format by Builder.mark.
func plainly(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// listed joins words for a summary.
func listed[T any](items []T, word func(T) string) string {
	words := make([]string, 0, len(items))
	for _, item := range items {
		if w := word(item); w != "" {
			words = append(words, w)
		}
	}
	return strings.Join(words, ", ")
}

func names(fields []FieldName) string {
	return listed(fields, func(name FieldName) string { return string(name) })
}

// choices makes a list from values and their labels in turn.
func choices(pairs ...string) []Choice {
	list := make([]Choice, len(pairs)/2)
	for i := range list {
		list[i] = Choice{Value: pairs[2*i], Label: pairs[2*i+1]}
	}
	return list
}

// spelledOut makes a list from values that are their own labels: count-distinct is Count distinct.
func spelledOut[T ~string](values []T) []Choice {
	list := make([]Choice, len(values))
	for i, value := range values {
		words := strings.ReplaceAll(string(value), "-", " ")
		list[i] = Choice{Value: string(value), Label: strings.ToUpper(words[:1]) + words[1:]}
	}
	return list
}
