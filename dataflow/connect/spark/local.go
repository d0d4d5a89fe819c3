package spark

import (
	"context"
	"errors"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// A local is a part of the plan, copied to be run by the engine.
type local struct {
	*run
	copies map[*plan.Node]*plan.Node
	// given are the scans that stand for ports on Spark.
	given map[plan.Port]plan.Port
	ends  []*plan.Node
}

func (r *run) local() *local {
	return &local{run: r, copies: map[*plan.Node]*plan.Node{}, given: map[plan.Port]plan.Port{}}
}

// give makes a source stand for a port.
func (l *local) give(port plan.Port, source format.Source) { l.given[port] = scanOf(port, source) }

func scanOf(port plan.Port, source format.Source) plan.Port {
	scan := plan.New(plan.Scan{Source: source, Layout: column.Unnamed(port.Types())})
	scan.Object, scan.KeepErrors, scan.Quiet = port.Node.Object, port.Node.KeepErrors, port.Node.Quiet
	return scan.Port(0)
}

func (l *local) port(port plan.Port) plan.Port {
	if scan, given := l.given[port]; given {
		return scan
	}
	return l.copies[port.Node].Port(port.Output)
}

func (l *local) copy(n *plan.Node) *plan.Node {
	c := *n
	c.Inputs, c.Phase = nil, 0
	for _, input := range n.Inputs {
		c.Inputs = append(c.Inputs, l.port(input))
	}
	l.copies[n], l.ends = &c, append(l.ends, &c)
	return &c
}

func (l *local) copyAll(nodes []*plan.Node) {
	for _, n := range nodes {
		l.copy(n)
	}
}

// sendAll runs copies that start at a source, and sends the records of one port. Their places count from 0.
func (l *local) sendAll(port plan.Port) error {
	sending, count, firstFile := l.sendPort(port), int64(0), column.NewOrigin(len(l.result.Files), 0)
	l.watch(port, sending.Columns, func(b *column.Batch) error {
		return sending.add(b, func(i int) spot {
			count++
			return spot{count - 1, b.Origin(i) + firstFile*column.Origin(column.Bool(b.Origin(i) != 0))}
		})
	})
	result, stopped, err := l.judge()
	if l.result.Files, l.result.Tables = append(l.result.Files, result.Files...), append(l.result.Tables, result.Tables...); err != nil {
		return err
	}
	relation, err := sending.end()
	if err != nil {
		return err
	}
	l.count(result)
	for n := range l.copies {
		l.done[n] = true
	}
	return l.settle(port, records{relation, stopped != nil}, count)
}

// watch shows some columns of a port's records, in order.
func (l *local) watch(port plan.Port, columns []int, see watcher) {
	write := plan.New(plan.Write{Target: see, Columns: columns, Origins: true}, l.port(port))
	write.Object = port.Node.Object
	l.ends = append(l.ends, write)
}

// judge runs the copies without effects. An error that stops the run is noted, and returned as stopped.
func (l *local) judge() (result *engine.Result, stopped *column.Message, err error) {
	result, err = l.execute(engine.Options{Preview: l.options.Preview, DryRun: true, Threads: 1, Weigh: l.options.Weigh})
	if m, is := errors.AsType[column.Message](err); is {
		l.stop(m)
		return result, &m, nil
	}
	return result, nil, err
}

// execute adds the copies' counts and messages to the run's, all but the error that it returns.
func (l *local) execute(options engine.Options) (*engine.Result, error) {
	options.Tables = l.result.Tables
	result, err := engine.Run(l.ctx, l.ends, options)
	for object, tallies := range result.ByObject {
		l.result.Add(object, tallies)
	}
	messages := result.Messages
	if last := len(messages) - 1; last >= 0 && errors.Is(err, messages[last]) {
		messages = messages[:last]
	}
	l.result.Messages = append(l.result.Messages, messages[:min(len(messages), max(engine.MaxMessages-len(l.result.Messages), 0))]...)
	return result, err
}

// count adds the records of the copies' ports to the run's.
func (l *local) count(result *engine.Result) {
	for n, c := range l.copies {
		for output := range n.Outputs {
			l.result.Counts[n.Port(output)] += result.Counts[c.Port(output)]
			l.result.Bytes[n.Port(output)] += result.Bytes[c.Port(output)]
		}
	}
}

// sourceOf hands on records that are here already.
func sourceOf(blocks []format.Records) format.SourceFunc {
	return func(context.Context, int) (format.Reader, error) {
		rest := blocks
		return feed{close: func() error { return nil }, next: func(*column.Arena) (records format.Records, err error) {
			if len(rest) == 0 {
				return records, io.EOF
			}
			records, rest = rest[0], rest[1:]
			return records, nil
		}}, nil
	}
}

// blocksOf also lists the records' places and origins, as the engine numbers files anew.
func (r *run) blocksOf(batches []batch) (blocks []format.Records, spots []spot) {
	for _, b := range batches {
		blocks = append(blocks, format.Records{Batch: b.Batch, Files: r.files()})
		for i, place := range b.places {
			spots = append(spots, spot{place, b.Origin(i)})
		}
	}
	return blocks, spots
}

// files is never nil.
func (r *run) files() []string { return append([]string{}, r.result.Files...) }

// A spot is where a record stands in the order, and where it was read.
type spot struct {
	place  int64
	origin column.Origin
}

// before returns the records that come before the one with an error, or nil if it is not known which that is.
func (r *run) before(all records, spots []spot, m *column.Message) *records {
	if m == nil {
		return &all
	}
	i := slices.IndexFunc(spots, func(s spot) bool {
		return s.origin != 0 && s.origin.Line() == m.Line && r.result.Files[s.origin.File()] == m.File
	})
	if i < 0 {
		return nil
	}
	return &records{all.Before(spots[i].place), true}
}

// A watcher is a target that writes nothing.
type watcher func(*column.Batch) error

func (w watcher) Create(io.Writer, *io.SectionReader) (format.Writer, error) { return w, nil }
func (w watcher) Finish() error                                              { return nil }
func (w watcher) Close() error                                               { return nil }

func (w watcher) Encode(_ *column.Arena, b *column.Batch) func() error {
	return func() error { return w(b) }
}
