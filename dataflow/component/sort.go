package component

import (
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[sorting](Kind{
	Name: "sort", Title: "Sort", Group: Transformations, Page: "Sort Keys",
	Help:    "Orders records by one or more keys. Equal records keep their order, text sorts as in a dictionary, and nulls come last in either direction.",
	Aliases: []string{"order by", "ExtSort"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,stock\nZinc,5\nbolt,\nanchor,5\nnut,9\n"},
		Settings: "keys:\n  - {field: stock, order: descending}\n  - {field: item}",
		Result:   "item,stock\nnut,9\nanchor,5\nZinc,5\nbolt,\n",
	},
})

type sorting struct {
	Keys        []sortKey `key:"keys" label:"Sort by" required:"true" help:"The first key counts most."`
	Distinct    bool      `key:"distinct" label:"Return distinct values only" help:"Keeps only the first record of those with equal keys."`
	NullsLowest bool      `key:"nulls_lowest" label:"Treat null as the lowest value" help:"Nulls come first when ascending, and last when descending."`
	textOrder
}

type sortKey struct {
	Field FieldName `key:"field" label:"Field" required:"true" help:"The field to sort by."`
	Order direction `key:"order" label:"Order" default:"ascending" help:"Smallest or largest first."`
}

type direction string

func (direction) Choices() []Choice {
	return []Choice{{Value: "ascending", Label: "Ascending"}, {Value: "descending", Label: "Descending"}}
}

func (s sorting) summary() string {
	return listed(s.Keys, func(key sortKey) string {
		if key.Order == "descending" {
			return string(key.Field) + " descending"
		}
		return string(key.Field)
	})
}

func (s sorting) lower(b *Builder) {
	in := b.Input("")
	ordering := plan.Ordering{NullsLowest: s.NullsLowest, ByCodePoint: s.CaseSensitive}
	var keys []int
	for _, key := range s.Keys {
		keys = append(keys, in.Field(key.Field).Column)
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: keys[len(keys)-1], Descending: key.Order == "descending"})
	}
	if s.Distinct {
		ranked, rank := b.rank(in, keys)
		in, _ = b.Split(ranked, call("=", rank, expr.Integer(1)))
	}
	b.Output("", in.At(b.Add(plan.Sort{Ordering: ordering}, in.Port).Port(0)))
}
