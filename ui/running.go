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
	"sluice/dataflow/history"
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
			e.withParameters(e.missingParameters(e.flow(), nil), func() { e.start(consents{}) })
		}
	})
}

// consents are what the user has agreed to for one run.
type consents struct{ withoutModel, overwrite bool }

// question returns what must be asked before a checked flow runs, or nil. It reads files.
func (e *editor) question(checked *job.Job, given consents) func() {
	missing, lacksModel := properties.MissingModel(checked.Problems)
	switch asking := properties.Asking(checked.Problems); {
	case len(asking) > 0:
		return func() { e.askTrust(asking, "Trust and Run", func() { e.start(given) }) }
	case checked.Err() != nil:
		return nil
	case lacksModel && !given.withoutModel:
		return func() {
			e.offerModel(missing, "Run Without", func(without bool) { e.start(consents{without, given.overwrite}) })
		}
	case given.overwrite:
		return nil
	}
	files := checked.Overwritten()
	endangered := slices.Concat(files, checked.Emptied())
	if len(endangered) == 0 {
		return nil
	}
	name, other := endangered[0], "table"
	if len(files) > 0 {
		name, other = filepath.Base(name), "file"
	}
	return func() {
		kit.Ask(e.designer.window, "Overwrite "+name+"?",
			"The flow reads "+strings.Join(endangered, " and ")+", and writes there too. What is there now cannot be brought back. To keep it, give the destination another "+other+".",
			kit.Answer{Label: "Run and Overwrite", Look: kit.Danger, Chosen: func() { e.start(consents{given.withoutModel, true}) }}, kit.Answer{Label: "Cancel", Look: kit.Primary})
	}
}

// start runs the flow, unless there is a question to ask first.
func (e *editor) start(given consents) {
	flow, options := e.flow(), e.onEngine()
	e.proposals.Forget()
	ctx, cancel := context.WithCancel(context.Background())
	run := &activeRun{cancel: cancel}
	e.active = run
	clear(e.view.Counts)
	e.panels.progress.show(&job.Report{Status: job.Running})
	e.panels.progress.tabs.Select(trackingTab)
	e.panels.show(progressPanel)
	e.Changed()
	update := func(report *job.Report) {
		if e.active == run {
			e.panels.progress.show(report)
			e.showCounts(flow, report)
		}
	}
	var ask func()
	var changes []history.Change
	inBackground(func() (*job.Report, error) {
		checked := job.Check(ctx, flow, options)
		if ctx.Err() == nil {
			if ask = e.question(checked, given); ask != nil {
				cancel()
				return job.Unstarted(ctx, ctx.Err()), ctx.Err()
			}
		}
		report, err := checked.Run(ctx, job.RunOptions{Weigh: true, Progress: func(report *job.Report) { fyne.Do(func() { update(report) }) }})
		if options.Caller == nil { // whose records are none of the file's own
			if last, found := history.Add(options.Path, report); found {
				changes = history.Compare(last, history.Of(report))
			}
		}
		return report, err
	}, func(report *job.Report, err error) {
		cancel()
		update(report)
		e.panels.progress.showChanges(changes)
		e.active = nil
		if err != nil {
			clear(e.view.Counts) // they would be those of half a run
		}
		e.proposals.Forget()
		e.check() // the run may have made or replaced files and tables that the flow reads
		if errors.As(err, new(job.Problems)) && report.Status == job.Failed {
			e.panels.show(problemsPanel)
			e.Refused(errors.New("the flow has problems, so it did not run"))
		}
		if e.Changed(); ask != nil && len(run.after) == 0 {
			ask()
		}
		for _, next := range run.after {
			next()
		}
	})
}

// stop ends the run or, without one, the slow edits, a trace, a test or the preview.
func (e *editor) stop() {
	switch {
	case e.running():
		e.active.cancel()
	case slices.ContainsFunc(e.queue, canGiveUp):
		e.giveUp()
	case e.panels.trace.Busy():
		e.endTrace()
	case e.panels.tests.Busy():
		e.endTests()
	default:
		e.panels.preview.Cancel()
	}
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
