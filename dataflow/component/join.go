package component

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[join](Kind{
	Name: "join", Title: "Join", Group: Transformations, Page: "Join Keys",
	Help:    "Pairs the records of two inputs whose keys are equal. The output has the left fields, then the right ones. A right key named like its left key is merged into it, and any other clash gets _2. The right input is held in memory, so put the smaller one there.",
	Aliases: []string{"vlookup", "match", "combine", "HashJoin", "MergeJoin"},
	Inputs:  []string{"left", "right"}, Outputs: []string{"unmatched-left", "unmatched-right"},
	Example: Example{
		Inputs:   []string{"order,shop\n1,7\n2,9\n3,7\n", "shop,city\n7,Lyon\n8,Graz\n"},
		Settings: "type: left\nkeys:\n  - {left: shop, right: shop}",
		Result:   "order,shop,city\n1,7,Lyon\n2,9,\n3,7,Lyon\n",
	},
})

type join struct {
	Type       joinType    `key:"type" label:"Join type" default:"inner" help:"Which records without a match to keep. A cross join pairs every record with every other."`
	Keys       []keyPair   `key:"keys" label:"Keys" required:"true" when:"type!=cross" help:"The fields that must be equal."`
	NullsEqual bool        `key:"nulls_equal" label:"Null keys match" when:"type!=cross" help:"Otherwise a null key matches nothing."`
	SortLeft   bool        `key:"sort_left" label:"Sort left input" when:"type!=cross" help:"Puts the output in key order."`
	SortRight  bool        `key:"sort_right" label:"Sort right input" when:"type!=cross" help:"Puts the unmatched right records in key order."`
	Expect     cardinality `key:"expect" label:"Repeated keys" when:"type!=cross" help:"A key that repeats on both sides multiplies records, and gives a warning. many-to-one stops the run at a key that repeats on the right."`
	matching
}

type keyPair struct {
	Left  FieldName `key:"left" label:"Left" input:"left" required:"true" help:"A field of the left input."`
	Right FieldName `key:"right" label:"Right" input:"right" required:"true" help:"The field of the right input that must equal it."`
}

type joinType string

func (joinType) Choices() []Choice {
	return []Choice{
		{"inner", "Inner", "join-inner"}, {"left", "Left outer", "join-left"}, {"right", "Right outer", "join-right"},
		{"full", "Full outer", "join-full"}, {"cross", "Cross", "join-cross"},
	}
}

type cardinality string

func (cardinality) Choices() []Choice {
	return []Choice{
		{Label: "Warn if on both sides"},
		{Value: "many-to-one", Label: "Not allowed on the right"},
		{Value: "many-to-many", Label: "Expected on both sides"},
	}
}

func (j join) summary() string {
	if len(j.Keys) == 0 {
		return string(j.Type)
	}
	return string(j.Type) + " on " + listed(j.Keys, func(pair keyPair) string { return string(pair.Left) })
}

// propose pairs the fields whose names differ only in case, spaces or underscores.
// Where some of those look like keys, it leaves out the others.
func (j join) propose(b *Builder) {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "")
	var all, likely []dataflow.Value
	for _, left := range b.Input("left").Fields {
		name := strings.ToLower(plain.Replace(left.Name))
		for _, right := range b.Input("right").Fields {
			if name != strings.ToLower(plain.Replace(right.Name)) {
				continue
			}
			pair := dataflow.Value{}.With("left", dataflow.Text(left.Name)).With("right", dataflow.Text(right.Name))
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

func (j join) lower(b *Builder) {
	if j.Type == "cross" && len(j.Keys) > 0 {
		b.Problem("keys", "a cross join has no keys; remove them, or choose another type")
	}
	op := plan.Join{
		KeepLeft: j.Type == "left" || j.Type == "full", KeepRight: j.Type == "right" || j.Type == "full", NullsEqual: j.NullsEqual,
	}
	if j.Expect == "many-to-one" {
		op.Repeats = plan.RefuseRepeats
	} else if j.Expect == "" && j.Type != "cross" {
		op.Repeats = plan.WarnOfRepeats
	}
	leftKeys, rightKeys := j.comparableKeys(b)
	if b.Failed() {
		return
	}
	left, right := b.Input("left"), b.Input("right")
	left, op.LeftKeys = j.side(b, left, leftKeys, j.SortLeft)
	right, op.RightKeys = j.side(b, right, rightKeys, j.SortRight)
	node := b.Add(op, left.Port, right.Port)
	b.Output("", j.fields(b, left.At(node.Port(0)), right, len(left.Port.Types()), op.KeepRight))
	b.Output("unmatched-left", left.At(node.Port(plan.UnmatchedLeft)))
	b.Output("unmatched-right", right.At(node.Port(plan.UnmatchedRight)))
}

// comparableKeys returns both sides' keys, each pair in one type.
func (j join) comparableKeys(b *Builder) (left, right []plan.Formula) {
	for _, pair := range j.Keys {
		l, r := b.Input("left").Field(pair.Left), b.Input("right").Field(pair.Right)
		common, _ := column.Common(l.Type, r.Type)
		if common.Kind == column.Decimal && l.Type != r.Type {
			common = column.Decimal.Type()
		}
		if !column.Lossless(l.Type, common) || !column.Lossless(r.Type, common) {
			b.Problem("keys", "the left key %s is %s, but the right key %s is %s; convert one of them first",
				l.Name, l.Type.Kind.Phrase(), r.Name, r.Type.Kind.Phrase())
			continue
		}
		left = append(left, plan.Formula{Field: l.Name, Value: expr.Convert(l.Value(), column.Conversion{To: common})})
		right = append(right, plan.Formula{Field: r.Name, Value: expr.Convert(r.Value(), column.Conversion{To: common})})
	}
	return left, right
}

func (j join) side(b *Builder, s Stream, formulas []plan.Formula, sort bool) (Stream, []int) {
	s, fields := b.Compute(s, formulas...)
	s, keys := j.keys(b, s, fields)
	if sort {
		s = j.sorted(b, s, keys)
	}
	return s, keys
}

// fields adds the right input's fields, whose columns start at offset, to the left's.
func (j join) fields(b *Builder, out, right Stream, offset int, keepsRight bool) Stream {
	left, taken := out.Layout(), slices.Concat(out.Layout(), right.Layout())
	var merged []plan.Formula
	for _, field := range right.Fields {
		field.Column += offset
		name := FieldName(field.Name)
		if slices.Contains(j.Keys, keyPair{name, name}) {
			if keepsRight {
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
	out, keys := b.Compute(out, merged...)
	return out.With(keys...)
}
