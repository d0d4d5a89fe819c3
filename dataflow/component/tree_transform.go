package component

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

// treeExample is the input of the examples here.
const treeExample = `{"name": "Ana", "orders": [{"id": 1, "late": true}, {"id": 2, "late": false}, {"id": 3, "late": true}]}` + "\n"

var _ = declare[treeTransform](Kind{
	Name: "tree-transform", Title: "Tree Transform", Group: Transformations, Page: "Tree",
	Help:    "Changes nested records at any depth: computes fields from collections, and hides, sorts, flattens, routes or merges each collection.",
	Aliases: []string{"flatten", "hierarchy", "nested", "unnest"},
	Example: Example{
		Inputs:   []string{treeExample},
		Settings: "fields:\n  - {name: late_orders, expression: \"Count(orders, late)\"}\ncollections:\n  - {name: orders, action: flatten, count: 1, drop_rest: true, sort_by: [id], descending: true}",
		Result:   "name,orders_1_id,orders_1_late,late_orders\nAna,3,true,2\n",
	},
})

var _ = declare[treeTransform](Kind{
	Name: "passthru", Title: "Passthru", Group: Transformations, Page: "Tree",
	Help:    "Hands on the records that arrive, flat or nested, as one place to link from. It has all the options of Tree Transform, and needs none.",
	Aliases: []string{"pass through", "dummy", "no operation"},
	Example: Example{
		Inputs:   []string{treeExample},
		Settings: "collections:\n  - {name: orders, action: route}\nrules:\n  - {collection: orders, name: late, condition: late}",
		Output:   "orders_late",
		Result:   "id,late\n1,true\n3,true\n",
	},
})

type treeTransform struct {
	Fields      []treeFormula      `key:"fields" label:"Fields to compute" help:"As in Expression. They see the collections before those are changed."`
	Collections []collectionOption `key:"collections" label:"Options for collections" help:"One row for each collection or member that is not just shown."`
	Rules       []collectionRule   `key:"rules" label:"Rules" help:"For the collections that are routed or flattened by rules."`
	textOrder
}

type treeFormula struct {
	Name       string     `key:"name" label:"Name" required:"true" defines:"true" help:"The name of the field or variable."`
	Expression Expression `key:"expression" label:"Expression" input:"=in" required:"true" help:"Its value."`
	In         FieldName  `key:"in" label:"In" input:"nested" help:"The collection or member that gets it, such as Orders/Details. Left out, the record does. It also sees the fields above."`
	Variable   bool       `key:"variable" label:"Variable" help:"Computed first, for the other expressions to use, and not handed on."`
}

type collectionOption struct {
	Name       FieldName        `key:"name" label:"Collection" input:"nested" required:"true" help:"Such as Orders, or Orders/Details. A member can be hidden or flattened."`
	Action     collectionAction `key:"action" label:"Action" default:"show" help:"flatten gives the fields NAME_1_FIELD and so on, and flatten-rules NAME_RULE_FIELD from the one item that passes each rule. route adds a collection NAME_RULE for each rule. merge gives a text NAME_FIELD with each item's value."`
	Count      int              `key:"count" label:"Item count" when:"action=flatten,merge" help:"How many items to flatten, or at most to merge."`
	DropRest   bool             `key:"drop_rest" label:"Drop the rest" when:"action=flatten,flatten-rules,merge" help:"Leaves out the items past the count, or past a rule's first. Otherwise they are a record error."`
	Separator  string           `key:"separator" label:"Separator" default:", " when:"action=merge" help:"What stands between the values. A null is an empty place."`
	SortBy     []FieldName      `key:"sort_by" label:"Sort by" input:"=name" when:"action!=hide" help:"The items' fields that order them first."`
	Descending bool             `key:"descending" label:"Descending" when:"action!=hide" help:"Sorts from the greatest down. Nulls still come last."`
}

type collectionRule struct {
	Collection FieldName  `key:"collection" label:"Collection" input:"nested" required:"true" help:"The collection whose items it tests."`
	Name       string     `key:"name" label:"Name" required:"true" help:"It becomes part of the new fields' names."`
	Condition  Expression `key:"condition" label:"Condition" input:"=collection" required:"true" help:"It sees an item's fields, and those above."`
}

type collectionAction string

