package plan

import "slices"

// A Cell is one column of a port.
type Cell struct {
	Port
	Column int
}

// KeepsRecords reports whether a node hands on each record of its only input once, and in order.
func (n *Node) KeepsRecords() bool {
	switch n.Op.(type) {
	case Compute, Mark, Unmark, Describe, Running, Ordered, Call:
		return true
	}
	return false
}

// Feeds lists the columns whose values go into a column's. Those that only choose or order records do not.
func (c Cell) Feeds() (from []Cell) {
	n := c.Node
	add := func(input, column int) {
		if column >= 0 {
			from = append(from, Cell{n.Inputs[input], column})
		}
	}
	switch op := n.Op.(type) {
	case Scan, Series, Values, Write:
		return nil
	case Aggregate:
		add(0, op.Measures[c.Column].Column)
		return from
	case Union:
		for input, columns := range op.Columns {
			add(input, columns[c.Column])
		}
		return from
	case Join:
		if c.Output == UnmatchedRight {
			add(1, c.Column)
			return from
		}
	}
	appended := c.Column - len(n.Inputs[0].Types())
	if appended < 0 {
		add(0, c.Column)
		return from
	}
	switch op := n.Op.(type) {
	case Compute:
		op.Formulas[appended].Value.EachColumn(func(column int) { from = append(from, Cell{c.Port, column}) })
	case Join:
		add(1, op.Carried[appended])
	case Running:
		add(0, op.Tallies[appended].Column)
	case Call:
		for _, asked := range op.Columns {
			add(0, asked)
		}
	case Stack:
		for _, group := range op.Groups {
			add(0, group[appended])
		}
	case Split:
		add(0, op.Column)
	case Unnest:
		add(0, op.Column)
	}
	return from
}

// Clustered reports whether the records of a port that are equal in some columns are known to follow one another.
func Clustered(port Port, keys []int) bool {
	for n := port.Node; len(n.Inputs) > 0 && slices.Max(keys) < len(n.Inputs[0].Types()); n = n.Inputs[0].Node {
		var order []int
		switch op := n.Op.(type) {
		case Sort:
			order = op.Columns()
		case Ordered:
			order = op.Columns()
		case Filter, Screen:
			continue
		}
		if set := slices.Compact(slices.Sorted(slices.Values(keys))); len(order) >= len(set) && slices.Equal(slices.Sorted(slices.Values(order[:len(set)])), set) {
			return true
		} else if !n.KeepsRecords() {
			return false
		}
	}
	return false
}
