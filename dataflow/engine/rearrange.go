package engine

import (
	"slices"

	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A rearrangement does a plan with less work: equal formulas are computed once, and what cannot fail
// waits until the filters behind it have had their say. Every port keeps its count, and every message stays.
type rearrangement struct {
	// instead has what some nodes do in place of their own operations.
	instead map[*plan.Node]plan.Op
	// behind has what follows the main output of some filters.
	behind map[*plan.Node][]plan.Op
}

// refill computes columns that an earlier node has left out.
type refill struct {
	plan.Compute
	columns []int
}

// rearrange changes nothing where the records of each port are weighed or traced.
func (r *run) rearrange(nodes []*plan.Node) rearrangement {
	a := rearrangement{map[*plan.Node]plan.Op{}, map[*plan.Node][]plan.Op{}}
	if r.Weigh || r.Trace {
		return a
	}
	for _, chain := range chainsOf(nodes) {
		a.share(chain)
		a.sortLate(chain)
		a.computeLate(chain)
	}
	return a
}

// chainsOf finds the rows of Computes and Filters whose records go only from one to the next. A Sort may start one.
func chainsOf(nodes []*plan.Node) (chains [][]*plan.Node) {
	readers, open := map[plan.Port]int{}, map[plan.Port]int{}
	for _, n := range nodes {
		for _, input := range n.Inputs {
			readers[input]++
		}
	}
	for _, n := range nodes {
		_, computes := n.Op.(plan.Compute)
		_, sorts := n.Op.(plan.Sort)
		if n.Presorted != nil || !computes && !sorts && (!isFilter(n) || readers[n.Port(plan.Rejected)] > 0) {
			continue
		}
		at, follows := open[n.Inputs[0]]
		if !follows || sorts || readers[n.Inputs[0]] > 1 || n.Inputs[0].Node.Phase != n.Phase {
			at, chains = len(chains), append(chains, nil)
		}
		chains[at], open[n.Port(0)] = append(chains[at], n), at
	}
	return chains
}

func isFilter(n *plan.Node) bool {
	_, is := n.Op.(plan.Filter)
	return is
}

func (a rearrangement) share(chain []*plan.Node) {
	var sharing expr.Sharing
	for _, n := range chain {
		if op, computes := n.Op.(plan.Compute); computes {
			op.Formulas = slices.Clone(op.Formulas)
			for i, formula := range op.Formulas {
				op.Formulas[i].Value = sharing.Share(formula.Value, len(n.Inputs[0].Types())+i)
			}
			a.instead[n] = op
		}
	}
}

func (a rearrangement) formulasOf(n *plan.Node) []plan.Formula {
	op, _ := a.instead[n].(plan.Compute)
	return op.Formulas
}

// sortLate stops at a formula that can fail, as the order decides which error is the earliest.
func (a rearrangement) sortLate(chain []*plan.Node) {
	var last *plan.Node
	for _, n := range chain {
		if slices.ContainsFunc(a.formulasOf(n), func(f plan.Formula) bool { return f.Value.CanFail() }) {
			break
		} else if isFilter(n) {
			last = n
		}
	}
	if sort, sorts := chain[0].Op.(plan.Sort); sorts && last != nil {
		a.instead[chain[0]], a.behind[last] = plan.Compute{}, []plan.Op{sort}
	}
}

// computeLate repeats each formula behind the last filter before it is read. Nothing then needs it in its own place.
func (a rearrangement) computeLate(chain []*plan.Node) {
	// lastFilter[i] is the last one before node i, or -1. readAt has the first node that needs each column.
	lastFilter, readAt, late := []int{-1}, map[int]int{}, make([]refill, len(chain))
	for i, n := range chain {
		if lastFilter = append(lastFilter, lastFilter[i]); isFilter(n) {
			lastFilter[i+1] = i
		}
	}
	due := func(column int) int {
		if at, isRead := readAt[column]; isRead {
			return at
		}
		return len(chain)
	}
	for i, n := range slices.Backward(chain) {
		if filter, filters := n.Op.(plan.Filter); filters {
			readAt[filter.Column] = i
		}
		for j, formula := range slices.Backward(a.formulasOf(n)) {
			column, at := len(n.Inputs[0].Types())+j, i
			if filter := lastFilter[due(column)]; filter > i && !formula.Value.CanFail() {
				at = filter + 1
				late[filter].Formulas, late[filter].columns = append(late[filter].Formulas, formula), append(late[filter].columns, column)
			}
			formula.Value.EachColumn(func(read int) { readAt[read] = min(due(read), at) })
		}
	}
	for i, op := range late {
		if op.columns != nil {
			slices.Reverse(op.Formulas)
			slices.Reverse(op.columns)
			a.behind[chain[i]] = append(a.behind[chain[i]], op)
		}
	}
}
