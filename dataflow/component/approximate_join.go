package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[approximateJoin](Kind{
	Name: "approximate-join", Title: "Approximate Join", Group: Transformations, Page: "Comparison",
	Help:    "Compares each pair of records whose matching keys are equal. A field scores 1 − edits / (allowed + 1), at least 0, and conformity is the weighted mean. Pairs at the limit or above go to the main output, and the others to suspicious. Both have the fields of a join, a score for each compared field, and conformity.",
	Aliases: []string{"fuzzy match", "similar", "AproxMergeJoin", "ApproximativeJoin", "APROX_MERGE_JOIN"},
	Inputs:  []string{"left", "right"}, Outputs: []string{"suspicious", "unmatched-left", "unmatched-right"},
	Example: Example{
		Inputs:   []string{"zip,last,first\n7,Damstra,Robert\n", "zip,family,given\n7,Damstra,Roberta\n"},
		Settings: "keys:\n  - {left: zip, right: zip}\ncompare:\n  - {left: last, right: family}\n  - {left: first, right: given, edits: 3}",
		Result:   "zip,last,first,family,given,last_score,first_score,conformity\n7,Damstra,Robert,Damstra,Roberta,1,0.75,0.875\n",
	},
})

type approximateJoin struct {
	Keys    []keyPair    `key:"keys" label:"Matching keys" required:"true" help:"Only records that are equal in these are compared. A key-generator makes such a key."`
	Compare []comparison `key:"compare" label:"Fields to compare" required:"true" help:"A null counts as empty text."`
	Limit   string       `key:"limit" label:"Conformity limit" default:"0.75" help:"From 0 to 1."`
	matching
}

type comparison struct {
	Left   FieldName    `key:"left" label:"Left" input:"left" required:"true" help:"A field of the left input."`
	Right  FieldName    `key:"right" label:"Right" input:"right" required:"true" help:"The field of the right input to compare it with."`
	Edits  int          `key:"edits" label:"Edits allowed" default:"3" help:"The most characters that may be inserted, deleted or replaced before the score is 0."`
	Weight string       `key:"weight" label:"Weight" default:"1" help:"The field's share in the mean."`
	Ignore ignoreChoice `key:"ignore" label:"Ignore" help:"Differences that are no edits."`
}

type ignoreChoice string

func (ignoreChoice) Choices() []Choice {
	return choices("", "Nothing", "case", "Letter case", "accents", "Accents", "case-and-accents", "Case and accents")
}

func (a approximateJoin) summary() string { return "on " + leftNames(a.Keys) + ", from " + a.Limit }

func (approximateJoin) propose(b *Builder) { proposePairs(b) }

func (a approximateJoin) lower(b *Builder) {
	limit := b.share("limit", a.Limit)
	p := a.pairing(b, a.Keys)
	j := b.join(p)
	s := j.merged(b, a.Keys)

	// The mean is kept as a fraction, so that no rounding decides on which side of the limit a pair falls.
	denominator := 1
	for _, c := range a.Compare {
		for step := denominator; denominator%(c.Edits+1) != 0 && denominator < 1<<40; {
			denominator += step
		}
		if c.Edits > 100 || denominator >= 1<<40 {
			b.Problem("compare", "allow at most 100 edits, and fewer different numbers of them")
			return
		}
	}
	var points, weights []*expr.Expr
	var scores []plan.Formula
	for _, c := range a.Compare {
		weight, steps := b.amount("compare", c.Weight), integer(c.Edits+1)
		var left Field
		edits := call("EditDistance", c.prepared(j.left.Field(c.Left)), c.prepared(j.right.Field(c.Right)))
		s, left = b.value(s, string(c.Left), call("Max", call("-", steps, edits), integer(0)))
		scores = append(scores, plan.Formula{Field: left.Name + "_score", Value: call("/", left.Value(), steps)})
		points, weights = append(points, call("*", call("*", weight, integer(denominator/(c.Edits+1))), left.Value())), append(weights, weight)
	}
	if b.Failed() {
		return
	}
	whole := call("*", fold("+", nil, weights), integer(denominator))
	if whole.Op != expr.OpLiteral || whole.Value.Dec(0).Sign() == 0 {
		b.Problem("compare", "the weights must add up to more than 0")
		return
	}
	s, sum := b.value(s, "conformity", fold("+", nil, points))
	s, added := b.Compute(s, append(scores, plan.Formula{Field: "conformity", Value: call("/", sum.Value(), whole)})...)
	conforming, suspicious := b.Split(s.Adding(added...), call(">=", sum.Value(), call("*", limit, whole)))
	b.Output("", conforming)
	b.Output("suspicious", suspicious)
	b.Output("unmatched-left", j.unmatchedLeft)
	b.Output("unmatched-right", j.unmatchedRight)
}

func (c comparison) prepared(field Field) *expr.Expr {
	cleaning := expr.Cleaning{Accents: c.Ignore == "accents" || c.Ignore == "case-and-accents"}
	if c.Ignore == "case" || c.Ignore == "case-and-accents" {
		cleaning.Case = expr.FoldedCase
	}
	return call("Coalesce", expr.Clean(as(field, column.Text.Type()).Value, cleaning), expr.Text(""))
}
