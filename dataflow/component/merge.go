package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[merge](Kind{
	Name: "merge", Title: "Merge", Group: Transformations, Page: "Survivors",
	Help:    "Makes one record of all that have the same primary key, in the order in which keys first appear. Each field keeps its first value, unless it has a row of its own.",
	Aliases: []string{"consolidate", "golden record", "survivorship"},
	Example: Example{
		Inputs: []string{"id,list,city,phone\n1,Sales,,555-0100\n1,Marketing,Lyon,555-0199\n"},
		Settings: `keys: [id]
version: list
fields:
  - {field: list, survivor: comma-separated}
  - {field: city, precedence: [Sales], condition: not IsNull($FieldValue)}
  - {field: phone, precedence: [Sales]}`,
		Result: "id,list,city,phone\n1,\"Marketing,Sales\",Lyon,555-0100\n",
	},
})

type merge struct {
	Keys       []FieldName  `key:"keys" label:"Primary key" required:"true" help:"Records with equal values in these fields become one."`
	Version    FieldName    `key:"version" label:"Version field" help:"Tells where or when a record is from. Records are taken in its order; without it, in input order."`
	Descending bool         `key:"version_descending" label:"Version order descending" help:"Takes the highest version first."`
	Fields     []mergeField `key:"fields" label:"Survivors" help:"One row for each field that should not simply keep its first value."`
	grouping
}

type mergeField struct {
	Field      FieldName    `key:"field" label:"Field" required:"true" help:"The field."`
	Survivor   survivorType `key:"survivor" label:"Survivor type" default:"first" help:"Which value is kept. first and last may be null; the others pass over nulls."`
	Precedence []string     `key:"precedence" label:"Precedence" help:"Versions to take before all others, in this order."`
	Condition  Expression   `key:"condition" label:"Condition" names:"$FieldValue" help:"Only records that meet it count for this field. $FieldValue is the field."`
	Expression Expression   `key:"expression" label:"Expression" names:"$FieldValue" help:"What each record gives in place of the field. $FieldValue is the field."`
}

type survivorType string

func (survivorType) Choices() []Choice {
	return choices("first", "First", "last", "Last", "maximum", "Maximum", "minimum", "Minimum", "count", "Count", "sum", "Sum", "comma-separated", "Comma separated values")
}

var survivorFunctions = map[survivorType]plan.Function{
	"first": plan.First, "last": plan.Last, "maximum": plan.Max, "minimum": plan.Min, "count": plan.Count, "sum": plan.Sum, "comma-separated": plan.Concatenate,
}

func (m merge) summary() string { return "by " + names(m.Keys) }

func (m merge) lower(b *Builder) {
	in := b.Input("")
	s, keys := m.group(b, in, in.Named(m.Keys))
	op := plan.Aggregate{Keys: keys, ByCodePoint: m.byCodePoint()}
	var precedences [][]string // of op.Orders
	for _, field := range in.Fields {
		row := m.rowOf(b, field)
		var measure plan.Measure
		s, measure = m.survivorOf(b, s, field, row)
		// A key is the same in all records, unless its case is ignored.
		if m.Version != "" && (m.Case == "false" || !slices.Contains(m.Keys, FieldName(field.Name))) {
			if !slices.ContainsFunc(precedences, equalTo(row.Precedence)) {
				var ordering plan.Ordering
				s, ordering = m.ordering(b, s, row.Precedence)
				precedences, op.Orders = append(precedences, row.Precedence), append(op.Orders, ordering)
			}
			measure.Order = 1 + slices.IndexFunc(precedences, equalTo(row.Precedence))
		}
		op.Measures = append(op.Measures, measure)
	}
	b.Output("", b.aggregate(s, op))
}

func equalTo(list []string) func([]string) bool {
	return func(other []string) bool { return slices.Equal(list, other) }
}

func (m merge) rowOf(b *Builder, field Field) mergeField {
	rows := slices.DeleteFunc(slices.Clone(m.Fields), func(row mergeField) bool { return string(row.Field) != field.Name })
	switch {
	case len(rows) == 0:
		return mergeField{Survivor: "first"}
	case slices.Contains(m.Keys, rows[0].Field):
		b.Problem("fields", "%s is in the primary key, so it needs no survivor", field.Name)
	case len(rows) > 1:
		b.Problem("fields", "%s has two rows", column.Quote(field.Name))
	case len(rows[0].Precedence) > 0 && m.Version == "":
		b.Problem("fields", "%s has a precedence, which needs a version field", field.Name)
	}
	return rows[0]
}

func (m merge) survivorOf(b *Builder, s Stream, field Field, row mergeField) (Stream, plan.Measure) {
	var where plan.Selector
	if row.Condition.Text != "" || row.Expression.Text != "" {
		scope := m.textOrder().scope(b, s)
		scope.Fields = append(scope.Fields, expr.Field{Name: "$FieldValue", Value: field.Value()})
		counts := truth(true)
		if row.Condition.Text != "" {
			var met Field
			s, met = b.value(s, field.Name, b.Condition(row.Condition, scope))
			counts, where = met.Value(), plan.Selector{Column: met.Column, Is: 1}
		}
		if row.Expression.Text != "" {
			s, field = b.value(s, field.Name, call("If", counts, typed(b.Compile(row.Expression, scope))))
		}
	}
	measure := b.measure("fields", survivorFunctions[row.Survivor], field, field.Name)
	measure.Where, measure.Separator = where, ","
	return s, measure
}

// ordering puts the versions of a precedence first, and the others in their own order.
func (m merge) ordering(b *Builder, s Stream, precedence []string) (Stream, plan.Ordering) {
	version, ordering := s.Field(m.Version), m.ascending(nil)
	if len(precedence) > 0 {
		var position Field
		s, position = m.positionIn(b, s, version, "fields", precedence)
		ordering = m.ascending([]int{position.Column})
	}
	ordering.Keys = append(ordering.Keys, plan.SortKey{Column: version.Column, Descending: m.Descending})
	return s, ordering
}
