package job

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// A Trace tells where a row came from, or where it went. Tracing has no effects, as a preview has none.
type Trace struct {
	// Steps are the outputs on its way, each after those that it reads.
	Steps []Step
	// Sources has, in a backward trace, a record for each source row: its file, line and object, and then its fields.
	Sources *Table
}

// A Step is an output, or an object that dropped a row. An object in a subflow has its whole path as its name.
type Step struct {
	dataflow.Port
	// Rows counts the output's rows that the traced one has to do with, and First is the first of them, from 0. A drop has neither.
	Rows, First int
	Outcome     Outcome
	// Reason says why a row was dropped or stops a run, or where a run would write it.
	Reason string
}

// An Outcome is what an object does with a row.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Dropped Outcome = "dropped"
	Written Outcome = "written"
	// Stops says that an error of the row would stop a run.
	Stops Outcome = "stops"
)

// TraceBack finds the source rows that a port's row, counted from 0, was made of.
func (j *Job) TraceBack(ctx context.Context, port dataflow.Port, row int) (*Trace, error) {
	p, err := j.whole(ctx).previewOf(ctx, port)
	if err != nil {
		return nil, err
	}
	traced, err := p.traced(ctx, row, nil)
	if err != nil {
		return nil, err
	}
	path, trace := traced.Back(p.Port, row), new(Trace)
	p.eachAmong(p.Flow.Upstream(port.Object), func(o *Object) {
		for _, step := range o.steps(path) {
			if step.Object != port.Object || step.Output == port.Output {
				trace.Steps = append(trace.Steps, step)
			}
		}
	})
	trace.Sources, err = p.sourceRows(ctx, path)
	return trace, err
}

// traced runs the port and some others, and makes sure that it has the row.
func (p preview) traced(ctx context.Context, row int, others []plan.Port) (*engine.Trace, error) {
	var ends []*plan.Node
	for _, port := range append(others, p.Port) {
		ends = append(ends, watch(port, nil, func(*column.Batch) {}))
	}
	result, err := engine.Run(ctx, ends, engine.Options{Preview: true, Trace: true, BlockSize: p.options.BlockSize})
	if count := result.Counts[p.Port]; err == nil && int64(row) >= count {
		err = fmt.Errorf("%s has no row %s, as it has only %s", p.at, humanize.Comma(int64(row+1)), humanize.Comma(count))
	}
	return result.Trace, err
}

// steps lists the object's outputs that are on a path.
func (o *Object) steps(path engine.Path) (steps []Step) {
	for _, output := range o.OutputNames() {
		for _, lowered := range o.lowerings {
			if rows := path.At(lowered.Outputs[output].Port); rows != nil {
				port := dataflow.Port{Object: o.path, Output: output}
				steps = append(steps, Step{Port: port, Rows: rows.Len(), First: rows.First(), Outcome: Passed})
				break
			}
		}
	}
	return steps
}
