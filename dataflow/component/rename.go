package component

import (
	"slices"

	"sluice/dataflow/column"
)

var _ = declare[rename](Kind{
	Name: "rename", Title: "Rename", Group: Transformations, Page: "New Names",
	Help: "Gives fields new names. All are renamed at once, so two can swap.",
	Example: Example{
		Inputs:   []string{"id,nm\n1,bolt\n"},
		Settings: "fields:\n  - {field: nm, as: name}",
		Result:   "id,name\n1,bolt\n",
	},
})

type rename struct {
	Fields []renaming `key:"fields" label:"Fields to rename" required:"true" help:"One row for each field."`
}

type renaming struct {
	Field FieldName `key:"field" label:"Field" required:"true" help:"The field to rename."`
	As    string    `key:"as" label:"New name" required:"true" help:"Its new name."`
}

func (r rename) summary() string {
	return listed(r.Fields, func(row renaming) string { return string(row.Field) + " to " + row.As })
}

func (r rename) lower(b *Builder) {
	in := b.Input("")
	out := Stream{Port: in.Port, Fields: slices.Clone(in.Fields)}
	for _, row := range r.Fields {
		i := in.index(string(row.Field))
		if out.Fields[i].Name != in.Fields[i].Name {
			b.Problem("fields", "%s is renamed twice", column.Quote(string(row.Field)))
		}
		out.Fields[i].Name = row.As
	}
	b.Output("", out)
}
