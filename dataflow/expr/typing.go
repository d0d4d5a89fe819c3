package expr

import (
	"fmt"
	"slices"

	"sluice/dataflow/column"
)

// A param says what an argument may be. A null becomes the first of its kinds.
type param struct {
	phrase    string
	kinds     []column.Kind
	as        column.Kind // what the argument is converted to, if not Null
	takesNull bool        // as it is
}

var (
	anyValue   = param{}
	aFlatValue = param{phrase: "a single value", kinds: column.Kinds(), takesNull: true}
	aText      = param{phrase: "text", kinds: []column.Kind{column.Text}}
	anInteger  = param{phrase: "an integer", kinds: []column.Kind{column.Integer, column.Decimal}, as: column.Integer}
	aNumber    = param{phrase: "a number", kinds: []column.Kind{column.Decimal, column.Integer, column.Float}}
	aFloat     = param{phrase: "a number", kinds: aNumber.kinds, as: column.Float}
	aCondition = param{phrase: "a condition", kinds: []column.Kind{column.Boolean}}
	aDate      = param{phrase: "a date", kinds: []column.Kind{column.Date, column.DateTime, column.Instant}}
	someBytes  = param{phrase: "text or a binary value", kinds: []column.Kind{column.Text, column.Binary}}
	aTime      = param{phrase: "a time", kinds: []column.Kind{column.Time}}
	aPoint     = param{phrase: "a date or a time", kinds: []column.Kind{column.DateTime, column.Time, column.Instant, column.Date}}
	aMoment    = param{phrase: "an instant or a datetime", kinds: []column.Kind{column.Instant, column.DateTime, column.Date}, as: column.DateTime}
	aWallClock = param{phrase: "a datetime", kinds: []column.Kind{column.DateTime, column.Date}, as: column.DateTime}
	aClock     = param{phrase: "a time or a datetime", kinds: []column.Kind{column.DateTime, column.Time, column.Instant}}
)

// floats is that many numbers.
func floats(count int) []param { return slices.Repeat([]param{aFloat}, count) }

// fit returns an argument as the parameter wants it, or nil.
func (p param) fit(arg *Expr) *Expr {
	switch {
	case p.kinds == nil, p.takesNull && arg.Type.Kind == column.Null:
		return arg
	case arg.Type.Kind == column.Null && p.kinds[0].IsNested():
		return nil
	case arg.Type.Kind == column.Null:
		arg = Convert(arg, column.Conversion{To: p.kinds[0].Type()})
	case p.kinds[0].IsTemporal():
		arg = readISO(arg, p.kinds...)
	}
	if !slices.Contains(p.kinds, arg.Type.Kind) {
		return nil
	}
	if p.as != column.Null {
		return Convert(arg, column.Conversion{To: p.as.Type(), Round: p.as == column.Float})
	}
	return arg
}

// readISO reads a text literal as the first of the kinds that it spells. It
// returns anything else as it is.
func readISO(e *Expr, kinds ...column.Kind) *Expr {
	if e.Op != OpLiteral || e.Type.Kind != column.Text {
		return e
	}
	for _, kind := range kinds {
		if read := Convert(e, column.Conversion{To: kind.Type()}); read.isConstant() || e.Value.IsNull(0) {
			return read
		}
	}
	return e
}

// commonType returns the type that holds all of args, after reading the text
// literals that stand beside a date.
func commonType(args []*Expr) (column.Type, error) {
	if i := slices.IndexFunc(args, func(e *Expr) bool { return e.Type.Kind.IsTemporal() }); i >= 0 {
		kind := args[i].Type.Kind
		for j, arg := range args {
			args[j] = readISO(arg, kind, column.DateTime)
			if kind == column.Instant && args[j] != arg { // without a zone, it is in UTC
				args[j] = Convert(args[j], column.Conversion{To: kind.Type()})
			}
		}
	}
	var common column.Type
	var model *Expr
	for _, arg := range args {
		next, ok := column.Common(common, arg.Type)
		if !ok && arg.Type.Kind == common.Kind {
			return common, fmt.Errorf("the two %ss have fields of one name with types that do not go together", common.Kind)
		} else if !ok {
			return common, mismatch(model, arg)
		}
		if next != common {
			common, model = next, arg
		}
	}
	return common, nil
}

// unify converts args to their common type, which becomes the type of e.
func unify(e *Expr, args []*Expr) (err error) {
	if e.Type, err = commonType(args); err == nil {
		convertAll(args, column.Conversion{To: e.Type})
	}
	return err
}

func convertAll(args []*Expr, c column.Conversion) {
	for i, arg := range args {
		args[i] = Convert(arg, c)
	}
}

func mismatch(a, b *Expr) error {
	hint := conversionHint(a, b.Type.Kind)
	if b.Type.Kind == column.Text {
		hint = conversionHint(b, a.Type.Kind)
	}
	return fmt.Errorf("%s cannot be used with %s%s", a.Type.Kind.Phrase(), b.Type.Kind.Phrase(), hint)
}

var converters = map[column.Kind]string{
	column.Text: "ToText", column.Integer: "ToInteger", column.Decimal: "ToDecimal", column.Float: "ToFloat", column.Boolean: "ToBoolean",
	column.Date: "ToDate", column.Time: "ToTime", column.DateTime: "ToDateTime", column.Instant: "ToInstant",
}

// conversionHint says how to make e the wanted kind, as the end of a sentence.
func conversionHint(e *Expr, want column.Kind) string {
	isText := e.Type.Kind == column.Text
	switch {
	case isText && e.parameter != "":
		return fmt.Sprintf("; give the parameter %s a type, such as type: %s", e.parameter, want)
	case isText && e.Op == OpLiteral && want.IsTemporal():
		return fmt.Sprintf(`; %s is not written as "2024-01-31", "08:05:00" or both`, column.Quote(e.Value.String(0)))
	case converters[want] == "" || !column.CanConvert(e.Type.Kind, want):
		return ""
	case isText && want.IsNumber():
		return fmt.Sprintf("; convert the text with %s, or the number with ToText", converters[want])
	}
	return fmt.Sprintf("; convert the %s with %s", e.Type.Kind, converters[want])
}

// constantText returns an argument that must be known before the run.
func constantText(e *Expr, index int, what string) (string, error) {
	if !e.Args[index].isConstant() {
		return "", &argumentError{index, fmt.Sprintf("the %s of %s must be fixed text or a parameter", what, e.Function.Name)}
	}
	return e.Args[index].Value.String(0), nil
}
