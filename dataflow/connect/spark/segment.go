package spark

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

const (
	uncounted = -1
	// mostDoubtful is how many records of one segment may come here.
	mostDoubtful = 1_000_000
)

// A segment is a port and the recordwise nodes behind it.
type segment struct {
	*run
	*sqlgen.Segment
	base    plan.Port
	members []*plan.Node
	ports   []plan.Port
	// exits are the ports that other nodes read.
	exits map[plan.Port]sqlgen.Shape
	// totals answers sqlgen.Segment.Totals.
	totals []int64
}

// settle takes the records of a port through the recordwise nodes behind it. With a count, they are cheap to read again.
func (r *run) settle(port plan.Port, in records, count int64) error {
	s := r.segment(port, sqlgen.NewSegment(port, in.Relation, r.files()))
	works := func(n *plan.Node) bool { _, screens := n.Op.(plan.Screen); return !screens || in.Marked }
	if count != uncounted && !r.options.Weigh && !slices.ContainsFunc(s.members, works) {
		for _, port := range s.ports {
			r.done[port.Node], r.ports[port], r.result.Counts[port] = true, &records{in.Only(r.needs[port]), in.cut}, count
			if s.IsEmpty(port) {
				r.ports[port].Relation, r.result.Counts[port] = sqlgen.Nothing(r.shape(port)), 0
			}
		}
		return nil
	}
	doubtful, err := s.survey()
	if err != nil {
		return err
	}
	blocks, spots := r.blocksOf(doubtful)
	return s.conclude(blocks, spots, spots, in.cut)
}

func (r *run) segment(base plan.Port, sql *sqlgen.Segment) *segment {
	s := &segment{run: r, Segment: sql, base: base, ports: []plan.Port{base}, exits: map[plan.Port]sqlgen.Shape{}}
	for _, n := range r.nodes {
		if sqlgen.IsRecordwise(n.Op) && !r.here[n] && !r.done[n] && r.phaseOf(n) == r.result.Phases[r.phase].Number && slices.Contains(s.ports, n.Inputs[0]) {
			s.members = append(s.members, n)
			s.Add(n)
			for output := range n.Outputs {
				s.ports = append(s.ports, n.Port(output))
			}
		}
	}
	for _, port := range s.ports {
		if slices.ContainsFunc(r.readers[port], func(n *plan.Node) bool { return !slices.Contains(s.members, n) }) {
			s.exits[port] = r.shape(port)
		}
	}
	return s
}

// query is that of the segment's view.
func (s *segment) query(view string) string {
	var weighed map[plan.Port]sqlgen.Shape
	if s.options.Weigh {
		weighed = map[plan.Port]sqlgen.Shape{}
		for _, port := range s.ports {
			weighed[port] = s.shape(port)
		}
	}
	return s.Query(view, s.ports, s.exits, weighed)
}

// survey computes the segment on Spark, and fetches the records in doubt.
func (s *segment) survey() ([]batch, error) {
	view := s.newView()
	if err := s.cache(s.ctx, view, sqlRelation(s.query(view))); err != nil {
		return nil, err
	}
	rows, err := s.integers(s.ctx, s.Totals())
	if err != nil {
		return nil, err
	} else if s.totals = rows[0]; s.totals[0] == 0 {
		return nil, nil
	}
	return s.collect(s.ctx, s.Doubtful(mostDoubtful))
}

// tally adds the totals to the run's.
func (s *segment) tally() {
	for _, port := range s.ports {
		records, bytes := s.Tally(port, s.totals)
		s.result.Counts[port] += records
		s.result.Bytes[port] += bytes
	}
}

