package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[unpivot](Kind{
	Name: "unpivot", Title: "Unpivot", Group: Transformations, Page: "Columns to Rows",
	Help:    "Turns columns into rows: each record becomes one for each of some fields, with that field's name and value.",
	Aliases: []string{"melt", "wide to long", "transpose"},
	Example: Example{
		Inputs:   []string{"shop,Jan,Feb\neast,5,7\nwest,,2\n"},
		Settings: "keep: [shop]\nname_as: month\nvalue_as: sold",
		Result:   "shop,month,sold\neast,Jan,5\neast,Feb,7\nwest,Jan,\nwest,Feb,2\n",
	},
})

type unpivot struct {
	Keep      []FieldName `key:"keep" label:"Fields for every record" help:"Left out, all that are not turned into rows."`
	Fields    []FieldName `key:"fields" label:"Fields to turn into rows" help:"Left out, all that are not kept, so next month's column comes along."`
	NameAs    string      `key:"name_as" label:"Name field" default:"name" help:"The field that holds each one's name."`
	ValueAs   string      `key:"value_as" label:"Value field" default:"value" help:"The field that holds its value."`
	AsText    bool        `key:"as_text" label:"Make all values text" help:"For fields that have no type in common."`
	OmitNulls bool        `key:"omit_nulls" label:"Omit nulls" help:"Makes no record of a null."`
}

func (u unpivot) summary() string { return "to " + u.NameAs + ", " + u.ValueAs }

func (u unpivot) lower(b *Builder) {
	in := b.Input("")
	kept, turned := in.Named(u.Keep), in.Named(u.Fields)
	if len(turned) == 0 {
		turned = in.Without(u.Keep...)
	} else if len(kept) == 0 {
		kept = in.Without(u.Fields...)
	}
	if len(turned) == 0 {
		b.Problem("fields", "no field is left to turn into rows")
	}
	if u.NameAs == u.ValueAs {
		b.Problem("value_as", "two fields would be named %s; give one another name", column.Quote(u.NameAs))
	}
	var formulas []plan.Formula
	for _, field := range turned {
		t := field.Type
		if u.AsText {
			t = column.Text.Type()
		}
		formulas = append(formulas, plan.Formula{Field: u.NameAs, Value: expr.Text(field.Name)}, as(field.Named(u.ValueAs), t))
	}
	s, pairs := b.Compute(in, formulas...)
	s, stacked := b.stack(s, "fields", Stream{Fields: turned}.Layout().Names(), slices.Collect(slices.Chunk(pairs, 2)))
	if b.Failed() {
		return
	}
	if u.OmitNulls {
		s, _ = b.Split(s, isNotNull(stacked[1].Value()))
	}
	b.Output("", Stream{Port: s.Port, Fields: slices.Concat(kept, stacked)})
}
