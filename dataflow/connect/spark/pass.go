package spark

// Most large files have no record in doubt, and most flows take them straight to one total or one file.
// Then nothing need be cached, and no line needs a number. This file tries that first.

import (
	"bytes"
	"errors"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// A pass is one job that takes a source through recordwise nodes and lookups, and counts on its way.
// It changes nothing of the run until it has succeeded.
type pass struct {
	*run
	// segments follow one another, with a join before each but the first.
	segments     []*segment
	observations []observation
	// pieces is how many the files have.
	pieces int64
}

// tryOnePass reports whether a scan and all that follows it, up to an aggregate or a destination, are done.
func (r *run) tryOnePass(n *plan.Node, source lineSource) (passed bool, err error) {
	p := &pass{run: r}
	var files []sqlgen.File
	for i, f := range source.files {
		pieces, isPlain := f.plainPieces()
		if f.Location, f.Number = addressOf(f.Path), i; !isPlain {
			return false, nil
		}
		files, p.pieces = append(files, f.File), p.pieces+pieces
	}
	sql := sqlgen.NewUnnumberedSegment(n.Port(0), files)
	source.read(sql)
	for s := p.segment(n.Port(0), sql); ; {
		next, exit := p.readerOf(s)
		if next == nil {
			return false, nil
		}
		switch op := next.Op.(type) {
		case plan.Aggregate:
			return p.aggregate(next, op, p.observe(s, exit))
		case plan.Write:
			return p.write(next, op, s)
		case plan.Join:
			if slices.Contains(plan.Order(next.Inputs[1].Node), n) {
				return false, nil
			} else if sql, err = p.lookUp(next, op, p.observe(s, exit)); sql == nil {
				return false, err
			}
			s = p.segment(next.Port(0), sql)
		default:
			return false, nil
		}
	}
}

// readerOf returns the one node that reads on from a segment. It is nil if the records go several ways, or need their lines or ranks.
func (p *pass) readerOf(s *segment) (next *plan.Node, exit plan.Port) {
	var readers []*plan.Node
	for port := range s.exits {
		if !s.IsEmpty(port) {
			readers, exit = append(readers, p.readers[port]...), port
		}
	}
	readers = slices.DeleteFunc(readers, func(n *plan.Node) bool { return slices.Contains(s.members, n) })
	describes := slices.ContainsFunc(s.members, func(n *plan.Node) bool { _, is := n.Op.(plan.Describe); return is && !s.IsEmpty(n.Port(0)) })
	if len(readers) != 1 || describes || p.phaseOf(readers[0]) != p.phaseOf(s.base.Node) || len(slices.Concat(sqlgen.InDictionaryOrder(readers[0])...)) > 0 {
		return nil, exit
	}
	return readers[0], exit
}

// observe takes in a segment, and returns the records of its exit.
func (p *pass) observe(s *segment, exit plan.Port) sqlgen.Relation {
	p.add(s, p.newView())
	return s.Exit(exit, s.exits[exit], nil)
}

func (p *pass) add(s *segment, view string) {
	query := s.query(view)
	p.segments, p.observations = append(p.segments, s), append(p.observations, observation{view, query, s.Metrics()})
}

// lookUp returns the segment behind a join, if that finds at most one of a few right records for each left one.
func (p *pass) lookUp(n *plan.Node, op plan.Join, left sqlgen.Relation) (*sqlgen.Segment, error) {
	if op.KeepRight || len(p.readers[n.Port(plan.UnmatchedLeft)])+len(p.readers[n.Port(plan.UnmatchedRight)]) > 0 {
		return nil, nil
	} else if err := p.visit(n.Inputs[1].Node); err != nil || p.failure != nil || p.ports[n.Inputs[1]].Marked {
		return nil, err
	}
	j, err := p.joinOf(n, op, left, p.ports[n.Inputs[1]].Relation)
	out := p.shape(n.Port(0))
	if err != nil || !j.Unique || !j.Pairs(out).InOrder {
		return nil, err
	}
	if _, isSent := p.unique[n]; !isSent {
		j.Right = j.Right.Renumbered()
	}
	return sqlgen.NewObservedPairs(n.Port(0), j, out, p.result.Counts[n.Inputs[1]]), nil
}

func (p *pass) aggregate(n *plan.Node, op plan.Aggregate, in sqlgen.Relation) (passed bool, err error) {
	groups, view := sqlgen.Aggregate(op, in, p.shape(n.Port(0))), p.newView()
	if err := p.cache(p.ctx, view, sqlRelation(groups.Query, p.observations...)); err != nil {
		return false, p.incurable(n, err)
	}
	groups.Query = "SELECT * FROM " + view
	t, err := p.query(p.ctx, sqlRelation(groups.Count()))
	var rows [][]int64
	if err == nil {
		rows, err = t.integers()
	}
	if err != nil || !p.accept(t.observed) {
		return false, p.incurable(n, err)
	}
	p.done[n] = true
	p.finishHere(n.Port(0), rows[0][0])
	return true, p.settle(n.Port(0), records{Relation: groups}, rows[0][0])
}

func (p *pass) write(n *plan.Node, op plan.Write, s *segment) (passed bool, err error) {
	view := p.newView()
	out, can := s.Lines(view, n.Inputs[0], op.Target, op.Columns)
	if !can || !p.takesParts(n) {
		return false, nil
	}
	s.exits[n.Inputs[0]] = sqlgen.Shape{} // the lines have said what they need
	p.add(s, view)
	parts, observed, err := p.writeParts(n, out, p.observations...)
	if err != nil || !p.accept(observed) {
		return false, p.incurable(n, err)
	}
	p.written[n] = parts
	return true, nil
}

// incurable returns the error of a pass, unless the careful way may do better: after a doubt, which a failed write may hide,
// or with a query that was too much for Spark.
func (p *pass) incurable(n *plan.Node, err error) error {
	if errors.As(err, new(raisedError)) || sparkSays(err, "TASK_WRITE_FAILED", "StackOverflowError", "CompileException", "INTERNAL_ERROR", "UNSUPPORTED") {
		err = nil
	}
	return p.blame(n, err)
}

// accept makes the metrics the run's counts, if Spark went through each piece just once. It counts twice what a lost executor had done.
func (p *pass) accept(observed map[string][]int64) bool {
	for i, o := range p.observations {
		if p.segments[i].totals = observed[o.view]; len(observed[o.view]) != len(o.metrics) {
			return false
		}
	}
	if p.segments[0].totals[0] != p.pieces {
		return false
	}
	counts := p.result.Counts
	for _, s := range p.segments {
		s.tally()
		for _, port := range s.ports {
			p.done[port.Node] = true
			if shape, isExit := s.exits[port]; isExit && s.IsEmpty(port) {
				p.ports[port] = &records{Relation: sqlgen.Nothing(shape)}
			}
		}
		if op, isJoin := s.base.Node.Op.(plan.Join); isJoin {
			n, alone, matched := s.base.Node, s.totals[0], s.totals[len(s.totals)-1]
			counts[n.Port(plan.UnmatchedLeft)] = counts[n.Inputs[0]] - counts[s.base] + alone
			counts[n.Port(plan.UnmatchedRight)] = (counts[n.Inputs[1]] - matched) * column.Bool(op.Unmatched)
		}
	}
	if p.cluster.passed != nil {
		p.cluster.passed()
	}
	return true
}

// plainPieces reports whether the lines at both ends of a file are all records without a message, and how many pieces have lines.
func (f lineFile) plainPieces() (pieces int64, isPlain bool) {
	section, err := f.OpenSection()
	if err != nil {
		return 0, false
	}
	defer section.Close()
	head, tail := make([]byte, min(f.Size, format.SampleSize)), make([]byte, min(f.Size, format.SampleSize))
	_, err = section.ReadAt(head, 0)
	if _, errOfTail := section.ReadAt(tail, f.Size-int64(len(tail))); err != nil || errOfTail != nil || len(head) == 0 {
		return 0, false
	}
	first, last := slices.Collect(bytes.Lines(head)), slices.Collect(bytes.Lines(tail))
	if int64(min(len(first), len(last))) <= f.Body+f.Head+f.Tail || hasLoneCR(bytes.Join(first[:f.Body], nil)) {
		return 0, false
	}
	first, last = first[f.Body-1:][:f.Head], last[len(last)-int(f.Tail):]
	lastStart := f.Size - int64(len(last[len(last)-1]))
	return (lastStart-1)/sqlgen.PieceSize + 1, f.areRecords(first, true) && f.areRecords(last, false)
}

func hasLoneCR(data []byte) bool {
	return bytes.Count(data, []byte("\r")) > bytes.Count(data, []byte("\r\n"))
}

// areRecords decodes the first lines of the body, or else its last.
func (f lineFile) areRecords(lines [][]byte, first bool) bool {
	var data []byte
	for _, line := range lines {
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if data = append(append(data, line...), '\n'); hasLoneCR(line) || !f.IsRecord(line) {
			return false
		}
	}
	r, err := f.Decode(new(column.Arena), data, f.Body+f.Head*column.Bool(!first), first, !first)
	return err == nil && (first || f.IsTail(data)) && r.Batch.Len == len(lines) && len(r.Faults)+len(r.Warnings)+len(r.Omissions) == 0
}
