package engine

// This file follows one row through a trace.

import (
	"slices"

	"sluice/dataflow/plan"
)

// A Path is the rows of each port that one row has to do with.
type Path struct {
	trace *Trace
	rows  []Rows
}

// At returns those of a port.
func (p Path) At(port plan.Port) Rows {
	if traced := p.trace.byPort[port]; traced != nil {
		return p.rows[traced.index]
	}
	return nil
}

// Stop returns the first of its rows at which a node would stop a run, in the node's main output.
func (p Path) Stop(n *plan.Node) (row int, stops bool) {
	for row := range p.At(n.Port(0)).All() {
		if p.trace.stops[n].Has(row) {
			return row, true
		}
	}
	return 0, false
}

func (p Path) add(port *tracedPort, row int) { p.rows[port.index] = p.rows[port.index].with(row) }

func (t *Trace) start(port plan.Port, row int) Path {
	p := Path{t, make([]Rows, len(t.ports))}
	p.add(t.byPort[port], row)
	return p
}

// before lists the places that a record was made of, or zeros. A group has none.
func (p *tracedPort) before(row int) [2]int64 {
	if p.isRead() {
		return [...]int64{0, p.others.at(row)}
	}
	return [...]int64{p.parents.at(row), p.others.at(row)}
}

// Back returns the rows that one was made of.
func (t *Trace) Back(port plan.Port, row int) Path {
	path := t.start(port, row)
	for _, p := range slices.Backward(t.ports) {
		rows := path.rows[p.index]
		for row := range rows.All() {
			for _, place := range p.before(row) {
				if place != 0 {
					path.add(t.rowAt(place))
				}
			}
		}
		if p.neighbours != nil && rows != nil {
			p.neighbours.usedBy(rows, func(row int) { path.add(t.giver(p, row)) })
		}
		for member := 0; rows != nil && member < p.groups.len; member++ {
			if rows.Has(int(p.groups.at(member))) {
				path.add(t.byPort[p.Node.Inputs[0]], member)
			}
		}
	}
	return path
}

// Forward returns the rows that were made of one.
func (t *Trace) Forward(port plan.Port, row int) Path {
	path := t.start(port, row)
	for _, p := range t.ports {
		switch {
		case !slices.ContainsFunc(p.Node.Inputs, func(input plan.Port) bool { return path.At(input) != nil }):
		case p.groups.len > 0:
			for member := range path.At(p.Node.Inputs[0]).All() {
				path.add(p, int(p.groups.at(member)))
			}
		case p.neighbours != nil:
			gives := func(row int) bool {
				from, at := t.giver(p, row)
				return path.rows[from.index].Has(at)
			}
			p.neighbours.using(gives, func(row int) { path.add(p, row) })
			fallthrough
		default:
			for row := range p.parents.len {
				for _, place := range p.before(row) {
					if from, at := t.rowAt(place); place != 0 && path.rows[from.index].Has(at) {
						path.add(p, row)
					}
				}
			}
		}
	}
	return path
}
