package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[reconcile](Kind{
	Name: "reconcile", Title: "Reconcile", Group: Transformations, Page: "Comparison",
	Help:    "Compares two versions of some records by key. The last field, change, tells whether a record is unchanged, changed, deleted (only in the first input) or inserted (only in the second). Fields are matched by name.",
	Aliases: []string{"compare", "diff", "changes", "delta"},
	Inputs:  []string{"first", "second"},
	Example: Example{
		Inputs:   []string{"id,state\n1,open\n2,open\n3,open\n", "id,state\n1,open\n2,closed\n4,open\n"},
		Settings: "keys: [id]\nrecords: [changed, deleted, inserted]",
		Result:   "id,state_1,state_2,state_changed,change\n2,open,closed,true,changed\n3,open,,true,deleted\n4,,open,true,inserted\n",
	},
})

type reconcile struct {
	Keys       []FieldName      `key:"keys" label:"Key fields" required:"true" help:"The fields, in both inputs, that identify a record. One that repeats in an input gets a warning, and is compared with each of its matches."`
	Compare    []FieldName      `key:"compare" label:"Fields to compare" help:"Left out, all that both inputs have."`
	OutputType reconcileOutput  `key:"output_type" label:"Output type" default:"side-by-side" help:"Side by side, each field is there as name_1 and name_2, and a compared one also as name_changed. The original layout has one survivor for each field."`
	Records    []change         `key:"records" label:"Record filter" help:"Which records to hand on. Left out, all."`
	Fields     []reconcileField `key:"fields" label:"Survivor values" when:"output_type=original" help:"One row for each field that should not take the second value. A record on one side only keeps its values, unless an expression says otherwise."`
	SortFirst  bool             `key:"sort_first" label:"Sort first input" help:"Puts the output in key order, up to the inserted records."`
	SortSecond bool             `key:"sort_second" label:"Sort second input" help:"Puts the inserted records in key order."`
	matching
}

type reconcileField struct {
	Field      FieldName     `key:"field" label:"Field" required:"true" help:"A field that both inputs have."`
	Survivor   survivorValue `key:"survivor" label:"Survivor value" default:"second" help:"Which value is kept."`
	Expression Expression    `key:"expression" label:"Expression" names:"$First,$Second" required:"true" when:"survivor=expression" help:"The value. $First and $Second are this field's, and name_1 and name_2 any field's."`
}

type (
	reconcileOutput string
	change          string
	survivorValue   string
)

func (reconcileOutput) Choices() []Choice {
	return choices("side-by-side", "Side by side, with change flags", "original", "Original layout")
}

func (change) Choices() []Choice {
	return choices("unchanged", "Unchanged", "changed", "Changed", "deleted", "Only in the first input", "inserted", "Only in the second input")
}

func (survivorValue) Choices() []Choice {
	return choices("second", "Second", "first", "First", "first-if-not-null", "First if not null, otherwise second",
		"second-if-not-null", "Second if not null, otherwise first", "higher", "Higher", "lower", "Lower", "expression", "Expression")
}

func (r reconcile) summary() string { return "by " + names(r.Keys) }

// versions is one field as both inputs have it. One that an input lacks is null there.
type versions struct {
	name          string
	first, second *expr.Expr
	inBoth        bool
	changed       *expr.Expr // nil unless it is compared
}

func (r reconcile) lower(b *Builder) {
	first, second := b.Input("first"), b.Input("second")
	secondKeys := b.sameNamed(slices.Concat(r.Keys, r.Compare), second, "second")
	layout := b.commonLayout("from", b.ports.Inputs, [][]Field{first.Fields, second.Fields})
	if b.Failed() {
		return
	}
	b.noticeNearNames(layout)
	first, present := b.value(first, "", truth(true))
	p := r.pair(b, first, second, first.Named(r.Keys), secondKeys[:len(r.Keys)])
	p.KeepLeft, p.KeepRight = true, true
	p.left, p.right = r.warnOfRepeats(b, p.left, p.LeftKeys, "first"), r.warnOfRepeats(b, p.right, p.RightKeys, "second")
	if r.SortFirst {
		p.left = r.sorted(b, p.left, p.LeftKeys)
	}
	if r.SortSecond {
		p.right = r.sorted(b, p.right, p.RightKeys)
	}
	j := b.join(p)
	inFirst, inSecond := isNotNull(present.Value()), j.matched

	var fields []versions
	var differences []*expr.Expr
	for _, field := range layout {
		v := r.versionsOf(b, j, field)
		if fields = append(fields, v); v.changed != nil {
			differences = append(differences, v.changed)
		}
	}
	status := choose(not(inFirst), expr.Text("inserted"), choose(not(inSecond), expr.Text("deleted"), choose(anyOf(differences...), expr.Text("changed"), expr.Text("unchanged"))))
	s, statusField := b.value(j.left, "change", status)
	if len(r.Records) > 0 {
		var wanted []*expr.Expr
		for _, kind := range r.Records {
			wanted = append(wanted, call("=", statusField.Value(), expr.Text(string(kind))))
		}
		s, _ = b.Split(s, anyOf(wanted...))
	}
	formulas := r.sideBySide(fields)
	if r.OutputType == "original" {
		formulas = r.survivors(b, fields, inFirst, inSecond)
	}
	b.Output("", b.project(s, formulas...).Adding(statusField))
}

