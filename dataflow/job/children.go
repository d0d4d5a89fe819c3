package job

// This file checks and runs the flows that a workflow runs. Each is a job of its own.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/published"
	"sluice/dataflow/staged"
)

// Open loads a flow's draft or a version of it, and returns the options that go with that.
// which is a number, published.Latest or published.Draft.
func Open(path, which string, options Options) (flow *dataflow.Flow, _ Options, err error) {
	if options.Folder, options.Path = filepath.Dir(path), path; which == published.Draft {
		flow, err = dataflow.Load(path)
		return flow, options, err
	} else if options.Version, err = published.Open(path, which); err != nil {
		return nil, options, err
	}
	return options.Version.Root(), options, nil
}

// load reads a flow that this one needs.
func (o Options) load(path string) (*dataflow.Flow, error) {
	if o.Version != nil {
		return o.Version.Flow(path)
	}
	return dataflow.Load(path)
}

// A descent is what a job that another runs takes over from that one.
type descent struct {
	// calls are the files of the flows that led here.
	calls []string
	// objects counts those of all the children of one check.
	objects *int
	// writes starts with what earlier steps write.
	writes *component.Writes
	// isDraft says that Version, if there is one, is that of a workflow which has frozen this flow.
	isDraft bool
}

// children are those of one flow or subflow.
type children struct{ *checker }

func (c children) Open(path, which string) (child component.Child, err error) {
	if child.Path, child.Frozen = path, c.shared.options.Version; which == published.Draft {
		child.Flow, err = c.Load(path)
		return child, err
	}
	key, open := [2]string{path, which}, published.Open
	if child.Frozen != nil {
		open = child.Frozen.Open
	}
	if child.Frozen = c.shared.versions[key]; child.Frozen == nil {
		if child.Frozen, err = open(path, which); err != nil {
			return child, err
		}
		c.shared.versions[key] = child.Frozen
		c.shared.published = slices.Concat(c.shared.published, child.Frozen.Paths(), []string{staged.Resolve(path)})
	}
	child.Flow, child.Number = child.Frozen.Root(), child.Frozen.Number
	return child, nil
}

func (c children) IsRead(port dataflow.Port) bool {
	return slices.ContainsFunc(c.Flow.Objects, func(o *dataflow.Object) bool { return slices.Contains(o.Sources(), port) })
}

func (c children) optionsOf(child component.Child) Options {
	own := c.shared.options
	return Options{
		Folder: filepath.Dir(child.Path), Path: child.Path, Version: child.Frozen,
		Parameters: child.Parameters, Bindings: child.Bindings, Connections: child.Connections,
		Trusts: own.Trusts, Proposals: own.Proposals, Threads: own.Threads, BlockSize: own.BlockSize,
		descent: descent{calls: c.calls, isDraft: child.Number == 0},
	}
}

func (c children) Check(child component.Child, writes *component.Writes) component.Findings {
	refuse := func(cause string, args ...any) component.Findings {
		return component.Findings{Problems: []Problem{{Level: component.Invalid, Cause: fmt.Sprintf(cause, args...)}}}
	}
	options := c.optionsOf(child)
	if options.objects = c.shared.options.objects; options.objects == nil {
		options.objects = &c.shared.objects
	}
	const costOfACheck = 20 // in objects
	if *options.objects += len(child.Flow.Objects) + costOfACheck; slices.Contains(c.calls, staged.Resolve(child.Path)) {
		return refuse("it would run itself, and a workflow cannot be recursive")
	} else if len(c.calls) >= deepestCall || *options.objects > mostCalledObjects {
		return refuse("flows run each other more than %d deep, or come to more than %d objects", deepestCall, mostCalledObjects)
	}
	options.Sample, options.writes = c.env.Sample, writes
	j := Check(c.env.Context, child.Flow, options)
	c.Sampled = c.Sampled || j.Sampled
	return component.Findings{Problems: j.Problems, Acts: j.Acts()}
}

// Run checks the child anew, as its files may be new. That check is no part of the workflow's work.
func (c children) Run(ctx context.Context, child component.Child) component.Outcome {
	report, err := Check(staged.Rehearse(ctx), child.Flow, c.optionsOf(child)).Run(ctx, RunOptions{})
	outcome := component.Outcome{Err: err, Skipped: report.SkippedRecords, Errors: report.Errors, Warnings: report.Warnings, Lasting: report.lasting()}
	if errors.As(err, new(Problems)) {
		outcome.Err = errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	for _, input := range report.Inputs {
		outcome.Read += input.Records
	}
	for _, output := range report.Outputs {
		outcome.Written += output.Records * column.Bool(*output.Written)
	}
	if len(report.Messages) > 0 {
		outcome.FirstMessage = report.Messages[0].Error()
	}
	return outcome
}

// failedSteps is the error of a run that went on after some of its flows had failed.
func (j *Job) failedSteps(report *Report) error {
	for o := range j.all() {
		if !o.own().FailsRun {
			continue
		}
		if failures, _ := report.Count(dataflow.Port{Object: o.path, Output: component.FailureOutput}); failures > 0 {
			message := column.Message{Object: o.path, Cause: fmt.Sprintf("%d of its runs failed; the rest of the workflow has run, and to count that as success set tolerate_failure", failures)}
			report.Errors, report.Messages = report.Errors+1, append(report.Messages, message)
			return message
		}
	}
	return nil
}
