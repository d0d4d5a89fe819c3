package component

import (
	"fmt"

	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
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

// sortOptions are those of every kind that has sort keys.
type sortOptions struct {
	NullsLowest bool `key:"nulls_lowest" label:"Treat null as the lowest value" help:"Nulls come first when ascending, and last when descending."`
	textOrder
}

func (o sortOptions) ordering(b *Builder, s Stream, keys []sortKey) plan.Ordering {
	ordering := plan.Ordering{NullsLowest: o.NullsLowest, ByCodePoint: o.CaseSensitive}
	for _, key := range keys {
		if kind := s.Field(key.Field).Type.Kind; kind.IsNested() {
			b.Problem("", "%s is %s, which has no order; sort by one of its fields, or by a field computed from it", key.Field, kind.Phrase())
		}
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: s.Field(key.Field).Column, Descending: key.Order == "descending"})
	}
	return ordering
}

// promised passes on records that must be in an order already.
func (o sortOptions) promised(b *Builder, s Stream, keys []sortKey, strict bool, what string) Stream {
	return s.At(b.Add(plan.Ordered{
		Ordering: o.ordering(b, s, keys), Strict: strict, Advice: what + " is not sorted by these keys",
		TextAdvice: fmt.Sprintf("%s orders text the other way, so set case_sensitive: %t, or sort it first", what, !o.CaseSensitive),
	}, s.Port).Port(0))
}

type sortKey struct {
	Field FieldName `key:"field" members:"true" label:"Field" required:"true" help:"The field to sort by."`
	Order direction `key:"order" label:"Order" default:"ascending" help:"Smallest or largest first."`
}

type direction string

func (direction) Choices() []Choice {
	return []Choice{{Value: "ascending", Label: "Ascending"}, {Value: "descending", Label: "Descending"}}
}

func (s sorting) summary() string { return sortSummary(s.Keys) }

func sortSummary(keys []sortKey) string {
	return listed(keys, func(key sortKey) string {
		if key.Order == "descending" {
			return string(key.Field) + " descending"
		}
		return string(key.Field)
	})
}

func (s sorting) lower(b *Builder) {
	in := b.Input("")
	ordering := s.ordering(b, in, s.Keys)
	if s.Distinct {
		ranked, rank := b.rank(in, ordering.Columns())
		in, _ = b.Split(ranked, call("=", rank, expr.Integer(1)))
	}
	b.Output("", b.sort(in, ordering))
}
