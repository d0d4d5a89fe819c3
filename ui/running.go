package ui

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/properties"
	"sluice/ui/kit"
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
	properties.AskParameters(e.designer.window, e.flow(), missing, e.given, func(values map[string]string) {
		maps.Copy(e.given, values)
		e.recheck()
		then()
	})
}

func (e *editor) run() {
	e.whenSettled(func() { // not with half a rename
		if !e.running() {
			e.withParameters(e.missingParameters(e.flow(), nil), func() { e.start(false) })
		}
	})
}

// start asks before a run that would change a file that it reads, unless it may.
func (e *editor) start(mayOverwrite bool) {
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
	var endangered []string
	inBackground(func() (*job.Report, error) {
		checked := job.Check(ctx, flow, options)
		if !mayOverwrite && checked.Err() == nil {
			if endangered = checked.Overwritten(); len(endangered) > 0 {
				cancel()
				return job.Unstarted(ctx, ctx.Err()), ctx.Err()
			}
		}
		return checked.Run(ctx, job.RunOptions{Weigh: true, Progress: func(report *job.Report) { fyne.Do(func() { update(report) }) }})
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
		if e.Changed(); len(endangered) > 0 && len(run.after) == 0 {
			kit.Ask(e.designer.window, "Overwrite "+filepath.Base(endangered[0])+"?",
				"The flow reads "+strings.Join(endangered, " and ")+", and writes there too. What is there now cannot be brought back. To keep it, give the destination another file.",
				kit.Answer{Label: "Run and Overwrite", Look: kit.Danger, Chosen: func() { e.start(true) }}, kit.Answer{Label: "Cancel", Look: kit.Primary})
		}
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
			e.view.Counts[anchorOf(dataflow.Port{Object: count.Object, Output: count.Output}, "")] = countLabel(count.Records)
		}
	}
	e.view.Refresh()
}

// countLabel fits between two boxes. The tracking log and the preview have every digit.
func countLabel(records int64) string {
	if records < 1_000_000 {
		return humanize.Comma(records)
	}
	return humanize.SIWithDigits(float64(records), 2, "")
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
		e.check() // a file may have come or changed since the last one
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
	e.panels.preview.OnOutput = func(output string) { e.previewed.Output = output }
	e.panels.preview.Preview(flow, e.options(), e.previewed)
}
