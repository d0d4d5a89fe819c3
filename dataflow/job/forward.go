package job

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// TraceForward follows a port's row, counted from 0, to wherever it ends. The job
// must be a check of the whole flow. Objects that have a problem are left out. From
// a subflow it goes on through the callers, whose objects are named after their file.
func (j *Job) TraceForward(ctx context.Context, port dataflow.Port, row int) (*Trace, error) {
	j = j.whole(ctx)
	p, err := j.previewOf(ctx, port)
	if err != nil {
		return nil, err
	}
	if p.isBeside() {
		return nil, Problems{{Level: component.Invalid, Object: port.Object, Cause: "it stands beside a link, and has no rows of its own to follow; trace a row of that link"}}
	}
	var exits []*Object
	if p.Job == j { // and not a check of its own, for errors that have no link
		exits = j.options.Caller.exits(ctx, map[string]loadedFlow{staged.Resolve(j.options.Path): {flow: j.Flow}}, j.Flow)
	}
	if exits != nil {
		p.Job = exits[0].called
		p.Stream = p.objects[port.Object].own().Outputs[port.Output]
	}
	first := p.objects[port.Object]
	var ports []plan.Port
	for _, from := range append([]*Object{first}, exits...) {
		ports = append(ports, from.ports()...)
		from.eachLater(func(o *Object) { ports = append(ports, o.ports()...) })
	}
	traced, err := p.traced(ctx, row, ports)
	if err != nil {
		return nil, err
	}
	start := dataflow.Port{Object: first.path, Output: port.Output}
	f := &tracker{path: traced.Forward(p.Port, row), steps: []Step{{Port: start, Rows: 1, First: row, Outcome: Passed}}}
	f.steps = append(f.steps, slices.DeleteFunc(first.steps(f.path), func(s Step) bool { return !first.IsAbove(port.Output, s.Output) })...)
	f.stopsIn(plan.Order(p.Port.Node))
	first.eachLater(f.visit)
	for _, from := range exits {
		f.pass(from, 1)
		from.eachLater(f.visit)
	}
	_, err = engine.Run(ctx, f.questions, engine.Options{Preview: true, Threads: 1})
	for i, step := range f.steps {
		name, isOwn := strings.CutPrefix(step.Object, p.env.Prefix)
		if f.steps[i].Object = name; !isOwn {
			f.steps[i].Object = filepath.Base(cmp.Or(exits[len(exits)-1].job.options.Path, "caller")) + component.PathSeparator + name
		}
	}
	return &Trace{Steps: f.steps}, err
}

// exits lists the calls that lead out of a subflow, from the inside, in one check of the outermost flow.
// The flows on the way stand in for their files, which may lack their last edits. There are none without a caller.
func (caller *Caller) exits(ctx context.Context, edited map[string]loadedFlow, called *dataflow.Flow) []*Object {
	if caller == nil {
		return nil
	}
	var owner *Job
	edited[staged.Resolve(caller.Options.Path)] = loadedFlow{flow: caller.Flow}
	outer, options := caller.Options.Caller.exits(ctx, edited, caller.Flow), caller.Options
	switch options.Only, options.edited = "", edited; {
	case outer != nil:
		owner = outer[0].called
	case options.Caller == nil:
		owner = Check(ctx, caller.Flow, options).whole(ctx)
	default:
		return nil
	}
	o := owner.objects[caller.Object]
	if o == nil || o.called == nil || !o.called.Flow.SameWork(called) || owner.blockingAmong(owner.Flow.Upstream(o.Name)) != nil {
		return nil
	}
	return append([]*Object{o}, outer...)
}

// eachLater visits the objects after it that have no problem before them.
func (o *Object) eachLater(visit func(*Object)) {
	later := o.job.downstream(o.Name)
	for name := range later {
		later[name] = name != o.Name && o.job.blockingAmong(o.job.Flow.Upstream(name)) == nil
	}
	o.job.eachAmong(later, visit)
}

// isBeside reports whether the port's object has no link, and works on the records of others.
func (p preview) isBeside() bool {
	o := p.objects[p.at.Object]
	if !o.Kind.RecordLevel || len(o.lowerings) < 2 {
		return false
	}
	_, linked := p.Flow.Object(o.Name).Link(o.Ports.Inputs[0])
	return !linked
}

