package job

import (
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
	later := p.downstream(port.Object)
	for name := range later {
		later[name] = name != port.Object && p.blockingAmong(p.Flow.Upstream(name)) == nil
	}
	var ports []plan.Port
	p.eachAmong(later, func(_ *Job, o *Object) {
		for _, n := range o.nodes() {
			for i := range n.Outputs {
				ports = append(ports, n.Port(i))
			}
		}
	})
	traced, err := p.traced(ctx, row, ports)
	if err != nil {
		return nil, err
	}
	path := traced.Forward(p.Port, row)
	trace := &Trace{Steps: []Step{{Port: port, Rows: 1, First: row, Outcome: Passed}}}
	var questions []*plan.Node
	p.eachAmong(later, func(owner *Job, o *Object) {
		steps := o.steps(owner, path)
		switch goesOn := slices.ContainsFunc(steps, func(s Step) bool { return owner.leadsOn(o, s.Output) }); {
		case !owner.reaches(o, trace.Steps) && (o.Kind.Name != component.SubflowInput || !goesOn):
			return
		case goesOn && o.Kind.Group == component.Destinations && o.lowerings[0].File != nil:
			steps[0].Outcome = Written
			steps[0].Reason, _ = o.file()
		case !goesOn && o.called == nil:
			at := len(trace.Steps) + len(steps)
			steps = append(steps, Step{Port: dataflow.Port{Object: owner.env.Prefix + o.Name}, Outcome: Dropped})
			questions = append(questions, owner.whyDropped(o, path, func(reason string) { trace.Steps[at].Reason += reason })...)
		}
		trace.Steps = append(trace.Steps, steps...)
	})
	_, err = engine.Run(ctx, questions, engine.Options{Preview: true, Threads: 1})
	return trace, err
}

// nodes lists the operations between the object's inputs and its outputs, in order.
func (o *Object) nodes() (nodes []*plan.Node) {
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
	return nodes
}

// reaches reports whether one of the steps so far leads into an object.
func (j *Job) reaches(o *Object, steps []Step) bool {
	return slices.ContainsFunc(j.Flow.Object(o.Name).Sources(), func(from dataflow.Port) bool {
		from.Object = j.env.Prefix + from.Object
		return slices.ContainsFunc(steps, func(s Step) bool { return s.Port == from && s.Outcome == Passed })
	})
}

// leadsOn reports whether an output is the main one or is read, or else is as good as any other because none is read.
func (j *Job) leadsOn(o *Object, output string) bool {
	var read []string
	for _, reader := range j.Flow.Objects {
		for _, port := range reader.Sources() {
			if port.Object == o.Name {
				read = append(read, port.Output)
			}
		}
	}
	return output == "" || slices.Contains(read, output) || read == nil && o.Kind.NoMain && output != component.ErrorsOutput
}

// whyDropped tells what kept a path's rows from going on, and returns the questions that tell the values behind it.
func (j *Job) whyDropped(o *Object, path engine.Path, tell func(string)) (questions []*plan.Node) {
	cause := "it is left out"
	for _, n := range o.nodes() {
		has := func(output int) bool { return path.At(n.Port(output)) != nil && path.At(n.Port(0)) == nil }
		switch n.Op.(type) {
		case plan.Filter:
			if has(plan.Rejected) {
				cause = "it does not pass"
			}
		case plan.Join:
			if has(plan.UnmatchedLeft) || has(plan.UnmatchedRight) {
				cause = "it has no match"
			}
		case plan.Screen:
			if has(plan.Rejected) {
				return []*plan.Node{watch(picked(n.Port(plan.Rejected), []int{path.At(n.Port(plan.Rejected)).First()}), nil, func(b *column.Batch) {
					tellErrors(b, tell)
				})}
			}
		}
	}
	if o.Summary != "" {
		cause += " (" + o.Summary + ")"
	}
	for i, input := range o.Ports.Inputs {
		s := o.inputs[input]
		if rows := path.At(s.Port); rows != nil {
			called := []string{input}
			if i == 0 {
				called = append(called, "")
			}
			names := o.Kind.FieldsNamed(j.Flow.Object(o.Name).Settings, called...)
			s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(f component.Field) bool { return !slices.Contains(names, f.Name) })
			return []*plan.Node{watch(picked(s.Port, []int{rows.First()}), s.Columns(), func(b *column.Batch) {
				if b.Len > 0 {
					tell(strings.TrimSuffix(cause+": "+valuesOf(s.Layout().Names(), b), ": "))
				}
			})}
		}
	}
	return nil
}

func tellErrors(b *column.Batch, tell func(string)) {
	for row := range b.Len {
		errors := slices.DeleteFunc(b.Messages(row), func(m column.Message) bool { return m.Severity != column.Error })
		tell("it has an error: " + errors[0].Error())
	}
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
