package component

import (
	"cmp"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[convert](Kind{
	Name: "convert", Title: "Convert", Group: Transformations, Page: "Conversions", HandsOnFields: true,
	Help:    "Changes the types of fields, in place or as new last fields. A value that the new type cannot hold exactly is a record error, unless rounding is allowed.",
	Aliases: []string{"cast", "parse", "change type", "format"},
	Example: Example{
		Inputs: []string{"day,amount\n05/03/24,1.005\n06/03/24,2.500\n"},
		Settings: `fields:
  - {field: day, type: date, format: dd/MM/yy}
  - {field: amount, as: rounded, type: decimal, scale: 2, round: true}`,
		Result: "day,amount,rounded\n2024-03-05,1.005,1.01\n2024-03-06,2.500,2.50\n",
	},
})

type convert struct {
	Fields []conversion `key:"fields" label:"Fields to convert" required:"true" help:"One row for each conversion."`
}

type conversion struct {
	Field FieldName `key:"field" label:"Field" required:"true" help:"The field to convert."`
	fieldType
	Round bool   `key:"round" label:"Round" help:"Rounds half away from zero to fit the type, and drops the time from a date."`
	As    string `key:"as" label:"As new field" help:"Adds the result as a last field of this name, and leaves the field as it is."`
}

func (c convert) summary() string {
	return listed(c.Fields, func(row conversion) string { return string(row.Field) + " to " + string(row.Type) })
}

func (c convert) lower(b *Builder) {
	in := b.Input("")
	var formulas []plan.Formula
	made := map[string]bool{}
	for _, row := range c.Fields {
		field := in.Field(row.Field)
		name := cmp.Or(row.As, field.Name)
		if _, taken := in.Find(name); made[name] || taken && name != field.Name {
			b.Problem("fields", "two fields would be named %s; give one another name", column.Quote(name))
		}
		made[name] = true
		conversion, err := row.conversion(field.Type.Kind)
		conversion.Round = row.Round
		value := expr.Null(conversion.To)
		if err != nil {
			b.Problem("fields", "%s: %v", field.Name, err)
		} else {
			value = expr.Convert(field.Value(), conversion)
		}
		formulas = append(formulas, plan.Formula{Field: field.Name, Value: value})
	}
	out, converted := b.Compute(in, formulas...)
	for i, row := range c.Fields {
		out = out.With(converted[i].Named(cmp.Or(row.As, string(row.Field))))
	}
	b.Output("", out)
}
