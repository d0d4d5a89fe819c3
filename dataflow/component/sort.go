package component

import (
	"sluice/dataflow/expr"
)

var _ = declare[sorting](Kind{
	Name: "sort", Title: "Sort", Group: Transformations, Page: "Sort Keys",
	Help:    "Orders records by one or more keys. Equal records keep their order, text sorts as in a dictionary, and nulls come last in either direction.",
	Aliases: []string{"order by", "ExtSort", "SortWithinGroups", "EXT_SORT"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,stock\nZinc,5\nbolt,\nanchor,5\nnut,9\n"},
		Settings: "keys:\n  - {field: stock, order: descending}\n  - {field: item}",
		Result:   "item,stock\nnut,9\nanchor,5\nZinc,5\nbolt,\n",
	},
})

type sorting struct {
	Keys     []sortKey `key:"keys" label:"Sort by" required:"true" help:"The first key counts most."`
	Distinct bool      `key:"distinct" label:"Return distinct values only" help:"Keeps only the first record of those with equal keys."`
	sortOptions
}

func (s sorting) summary() string { return sortSummary(s.Keys) }

func (s sorting) lower(b *Builder) {
	in := b.Input("")
	ordering := s.ordering(b, in, s.Keys)
	if s.Distinct {
		ranked, rank := b.rank(in, ordering.Columns())
		in, _ = b.Split(ranked, call("=", rank, expr.Integer(1)))
	}
	b.Output("", b.sort(in, ordering))
}
