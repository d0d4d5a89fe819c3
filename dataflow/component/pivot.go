package component

import (
	"cmp"
	"slices"

	"sluice/dataflow/plan"
)

var _ = declare[pivot](Kind{
	Name: "pivot", Title: "Pivot", Group: Transformations, Page: "Crosstab",
	Help:    "Makes a crosstab: a record for each key, a column for each listed value of a field, and an aggregate in each cell. A value that is not listed is a record error, unless there is a column for others.",
	Aliases: []string{"crosstab", "pivot table", "long to wide"},
	Example: Example{
		Inputs:   []string{"shop,month,sold\neast,Jan,5\neast,Jan,1\nwest,Feb,2\neast,Mar,4\n"},
		Settings: "keys: [shop]\ncolumn: month\nvalues: [Jan, Feb]\nothers: Later\nfield: sold",
		Result:   "shop,Jan,Feb,Later\neast,6,,4\nwest,,2,\n",
	},
})

type pivot struct {
	Keys     []FieldName  `key:"keys" label:"Rows" help:"One record for each combination of these fields. Without any, there is one record."`
	Column   FieldName    `key:"column" label:"Columns from" required:"true" help:"The field whose values become columns."`
	Values   []string     `key:"values" label:"Column values" required:"true" fill:"column" help:"The columns, in order. They are saved, so the output's fields never change by themselves."`
	Others   string       `key:"others" label:"Column for other values" help:"The name of a last column for null and for values that are not listed."`
	Field    FieldName    `key:"field" label:"Cells from" help:"The field to sum up. count without one counts records."`
	Function cellFunction `key:"function" label:"Function" default:"sum" help:"What each cell holds. Without records it is null, or for a count 0."`
	Total    string       `key:"total" label:"Column for the row's total" help:"The name of a last column with the function of all the row's records."`
	grouping
}

type cellFunction plan.Function

func (cellFunction) Choices() []Choice { return function("").Choices()[1:] }

func (p pivot) summary() string { return string(p.Function) + " by " + string(p.Column) }

func (p pivot) lower(b *Builder) {
	in := b.Input("")
	field, driver := Field{Column: -1}, in.Field(p.Column)
	if p.Field != "" {
		field = in.Field(p.Field)
	} else if plan.Function(p.Function) != plan.Count {
		b.Problem("field", "%s needs a field", p.Function)
		return
	}
	s, keys := p.group(b, in, in.Named(p.Keys))
	s, position := p.positionIn(b, s, driver, "values", p.Values)
	columns := p.Values
	if p.Others == "" {
		s = b.mark(s, call("IsNull", position.Value()), fault, driver.Name, "%s is a new value; add it to values, or name a column for others", []Field{driver})
	} else {
		columns = append(slices.Clip(columns), p.Others)
		s, position = b.value(s, "", call("Coalesce", position.Value(), integer(len(columns))))
	}
	op := plan.Aggregate{Keys: keys, Measures: firsts(in.Named(p.Keys)), ByCodePoint: p.byCodePoint()}
	cell := b.measure("field", plan.Function(p.Function), field, p.Total)
	for i, name := range columns {
		measure := cell
		measure.Field, measure.Where = cmp.Or(name, "(empty)"), plan.Selector{Column: position.Column, Is: i + 1}
		op.Measures = append(op.Measures, measure)
	}
	if p.Total != "" {
		var placed Field // a record that passes with a new value is in no cell
		s, placed = b.value(s, "", isNotNull(position.Value()))
		cell.Where = plan.Selector{Column: placed.Column, Is: 1}
		op.Measures = append(op.Measures, cell)
	}
	b.Output("", b.aggregate(s, op))
}
