package component

import (
	"fmt"

	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// This file has what the kinds share that order records.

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

func sortSummary(keys []sortKey) string {
	return listed(keys, func(key sortKey) string {
		if key.Order == "descending" {
			return string(key.Field) + " descending"
		}
		return string(key.Field)
	})
}

// textOrder is the setting of kinds that order text but match no keys.
type textOrder struct {
	CaseSensitive bool `key:"case_sensitive" label:"Order text by code point" help:"Puts Zoe before apple and Émile last. Otherwise text is ordered as in a dictionary."`
}

func (t textOrder) scope(b *Builder, s Stream) expr.Scope {
	scope := b.Scope(s)
	scope.ByCodePoint = t.CaseSensitive
	return scope
}
