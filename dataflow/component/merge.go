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

// A pass is the measures that take a group's records in one order.
type pass struct {
	precedence []string
	measures   []plan.Measure
}

func (m merge) lower(b *Builder) {
	in := b.Input("")
	s, keys := m.group(b, in, in.Named(m.Keys))
	s, group := b.number(s, plan.GroupNumber, keys...)
	passes := []pass{{}}
	for _, field := range in.Fields {
		row := m.rowOf(b, field)
		var measure plan.Measure
		s, measure = m.survivorOf(b, s, field, row)
		at := slices.IndexFunc(passes, func(p pass) bool { return slices.Equal(p.precedence, row.Precedence) })
		if at < 0 {
			at, passes = len(passes), append(passes, pass{precedence: row.Precedence})
		}
		passes[at].measures = append(passes[at].measures, measure)
	}
	if b.Failed() {
		return
	}
	out, number := m.sumUp(b, s, group, passes[0])
	for _, p := range passes[1:] {
		more, otherNumber := m.sumUp(b, b.unmarked(s), group, p)
		j := b.join(pairing{out, more, plan.Join{LeftKeys: []int{number}, RightKeys: []int{otherNumber}}})
		out = j.left.With(j.right.Fields...)
	}
	var ordered []Field
	for _, field := range in.Fields {
		ordered = append(ordered, out.Field(FieldName(field.Name)))
	}
	b.Output("", Stream{out.Port, ordered})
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
		scope := b.Scope(s)
		scope.ByCodePoint = m.byCodePoint()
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

// sumUp returns one record for each group, in their order, and the column of its number.
func (m merge) sumUp(b *Builder, s Stream, group Field, p pass) (Stream, int) {
	if m.Version != "" {
		version := s.Field(m.Version)
		ordering := m.ascending([]int{group.Column})
		if len(p.precedence) > 0 {
			var position Field
			s, position = m.positionIn(b, s, version, "fields", p.precedence)
			ordering.Keys = append(ordering.Keys, plan.SortKey{Column: position.Column})
		}
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: version.Column, Descending: m.Descending})
		s = b.sort(s, ordering)
	}
	measures := slices.Concat(p.measures, firsts([]Field{group.Named("group")}))
	out := b.aggregate(s, plan.Aggregate{Keys: []int{group.Column}, Measures: measures, ByCodePoint: m.byCodePoint()})
	out.Fields = out.Fields[:len(p.measures)]
	return out, len(p.measures)
}
