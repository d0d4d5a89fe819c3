package component

var _ = declare[selection](Kind{
	Name: "select", Title: "Select", Group: Transformations, Page: "Fields",
	Help:    "Keeps the chosen fields, in the chosen order.",
	Aliases: []string{"columns", "drop", "remove fields", "reorder"},
	Example: Example{
		Inputs:   []string{"id,name,note\n1,bolt,zinc\n"},
		Settings: "fields: [name, id]",
		Result:   "name,id\nbolt,1\n",
	},
})

type selection struct {
	Fields []FieldName `key:"fields" members:"true" label:"Fields to keep" required:"true" help:"The fields to hand on, in order."`
}

func (s selection) summary() string { return names(s.Fields) }

func (s selection) lower(b *Builder) {
	in := b.Input("")
	b.Output("", Stream{Port: in.Port, Fields: in.Chosen(s.Fields)})
}
