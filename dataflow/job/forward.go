package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// TraceForward follows a port's row, counted from 0, to wherever it ends. The job
// must be a check of the whole flow. Objects that have a problem are left out.
func (j *Job) TraceForward(ctx context.Context, port dataflow.Port, row int) (*Trace, error) {
	p, err := j.previewOf(ctx, port)
	if err != nil {
		return nil, err
	}
	if p.isBeside() {
		return nil, Problems{{Level: component.Invalid, Object: port.Object, Cause: "it stands beside a link, and has no rows of its own to follow; trace a row of that link"}}
	}
	later := p.downstream(port.Object)
	for name := range later {
		later[name] = name != port.Object && p.blockingAmong(p.Flow.Upstream(name)) == nil
	}
	first := p.objects[port.Object]
	ports := first.ports()
	p.eachAmong(later, func(_ *Job, o *Object) { ports = append(ports, o.ports()...) })
	traced, err := p.traced(ctx, row, ports)
	if err != nil {
		return nil, err
	}
	f := &tracker{path: traced.Forward(p.Port, row), steps: []Step{{Port: port, Rows: 1, First: row, Outcome: Passed}}}
	f.steps = append(f.steps, slices.DeleteFunc(first.steps(p.Job, f.path), func(s Step) bool { return !first.IsAbove(port.Output, s.Output) })...)
	f.stopsIn(plan.Order(p.Port.Node))
	p.eachAmong(later, f.visit)
	_, err = engine.Run(ctx, f.questions, engine.Options{Preview: true, Threads: 1})
	return &Trace{Steps: f.steps}, err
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

func (f *tracker) visit(owner *Job, o *Object) {
	steps, name := o.steps(owner, f.path), owner.env.Prefix+o.Name
	arriving := f.arriving(owner, o)
	if f.stopped || arriving == 0 && (o.Kind.Name != component.SubflowInput || steps == nil) || f.stopsIn(o.nodes()) {
		return
	}
	var goingOn int
	var unread []Step
	for _, step := range steps {
		if owner.leadsOn(o, step.Output) {
			goingOn += step.Rows
		} else {
			unread = append(unread, step)
		}
	}
	path, writes := o.file()
	if writes = writes && o.Kind.Group == component.Destinations; writes && goingOn > 0 {
		steps[0].Outcome, steps[0].Reason = Written, path
	}
	f.steps = append(f.steps, steps...)
	switch {
	case o.Kind.Group == component.Destinations && !writes && goingOn > 0:
		f.steps = append(f.steps, Step{Port: dataflow.Port{Object: name}, Outcome: Dropped, Reason: "it is discarded"})
	case goingOn == 0 && (o.called == nil || unread != nil), unread != nil && goingOn < arriving:
		f.steps = append(f.steps, Step{Port: dataflow.Port{Object: name}, Outcome: Dropped})
		f.explain(owner, o, unread)
	}
}

// arriving counts the rows that the steps so far lead into an object by its links, or else one if they reach it from beside.
func (f *tracker) arriving(owner *Job, o *Object) (rows int) {
	written := owner.Flow.Object(o.Name)
	at := func(from dataflow.Port) int {
		from.Object = owner.env.Prefix + from.Object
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

// nodes lists the operations between the object's inputs and its outputs or other ends, in order.
func (o *Object) nodes(ends ...*plan.Node) (nodes []*plan.Node) {
	seen := map[*plan.Node]bool{}
	for _, s := range o.inputs {
		seen[s.Port.Node] = true
	}
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		if n != nil && !seen[n] {
			seen[n] = true
			for _, input := range n.Inputs {
				visit(input.Node)
			}
			nodes = append(nodes, n)
		}
	}
	for _, lowered := range o.lowerings {
		seen[lowered.input.Node] = true
		for _, output := range o.OutputNames() {
			visit(lowered.Outputs[output].Port.Node)
		}
	}
	for _, end := range ends {
		visit(end)
	}
	return nodes
}

// leadsOn reports whether an output is read or, where none but that of the errors is, whether it is one of the object's results.
func (j *Job) leadsOn(o *Object, output string) bool {
	var read []string
	for _, reader := range j.Flow.Objects {
		for _, port := range reader.Sources() {
			if port.Object == o.Name {
				read = append(read, port.Output)
			}
		}
	}
	ends := !slices.ContainsFunc(read, func(other string) bool { return other != component.ErrorsOutput })
	return slices.Contains(read, output) || ends && (output == "" || o.Kind.NoMain && output != component.ErrorsOutput)
}

// explain finds the reason for the last step, a drop, from the unread outputs that its rows reach or else from the object's inputs.
func (f *tracker) explain(owner *Job, o *Object, unread []Step) {
	for _, n := range o.nodes() {
		if _, screens := n.Op.(plan.Screen); screens && f.path.At(n.Port(plan.Rejected)) != nil {
			f.ask(n.Port(plan.Rejected), f.path.At(n.Port(plan.Rejected)).First(), nil, func(b *column.Batch) string { return "it has an error: " + firstError(b) })
			return
		}
	}
	cause, s, inputs := "it is left out", o.mainInput(), o.Ports.Inputs[:min(1, len(o.Ports.Inputs))]
	for i, input := range slices.Backward(o.Ports.Inputs) {
		if f.path.At(o.inputs[input].Port) != nil {
			if cause, s, inputs = "it is left out", o.inputs[input], o.Ports.Inputs[i:i+1]; i > 0 && o.Kind.RecordLevel {
				cause = "no record takes it as its match"
			}
		}
	}
	if len(inputs) > 0 && inputs[0] == o.Ports.Inputs[0] {
		inputs = []string{"", inputs[0]}
	}
	if unread != nil {
		cause = causeAt(unread[0].Output)
		if at := o.lowerings[0].Outputs[unread[0].Output]; f.path.At(at.Port) != nil {
			s = at
		}
	}
	if o.Summary != "" && !strings.HasPrefix(cause, "it goes") {
		cause += " (" + o.Summary + ")"
	}
	f.steps[len(f.steps)-1].Reason = cause
	names := o.Kind.FieldsNamed(owner.Flow.Object(o.Name).Settings, inputs...)
	s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(field component.Field) bool { return !slices.Contains(names, field.Name) })
	if rows := f.path.At(s.Port); rows != nil && len(s.Fields) > 0 {
		f.ask(s.Port, rows.First(), s.Columns(), func(b *column.Batch) string { return cause + ": " + valuesOf(s.Layout().Names(), b) })
	}
}

func causeAt(output string) string {
	switch output {
	case "rejected":
		return "it does not pass"
	case "unmatched-left", "unmatched-right":
		return "it has no match"
	case "duplicates":
		return "it is a duplicate"
	}
	return "it goes to " + cmp.Or(output, "the main output") + ", which nothing reads"
}

func firstError(b *column.Batch) string {
	messages := b.Messages(0)
	return messages[slices.IndexFunc(messages, func(m column.Message) bool { return m.Severity == column.Error })].Error()
}

// valuesOf words the first record of a batch.
func valuesOf(names []string, b *column.Batch) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = fmt.Sprintf("%s is %s", name, shown(b.Columns[i], 0))
	}
	return strings.Join(words, ", ")
}

// shown is a value in a sentence.
func shown(v *column.Vector, row int) string {
	switch {
	case v.IsNull(row):
		return "null"
	case v.Type.Kind == column.Text:
		return column.Quote(v.String(row))
	}
	return v.String(row)
}
