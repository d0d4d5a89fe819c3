package job

import (
	"slices"

	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// A consumer is a source whose records are gone once a run has read them.
type consumer interface{ UsesUp() }

// wasted refuses a run that would use up records which lead nowhere, as in a flow that is not finished.
func (j *Job) wasted() error {
	var takers []*plan.Node
	for o := range j.all() {
		lowered := o.own()
		if s := lowered.Outputs[""]; o.Kind.Group == component.Destinations && s.Known() {
			takers = append(takers, s.Port.Node)
		}
	}
	all := plan.Order(j.ends()...)
	for _, n := range all {
		if _, writes := n.Op.(plan.Write); writes || n.Use().Effect != plan.Reads {
			takers = append(takers, n)
		}
	}
	taken := plan.Order(takers...)
	for _, n := range all {
		scan, _ := n.Op.(plan.Scan)
		if _, usesUp := scan.Source.(consumer); usesUp && !slices.Contains(taken, n) {
			return Problems{{Level: component.Invalid, Object: n.Object, Cause: "a run would use up its messages, and nothing writes them; link it to a destination or, to throw them away, to a trash"}}
		}
	}
	return nil
}
