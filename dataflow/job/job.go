// Package job is a flow with its parameters and files settled: it checks the
// flow, and previews or runs it. The window and the command line reach the
// engine only through here, so they cannot differ.
package job

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// Options are all that a job has besides its flow.
type Options struct {
	// Folder is where the flow's relative paths start.
	Folder string
	// Parameters overrides defaults, and Bindings the paths of sources and destinations.
	Parameters, Bindings map[string]string
	// Only limits the check to one object and those that it reads. Such a job cannot Run.
	Only string
	// Sample proposes layouts from the start of files, which is quick but may be
	// wrong. While Job.Sampled says that it did, check again without Sample.
	Sample bool
	// Proposals, if set, remembers layouts from one check to the next.
	Proposals *component.Proposals
	// Threads and BlockSize are the engine's. Zero is its default.
	Threads, BlockSize int
}

// A Problem is something wrong with a flow, found without running it.
type Problem = component.Problem

// A Job is a checked flow. It is safe for concurrent use.
type Job struct {
	Flow *dataflow.Flow
	// Problems are in the order of the flow's objects.
	Problems []Problem
	// Sampled says that some layout was proposed from a sample.
	Sampled bool

	options Options
	env     *component.Environment
	objects map[string]*Object
	started time.Time
	checked time.Duration
}

// An Object is what the check found out about one of the flow's objects.
type Object struct {
	Name    string
	Kind    *component.Kind // nil if it is not known
	Summary string
	// Inputs are the fields that arrive, after any map, for each of Kind.Inputs.
	Inputs []Fields
	// Outputs are the fields handed on, for each of Kind.AllOutputs.
	Outputs []Fields
	// Unshaped is the fields that it would hand on if it had no layout. A source
	// has none: without a layout, it proposes one.
	Unshaped column.Layout
	// Proposed holds what settings that were left out come to, or should be:
	// a source's separator and layout, a join's keys.
	Proposed dataflow.Value
	// Offers lists the values that some text settings can have, such as a workbook's sheets.
	Offers   map[string][]string
	Problems []Problem

	// lowerings has the object on its own input first, and then beside any links.
	lowerings []lowering
	inputs    map[string]component.Stream
}

// Fields are those of one input or output.
type Fields struct {
	Name   string
	Layout column.Layout
	// Known is false where a problem here or upstream hides the fields.
	Known bool
}

type lowering struct {
	input plan.Port
	*component.Lowered
}

// Check finds every problem of a flow, and plans it. It reads the start of each
// source, or all of one whose layout it must propose, and has no effects.
func Check(ctx context.Context, flow *dataflow.Flow, options Options) *Job {
	return check(ctx, flow, options, "")
}

// check treats the errors output of one object as linked, if it names one.
func check(ctx context.Context, flow *dataflow.Flow, options Options, diverted string) *Job {
	if options.Proposals == nil {
		options.Proposals = new(component.Proposals)
	}
	j := &Job{Flow: flow, options: options, objects: map[string]*Object{}, started: time.Now()}
	j.env = &component.Environment{
		Context: ctx, Folder: options.Folder, Bindings: options.Bindings, Now: j.started,
		Sample: options.Sample, Proposals: options.Proposals,
	}
	c := checker{Job: j, written: map[string]*dataflow.Object{}, diverted: map[string]bool{diverted: true}}
	for _, object := range flow.Objects {
		c.written[object.Name] = object
		for _, port := range object.Sources() {
			c.diverted[port.Object] = c.diverted[port.Object] || port.Output == component.ErrorsOutput
		}
	}
	j.Problems = slices.Concat(Vet(flow), j.settleParameters(), c.checkBindings())
	for _, object := range flow.Objects {
		if options.Only == "" || options.Only == object.Name {
			c.object(object.Name)
		}
	}
	if options.Only == "" {
		c.checkTargets()
	}
	for _, object := range flow.Objects {
		if o := j.objects[object.Name]; o != nil {
			j.Problems = append(j.Problems, o.Problems...)
		}
	}
	j.checked = time.Since(j.started)
	return j
}

// Vet returns the kinds and settings of a flow that are not known, for which a
// file is refused. It reads no file, so the window may call it.
func Vet(flow *dataflow.Flow) []Problem {
	var problems []Problem
	for _, object := range flow.Objects {
		if kind := component.Find(object.Kind); kind != nil {
			problems = append(problems, kind.Vet(object)...)
			continue
		}
		var kinds []string
		for _, kind := range component.Kinds() {
			kinds = append(kinds, kind.Name)
		}
		problems = append(problems, Problem{
			Level: component.Refused, Object: object.Name, Line: object.Line, Cause: component.Unknown("kind", object.Kind, kinds),
		})
	}
	return problems
}

// Object returns what is known of an object, or nil if it was not checked.
func (j *Job) Object(name string) *Object { return j.objects[name] }

// Input returns the fields of one input.
func (o *Object) Input(name string) Fields { return fieldsNamed(o.Inputs, name) }

// Output returns the fields of one output.
func (o *Object) Output(name string) Fields { return fieldsNamed(o.Outputs, name) }

func fieldsNamed(all []Fields, name string) Fields {
	if i := slices.IndexFunc(all, func(f Fields) bool { return f.Name == name }); i >= 0 {
		return all[i]
	}
	return Fields{Name: name}
}

// Problems are those that keep a job from running or previewing.
type Problems []Problem

func (p Problems) Error() string {
	errs := make([]error, len(p))
	for i, problem := range p {
		errs[i] = problem
	}
	return errors.Join(errs...).Error()
}

// Level is that of the worst problem.
func (p Problems) Level() component.Level {
	return slices.MaxFunc(p, func(a, b Problem) int { return cmp.Compare(a.Level, b.Level) }).Level
}

// Err returns the Problems that keep the job from running, or nil.
func (j *Job) Err() error { return j.blocking(func(Problem) bool { return true }) }

func (j *Job) blocking(matters func(Problem) bool) error {
	var problems Problems
	for _, p := range j.Problems {
		if p.Level > component.Notice && matters(p) {
			problems = append(problems, p)
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}

// Files lists the paths that the job reads or writes.
func (j *Job) Files() []string {
	var paths []string
	report := j.refused(context.Background(), nil)
	for _, file := range slices.Concat(report.Inputs, report.Outputs) {
		paths = append(paths, file.Path)
	}
	return paths
}
