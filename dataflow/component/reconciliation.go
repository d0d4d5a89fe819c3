package component

// This file has how Reconcile compares two versions of a record, or of an item in one.

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

type reconciliation struct {
	reconcile // for items, with their Keys, and no other fields named
	b         *Builder
	path      string
	inFirst   *expr.Expr
	inSecond  *expr.Expr
}

// versions is one field as both sides have it. One that a side lacks is null there.
type versions struct {
	column.Field
	first, second *expr.Expr
	// single is its only value, if it is a key, is on one side only, or has had its items compared.
	single  *expr.Expr
	changed *expr.Expr // nil unless it is compared
}

func isAmong(status *expr.Expr, wanted []change) *expr.Expr {
	conditions := make([]*expr.Expr, len(wanted))
	for i, kind := range wanted {
		conditions[i] = call("=", status, expr.Text(string(kind)))
	}
	return anyOf(conditions...)
}

// compare returns the fields to hand on, and the change.
func (c reconciliation) compare(layout column.Layout, first, second values) (out values, status *expr.Expr) {
	var fields []versions
	var differences []*expr.Expr
	for _, field := range layout {
		v := c.versionsOf(field, first, second)
		if fields = append(fields, v); v.changed != nil {
			differences = append(differences, v.changed)
		}
	}
	status = choose(not(c.inFirst), expr.Text("inserted"), choose(not(c.inSecond), expr.Text("deleted"),
		choose(anyOf(differences...), expr.Text("changed"), expr.Text("unchanged"))))
	if c.OutputType == "side-by-side" {
		return sideBySide(fields), status
	}
	if out = c.survivors(fields); c.OutputType == "changed-elements" {
		out = out.plus(out.layout().UnusedName("changes"), c.changes(fields))
	}
	return out, status
}

func (c reconciliation) versionsOf(field column.Field, first, second values) versions {
	side := func(fields values) (*expr.Expr, bool) {
		if i := fields.index(field.Name); i >= 0 {
			return expr.Convert(fields[i].Value, column.Conversion{To: field.Type}), true
		}
		return expr.Null(field.Type), false
	}
	x, inFirst := side(first)
	y, inSecond := side(second)
	v, name := versions{Field: field, first: x, second: y}, FieldName(field.Name)
	switch {
	case !inFirst || !inSecond || slices.Contains(c.Keys, name):
		v.single = call("Coalesce", x, y)
	case len(c.Compare) > 0 && !slices.Contains(c.Compare, name):
	case field.Type.Kind == column.Collection && c.comparesItems(Below(c.path, field.Name)):
		v.single, v.changed = c.items(v)
	default:
		v.changed = call("<>", c.folded(x), c.folded(y))
	}
	return v
}

func (c reconciliation) comparesItems(path string) bool {
	return c.OutputType == "changed-elements" || len(c.Items) > 0 ||
		slices.ContainsFunc(c.ItemKeys, func(k itemKeys) bool { return strings.HasPrefix(string(k.Collection)+"/", path+"/") })
}

// items compares two collections. It returns the items to hand on, and whether any differ.
func (c reconciliation) items(v versions) (reconciled, changed *expr.Expr) {
	c.path, c.Keys, c.Compare, c.Fields = Below(c.path, v.Name), nil, nil, nil
	for _, row := range c.ItemKeys {
		if string(row.Collection) == c.path {
			c.Keys = row.Keys
		}
	}
	pairs := expr.Paired(c.keyed(v.first), c.keyed(v.second))
	pair := expr.ItemOf(pairs)
	first, second := expr.FieldOf(pair, 0), expr.FieldOf(pair, 1)
	c.inFirst, c.inSecond = isNotNull(first), isNotNull(second)
	fields, status := c.compare(v.Type.Fields(), valuesIn(first), valuesIn(second))
	changed = call(">", expr.CountOf(pairs, pair, not(isAmong(status, []change{"unchanged"}))), integer(0))
	if len(c.Items) > 0 {
		pairs = expr.Where(pairs, pair, isAmong(status, c.Items))
	}
	return expr.Each(pairs, pair, fields.plus(fields.layout().UnusedName("change"), status).member(c.b)), changed
}

// keyed returns a collection as expr.Paired takes it.
func (c reconciliation) keyed(collection *expr.Expr) *expr.Expr {
	item := expr.ItemOf(collection)
	keys := slices.DeleteFunc(valuesIn(item), func(f namedValue) bool { return c.Keys != nil && !slices.Contains(c.Keys, FieldName(f.Name)) })
	if len(keys) < len(c.Keys) {
		c.b.Problem("item_keys", "the keys of %s must be fields of its items", c.path)
	}
	for i, key := range keys {
		keys[i].Value = c.folded(key.Value)
	}
	return expr.Each(collection, item, values{}.plus("key", keys.member(c.b)).plus("item", item).member(c.b))
}

func sideBySide(fields []versions) (out values) {
	for _, v := range fields {
		if v.single != nil {
			out = append(out, namedValue{v.Field, v.single})
		} else {
			out = out.plus(v.Name+"_1", v.first).plus(v.Name+"_2", v.second)
		}
		if v.changed != nil {
			out = out.plus(v.Name+"_changed", v.changed)
		}
	}
	return out
}

// changes is a collection with an item for each compared field that differs where both sides are there.
func (c reconciliation) changes(fields []versions) *expr.Expr {
	text := column.Conversion{To: column.Text.Type()}
	describe := func(name string, first, second *expr.Expr) *expr.Expr {
		return values{}.plus("field", expr.Text(name)).plus("first", expr.Convert(first, text)).plus("second", expr.Convert(second, text)).member(c.b)
	}
	none := expr.Null(describe("", expr.Text(""), expr.Text("")).Type)
	members := []*expr.Expr{none}
	for _, v := range fields {
		if v.changed != nil && v.single == nil {
			members = append(members, choose(allOf(c.inFirst, c.inSecond, v.changed), describe(v.Name, v.first, v.second), none))
		}
	}
	return expr.Collection(members...)
}

func (c reconciliation) survivors(fields []versions) values {
	scope := c.textOrder().scope(c.b, Stream{})
	out := make(values, len(fields))
	for i, v := range fields {
		if out[i] = (namedValue{v.Field, choose(c.inSecond, v.second, v.first)}); v.single != nil {
			out[i].Value, scope.Fields = v.single, append(scope.Fields, expr.Field{Name: v.Name, Value: v.single})
		}
		scope.Fields = append(scope.Fields, expr.Field{Name: v.Name + "_1", Value: v.first}, expr.Field{Name: v.Name + "_2", Value: v.second})
	}
	for _, row := range c.Fields {
		i := out.index(string(row.Field))
		v, value := fields[i], &out[i].Value
		switch out[i].Empty = false; row.Survivor {
		case "first":
			*value = choose(c.inFirst, v.first, v.second)
		case "first-if-not-null":
			*value = call("Coalesce", v.first, v.second)
		case "second-if-not-null":
			*value = call("Coalesce", v.second, v.first)
		case "higher", "lower":
			better := c.b.try("fields", scope, map[survivorValue]string{"higher": ">", "lower": "<"}[row.Survivor], v.second, v.first)
			*value = choose(better, v.second, call("Coalesce", v.first, v.second))
		case "expression":
			own := scope
			own.Fields = slices.Concat(scope.Fields, []expr.Field{{Name: "$First", Value: v.first}, {Name: "$Second", Value: v.second}})
			*value = typed(c.b.Compile(row.Expression, own))
		}
	}
	return out
}
