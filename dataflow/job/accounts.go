package job

import (
	"maps"
	"slices"

	"sluice/dataflow/plan"
)

// An Account says what became of an object's records. It adds up:
//
//	In + Multiplied = Out + Filtered + Unmatched + Merged + Skipped
type Account struct {
	Object string `json:"object"`
	// In counts the records that a source reads, or those of all inputs but a lookup's table.
	In int64 `json:"in"`
	// Out counts the main output or, without one, all but that of the errors.
	Out       int64 `json:"out"`
	Filtered  int64 `json:"filtered"`
	Unmatched int64 `json:"unmatched"`
	// Merged records have become part of another: of their group's, or of the left record that they matched.
	Merged int64 `json:"merged"`
	// Multiplied counts the records past the first that were made of one.
	Multiplied int64 `json:"multiplied"`
	// Skipped records were left out for errors.
	Skipped int64 `json:"skipped"`
}

// An accountant follows an object's records back through its operations. Each of
// those balances by itself, so the whole does, whatever the kind.
type accountant struct {
	Account
	counts  map[plan.Port]int64
	arrives map[plan.Port]bool
	// beside says that the object only adds fields, so no records of its other inputs go on.
	beside bool
	uses   map[plan.Port]int64
	nodes  []*plan.Node
	copies int64
}

// account reports false for an object that has not run.
func (o *Object) account(counts map[plan.Port]int64) (Account, bool) {
	outputs := o.Ports.Results()
	if len(outputs) > 0 && outputs[0] == "" {
		outputs = outputs[:1]
	}
	for _, lowered := range slices.Backward(o.lowerings) { // beside a link, if it stands there
		a := accountant{counts: counts, arrives: map[plan.Port]bool{lowered.input: true}, beside: o.Kind.RecordLevel, uses: map[plan.Port]int64{}}
		for _, s := range o.inputs {
			a.arrives[s.Port] = true
		}
		ran := len(outputs) > 0
		for _, output := range outputs {
			port := lowered.Outputs[output].Port
			count, counted := counts[port]
			if ran = ran && counted; ran {
				a.Out += count
				a.use(port)
			}
		}
		if ran {
			return a.settle(), true
		}
	}
	return Account{}, false
}

func (a *accountant) use(port plan.Port) {
	if a.uses[port]++; a.arrives[port] || slices.Contains(a.nodes, port.Node) {
		return
	}
	a.nodes = append(a.nodes, port.Node)
	for _, input := range a.carried(port.Node) {
		a.use(input)
	}
}

// carried lists the inputs whose records go on through a node. A join's right input
// may only bring what the left one's records were found to have.
func (a *accountant) carried(n *plan.Node) []plan.Port {
	switch op := n.Op.(type) {
	case plan.Read:
		return nil
	case plan.Join:
		left, right := a.inputsOf(n.Inputs[0]), a.inputsOf(n.Inputs[1])
		if apart := len(right) > 0 && !slices.ContainsFunc(right, func(p plan.Port) bool { return slices.Contains(left, p) }); !op.KeepRight && (a.beside || !apart) {
			return n.Inputs[:1]
		}
	}
	return n.Inputs
}

// inputsOf lists those of the object's inputs that a port is made of.
func (a *accountant) inputsOf(port plan.Port) []plan.Port {
	seen := map[plan.Port]bool{}
	var visit func(plan.Port)
	visit = func(p plan.Port) {
		if !seen[p] {
			seen[p] = true
			for i := 0; !a.arrives[p] && i < len(p.Node.Inputs); i++ {
				visit(p.Node.Inputs[i])
			}
		}
	}
	visit(port)
	return slices.DeleteFunc(slices.Collect(maps.Keys(seen)), func(p plan.Port) bool { return !a.arrives[p] })
}

// spend books a port's records: as lost if nothing uses them, and as copies if several do.
func (a *accountant) spend(port plan.Port, alsoUsed bool, lost *int64) {
	uses := a.uses[port]
	if alsoUsed {
		uses++
	}
	if uses == 0 {
		*lost += a.counts[port]
	} else {
		a.copies += (uses - 1) * a.counts[port]
	}
}

func (a *accountant) settle() Account {
	for port := range a.uses {
		if a.arrives[port] {
			a.In += a.counts[port]
			a.spend(port, false, nil)
		}
	}
	for _, n := range a.nodes {
		var in int64
		for _, input := range a.carried(n) {
			in += a.counts[input]
		}
		a.spend(n.Port(0), false, &a.Filtered)
		a.book(n, in, a.counts[n.Port(0)])
	}
	// A copy that is only made to be tested, as for each of Route's rules, is none.
	tested := min(a.copies, a.Filtered)
	rejoined := min(a.copies-tested, a.Merged) // nor is one that is merged again
	a.Filtered, a.Merged, a.Multiplied = a.Filtered-tested, a.Merged-rejoined, a.Multiplied+a.copies-tested-rejoined
	return a.Account
}

// book explains the difference between a node's records and those of its main output.
func (a *accountant) book(n *plan.Node, in, out int64) {
	fewer := &a.Filtered
	switch op := n.Op.(type) {
	case plan.Scan, plan.Series, plan.Values, plan.Read:
		a.In += out
		return
	case plan.Filter:
		a.spend(n.Port(plan.Rejected), false, &a.Filtered)
		return
	case plan.Screen:
		a.spend(n.Port(plan.Rejected), false, &a.Skipped)
		return
	case plan.Join:
		a.bookJoin(n, op, out)
		return
	case plan.Aggregate:
		fewer = &a.Merged
	}
	*fewer, a.Multiplied = *fewer+max(in-out, 0), a.Multiplied+max(out-in, 0)
}

func (a *accountant) bookJoin(n *plan.Node, op plan.Join, pairs int64) {
	left, right := n.Port(plan.UnmatchedLeft), n.Port(plan.UnmatchedRight)
	if a.spend(left, op.KeepLeft, &a.Unmatched); op.KeepLeft {
		pairs -= a.counts[left]
	}
	if op.KeepRight {
		pairs -= a.counts[right]
	}
	if len(a.carried(n)) > 1 {
		a.spend(right, op.KeepRight, &a.Unmatched)
		a.Merged += a.counts[n.Inputs[1]] - a.counts[right]
	} else {
		a.In += a.uses[right] * a.counts[right]
	}
	a.Multiplied += pairs - (a.counts[n.Inputs[0]] - a.counts[left])
}