func (collectionAction) Choices() []Choice {
	return choices("show", "Show", "hide", "Hide", "flatten", "Flatten with item count", "flatten-rules", "Flatten by rules", "route", "Route by rules", "merge", "Merge with item count")
}

// mostFlattened bounds the fields that flattening one collection may make.
const mostFlattened = 10_000

func (t treeTransform) summary() string {
	return commas(slices.Concat(
		rowValues(t.Fields, func(f treeFormula) string { return f.Name }),
		rowValues(t.Collections, func(c collectionOption) string { return string(c.Action) + " " + string(c.Name) }),
	)...)
}

func (treeTransform) prepare(b *Builder) { b.offerNested(b.Input("")) }

func (t treeTransform) lower(b *Builder) {
	for i, option := range t.Collections {
		byRules := option.Action == "route" || option.Action == "flatten-rules"
		if slices.ContainsFunc(t.Collections[:i], func(o collectionOption) bool { return o.Name == option.Name }) {
			b.Problem("collections", "%s has two rows", option.Name)
		} else if byRules && !slices.ContainsFunc(t.Rules, func(r collectionRule) bool { return r.Collection == option.Name }) {
			b.Problem("rules", "%s needs at least one rule", option.Name)
		}
	}
	for _, rule := range t.Rules {
		if action := t.optionOf(string(rule.Collection)).Action; action != "route" && action != "flatten-rules" {
			b.Problem("rules", "the rule %s counts only if the action of %s is route or flatten-rules", rule.Name, rule.Collection)
		}
	}
	s := b.Input("")
	top := treeLevel{treeTransform: t, b: b, scope: t.scope(b, Stream{}), hold: func(name string, e *expr.Expr) *expr.Expr {
		var field Field
		s, field = b.value(s, name, e)
		return field.Value()
	}}
	fields := top.transform(s.values())
	if !b.Failed() {
		b.Output("", b.projectValues(s, fields))
	}
}

func (t treeTransform) optionOf(path string) collectionOption {
	if i := slices.IndexFunc(t.Collections, func(o collectionOption) bool { return string(o.Name) == path }); i >= 0 {
		return t.Collections[i]
	}
	return collectionOption{Action: "show"}
}

// touches reports whether some row is about the inside of a member or a collection.
func (t treeTransform) touches(path string) bool {
	return slices.ContainsFunc(t.Fields, func(f treeFormula) bool { return strings.HasPrefix(string(f.In)+"/", path+"/") }) ||
		slices.ContainsFunc(t.Collections, func(o collectionOption) bool { return strings.HasPrefix(string(o.Name), path+"/") })
}

// A treeLevel is the records, or the inside of one member or collection.
type treeLevel struct {
	treeTransform
	b     *Builder
	path  string
	scope expr.Scope
	// hold makes a value that several fields use be computed once, where it can.
	hold func(name string, e *expr.Expr) *expr.Expr
}

func (l treeLevel) seeing(fields ...expr.Field) treeLevel {
	l.scope.Fields = slices.Concat(l.scope.Fields, fields)
	return l
}

func (l treeLevel) transform(fields values) values {
	for i, field := range fields {
		if inner := l.seeing(fields.scope()...); l.touches(Below(l.path, field.Name)) {
			inner.path, inner.hold = Below(l.path, field.Name), func(_ string, e *expr.Expr) *expr.Expr { return e }
			fields[i].Value = l.hold(field.Name, expr.Within(field.Value, func(member *expr.Expr) *expr.Expr {
				return inner.transform(valuesIn(member)).member(l.b)
			}))
		}
	}
	l = l.seeing(fields.scope()...)
	for _, variables := range []bool{true, false} {
		for _, row := range l.Fields {
			if string(row.In) != l.path || row.Variable != variables {
				continue
			}
			value := l.hold(row.Name, typed(l.b.Compile(row.Expression, l.scope)))
			if l = l.seeing(expr.Field{Name: row.Name, Value: value}); !row.Variable {
				fields = fields.with(row.Name, value)
			}
		}
	}
	var out values
	for _, field := range fields {
		out = append(out, l.apply(l.optionOf(Below(l.path, field.Name)), field)...)
	}
	return out
}

