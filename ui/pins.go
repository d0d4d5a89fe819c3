package ui

// This file has a flow's tests: results that are pinned as expected, and the panel that checks them.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/rowdiff"
	"sluice/preview"
	"sluice/preview/act"
	"sluice/ui/kit"
)

// portToPin is the selected output or, without one, the previewed one.
func (e *editor) portToPin() (dataflow.Port, bool) {
	port, isOne := e.selectedPort()
	if !isOne {
		port = e.previewed
	}
	if e.flow().Object(port.Object) == nil {
		return port, false
	} else if port.Output == "" {
		port.Output = e.ports(port.Object).Outputs[0]
	}
	return port, true
}

func (e *editor) canPin() bool {
	port, ok := e.portToPin()
	return ok && !act.IsPinned(e.flow(), port)
}

func (e *editor) isPinned() bool {
	port, ok := e.portToPin()
	return ok && act.IsPinned(e.flow(), port)
}

func (e *editor) hasPins() bool { return slices.ContainsFunc(e.flow().Objects, act.HasPins) }

// pin needs the flow's file, beside which the result goes.
func (e *editor) pin() {
	port, _ := e.portToPin()
	if e.hasFile() {
		e.writePin(port)
	} else {
		e.saveAs(func() { e.writePin(port) })
	}
}

func (e *editor) repin() {
	port, _ := e.portToPin()
	kit.Ask(e.designer.window, "Expect the present result of "+port.String()+"?", "Its file is replaced by the records that it has now. Undo does not bring the old ones back.",
		kit.Answer{Label: "Cancel", Look: kit.Primary}, kit.Answer{Label: "Replace", Look: kit.Danger, Chosen: func() { e.writePin(port) }})
}

// writePin changes the flow only once the file is there.
func (e *editor) writePin(port dataflow.Port) {
	flow, options := job.WithPin(e.flow(), e.doc.Path(), port), e.ownOptions()
	options.Only = port.Object
	e.panels.tests.Ask("Pinning the result of "+port.String()+"…", flow, options, func(ctx context.Context, checked *job.Job) func() preview.Answer {
		err := fmt.Errorf("%s cannot be checked", port.Object)
		var pinned job.Pin
		if i := slices.IndexFunc(checked.Pins(), func(pin job.Pin) bool { return pin.Port == port }); i >= 0 {
			pinned = checked.Pins()[i]
			err = checked.Repin(ctx, pinned)
		} else if checked.Err() != nil {
			err = checked.Err()
		}
		return func() preview.Answer {
			if err != nil {
				return failure("The result of "+port.String()+" was not pinned", err)
			}
			e.designer.afterDialogs(func() {
				if e.flow().Object(port.Object) != nil {
					e.commit("Pin Result", job.WithPin(e.flow(), e.doc.Path(), port))
					e.panels.close(testsPanel)
					e.say("pinned " + port.String() + " in " + filepath.Join(filepath.Base(filepath.Dir(pinned.Path)), filepath.Base(pinned.Path)))
				}
			})
			return preview.Answer{Icon: "pin", Tone: assets.Success, Headline: "The result of " + port.String() + " is pinned"}
		}
	})
	e.panels.open(testsPanel)
}

func (e *editor) unpin() {
	port, _ := e.portToPin()
	e.commit("Unpin Result", act.Unpinned(e.flow(), port))
}

// endTests is also for an edit or a changed file, after which their verdict may not hold.
func (e *editor) endTests() {
	e.panels.tests.Clear()
	e.panels.close(testsPanel)
}

type verdict struct {
	port dataflow.Port
	rowdiff.Result
	err error
}

func (e *editor) testPins() {
	flow, options := e.flow(), e.ownOptions()
	e.panels.tests.Ask("Testing the pinned results…", flow, options, func(ctx context.Context, checked *job.Job) func() preview.Answer {
		var verdicts []verdict
		for _, pin := range checked.Pins() {
			result, err := checked.Test(ctx, pin)
			verdicts = append(verdicts, verdict{pin.Port, result, err})
		}
		for _, o := range flow.Objects { // a problem may hide its pins
			if act.HasPins(o) && !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.port.Object == o.Name }) {
				verdicts = append(verdicts, verdict{port: dataflow.Port{Object: o.Name}, err: errors.New("it cannot be tested until the flow's problems are mended")})
			}
		}
		return func() preview.Answer { return e.verdictsAnswer(verdicts) }
	})
	e.panels.open(testsPanel)
}

func (e *editor) verdictsAnswer(verdicts []verdict) preview.Answer {
	var failed, passed []fyne.CanvasObject
	for _, v := range verdicts {
		name, show := v.port.String(), func(row int) func() {
			return func() {
				e.reveal(v.port.Object)
				e.previewThen(v.port, func() { e.panels.preview.ShowRow(max(row-1, 0)) })
			}
		}
		switch {
		case v.err != nil:
			failed = append(failed, remark(true, name, kit.Sentence(v.err.Error()), show(0)))
		case v.Count == 0:
			passed = append(passed, listed(kit.NewIcon("success", assets.Success), name, kit.Count(v.Rows, "row")+" as expected", show(0)))
		default:
			shown := v.Differences[:min(len(v.Differences), maxRemarks)]
			for _, difference := range shown {
				failed = append(failed, remark(true, name, kit.Sentence(difference.String()), show(difference.Row)))
			}
			if more := v.Count - len(shown); more > 0 {
				failed = append(failed, kit.Pad(8, 8, kit.NewText("and "+kit.Count(more, "more difference")+" in "+name, assets.Muted)))
			}
		}
	}
	if failed == nil {
		return preview.Answer{Icon: "success", Tone: assets.Success, Headline: "Passed: " + kit.Count(len(verdicts), "pinned result") + " as expected", List: passed}
	}
	headline := fmt.Sprintf("Failed: %d of %s", len(verdicts)-len(passed), kit.Count(len(verdicts), "pinned result"))
	return preview.Answer{Icon: "error", Tone: assets.Error, Headline: headline, List: append(failed, passed...)}
}
