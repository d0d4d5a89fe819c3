package job

import (
	"context"
	"errors"
	"time"

	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// RunOptions are those of one run.
type RunOptions struct {
	// DryRun reads, computes and counts everything, and has no effects.
	DryRun bool
	// Progress gets a report a few times a second, on another goroutine.
	Progress func(*Report)
}

// Run runs the whole flow. Its files are written only if all of it succeeds.
// There is always a report. The error is Problems, a column.Message or the context's.
func (j *Job) Run(ctx context.Context, options RunOptions) (*Report, error) {
	err := j.Err()
	if j.Sampled || j.options.Only != "" {
		err = errors.New("a run needs a check of the whole flow and its whole files")
	}
	if err != nil {
		return j.refused(ctx, err), err
	}
	return j.execute(ctx, j.ends(), engine.Options{DryRun: options.DryRun}, options.Progress)
}

// ends lists the writes, and the outputs of the objects that nothing reads.
func (j *Job) ends() []*plan.Node {
	read := map[string]bool{}
	for _, object := range j.Flow.Objects {
		for _, port := range object.Sources() {
			read[port.Object] = read[port.Object] || port.Output == ""
		}
	}
	var ends []*plan.Node
	for _, object := range j.Flow.Objects {
		if o := j.objects[object.Name]; o.Kind.Group == component.Destinations {
			ends = append(ends, o.lowerings[0].File)
		} else if !read[object.Name] {
			ends = append(ends, o.lowerings[0].Outputs[""].Port.Node)
		}
	}
	return ends
}

func (j *Job) execute(ctx context.Context, ends []*plan.Node, options engine.Options, progress func(*Report)) (*Report, error) {
	options.Threads, options.BlockSize = j.options.Threads, j.options.BlockSize
	r := reporter{Job: j, nodes: plan.Order(ends...), began: time.Now(), dryRun: options.DryRun}
	if progress != nil {
		options.Progress = func(result *engine.Result) { progress(r.report(result)) }
	}
	result, err := engine.Run(ctx, ends, options)
	report := r.report(result)
	report.end(ctx, err)
	return report, err
}

// refused reports a job that did not start.
func (j *Job) refused(ctx context.Context, err error) *Report {
	report := reporter{Job: j, began: time.Now()}.report(&engine.Result{})
	report.end(ctx, err)
	return report
}
