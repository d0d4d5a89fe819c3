package component

var _ = declare[union](Kind{
	Name: "union", Title: "Union", Group: Transformations, Page: "Inputs",
	Help:      "Hands on all records of its first input, then of the second, and so on. Fields are matched by name, and one that an input lacks is null, or its default in the layout.",
	Aliases:   []string{"append", "stack", "Concatenate", "SimpleGather", "SIMPLE_GATHER"},
	MorePorts: severalInputsHelp, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"name,city\nAna,Lyon\n", "name,phone\nBo,555-0100\n"},
		Settings: "source_field: list",
		Result:   "name,city,phone,list\nAna,Lyon,,input-1\nBo,,555-0100,input-2\n",
	},
})

type union struct {
	severalInputs
	SourceField string `key:"source_field" label:"Add the input's name as" help:"The name of a last field that tells which input a record came from."`
}

func (u union) summary() string { return "all records, fields by name" }

func (u union) lower(b *Builder) {
	streams := make([]Stream, len(b.ports.Inputs))
	for i, name := range b.ports.Inputs {
		streams[i] = b.Input(name)
	}
	out := b.unite(streams, u.SourceField)
	b.noticeNearNames(out.Layout())
	b.Output("", out)
}