// warnOfRepeats marks each record whose key an earlier one has: both could pass for unchanged.
func (r reconcile) warnOfRepeats(b *Builder, s Stream, keys []int, input string) Stream {
	s, rank := b.rank(s, keys)
	return b.mark(s, call(">", rank, integer(1)), warning, "", "the key %s occurs more than once in the "+input+" input", s.Named(r.Keys))
}

func (r reconcile) versionsOf(b *Builder, j joined, field column.Field) versions {
	v := versions{name: field.Name, first: expr.Null(field.Type), second: expr.Null(field.Type)}
	x, inFirst := j.left.Find(field.Name)
	y, inSecond := j.right.Find(field.Name)
	if inFirst {
		v.first = as(x, field.Type).Value
	}
	if inSecond {
		v.second = as(y, field.Type).Value
	}
	name := FieldName(field.Name)
	if v.inBoth = inFirst && inSecond; v.inBoth && !slices.Contains(r.Keys, name) && (len(r.Compare) == 0 || slices.Contains(r.Compare, name)) {
		v.changed = r.differs(b, "from", x, y)
	}
	return v
}

func (r reconcile) isSingle(v versions) bool {
	return !v.inBoth || slices.Contains(r.Keys, FieldName(v.name))
}

func (r reconcile) sideBySide(fields []versions) (formulas []plan.Formula) {
	for _, v := range fields {
		if r.isSingle(v) {
			formulas = append(formulas, plan.Formula{Field: v.name, Value: call("Coalesce", v.first, v.second)})
			continue
		}
		formulas = append(formulas, plan.Formula{Field: v.name + "_1", Value: v.first}, plan.Formula{Field: v.name + "_2", Value: v.second})
		if v.changed != nil {
			formulas = append(formulas, plan.Formula{Field: v.name + "_changed", Value: v.changed})
		}
	}
	return formulas
}

func (r reconcile) survivors(b *Builder, fields []versions, inFirst, inSecond *expr.Expr) []plan.Formula {
	scope := b.env.Scope()
	scope.ByCodePoint = r.byCodePoint()
	formulas := make([]plan.Formula, len(fields))
	for i, v := range fields {
		formulas[i] = plan.Formula{Field: v.name, Value: choose(inSecond, v.second, v.first)}
		if r.isSingle(v) {
			formulas[i].Value = call("Coalesce", v.first, v.second)
			scope.Fields = append(scope.Fields, expr.Field{Name: v.name, Value: formulas[i].Value})
		}
		scope.Fields = append(scope.Fields, expr.Field{Name: v.name + "_1", Value: v.first}, expr.Field{Name: v.name + "_2", Value: v.second})
	}
	for _, row := range r.Fields {
		i := slices.IndexFunc(fields, func(v versions) bool { return v.name == string(row.Field) })
		v, value := fields[i], &formulas[i].Value
		switch row.Survivor {
		case "first":
			*value = choose(inFirst, v.first, v.second)
		case "first-if-not-null":
			*value = call("Coalesce", v.first, v.second)
		case "second-if-not-null":
			*value = call("Coalesce", v.second, v.first)
		case "higher", "lower":
			better := b.try("fields", scope, map[survivorValue]string{"higher": ">", "lower": "<"}[row.Survivor], v.second, v.first)
			*value = choose(better, v.second, call("Coalesce", v.first, v.second))
		case "expression":
			own := scope
			own.Fields = slices.Concat(scope.Fields, []expr.Field{{Name: "$First", Value: v.first}, {Name: "$Second", Value: v.second}})
			*value = typed(b.Compile(row.Expression, own))
		}
	}
	return formulas
}
