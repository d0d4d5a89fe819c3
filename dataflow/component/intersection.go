package component

import "sluice/dataflow/plan"

var _ = declare[intersection](Kind{
	Name: "intersection", Title: "Intersection", Group: Transformations, Page: "Keys",
	Help:    "Sorts the records of two inputs into those whose key is only on the left, only on the right, or in both. The main output has those in both, paired as an inner join pairs them.",
	Aliases: []string{"intersect", "except", "venn", "DataIntersection", "DATA_INTERSECTION"},
	Inputs:  []string{"left", "right"}, Outputs: []string{"only-left", "only-right"},
	Example: Example{
		Inputs:   []string{"id,name\n1,Ana\n2,Bo\n", "id,city\n2,Lyon\n3,Graz\n"},
		Settings: "keys:\n  - {left: id, right: id}",
		Output:   "only-right", Result: "id,city\n3,Graz\n",
	},
})

type intersection struct {
	Keys       []keyPair `key:"keys" label:"Keys" required:"true" help:"The fields that must be equal."`
	NullsEqual bool      `key:"nulls_equal" label:"Null keys match" help:"Otherwise a null key matches nothing."`
	Sort       bool      `key:"sort_input" label:"Sort the inputs" help:"Puts every output in key order."`
	matching
}

func (i intersection) summary() string { return "on " + leftNames(i.Keys) }

func (intersection) propose(b *Builder) { proposePairs(b) }

func (i intersection) lower(b *Builder) {
	p := i.pairing(b, i.Keys)
	p.NullsEqual, p.Repeats = i.NullsEqual, plan.WarnOfRepeats
	if i.Sort {
		p.left, p.right = i.sorted(b, p.left, p.LeftKeys), i.sorted(b, p.right, p.RightKeys)
	}
	j := b.join(p)
	b.Output("", j.merged(b, i.Keys))
	b.Output("only-left", j.unmatchedLeft)
	b.Output("only-right", j.unmatchedRight)
}
