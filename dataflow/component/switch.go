package component

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

var _ = declare[switching](Kind{
	Name: "switch", Title: "Switch", Group: Transformations, Page: "Cases",
	Help:    "Gives each record the output of the first case that it meets, or else the default. Without one, a field that is replaced by its own cases keeps its value, and any other is null. In basic mode cases and outputs are values of one field; in enhanced mode they are expressions.",
	Aliases: []string{"case", "recode", "map values", "ifs"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"name,department\nAna,1\nBo,2\nCy,9\n"},
		Settings: "field: department\ncases:\n  - {case: 1, output: Sales}\n  - {case: 2, output: Finance}\n  - {default: true, output: Other}",
		Result:   "name,department\nAna,Sales\nBo,Finance\nCy,Other\n",
	},
})

type switching struct {
	Mode  switchMode   `key:"mode" label:"Mode" default:"basic" help:"Whether cases are values or expressions."`
	Field FieldName    `key:"field" label:"Switch field" required:"true" when:"mode=basic" help:"The field whose values the cases are."`
	Cases []switchCase `key:"cases" label:"Cases" required:"true" when:"mode=basic" fill:"field" help:"One row for each value."`
	Rules []switchRule `key:"rules" label:"Cases" required:"true" when:"mode=enhanced" help:"One row for each condition."`
	As    string       `key:"as" label:"Output field" help:"It replaces an incoming field of that name. Left out, it is the switch field, or in enhanced mode Value."`
	Type  typeName     `key:"type" label:"Output type" when:"mode=basic" default:"text" help:"The type of the outputs."`
	matching
}

type switchCase struct {
	Case    *string `key:"case" label:"Case value" help:"A value of the field. Left out, it is null."`
	Output  *string `key:"output" label:"Output value" help:"Left out, it is null."`
	Default bool    `key:"default" label:"Default" help:"Takes all records that meet no other case. Only one row may."`
}

type switchRule struct {
	Case    Expression `key:"case" label:"Case expression" required:"true" when:"default!=true" help:"An expression that is true or false."`
	Output  Expression `key:"output" label:"Output expression" help:"The value for records that meet it. Left out, it is null."`
	Default bool       `key:"default" label:"Default" help:"Takes all records that meet no other case. Only one row may."`
}

type switchMode string

func (switchMode) Choices() []Choice {
	return choices("basic", "Basic: values", "enhanced", "Enhanced: expressions")
}

func (s switching) summary() string { return cmp.Or(s.As, string(s.Field), string(s.Mode)) }

func (s switching) output() string {
	if s.Mode == "basic" {
		return cmp.Or(s.As, string(s.Field))
	}
	return cmp.Or(s.As, "Value")
}

func (s switching) lower(b *Builder) {
	in := b.Input("")
	var value *expr.Expr
	if s.Mode == "basic" {
		in, value = s.byValues(b, in)
	} else {
		value = s.byExpressions(b, in)
	}
	out, field := b.value(in, s.output(), typed(value))
	b.Output("", out.With(field))
}

func (s switching) byValues(b *Builder, in Stream) (Stream, *expr.Expr) {
	kind, _ := column.KindNamed(string(s.Type))
	field, fallback := in.Field(s.Field), expr.Null(kind.Type())
	hasDefault := slices.ContainsFunc(s.Cases, func(c switchCase) bool { return c.Default })
	var rows [][]*string
	for i, c := range s.Cases {
		switch {
		case !c.Default:
			rows = append(rows, []*string{c.Case, c.Output})
		case len(rows) < i:
			b.Problem("cases", "there are two defaults; keep one")
		case c.Output != nil:
			fallback = b.literal("cases", kind.Type(), *c.Output)
		}
	}
	cases := b.table("cases", column.Layout{field.Field, {Type: kind.Type()}}, rows)
	p := s.pair(b, in, Stream{Port: cases.Port, Fields: cases.Fields[1:]}, []Field{field}, cases.Fields[:1])
	p.KeepLeft, p.NullsEqual = true, true
	s.requireDistinct(b, "cases", cases)
	j := b.join(p)
	if !hasDefault && s.output() == field.Name {
		fallback = b.converted("type", field.Value(), kind.Type())
	}
	return j.left, choose(j.matched, j.right.Fields[0].Value(), fallback)
}

func (s switching) byExpressions(b *Builder, in Stream) *expr.Expr {
	scope := s.textOrder().scope(b, in)
	output := func(rule switchRule) *expr.Expr {
		rule.Output.Text = cmp.Or(rule.Output.Text, "null")
		return b.Compile(rule.Output, scope)
	}
	value, defaults := expr.Null(column.Null.Type()), 0
	for _, rule := range s.Rules {
		if rule.Default {
			value = output(rule)
			defaults++
		}
	}
	if defaults > 1 {
		b.Problem("rules", "there are two defaults; keep one")
	}
	for _, rule := range slices.Backward(s.Rules) {
		if !rule.Default {
			value = b.try("rules", scope, "If", b.Condition(rule.Case, scope), output(rule), value)
		}
	}
	return value
}
