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
	return []columns{slices.Concat(in[0], typesOf(op.Layout))}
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
	follows, followsHeld := map[*Node]bool{}, map[*Node]bool{} // any change, and one that waits for the commit
	var users []*Node
	for _, n := range nodes {
		follows[n] = n.Use().Effect != Reads || slices.ContainsFunc(n.Inputs, func(p Port) bool { return follows[p.Node] })
		followsHeld[n] = n.Use().Effect != Reads && !n.Use().Anywhere || slices.ContainsFunc(n.Inputs, func(p Port) bool { return followsHeld[p.Node] })
		if n.Use().System != "" {
			users = append(users, n)
		}
	}
	slices.SortStableFunc(users, func(a, b *Node) int { return int(a.Use().Effect) - int(b.Use().Effect) })
	waits := map[*Node][]*Node{}
	for _, first := range users {
		if !first.Use().Anywhere {
			continue
		} else if followsHeld[first] { // and so do the later ones, which wait for it
			break
		}
		for _, n := range users {
			if use := n.Use(); use.Effect != Reads && !use.Anywhere && n.Phase == first.Phase {
				waits[n] = append(waits[n], first)
			}
		}
	}
	for i, n := range users {
		for _, earlier := range users[:i] {
			own, other := n.Use(), earlier.Use()
			if own.Effect != Reads && other.System == own.System && earlier.Phase == n.Phase && (other.Effect != Reads || own.Locks && !follows[earlier]) {
				waits[n] = append(waits[n], earlier)
			}
		}
	}
	return waits
}