// apply returns what a field becomes under its option.
func (l treeLevel) apply(o collectionOption, field namedValue) values {
	isMember := field.Value.Type.Kind == column.Member
	switch {
	case o.Action == "hide":
		return nil
	case o.Action == "show" && o.SortBy == nil:
		return values{field}
	case isMember && o.Action == "flatten" && o.SortBy == nil:
		return flattened(field.Name, field.Value)
	case field.Value.Type.Kind != column.Collection:
		l.b.Problem("collections", "%s is %s, and not a collection", o.Name, field.Value.Type.Kind.Phrase())
		return nil
	}
	item := expr.ItemOf(field.Value)
	inner := l.seeing(expr.FieldsOf(item)...)
	if o.SortBy != nil {
		keys := make([]expr.SortKey, len(o.SortBy))
		for i, name := range o.SortBy {
			keys[i] = expr.SortKey{Value: l.b.Compile(Expression{Text: expr.QuoteField(string(name)), place: place{setting: "collections"}}, inner.scope), Descending: o.Descending}
		}
		field.Value = l.hold(field.Name, l.scope.Sorted(field.Value, item, keys))
	}
	switch o.Action {
	case "flatten":
		return l.flatten(o, field, item)
	case "merge":
		return l.merge(o, field, item)
	case "show":
		return values{field}
	}
	return inner.byRules(o, field, item)
}

// atMost is a collection, or a record error if it has more items than an option keeps.
func (l treeLevel) atMost(o collectionOption, count int, name string, collection, item *expr.Expr, cause string) *expr.Expr {
	if o.DropRest {
		return l.hold(name, expr.First(collection, count))
	}
	fits := call("<=", expr.CountOf(collection, item, truth(true)), integer(count))
	return l.hold(name, call("Require", collection, fits, expr.Text(cause+", or set drop_rest: true")))
}

func (l treeLevel) counted(o collectionOption, field namedValue, item *expr.Expr) *expr.Expr {
	return l.atMost(o, o.Count, field.Name, field.Value, item, fmt.Sprintf("%s has more items than the count of %d; raise that", field.Name, o.Count))
}

func (l treeLevel) flatten(o collectionOption, field namedValue, item *expr.Expr) (out values) {
	if o.Count == 0 || o.Count*len(item.Type.Fields()) > mostFlattened {
		l.b.Problem("collections", "%s needs an item count from 1 that makes at most %d fields", o.Name, mostFlattened)
		return nil
	}
	collection := l.counted(o, field, item)
	for n := 1; n <= o.Count; n++ {
		out = append(out, flattened(fmt.Sprint(field.Name, "_", n), l.hold(field.Name, call("Item", collection, integer(n))))...)
	}
	return out
}

func (l treeLevel) merge(o collectionOption, field namedValue, item *expr.Expr) values {
	collection := field.Value
	if o.Count > 0 {
		collection = l.counted(o, field, item)
	}
	out := flattened(field.Name, item)
	for i, part := range out {
		text := call("Coalesce", expr.Convert(part.Value, column.Conversion{To: column.Text.Type()}), expr.Text(""))
		out[i].Value = expr.JoinOf(collection, item, text, expr.Text(o.Separator))
	}
	return out
}

func (l treeLevel) byRules(o collectionOption, field namedValue, item *expr.Expr) (out values) {
	if o.Action == "route" {
		out = values{field}
	}
	for _, rule := range l.Rules {
		if rule.Collection != o.Name {
			continue
		}
		name, passing := field.Name+"_"+rule.Name, expr.Where(field.Value, item, l.b.Condition(rule.Condition, l.scope))
		if o.Action == "route" {
			out = out.plus(name, passing)
			continue
		}
		passing = l.atMost(o, 1, field.Name, passing, item, fmt.Sprintf("several items of %s pass the rule %s; narrow that", field.Name, rule.Name))
		out = append(out, flattened(name, l.hold(name, call("Item", passing, integer(1))))...)
	}
	return out
}

// flattened is a member's fields behind a prefix. A bare value has just the prefix.
func flattened(prefix string, member *expr.Expr) (out values) {
	for _, field := range expr.FieldsOf(member) {
		if name := prefix + "_" + field.Name; member.Type.Fields().IsBare() {
			out = out.plus(prefix, field.Value)
		} else {
			out = out.plus(name, field.Value)
		}
	}
	return out
}
