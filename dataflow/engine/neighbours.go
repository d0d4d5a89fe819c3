package engine

// This file traces the records of a Running to the earlier ones whose values they use.

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// neighbours is what a traced Running notes of each record.
type neighbours struct {
	tallies []plan.Tally // those that use values
	groups  list
	// known has, for each tally that fills down, the records that have a value of their own.
	known []Rows
}

// neighboursOf is nil unless an operation uses other records' values. A number or a rank uses only their order.
func neighboursOf(op plan.Op) *neighbours {
	running, _ := op.(plan.Running)
	tallies := slices.DeleteFunc(slices.Clone(running.Tallies), func(t plan.Tally) bool {
		return slices.Contains([]plan.Function{plan.RowNumber, plan.Leader, plan.Rank, plan.DenseRank}, t.Function)
	})
	if len(tallies) == 0 {
		return nil
	}
	return &neighbours{tallies: tallies, known: make([]Rows, len(tallies))}
}

func (n *neighbours) note(columns []*column.Vector, groups []int32) {
	for row, group := range groups {
		for i, tally := range n.tallies {
			if tally.Function == plan.FillDown && !columns[tally.Column].IsNull(row) {
				n.known[i] = n.known[i].with(n.groups.len)
			}
		}
		n.groups.add(int64(group))
	}
}

// A use says that a row has the values of some of its group's rows. Both ends of that stretch only ever move on.
type use struct {
	row      int
	group    []int
	from, to int
}

// each goes through the rows of each group in order, once for each tally, with a visitor that start makes for that round.
func (n *neighbours) each(start func() (visit func(use))) {
	var groups [][]int
	for row := range n.groups.len {
		id := int(n.groups.at(row))
		groups = extended(groups, max(len(groups), id+1))
		groups[id] = append(groups[id], row)
	}
	for _, group := range groups {
		for i, tally := range n.tallies {
			visit, u := start(), use{group: group}
			for at, row := range group {
				switch u.row = row; {
				case tally.Function == plan.FillDown:
					if n.known[i].Has(row) {
						u.from, u.to = at, at+1
					}
				case tally.Function == plan.Previous:
					u.from, u.to = max(at-tally.Rows, 0), max(at-tally.Rows+1, 0)
				case tally.Rows > 0:
					u.from, u.to = max(at+1-tally.Rows, 0), at+1
				default:
					u.to = at + 1
				}
				visit(u)
			}
		}
	}
}

// usedBy finds the input's rows whose values some rows of the output have.
func (n *neighbours) usedBy(rows Rows, found func(row int)) {
	n.each(func() func(use) {
		var done int
		return func(u use) {
			if rows.Has(u.row) {
				for _, row := range u.group[max(u.from, done):u.to] {
					found(row)
				}
				done = u.to
			}
		}
	})
}

// using finds the output's rows that have the values of some rows of the input.
func (n *neighbours) using(among func(row int) bool, found func(row int)) {
	n.each(func() func(use) {
		done, last := 0, -1
		return func(u use) {
			for ; done < u.to; done++ {
				if among(u.group[done]) {
					last = done
				}
			}
			if last >= u.from {
				found(u.row)
			}
		}
	})
}

// giver returns where a row of a Running's input got the values that its neighbours use. That is before
// the sorts and tallies of the same object, so that a next record does not bring its own neighbours.
func (t *Trace) giver(p *tracedPort, row int) (*tracedPort, int) {
	at := t.byPort[p.Node.Inputs[0]]
	for at.Node.Object == p.Node.Object {
		_, sorts := at.Node.Op.(plan.Sort)
		isMadeHere := func(tally plan.Tally) bool { return tally.Column >= len(at.Node.Inputs[0].Types()) }
		if !sorts && at.neighbours == nil || slices.ContainsFunc(p.neighbours.tallies, isMadeHere) {
			break
		}
		at, row = t.rowAt(at.parents.at(row))
	}
	return at, row
}
