package component

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/plan"
)

// This file has what the kinds share that join the inputs left and right.

type keyPair struct {
	Left  FieldName `key:"left" members:"true" label:"Left" input:"left" required:"true" help:"A field of the left input."`
	Right FieldName `key:"right" members:"true" label:"Right" input:"right" required:"true" help:"The field of the right input that must equal it."`
}

// proposePairs pairs the fields whose names differ only in case, spaces or underscores.
// Where some of those look like keys, it leaves out the others.
func proposePairs(b *Builder) {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "")
	var all, likely []dataflow.Value
	for _, left := range b.Input("left").Fields {
		name := strings.ToLower(plain.Replace(left.Name))
		for _, right := range b.Input("right").Fields {
			if name != strings.ToLower(plain.Replace(right.Name)) {
				continue
			}
			pair := dataflow.Value{}.With("left", LiteralValue(left.Name)).With("right", LiteralValue(right.Name))
			all = append(all, pair)
			if slices.ContainsFunc([]string{"id", "key", "code", "number", "no"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
				likely = append(likely, pair)
			}
		}
	}
	if len(likely) > 0 {
		all = likely
	}
	if len(all) > 0 {
		b.Propose("keys", dataflow.ListOf(all...))
	}
}

// pairing prepares a join of the inputs left and right.
func (m matching) pairing(b *Builder, keys []keyPair) pairing {
	left, right := b.Input("left"), b.Input("right")
	leftKeys, rightKeys := fieldsOfPairs(keys, left, right)
	p := m.pair(b, left, right, leftKeys, rightKeys)
	p.Unmatched = true
	return p
}

// merged returns the left fields and then the right ones, with equally named keys as one.
func (j joined) merged(b *Builder, keys []keyPair) Stream {
	out := j.left
	left, taken := out.Layout(), slices.Concat(out.Layout(), j.right.Layout())
	var merged []plan.Formula
	for _, field := range j.right.Fields {
		name := FieldName(field.Name)
		if slices.Contains(keys, keyPair{name, name}) {
			if j.keepsRight {
				merged = append(merged, plan.Formula{Field: field.Name, Value: call("Coalesce", out.Field(name).Value(), field.Value())})
			}
			continue
		}
		if left.Index(field.Name) >= 0 {
			field.Name = taken.UnusedName(field.Name)
			taken = append(taken, field.Field)
		}
		out = out.With(field)
	}
	out, fields := b.Compute(out, merged...)
	return out.With(fields...)
}

func fieldsOfPairs(keys []keyPair, left, right Stream) (leftKeys, rightKeys []Field) {
	for _, pair := range keys {
		leftKeys, rightKeys = append(leftKeys, left.Field(pair.Left)), append(rightKeys, right.Field(pair.Right))
	}
	return leftKeys, rightKeys
}

func leftNames(keys []keyPair) string {
	return listed(keys, func(pair keyPair) string { return string(pair.Left) })
}
