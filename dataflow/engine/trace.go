package engine

// In a traced run each record's origin is its own place at the last port where
// records were chosen, ordered or combined, and each such port lists the origins
// that its records had before. So no operation but those that combine records
// knows of tracing.

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// A Trace tells which records of a run were made of which.
type Trace struct {
	ports  []*tracedPort // each after those that it reads
	byPort map[plan.Port]*tracedPort
	// stops has the rows of a node's main output whose errors would stop a run.
	stops map[*plan.Node]Rows
}

type tracedPort struct {
	plan.Port
	index int
	// parents has what each record was before: a place or, where records are read, a true origin.
	// others has a join's right records, and those that named the files.
	parents, others list
	// groups has, for an aggregate, the group of each record that arrived.
	groups list
	// neighbours is nil unless records here use the values of earlier ones.
	neighbours *neighbours
}

// A list grows without being copied.
type list struct {
	pages [][]int64
	len   int
}

const listPage = 1 << 16

func (l *list) add(value int64) {
	if l.len%listPage == 0 {
		l.pages = append(l.pages, nil)
	}
	l.pages[l.len/listPage], l.len = append(l.pages[l.len/listPage], value), l.len+1
}

// addOrigins adds those of n records, which may have none.
func (l *list) addOrigins(origins *column.Vector, n int) {
	b := column.Batch{Origins: origins}
	for i := range n {
		l.add(int64(b.Origin(i)))
	}
}

// at is zero past the end.
func (l *list) at(i int) int64 {
	if i >= l.len {
		return 0
	}
	return l.pages[i/listPage][i%listPage]
}

// A place is a row of a traced port. As an origin, it has the port for a file, and is never zero.
func (p *tracedPort) place(row int) int64 { return int64(column.NewOrigin(p.index, int64(row+1))) }

func (t *Trace) rowAt(place int64) (*tracedPort, int) {
	return t.ports[column.Origin(place).File()], int(column.Origin(place).Line() - 1)
}

func (r *run) startTrace() {
	r.trace = &Trace{byPort: map[plan.Port]*tracedPort{}, stops: map[*plan.Node]Rows{}}
	for _, s := range r.steps {
		neighbours := neighboursOf(s.Op)
		for i, out := range s.outputs {
			if out.origins = true; s.KeepsRecords() && neighbours == nil {
				r.trace.byPort[s.Port(i)] = r.trace.byPort[s.Inputs[0]]
				continue
			}
			out.traced = &tracedPort{Port: s.Port(i), index: len(r.trace.ports), neighbours: neighbours}
			r.trace.ports, r.trace.byPort[s.Port(i)] = append(r.trace.ports, out.traced), out.traced
		}
	}
}

// note takes a chunk's records as the port's next ones, and gives them their places as origins.
func (p *tracedPort) note(a *column.Arena, c chunk) chunk {
	first := p.parents.len
	p.parents.addOrigins(c.Origins, c.Len)
	c.Origins = a.Vector(column.Integer.Type(), c.Len)
	for i := range c.Len {
		c.Origins.Values[i] = p.place(first + i)
	}
	return c
}

func (p *tracedPort) isRead() bool {
	_, reads := p.Node.Op.(plan.Read)
	return reads || len(p.Node.Inputs) == 0
}

// origin is the true origin that a record would have had.
func (t *Trace) origin(place column.Origin) column.Origin {
	for place != 0 {
		p, row := t.rowAt(int64(place))
		if place = column.Origin(p.parents.at(row)); p.isRead() {
			break
		}
	}
	return place
}

func (t *Trace) noteStops(s *step, faults []format.Fault) {
	for _, fault := range faults {
		t.stops[s.Node] = t.stops[s.Node].with(int(s.outputs[0].count.Load()) + fault.Row)
	}
}

// place tells where the record with an origin was read.
func (r *run) place(origin column.Origin) (file string, line int64) {
	if r.trace != nil {
		origin = r.trace.origin(origin)
	}
	return r.tally.file(origin), origin.Line()
}
