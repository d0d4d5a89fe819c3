package spark

import (
	"context"
	"errors"
	"fmt"
	"io"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// finish has the engine run a phase's destinations, so they succeed or fail together as they do in any run.
func (r *run) finish(phase *engine.Phase) error {
	l := r.local()
	written := map[*plan.Node]int64{} // by Spark
	for _, n := range r.nodes {
		if !r.here[n] || r.phaseOf(n) != phase.Number {
			continue
		}
		if standIn, err := r.writeThere(n); err != nil {
			return column.Message{Object: n.Object, Cause: err.Error()}
		} else if standIn != nil {
			standIn.Object, l.copies[n], l.ends, written[n] = n.Object, standIn, append(l.ends, standIn), r.result.Counts[n.Inputs[0]]
			continue
		}
		for _, input := range n.Inputs {
			if _, given := l.given[input]; !given && !r.here[input.Node] {
				l.give(input, r.stream(r.ports[input].Relation, r.result.Counts[input]))
			}
		}
		l.copy(n)
	}
	options := r.options
	options.Progress, r.advance = nil, func(float64) {} // the engine's workers fetch
	result, err := l.execute(options)
	r.advance = r.tell
	l.count(result)
	for n, c := range l.copies {
		if r.done[n], r.result.Counts[n.Port(0)] = true, r.result.Counts[n.Port(0)]+written[n]; result.Split[c] != nil {
			r.result.Split[n] = result.Split[c]
		}
	}
	phase.Outcome, phase.Memory, r.result.Complete = result.Phases[0].Outcome, result.Phases[0].Memory, result.Complete
	return err
}

// writeThere leaves a node's writing to Spark, if that can be. The node that it returns has no records, and completes the output for the engine.
func (r *run) writeThere(n *plan.Node) (standIn *plan.Node, err error) {
	write, _ := n.Op.(plan.Write)
	in, count := n.Inputs[0], r.result.Counts[n.Inputs[0]]
	if format.IsOnCluster(write.Path) {
		return r.writeFolder(n, write)
	} else if r.written[n] == "" && !r.here[in.Node] && !r.isFew(count) && r.takesParts(n) {
		if out, can := sqlgen.Parts(write.Target, write.Columns, r.ports[in].Relation, ""); can && out.Format == "text" {
			r.written[n], _, err = r.writeParts(n, out)
		}
	}
	if r.written[n] == "" || err != nil {
		return nil, err
	}
	write.Target = joined{write.Target, r.ctx, r.written[n], count}
	return plan.New(write, scanOf(in, sourceOf(nil))), nil
}

// stream is a source that fetches records as they are read. Spark works out again what a lost executor held, so they may not be those that it counted.
func (r *run) stream(relation sqlgen.Relation, count int64) format.SourceFunc {
	files := r.files()
	return func(ctx context.Context, _ int) (format.Reader, error) {
		f, err := r.fetch(ctx, relation)
		if err != nil {
			return nil, err
		}
		var fetched int64
		return feed{close: f.Close, next: func(a *column.Arena) (format.Records, error) {
			b, err := f.next(a)
			if fetched += int64(b.Len); errors.Is(err, io.EOF) && count != uncounted && fetched != count {
				err = &serverError{r.Address, fmt.Sprintf("it gave %d records where it had counted %d; a source may have changed during the run", fetched, count)}
			}
			return format.Records{Batch: b.Batch, Files: files}, err
		}}, nil
	}
}
