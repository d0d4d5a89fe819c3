package component

import "sluice/dataflow/column"

var _ = declare[sequence](Kind{
	Name: "sequence", Title: "Sequence Generator", Group: Transformations, Page: "Sequence",
	Help:    "Numbers the records, in their order. Every run starts again at the start value.",
	Aliases: []string{"row number", "counter", "id", "auto increment", "SimpleSequence", "PrimitiveSequence", "SIMPLE_SEQUENCE", "PRIMITIVE_SEQUENCE"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"item\nbolt\nnut\n"},
		Settings: "start: 50\nstep: 5",
		Result:   "item,NextVal\nbolt,50\nnut,55\n",
	},
})

type sequence struct {
	Start string `key:"start" label:"Start value" default:"1" help:"The first record's number."`
	Step  string `key:"step" label:"Step" default:"1" help:"What is added for each further record. It may be negative."`
	As    string `key:"as" label:"Output field" default:"NextVal" help:"It replaces an incoming field of that name."`
}

func (s sequence) summary() string { return "from " + s.Start + " by " + s.Step }

func (s sequence) lower(b *Builder) {
	start, step := b.literal("start", column.Integer.Type(), s.Start), b.literal("step", column.Integer.Type(), s.Step)
	if !b.Failed() && (start.Value.IsNull(0) || step.Value.Values[0] == 0) {
		b.Problem("step", "a sequence needs a start, and a step other than 0")
	}
	in, number := b.rank(b.Input(""), nil)
	out, field := b.value(in, s.As, call("+", start, call("*", step, call("-", number, integer(1)))))
	b.Output("", out.With(field))
}
