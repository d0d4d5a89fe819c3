package component

var _ = declare[filter](Kind{
	Name: "filter", Title: "Filter", Group: Transformations, Page: "Condition",
	Help:    "Keeps the records for which a condition holds. All the others go to the output rejected.",
	Aliases: []string{"where", "ExtFilter", "EXT_FILTER"},
	Outputs: []string{"rejected"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,region,amount\nbolt,WA,12\nnut,,30\nwasher,OR,4\n"},
		Settings: `condition: region <> "WA" and amount > 5`,
		Result:   "item,region,amount\nnut,,30\n",
	},
})

type filter struct {
	Condition Expression `key:"condition" label:"Keep records where" required:"true" help:"An expression that is true or false."`
	textOrder
}

func (f filter) summary() string { return f.Condition.Text }

func (f filter) lower(b *Builder) {
	in := b.Input("")
	kept, rejected := b.Split(in, b.Condition(f.Condition, f.scope(b, in)))
	b.Output("", kept)
	b.Output("rejected", rejected)
}
