package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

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
		formulas[i] = plan.Formula{Field: field.Name, Value: m.folded(field.Value())}
	}
	s, keys := b.Compute(s, formulas...)
	return s, columnsOf(keys)
}

// folded returns a value as it is matched.
func (m matching) folded(e *expr.Expr) *expr.Expr {
	if m.Case == "false" && e.Type.Kind == column.Text {
		return expr.Fold(e)
	}
	return e
}

func (m matching) byCodePoint() bool { return m.Case == "true" }

func (m matching) textOrder() textOrder { return textOrder{m.byCodePoint()} }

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
	return b.sort(s, m.ascending(keys))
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
		b.presorted = new(plan.Presorted)
		s = g.promised(b, s, keys, "the input", "set input_order to unsorted or sort")
	}
	return s, keys
}

// promised passes on records that must be in the order of their keys. remedy says how to take the promise back.
func (m matching) promised(b *Builder, s Stream, keys []int, what, remedy string) Stream {
	if len(keys) == 0 {
		return s
	}
	op := plan.Ordered{Ordering: m.ascending(keys), Advice: what + " is not presorted, so " + remedy}
	if op.TextAdvice = what + " seems to be ordered by code point, so set case_sensitive: true, or " + remedy; m.byCodePoint() {
		op.TextAdvice = what + " seems to be in dictionary order, so leave out case_sensitive, or " + remedy
	}
	return s.At(b.Add(op, s.Port).Port(0))
}

// presortedInputs is the setting of kinds that match two inputs by keys.
type presortedInputs struct {
	Presorted bool `key:"presorted" label:"Inputs are presorted by their keys" help:"Promises that both are, ascending with nulls last, so that neither is held in memory. A broken promise stops the run."`
}

// keep checks the promise, if it was given, for the operations that follow.
func (o presortedInputs) keep(b *Builder, m matching, p pairing, left, right string) pairing {
	if o.Presorted {
		b.presorted = new(plan.Presorted)
		p.left = m.promised(b, p.left, p.LeftKeys, left, "leave out presorted")
		p.right = m.promised(b, p.right, p.RightKeys, right, "leave out presorted")
	}
	return p
}

// comparable returns two fields in one type, in which both keep their values.
func (b *Builder) comparable(setting string, x, y Field) (first, second plan.Formula) {
	switch {
	case x.Empty:
		return as(x, y.Type), as(y, y.Type)
	case y.Empty:
		return as(x, x.Type), as(y, x.Type)
	}
	common, _ := column.Common(x.Type, y.Type)
	if common.Kind == column.Decimal && x.Type != y.Type {
		common = column.Decimal.Type()
	}
	if !column.Lossless(x.Type, common) || !column.Lossless(y.Type, common) {
		b.Problem(setting, "%s is %s on one side, but %s is %s on the other; convert one of them first",
			x.Name, x.Type.Kind.Phrase(), y.Name, y.Type.Kind.Phrase())
		return plan.Formula{Value: x.Value()}, plan.Formula{Value: expr.Null(x.Type)}
	}
	c := column.Conversion{To: common}
	return plan.Formula{Field: x.Name, Value: expr.Convert(x.Value(), c)}, plan.Formula{Field: y.Name, Value: expr.Convert(y.Value(), c)}
}

// A pairing is two streams on their way to a join.
type pairing struct {
	left, right Stream
	plan.Join
}

// pair prepares a join in which each left key must equal its right key.
func (m matching) pair(b *Builder, left, right Stream, leftKeys, rightKeys []Field) pairing {
	lefts, rights := make([]plan.Formula, len(leftKeys)), make([]plan.Formula, len(leftKeys))
	for i := range leftKeys {
		lefts[i], rights[i] = b.comparable("keys", leftKeys[i], rightKeys[i])
	}
	var p pairing
	left, leftKeys = b.Compute(left, lefts...)
	right, rightKeys = b.Compute(right, rights...)
	p.left, p.LeftKeys = m.keys(b, left, leftKeys)
	p.right, p.RightKeys = m.keys(b, right, rightKeys)
	return p
}

// sameNamed returns the fields of another stream that are named like some keys.
func (b *Builder) sameNamed(keys []FieldName, other Stream, what string) []Field {
	fields := make([]Field, len(keys))
	for i, key := range keys {
		var found bool
		if fields[i], found = other.Find(string(key)); !found {
			b.Problem("keys", "%s", Unknown(what+" field", string(key), other.Layout().Names()))
		}
	}
	return fields
}

// differs is a condition that two values are not the same. Nulls are the same.
func (m matching) differs(b *Builder, setting string, x, y Field) *expr.Expr {
	first, second := b.comparable(setting, x, y)
	return call("<>", m.folded(first.Value), m.folded(second.Value))
}
