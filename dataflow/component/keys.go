package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// textOrder is the setting of kinds that order text but match no keys.
type textOrder struct {
	CaseSensitive bool `key:"case_sensitive" label:"Order text by code point" help:"Puts Zoe before apple and Émile last. Otherwise text is ordered as in a dictionary."`
}

func (t textOrder) scope(b *Builder, s Stream) expr.Scope {
	scope := b.Scope(s)
	scope.ByCodePoint = t.CaseSensitive
	return scope
}

// letterCase is the setting of kinds that match keys. Left out, it gives the
// default for matching and the default for ordering, which differ.
type letterCase string

func (letterCase) Choices() []Choice {
	return []Choice{
		{Label: "Must match"},
		{Value: "false", Label: "Is ignored"},
		{Value: "true", Label: "Must match; order by code point"},
	}
}

type matching struct {
	Case letterCase `key:"case_sensitive" label:"Letter case in keys" help:"Keys match exactly unless this is false. Text is ordered as in a dictionary unless it is true."`
}

// keys returns the columns by which records match on some fields.
func (m matching) keys(b *Builder, s Stream, fields []Field) (Stream, []int) {
	formulas := make([]plan.Formula, len(fields))
	for i, field := range fields {
		formulas[i] = plan.Formula{Field: field.Name, Value: field.Value()}
		if m.Case == "false" && field.Type.Kind == column.Text {
			formulas[i].Value = expr.Fold(field.Value())
		}
	}
	s, keys := b.Compute(s, formulas...)
	return s, columnsOf(keys)
}

func (m matching) byCodePoint() bool { return m.Case == "true" }

func (m matching) ascending(keys []int) plan.Ordering {
	ordering := plan.Ordering{ByCodePoint: m.byCodePoint()}
	for _, key := range keys {
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: key})
	}
	return ordering
}

// sorted returns a stream in the order of its keys.
func (m matching) sorted(b *Builder, s Stream, keys []int) Stream {
	if len(keys) == 0 {
		return s
	}
	return s.At(b.Add(plan.Sort{Ordering: m.ascending(keys)}, s.Port).Port(0))
}

type inputOrder string

func (inputOrder) Choices() []Choice {
	return []Choice{
		{Value: "unsorted", Label: "Work with unsorted data"},
		{Value: "sort", Label: "Sort the input by its keys"},
		{Value: "presorted", Label: "The input is presorted by its keys"},
	}
}

// grouping is the settings of kinds that group one input by keys.
type grouping struct {
	InputOrder inputOrder `key:"input_order" label:"Input order" default:"unsorted" help:"With sort, the output is in key order. Presorted promises that the input already is, ascending with nulls last, and a broken promise stops the run."`
	matching
}

// group returns the columns by which records group on some fields, and the
// stream with its order settled.
func (g grouping) group(b *Builder, s Stream, fields []Field) (Stream, []int) {
	s, keys := g.keys(b, s, fields)
	switch g.InputOrder {
	case "sort":
		s = g.sorted(b, s, keys)
	case "presorted":
		s.Port = b.Add(plan.Ordered{Ordering: g.ascending(keys), Advice: g.advice}, s.Port).Port(0)
	}
	return s, keys
}

func (g grouping) advice(otherTextOrderFits bool) string {
	switch {
	case !otherTextOrderFits:
		return "the input is not presorted, so set input_order to unsorted or sort"
	case g.byCodePoint():
		return "the input seems to be in dictionary order, so leave out case_sensitive, or set input_order to unsorted"
	}
	return "the input seems to be ordered by code point, so set case_sensitive: true, or input_order to unsorted"
}

// rank numbers the records of s within their groups, from 1.
func (b *Builder) rank(s Stream, keys []int) (Stream, *expr.Expr) {
	number := expr.Column(len(s.Port.Types()), column.Integer.Type())
	return s.At(b.Add(plan.Rank{Keys: keys}, s.Port).Port(0)), number
}

// groupSize gives each record of s the number of records in its group.
func (b *Builder) groupSize(s Stream, keys []int) (Stream, *expr.Expr) {
	sizes := plan.Aggregate{Keys: keys}
	lookup := plan.Join{LeftKeys: keys, NullsEqual: true}
	for i, key := range keys {
		sizes.Measures = append(sizes.Measures, plan.Measure{Function: plan.First, Column: key})
		lookup.RightKeys = append(lookup.RightKeys, i)
	}
	sizes.Measures = append(sizes.Measures, plan.Measure{Function: plan.Count, Column: -1})
	unmarked := b.Add(plan.Unmark{}, s.Port).Port(0) // or each group would warn of its marked records
	s.Port = b.Add(lookup, s.Port, b.Add(sizes, unmarked).Port(0)).Port(0)
	return s, expr.Column(len(s.Port.Types())-1, column.Integer.Type())
}
