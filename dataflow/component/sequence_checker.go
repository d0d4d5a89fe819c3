package component

var _ = declare[sequenceChecker](Kind{
	Name: "sequence-checker", Title: "Sequence Checker", Group: Transformations, Page: "Sort Keys",
	Help:    "Passes records on, and stops the run at the first that is out of order or, if keys must be unique, repeated.",
	Aliases: []string{"is sorted", "check order", "SequenceChecker", "SEQUENCE_CHECKER"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"invoice\n1\n2\n4\n"},
		Settings: "keys:\n  - {field: invoice}\nunique: true",
		Result:   "invoice\n1\n2\n4\n",
	},
})

type sequenceChecker struct {
	Keys   []sortKey `key:"keys" label:"Sorted by" required:"true" help:"The order that the records must have. The first key counts most."`
	Unique bool      `key:"unique" label:"Keys must be unique" help:"Also stops at a key that equals the one before it."`
	sortOptions
}

func (c sequenceChecker) summary() string { return sortSummary(c.Keys) }

func (c sequenceChecker) lower(b *Builder) {
	b.Output("", c.promised(b, b.Input(""), c.Keys, c.Unique, "the input"))
}
