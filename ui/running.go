package ui

import (
	"context"
	"errors"
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/properties"
)

// An activeRun lasts until the engine has ended, so that Stop never leaves half a file behind.
type activeRun struct {
	cancel context.CancelFunc
	after  []func()
}

func (e *editor) running() bool { return e.active != nil }

// withParameters asks for the values of some parameters, if there are any, and then goes on.
func (e *editor) withParameters(missing []string, then func()) {
	if len(missing) == 0 {
		then()
		return
	}
	properties.AskParameters(e.designer.window, e.flow(), missing, func(values map[string]string) {
		maps.Copy(e.given, values)
		e.recheck()
		then()
	})
}

func (e *editor) run() { e.withParameters(e.missingParameters(e.flow(), nil), e.start) }

func (e *editor) start() {
	flow, options := e.flow(), e.options()
	ctx, cancel := context.WithCancel(context.Background())
	run := &activeRun{cancel: cancel}
	e.active = run
	clear(e.view.Counts)
	e.panels.progress.show(&job.Report{Status: job.Running})
	e.panels.show(progressPanel)
	e.Changed()
	update := func(report *job.Report) {
		if e.active == run {
			e.panels.progress.show(report)
			e.showCounts(flow, report)
		}
	}
	inBackground(func() (*job.Report, error) {
		return job.Check(ctx, flow, options).Run(ctx, job.RunOptions{Weigh: true, Progress: func(report *job.Report) { fyne.Do(func() { update(report) }) }})
	}, func(report *job.Report, err error) {
		cancel()
		update(report)
		e.active = nil
		if err != nil {
			clear(e.view.Counts) // they would be those of half a run
		}
		e.check() // the run may have made or replaced files that the flow reads
		if errors.As(err, new(job.Problems)) && report.Status == job.Failed {
			e.panels.show(problemsPanel)
			e.Refused(errors.New("the flow has problems, so it did not run"))
		}
		e.Changed()
		for _, next := range run.after {
			next()
		}
	})
}

// stop ends the run or, without one, the preview.
func (e *editor) stop() {
	if e.running() {
		e.active.cancel()
		return
	}
	e.panels.preview.Cancel()
}

func (e *editor) stopThen(next func()) {
	if !e.running() {
		next()
		return
	}
	e.active.after = append(e.active.after, next)
	e.active.cancel()
}

// showCounts labels the links with the counts of a flow, as far as they still hold.
func (e *editor) showCounts(of *dataflow.Flow, report *job.Report) {
	stale := affected(of, e.flow())
	for _, count := range report.Ports {
		if !stale(count.Object) {
			e.view.Counts[anchorOf(dataflow.Port{Object: count.Object, Output: count.Output}, "")] = humanize.Comma(count.Records)
		}
	}
	e.view.Refresh()
}

// previewSelection previews the selected object or link or, without one, the flow's last object.
func (e *editor) previewSelection() {
	if link, isLink := e.view.Board.SelectedLink(); isLink {
		e.preview(portOf(link.From))
		return
	}
	names := e.selectedOrAll()
	e.preview(dataflow.Port{Object: names[len(names)-1]})
}

// neededBy returns the part of the flow that an object's records come through.
func (e *editor) neededBy(object string) *dataflow.Flow {
	return e.flow().Extract(slices.Collect(maps.Keys(e.flow().Upstream(object)))...)
}

func (e *editor) preview(port dataflow.Port) {
	e.withParameters(e.missingParameters(e.neededBy(port.Object), e.given), func() {
		e.previewed = port
		e.panels.show(previewPanel)
		e.refreshPreview()
	})
}

func (e *editor) refreshPreview() {
	flow := e.flow()
	if flow.Object(e.previewed.Object) == nil {
		e.previewed = dataflow.Port{}
		e.panels.preview.Clear()
		return
	}
	e.panels.preview.OnReport = func(report *job.Report) {
		if report.Complete && !e.running() {
			e.showCounts(flow, report)
		}
	}
	e.panels.preview.Preview(flow, e.options(), e.previewed)
}
