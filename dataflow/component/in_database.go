package component

// This file has Join in Database.

import (
	"fmt"
	"maps"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

type inDatabase struct {
	InDatabase bool `key:"in_database" label:"Join in database" help:"For inputs straight from database sources on one connection. The records are the same, and those without a match are not fetched unless their output is linked."`
}

func (i inDatabase) pushes(b *Builder) bool {
	b.result.Partial = i.InDatabase
	return i.InDatabase && !b.env.Whole
}

// sideOf returns an input as the database has it, or reports why it does not.
func sideOf(b *Builder, input string, keys []Field) (side database.Side, ok bool) {
	s := b.Input(input)
	scan, _ := s.Port.Node.Op.(plan.Scan)
	if side.Selection, ok = scan.Source.(database.Selection); !ok {
		return side, notInDatabase(b, "the input %s does not come straight from a database source, or has a rule for errors or a change of type on its way", input)
	}
	side.Layout = nil
	for _, field := range s.Fields {
		side.Layout = append(side.Layout, scan.Layout[field.Column])
	}
	for _, key := range keys {
		side.Keys = append(side.Keys, s.index(key.Name))
	}
	b.result.Spares = append(b.result.Spares, s.Port.Node)
	return side, !slices.Contains(side.Keys, -1) || notInDatabase(b, "a key is no column of the input %s", input)
}

func notInDatabase(b *Builder, cause string, args ...any) bool {
	b.Problem("in_database", "the database cannot do this join: %s", fmt.Sprintf(cause, args...))
	return false
}

// joinable completes a join of two inputs, and reports whether the database can do it.
func (m matching) joinable(b *Builder, j *database.Join, left, right string, leftKeys, rightKeys []Field) bool {
	var first, second bool
	j.Left, first = sideOf(b, left, leftKeys)
	j.Right, second = sideOf(b, right, rightKeys)
	switch {
	case !first || !second:
		return false
	case j.Left.System() != j.Right.System():
		return notInDatabase(b, "one input is in %v, and the other in %v", j.Left.DB, j.Right.DB)
	case m.Case == "false":
		return notInDatabase(b, "it does not ignore letter case as Sluice does")
	}
	for i, key := range leftKeys {
		if x, y := key.Type.Kind, rightKeys[i].Type.Kind; x != y && (!x.IsNumber() || !y.IsNumber()) {
			return notInDatabase(b, "%s is %s, but %s is %s", key.Name, x.Phrase(), rightKeys[i].Name, y.Phrase())
		}
	}
	if err := b.verify(j.Left.Connection, j.Check); err != nil && b.changesBefore(j.Left.System()) == nil {
		return notInDatabase(b, "%v", err)
	}
	return true
}

// pushDown returns the pairs as the database makes them, if the join asks for that.
func (j join) pushDown(b *Builder, p pairing) (joined, bool) {
	left, right := b.Input("left"), b.Input("right")
	leftKeys, rightKeys := fieldsOfPairs(j.Keys, left, right)
	there := database.Join{KeepLeft: p.KeepLeft, KeepRight: p.KeepRight, NullsEqual: p.NullsEqual}
	if !j.pushes(b) || !j.joinable(b, &there, "left", "right", leftKeys, rightKeys) {
		return joined{}, false
	} else if j.SortLeft || j.SortRight {
		return joined{}, notInDatabase(b, "it does not order text as Sluice does; sort after the join")
	}
	use := useOf(there.Left.DB, "a join", plan.Reads)
	if p.Repeats != plan.AllowRepeats {
		keys := b.fetch(there.Repeated(p.Repeats == plan.WarnOfRepeats), Stream{Fields: rightKeys}.Layout(), use)
		keys = b.aggregate(keys, plan.Aggregate{Measures: append(firsts(keys.Fields), recordCount)})
		how, cause := warning, "a key such as %s occurs more than once on both sides, which multiplies records; if that is meant, set expect: many-to-many"
		if p.Repeats == plan.RefuseRepeats {
			how, cause = fatal, "the key %s occurs more than once in "+p.Right
		}
		keys = b.mark(keys, call(">", keys.Fields[len(rightKeys)].Value(), integer(0)), how, "", cause, keys.Fields[:len(rightKeys)])
		b.result.Checks = append(b.result.Checks, keys.Port.Node)
	}
	port := b.fetch(there.Pairs(), slices.Concat(left.Layout(), right.Layout()), use).Port
	side := func(first int, layout column.Layout) Stream {
		return Stream{Port: port, Fields: fieldsFrom(first, layout)}
	}
	return joined{left: side(0, left.Layout()), right: side(len(left.Fields), right.Layout()), keepsRight: p.KeepRight}, true
}

// matchedInDatabase returns the inputs with only the records that the database finds a parent for.
func (t treeJoin) matchedInDatabase(b *Builder) map[string]Stream {
	inputs := maps.Clone(b.inputs)
	for _, node := range t.Nodes {
		var there database.Join
		if child := b.Input(node.Input); t.joinable(b, &there, node.Input, node.Under, child.Named(node.Keys), node.parentKeys(b, b.Input(node.Under))) {
			inputs[node.Input] = b.fetch(there.Matched(), child.Layout(), useOf(there.Left.DB, "a join", plan.Reads))
		}
	}
	return inputs
}
