package plan

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// Call hands some columns of its records, in order, to a service, and appends the answer.
type Call struct {
	Service format.Service
	Columns []int
	Layout  column.Layout // of the answer
	// Version changes whenever its answers may. It is empty where that is not known.
	Version string
	// Slow says that each record may take milliseconds, so a preview hands over a few at a time.
	Slow bool
	Use
}

func (op Call) outputs(in []columns) []columns {
	return []columns{slices.Concat(in[0], op.Layout.Types())}
}

// A Use says what an operation does with an outside system.
type Use struct {
	// System is the same for all that use one, and is empty for files.
	System string
	// Part is what it reads or writes there, such as a table, in words for a report.
	Part   string
	Effect Effect
	// Locks says that the system cannot be read while it is being changed.
	Locks bool
	// Anywhere says that it may use any system by itself, as a command may. It goes before the phase holds locks that it would wait for.
	Anywhere bool
}

// An Effect says whether an operation changes its system, and when. In one phase,
// those that change one system go one after the other: by effect, and then in the plan's order.
type Effect uint8

// The effects, in order.
const (
	Reads Effect = iota
	ChangesFirst
	Changes
	ChangesLast
)

// Use says what the node does with an outside system, if anything.
func (n *Node) Use() Use {
	switch op := n.Op.(type) {
	case Scan:
		return op.Use
	case Read:
		return op.Use
	case Call:
		return op.Use
	}
	return Use{}
}

// Waits gives, for each of some ordered nodes that changes a system, those that must end before it starts.
func Waits(nodes []*Node) map[*Node][]*Node {
	users := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n.Use().System == "" })
	slices.SortStableFunc(users, func(a, b *Node) int { return int(a.Use().Effect) - int(b.Use().Effect) })
	w := waits{}
	eachPair := func(rule func(change, other *Node)) {
		for _, change := range users {
			for _, other := range users {
				if change != other && change.Use().Effect != Reads && change.Phase == other.Phase {
					rule(change, other)
				}
			}
		}
	}
	// A system that locks is read first.
	eachPair(func(change, other *Node) {
		if use := other.Use(); change.Use().Locks && use.Effect == Reads && use.System == change.Use().System {
			w.try(change, other)
		}
	})
	// What may use any system goes before the phase holds locks there.
	eachPair(func(change, other *Node) {
		if other.Use().Anywhere && !change.Use().Anywhere {
			w.try(change, other)
		}
	})
	// The changes of one system share a connection, so they go in their order or, where they cannot, the other way round.
	eachPair(func(change, other *Node) {
		isEarlier := other.Use().Effect != Reads && slices.Index(users, other) < slices.Index(users, change)
		if isEarlier && other.Use().System == change.Use().System && !w.try(change, other) {
			w.try(other, change)
		}
	})
	return w
}

type waits map[*Node][]*Node

// try makes a node wait for another, unless that needs it, for its records or by waiting.
func (w waits) try(n, other *Node) bool {
	seen := map[*Node]bool{}
	var needs func(*Node) bool
	needs = func(at *Node) bool {
		if at == n || seen[at] {
			return at == n
		}
		seen[at] = true
		return slices.ContainsFunc(w[at], needs) || slices.ContainsFunc(at.Inputs, func(p Port) bool { return needs(p.Node) })
	}
	if needs(other) {
		return false
	}
	w[n] = append(w[n], other)
	return true
}
