package ui

import (
	"context"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// This file keeps a tab's check up to date.

// affected returns a test for the objects whose records may differ between two states of a flow.
func affected(before, after *dataflow.Flow) func(object string) bool {
	sameParameters := (&dataflow.Flow{Parameters: before.Parameters}).SameWork(&dataflow.Flow{Parameters: after.Parameters})
	// Linking an object's errors changes what it hands on.
	diverts := func(flow *dataflow.Flow, name string) bool {
		errors := dataflow.Port{Object: name, Output: component.ErrorsOutput}
		return slices.ContainsFunc(flow.Objects, func(o *dataflow.Object) bool { return slices.Contains(o.Sources(), errors) })
	}
	known := map[string]bool{}
	var differs func(string) bool
	differs = func(name string) bool {
		if _, ok := known[name]; !ok {
			object := after.Object(name)
			known[name] = !sameParameters || object == nil || object != before.Object(name) || diverts(before, name) != diverts(after, name) ||
				slices.ContainsFunc(object.Sources(), func(port dataflow.Port) bool { return differs(port.Object) })
		}
		return known[name]
	}
	return differs
}

// check finds the flow's problems and fields: at once from samples, and then from whole files.
func (e *editor) check() {
	flow, options := e.flow(), e.onEngine()
	e.checker.Go(func(ctx context.Context, post func(func())) {
		for _, options.Sample = range []bool{true, false} {
			checked := job.Check(ctx, flow, options)
			post(func() { e.checked(checked) })
			if !checked.Sampled || ctx.Err() != nil {
				return
			}
		}
	})
}

func (e *editor) checked(result *job.Job) {
	e.job = result
	e.panels.showProblems(result.Problems)
	e.offerConsent()
	e.draw()
}

// recheck is for a change outside the document, which may have changed any record.
func (e *editor) recheck() {
	clear(e.view.Counts)
	e.check()
	e.endTrace()
	e.endTests()
	e.refreshPreview()
	e.draw()
	e.recheckCalled()
}

func (e *editor) recheckCalled() {
	for _, inner := range e.designer.editors {
		if inner.call != nil && inner.call.editor == e {
			inner.recheck()
		}
	}
}

// recheckCallers follows the save of a file, named as job.Files names it.
func (d *designer) recheckCallers(file string) {
	for _, e := range d.editors {
		if e.job != nil && slices.Contains(e.job.Files(), file) {
			e.recheck()
		}
	}
}

// recheckAll follows a change that any flow may feel: of a connection, a sequence or a model.
func (d *designer) recheckAll() {
	for _, e := range d.editors {
		e.proposals.Forget()
		e.recheck()
	}
}
