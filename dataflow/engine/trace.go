package engine

// In a traced run each record's origin is its own place at the last port where
// records were chosen, ordered or combined, and each such port lists the origins
// that its records had before. So no operation but those that combine records
// knows of tracing.

import (
	"iter"
	"math/bits"
	"slices"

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

// Rows is a set of a port's rows.
type Rows []uint64

func (r Rows) with(row int) Rows {
	r = append(r, make(Rows, max(0, row/64+1-len(r)))...)
	r[row/64] |= 1 << (row % 64)
	return r
}

// Has reports whether a row is among them.
func (r Rows) Has(row int) bool { return row/64 < len(r) && r[row/64]>>(row%64)&1 != 0 }

// Len counts them.
func (r Rows) Len() (n int) {
	for _, word := range r {
		n += bits.OnesCount64(word)
	}
	return n
}

// First is the first of them.
func (r Rows) First() int {
	i := slices.IndexFunc(r, func(word uint64) bool { return word != 0 })
	return 64*i + bits.TrailingZeros64(r[i])
}

// All lists them in order.
func (r Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range r {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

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

// place tells where the record with an origin was read.
func (r *run) place(origin column.Origin) (file string, line int64) {
	if r.trace != nil {
		origin = r.trace.origin(origin)
	}
	return r.tally.file(origin), origin.Line()
}
