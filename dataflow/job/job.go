// Package job is a flow with its parameters and files settled: it checks the
// flow, and previews or runs it. The window and the command line reach the
// engine only through here, so they cannot differ.
package job

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/published"
)

// Options are all that a job has besides its flow.
type Options struct {
	// Folder is where the flow's relative paths start.
	Folder string
	// Path is the flow's own file, if it has one. No destination may replace it.
	Path string
	// Version, if set, is the published version that the flow and its subflows are of; see Open.
	Version *published.Version
	// Parameters overrides defaults and variables, and Bindings the paths of sources and destinations.
	Parameters, Bindings map[string]string
	// Connections gives named connections other addresses, or other names.
	Connections map[string]string
	// Trusts, if set, is asked before the flow connects anywhere or runs a command. A refusal is a problem that has Asks.
	Trusts func(act string) bool
	// Only limits the check to one object and those that it reads. Such a job cannot Run.
	Only string
	// Sample proposes layouts from the start of files, which is quick but may be
	// wrong. While Job.Sampled says that it did, check again without Sample.
	Sample bool
	// Proposals, if set, remembers layouts from one check to the next.
	Proposals *component.Proposals
	// Results, if set, keeps the records of one preview for the next.
	Results *Results
	// Caller, if set, gives a subflow the records and parameters of one of its calls.
	Caller *Caller
	// Engine, if set, does runs and previews. Traces and the flows that a workflow starts stay on this machine.
	Engine *Cluster
	// Threads and BlockSize are the engine's. Zero is its default.
	Threads, BlockSize int

	// whole is the Environment's.
	whole bool
	// edited are subflows to take in place of their files, by staged.Resolve.
	edited map[string]loadedFlow

	descent
}

// A Job is a checked flow. It is safe for concurrent use.
type Job struct {
	Flow *dataflow.Flow
	// Problems are in the order of the flow's objects.
	Problems []Problem
	// Sampled says that some layout was proposed from a sample.
	Sampled bool

	options Options
	env     *component.Environment
	shared  *shared
	objects map[string]*Object
	// diverts names the object whose errors output counts as linked, for a preview of it.
	diverts string
	started time.Time
	checked time.Duration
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
	started, written := time.Now(), cmp.Or(options.writes, new(component.Writes))
	var c *checker
	// A subflow may read what an object that is checked after it writes. A second pass knows of that.
	for pass := 0; pass == 0 || pass == 1 && c.missedAWrite(); pass++ {
		c = newChecker(flow, options, newShared(options), &component.Environment{
			Context: ctx, Now: started, Sample: options.Sample, Proposals: options.Proposals, Writes: written,
			Connections: connect.Shelf{Overrides: options.Connections}, Trusts: options.Trusts, Whole: options.whole, Cluster: options.Engine.Files(),
		})
		c.started, c.diverts, c.diverted[diverted] = started, diverted, true
		if options.Caller != nil {
			c.answer(ctx, *options.Caller)
		}
		c.checkObjects()
	}
	if options.Only == "" {
		c.checkTargets()
		c.checkStaleReads()
		c.checkLocks()
	}
	c.gatherProblems()
	c.requireRecords()
	c.checked = time.Since(started)
	return c.Job
}

// whole returns the job as one in which every row that plays a part passes through the engine.
func (j *Job) whole(ctx context.Context) *Job {
	options := j.options
	for o := range j.all() {
		options.whole = options.whole || o.own().Partial
	}
	if options.whole == j.options.whole {
		return j
	}
	return check(ctx, j.Flow, options, j.diverts)
}

// Object returns what is known of an object, or nil if it was not checked.
func (j *Job) Object(name string) *Object { return j.objects[name] }

// all lists the objects that were lowered, in the flow's order, and those of a subflow after the object that calls it.
func (j *Job) all() iter.Seq[*Object] {
	return func(yield func(*Object) bool) { j.walk(yield) }
}

func (j *Job) walk(yield func(*Object) bool) bool {
	for _, object := range j.Flow.Objects {
		o := j.objects[object.Name]
		if o != nil && o.isLowered() && (!yield(o) || o.called != nil && !o.called.walk(yield)) {
			return false
		}
	}
	return true
}

// Acts lists what the flow needs trust for.
func (j *Job) Acts() (acts []string) {
	for o := range j.all() {
		acts = append(acts, o.own().Acts...)
	}
	slices.Sort(acts)
	return slices.Compact(acts)
}

// eachAmong visits some objects, each after those that it reads and after those of its subflow.
func (j *Job) eachAmong(names map[string]bool, visit func(*Object)) {
	seen := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		o := j.objects[name]
		if seen[name] || names != nil && !names[name] || o == nil || !o.isLowered() {
			return
		}
		seen[name] = true
		for _, port := range j.Flow.Object(name).Sources() {
			reach(port.Object)
		}
		if o.called != nil {
			o.called.eachAmong(nil, visit)
		}
		visit(o)
	}
	for _, object := range j.Flow.Objects {
		reach(object.Name)
	}
}
