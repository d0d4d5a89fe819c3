package component

import (
	"sluice/dataflow/plan"
)

var _ = declare[join](Kind{
	Name: "join", Title: "Join", Group: Transformations, Page: "Join Keys", HandsOnFields: true,
	Help:    "Pairs the records of two inputs whose keys are equal. The output has the left fields, then the right ones. A right key named like its left key is merged into it, and any other clash gets _2. The right input is held in memory, so put the smaller one there, unless both are presorted.",
	Aliases: []string{"vlookup", "match", "combine", "HashJoin", "MergeJoin", "ExtHashJoin", "ExtMergeJoin", "SortedJoin", "HASH_JOIN", "EXT_HASH_JOIN", "MERGE_JOIN", "EXT_MERGE_JOIN", "SORTED_JOIN"},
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
	presortedInputs
	matching
	inDatabase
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
	return string(j.Type) + " on " + leftNames(j.Keys)
}

func (join) propose(b *Builder) { proposePairs(b) }

func (j join) lower(b *Builder) {
	p := j.pairing(b, j.Keys)
	p.KeepLeft, p.KeepRight, p.NullsEqual = j.Type == "left" || j.Type == "full", j.Type == "right" || j.Type == "full", j.NullsEqual
	if j.Expect == "many-to-one" {
		p.Repeats, p.Right = plan.RefuseRepeats, "the right input, but the join expects many-to-one"
	} else if j.Expect == "" && j.Type != "cross" {
		p.Repeats = plan.WarnOfRepeats
	}
	if j.SortLeft {
		p.left = j.sorted(b, p.left, p.LeftKeys)
	}
	if j.SortRight {
		p.right = j.sorted(b, p.right, p.RightKeys)
	}
	if b.Failed() {
		return
	}
	pushed, isPushed := j.pushDown(b, p)
	if isPushed { // the join here is only for the unmatched records
		p.Repeats = plan.AllowRepeats
	}
	joined := b.join(j.keep(b, j.matching, p, "the left input", "the right input"))
	b.Output("unmatched-left", joined.unmatchedLeft)
	b.Output("unmatched-right", joined.unmatchedRight)
	if isPushed {
		joined = pushed
	}
	b.Output("", joined.merged(b, j.Keys))
}
