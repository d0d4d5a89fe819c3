package component

import (
	"fmt"

	"sluice/dataflow/expr"
)

var _ = declare[sample](Kind{
	Name: "sample", Title: "Sample", Group: Transformations, Page: "Sample",
	Help:    "Keeps some of the records, in input order. The others go to the output rejected.",
	Aliases: []string{"top", "head", "limit", "skip", "random"},
	Outputs: []string{"rejected"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"n\n1\n2\n3\n4\n5\n"},
		Settings: "method: every\ncount: 2",
		Result:   "n\n2\n4\n",
	},
})

type sample struct {
	Method  sampleMethod `key:"method" label:"Keep" default:"first" help:"Which records to keep."`
	Count   int          `key:"count" label:"N" required:"true" when:"method!=random" help:"The number of records."`
	GroupBy []FieldName  `key:"group_by" label:"In each group of" when:"method!=random" help:"Counts anew for each combination of these fields."`
	Share   string       `key:"share" label:"Share" required:"true" when:"method=random" help:"Each record's chance, from 0 to 1."`
	Seed    int          `key:"seed" label:"Seed" default:"1" when:"method=random" help:"The same seed keeps the same positions, on every machine."`
}

type sampleMethod string

func (sampleMethod) Choices() []Choice {
	return choices("first", "The first N", "after", "All after the first N", "every", "Every Nth", "random", "A random share")
}

func (s sample) summary() string {
	if s.Method == "random" {
		return "random " + s.Share
	}
	return fmt.Sprint(s.Method, " ", s.Count)
}

func (s sample) lower(b *Builder) {
	in, number := b.rank(b.Input(""), columnsOf(b.Input("").Named(s.GroupBy)))
	var keep *expr.Expr
	switch s.Method {
	case "first":
		keep = call("<=", number, integer(s.Count))
	case "after":
		keep = call(">", number, integer(s.Count))
	case "every":
		if s.Count == 0 {
			b.Problem("count", "every Nth needs N from 1 up")
		}
		keep = call("=", call("%", number, integer(s.Count)), integer(0))
	case "random":
		keep = chance(b.share("share", s.Share), integer(s.Seed), number)
	}
	kept, rejected := b.Split(in, keep)
	b.Output("", kept)
	b.Output("rejected", rejected)
}
