package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// RunOptions are those of one run.
type RunOptions struct {
	// DryRun reads, computes and counts everything, and has no effects.
	DryRun bool
	// Weigh also counts the bytes of each port.
	Weigh bool
	// Progress gets a report a few times a second, on another goroutine.
	Progress func(*Report)
}

// Run runs the whole flow. A phase's files are written only if all of that phase succeeds.
// There is always a report. The error is Problems, a column.Message or the context's.
func (j *Job) Run(ctx context.Context, options RunOptions) (*Report, error) {
	err := j.Err()
	if j.Sampled || j.options.Only != "" {
		err = errors.New("a run needs a check of the whole flow and its whole files")
	} else if err == nil && !options.DryRun {
		err = j.wasted()
	}
	if err != nil {
		return j.refused(ctx, err), err
	}
	staged.Sweep()
	ends := j.ends()
	stop, awaiting := j.firstAwaited()
	if !options.DryRun || awaiting == "" {
		j.forgetReads()
		report, err := j.execute(ctx, ends, j.onEngine(engine.Run), engine.Options{DryRun: options.DryRun, Weigh: options.Weigh, Spared: j.spared()}, options.Progress)
		if err == nil && !options.DryRun {
			if err = j.failedSteps(report); err == nil {
				err = j.archive(report)
			}
			report.end(context.WithoutCancel(ctx), err)
		}
		return report, err
	}
	ends = slices.DeleteFunc(ends, func(n *plan.Node) bool { return n.Phase >= stop })
	report, err := j.execute(ctx, ends, j.onEngine(engine.Run), engine.Options{DryRun: true, Weigh: options.Weigh}, options.Progress)
	report.warn(awaiting, fmt.Sprintf("it reads what an earlier phase writes, so the dry run ends before phase %d", stop))
	return report, err
}

// firstAwaited returns the first phase in which an object reads what an earlier one writes.
func (j *Job) firstAwaited() (phase int, object string) {
	for o := range j.all() {
		if o.own().Awaits && (object == "" || o.Phase < phase) {
			phase, object = o.Phase, o.path
		}
	}
	return phase, object
}

// ends lists what a run executes: every object. A record-level one that is read
// runs as part of its readers, as it may stand beside their links.
func (j *Job) ends() []*plan.Node {
	read := map[*Object]bool{}
	var spared []*plan.Node
	for o := range j.all() {
		spared = append(spared, o.own().Spares...)
		for _, port := range o.written.Sources() {
			read[o.job.objects[port.Object]] = true
		}
	}
	var ends []*plan.Node
	for o := range j.all() {
		lowered := o.own()
		if ends = append(append(ends, lowered.Checks...), o.originals...); lowered.File != nil && o.Kind.Group == component.Destinations {
			ends = append(ends, lowered.File)
		}
		for _, output := range o.Ports.Outputs {
			s := lowered.Outputs[output]
			if slices.Contains(spared, s.Port.Node) || output != "" && lowered.Spares != nil {
				continue
			} else if s.Known() && output != component.ErrorsOutput && (!o.Kind.RecordLevel || !read[o]) {
				ends = append(ends, s.Port.Node)
			}
		}
	}
	return ends
}

// A runner is engine.Run, or stands for it.
type runner func(context.Context, []*plan.Node, engine.Options) (*engine.Result, error)

func (j *Job) execute(ctx context.Context, ends []*plan.Node, run runner, options engine.Options, progress func(*Report)) (*Report, error) {
	options.Threads, options.BlockSize = j.options.Threads, j.options.BlockSize
	r := reporter{Job: j, nodes: plan.Order(ends...), began: time.Now(), dryRun: options.DryRun}
	if progress != nil {
		options.Progress = func(result *engine.Result) { progress(r.report(result)) }
	}
	result, err := run(ctx, ends, options)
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