// A tracker puts a forward path into steps.
type tracker struct {
	path  engine.Path
	steps []Step
	// questions fill in the reasons that need a row's values.
	questions []*plan.Node
	stopped   bool
}

func (f *tracker) visit(o *Object) {
	if arriving := f.arriving(o); arriving > 0 || o.Kind.Name == component.SubflowInput && o.steps(f.path) != nil {
		f.pass(o, arriving)
	}
}

// pass adds what an object does with some rows that have reached it.
func (f *tracker) pass(o *Object, arriving int) {
	if f.stopsIn(o.nodes()) {
		return
	}
	steps, name := o.steps(f.path), o.path
	var goingOn int
	var unread []Step
	for _, step := range steps {
		if o.leadsOn(step.Output) {
			goingOn += step.Rows
		} else {
			unread = append(unread, step)
		}
	}
	place, _ := o.file()
	if node := o.own().File; node != nil {
		place = cmp.Or(node.Use().Part, place)
	}
	ends := o.Kind.Group == component.Destinations && goingOn > 0 && steps[0].Output == ""
	if ends && place != "" {
		steps[0].Outcome, steps[0].Reason = Written, place
	}
	f.steps = append(f.steps, steps...)
	switch {
	case ends && place == "":
		f.steps = append(f.steps, Step{Port: dataflow.Port{Object: name}, Outcome: Dropped, Reason: "it is discarded"})
	case goingOn == 0 && (o.called == nil || unread != nil), unread != nil && goingOn < arriving:
		f.steps = append(f.steps, Step{Port: dataflow.Port{Object: name}, Outcome: Dropped})
		f.explain(o, unread)
	}
}

// arriving counts the rows that the steps so far lead into an object by its links, or else one if they reach it from beside.
func (f *tracker) arriving(o *Object) (rows int) {
	written := o.written
	at := func(from dataflow.Port) int {
		from.Object = o.job.env.Prefix + from.Object
		if i := slices.IndexFunc(f.steps, func(s Step) bool { return s.Port == from && s.Outcome == Passed }); i >= 0 {
			return f.steps[i].Rows
		}
		return 0
	}
	for _, link := range written.From {
		rows = max(rows, at(link.From))
	}
	if slices.ContainsFunc(written.Sources(), func(from dataflow.Port) bool { return at(from) > 0 }) {
		return max(rows, 1)
	}
	return 0
}

// stopsIn ends the trace if an error of one of its rows would stop a run at one of some nodes.
func (f *tracker) stopsIn(nodes []*plan.Node) bool {
	for _, n := range nodes {
		if row, stops := f.path.Stop(n); stops && !f.stopped {
			f.steps, f.stopped = append(f.steps, Step{Port: dataflow.Port{Object: n.Object}, Outcome: Stops}), true
			f.ask(n.Port(0), row, nil, func(b *column.Batch) string { return "its error stops the run: " + firstError(b) })
		}
	}
	return f.stopped
}

// ask has the last step's reason worded from one row of a port.
func (f *tracker) ask(port plan.Port, row int, columns []int, word func(*column.Batch) string) {
	at := len(f.steps) - 1
	f.questions = append(f.questions, watch(picked(port, []int{row}), columns, func(b *column.Batch) {
		if b.Len > 0 {
			f.steps[at].Reason = word(b)
		}
	}))
}

// ports lists the object's outputs, and all on the way there.
func (o *Object) ports() (ports []plan.Port) {
	for _, n := range o.nodes() {
		for i := range n.Outputs {
			ports = append(ports, n.Port(i))
		}
	}
	for _, lowered := range o.lowerings {
		for _, output := range o.OutputNames() {
			if s := lowered.Outputs[output]; s.Known() {
				ports = append(ports, s.Port)
			}
		}
	}
	return ports
}

// leadsOn reports whether an output is read or, where none but that of the errors is, whether it is one of the object's results.
func (o *Object) leadsOn(output string) bool {
	var read []string
	for _, reader := range o.job.Flow.Objects {
		for _, port := range reader.Sources() {
			if port.Object == o.Name {
				read = append(read, port.Output)
			}
		}
	}
	ends := !slices.ContainsFunc(read, func(other string) bool { return other != component.ErrorsOutput })
	return slices.Contains(read, output) || ends && (output == "" || o.Kind.NoMain && output != component.ErrorsOutput)
}
