package component

import (
	"cmp"

	"sluice/dataflow/expr"
)

var _ = declare[distinct](Kind{
	Name: "distinct", Title: "Distinct", Group: Transformations, Page: "Keys",
	Help:    "Keeps one record of each key, in input order. The others go to the output duplicates, unchanged. Null keys are equal.",
	Aliases: []string{"unique", "deduplicate", "remove duplicates", "Dedup"},
	Outputs: []string{"duplicates"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,price\nbolt,3\nnut,1\nbolt,4\n"},
		Settings: "keys: [item]\nkeep: last",
		Result:   "item,price\nnut,1\nbolt,4\n",
	},
})

type distinct struct {
	Keys  []FieldName `key:"keys" members:"true" label:"Key fields" help:"Records with equal values in these fields are duplicates. Without any, all fields count."`
	Keep  survivor    `key:"keep" label:"Keep" default:"first" help:"Which records of each key to keep."`
	Count int         `key:"count" label:"How many of each key" default:"1" when:"keep!=unique" help:"Keeps the first or last few records of each key."`
	grouping
}

type survivor string

func (survivor) Choices() []Choice {
	return []Choice{
		{Value: "first", Label: "The first record"},
		{Value: "last", Label: "The last record"},
		{Value: "unique", Label: "Only keys that occur once"},
	}
}

func (d distinct) summary() string {
	return string(d.Keep) + " by " + cmp.Or(names(d.Keys), "all fields")
}

func (d distinct) lower(b *Builder) {
	if d.Count == 0 {
		b.Problem("count", "keep at least 1 record of each key")
	}
	s, keys := d.group(b, b.Input(""), b.Input("").Chosen(d.Keys))
	var rank, size, keep *expr.Expr
	count := expr.Integer(int64(d.Count))
	switch d.Keep {
	case "first":
		s, rank = b.rank(s, keys)
		keep = call("<=", rank, count)
	case "last":
		s, size = b.groupSize(s, keys)
		s, rank = b.rank(s, keys)
		keep = call("<", call("-", size, rank), count)
	case "unique":
		s, size = b.groupSize(s, keys)
		keep = call("=", size, expr.Integer(1))
	}
	kept, duplicates := b.Split(s, keep)
	b.Output("", kept)
	b.Output("duplicates", duplicates)
}