// conclude has the engine judge the records in doubt, which stand at some spots, and completes the exits with them.
// An error may be at any of the spots of all.
func (s *segment) conclude(doubtful []format.Records, spots, all []spot, cut bool) error {
	delete(s.result.Counts, s.base)
	delete(s.result.Bytes, s.base)
	judged := map[plan.Port]*sqlgen.Relation{}
	var stopped *column.Message
	if len(doubtful) > 0 {
		var err error
		if stopped, err = s.judge(doubtful, spots, judged); err != nil {
			return err
		} else if stopped == nil && s.totals[0] > mostDoubtful {
			return fmt.Errorf("%s records here or in the objects that follow have errors or rare spellings, and a run on Spark can look into %s at one place; filter them out first, or run the flow on this machine",
				humanize.Comma(s.totals[0]), humanize.Comma(mostDoubtful))
		}
	}
	if stopped == nil {
		s.tally()
	}
	for _, port := range s.ports {
		s.done[port.Node] = true
		if shape, isExit := s.exits[port]; isExit {
			s.run.ports[port] = s.before(records{s.Exit(port, shape, judged[port]), cut}, all, stopped)
		}
	}
	return nil
}

func (s *segment) judge(doubtful []format.Records, spots []spot, judged map[plan.Port]*sqlgen.Relation) (*column.Message, error) {
	for i := 0; s.cluster.judging != nil && i < len(spots); i++ {
		s.cluster.judging(spots[i].place)
	}
	l := s.local()
	l.give(s.base, sourceOf(doubtful))
	choices := map[*plan.Node][]bool{}
	for _, n := range s.members {
		if columns, keeps := choiceOf(n.Op); keeps != nil {
			l.watch(n.Inputs[0], columns, func(b *column.Batch) error {
				for i := range b.Len {
					choices[n] = append(choices[n], keeps(b, i))
				}
				return nil
			})
		}
		l.copy(n)
	}
	kept := map[plan.Port][]*column.Batch{}
	for _, port := range s.ports {
		if shape, isExit := s.exits[port]; isExit {
			l.watch(port, shape.Columns, func(b *column.Batch) error {
				kept[port] = append(kept[port], copyOf(b))
				return nil
			})
		}
	}
	l.ends = append(l.ends, l.given[s.base].Node)
	result, stopped, err := l.judge()
	if err != nil {
		return nil, err
	}
	l.count(result)
	s.result.Counts[s.base], s.result.Bytes[s.base] = result.Counts[l.given[s.base]], result.Bytes[l.given[s.base]]
	reached := s.follow(spots, choices)
	for port, batches := range kept {
		sending, at := s.sendPort(port), reached[port]
		for _, b := range batches {
			if err := sending.add(b, func(i int) spot { return at[i] }); err != nil {
				return nil, err
			}
			at = at[b.Len:]
		}
		relation, err := sending.end()
		if judged[port] = &relation; err != nil {
			return nil, err
		}
	}
	return stopped, nil
}

// follow lists the records that reach each port, as the engine does not tell which they are.
func (s *segment) follow(spots []spot, choices map[*plan.Node][]bool) map[plan.Port][]spot {
	reached := map[plan.Port][]spot{s.base: spots}
	for _, n := range s.members {
		if len(n.Outputs) == 1 {
			reached[n.Port(0)] = reached[n.Inputs[0]]
		}
		for i, keeps := range choices[n] {
			port := n.Port(int(column.Bool(!keeps)))
			reached[port] = append(reached[port], reached[n.Inputs[0]][i])
		}
	}
	return reached
}

// choiceOf says, from some columns, whether a record goes to the main output of an operation that has two.
func choiceOf(op plan.Op) (columns []int, keeps func(b *column.Batch, row int) bool) {
	switch op := op.(type) {
	case plan.Filter:
		return []int{op.Column}, func(b *column.Batch, row int) bool { return b.Columns[0].Values[row] == 1 }
	case plan.Screen:
		return nil, func(b *column.Batch, row int) bool { return !slices.ContainsFunc(b.Messages(row), op.Catches) }
	}
	return nil, nil
}

// copyOf outlasts the engine's block.
func copyOf(b *column.Batch) *column.Batch {
	a, c := new(column.Arena), &column.Batch{Len: b.Len}
	own := func(v *column.Vector) *column.Vector {
		to := a.Vector(v.Type, b.Len)
		for i := range b.Len {
			to.Set(i, v, i)
		}
		return to
	}
	for _, v := range b.Columns {
		c.Columns = append(c.Columns, own(v))
	}
	if b.Marks != nil {
		c.Marks = own(b.Marks)
	}
	return c
}
