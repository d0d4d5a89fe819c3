package ui

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/history"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

func standingOut(changes []history.Change) []history.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c history.Change) bool { return !c.StandsOut() })
}

func when(run history.Run) string { return run.Started.Local().Format("2006-01-02 15:04:05") }

func lookOf(status job.Status) (icon string, tone assets.Tone, word string) {
	switch status {
	case job.Succeeded:
		return "success", assets.Success, "Finished"
	case job.Failed:
		return "error", assets.Error, "Failed"
	case job.Cancelled:
		return "stop", assets.Warning, "Stopped"
	}
	return "clock", assets.Accent, "Running"
}

// changesOf compares a run that succeeded with the last one that did before it. Without one, all its counts are new.
func changesOf(runs []history.Run, i int) []history.Change {
	before, _ := history.Before(runs, i)
	if runs[i].Status != job.Succeeded {
		before = history.Run{}
	}
	return history.Compare(before, runs[i])
}

func (e *editor) showHistory() {
	path := e.doc.Path()
	inBackground(func() ([]history.Run, error) { return history.List(path), nil }, func(runs []history.Run, _ error) {
		if len(runs) == 0 {
			kit.Tell(e.designer.window, "No runs yet", "Each run of "+e.title()+" is listed here, from the window or from the command line.")
		} else {
			showRuns(e.designer.window, e.title(), runs)
		}
	})
}

func showRuns(window fyne.Window, flow string, runs []history.Run) {
	list, details := kit.NewList(), container.NewStack()
	var rows []fyne.CanvasObject
	chosen := 0
	choose := func(i int) {
		before, tile := rows[chosen].(*kit.Tile), rows[i].(*kit.Tile)
		before.Selected, tile.Selected, chosen = false, true, i
		details.Objects = []fyne.CanvasObject{runDetails(runs, i)}
		before.Refresh()
		tile.Refresh()
		details.Refresh()
		list.Mark(tile)
		window.Canvas().Focus(list)
	}
	for i, run := range runs {
		icon, tone, _ := lookOf(run.Status)
		row := kit.Row(8, kit.NewIcon(icon, tone), kit.Grow(kit.NewText(when(run), assets.Ink)))
		if len(standingOut(changesOf(runs, i))) > 0 {
			row.Add(kit.NewText("stands out", assets.Warning).Sized(assets.CaptionSize).Bold())
		}
		rows = append(rows, kit.NewTile(kit.Pad(8, 6, row), func() { choose(i) }))
	}
	list.Follows = true
	list.Set(rows...)
	title := kit.NewTitle("Runs of " + flow).Shrinking()
	kit.ShowReport(window, kit.Column(0, kit.Inset(16, 20, 14, 20, title), kit.NewRule(),
		kit.Grow(kit.Pad(1, 0, kit.Panes(kit.Sized(280, 0, list), kit.NewRule(), kit.Grow(details))))), fyne.NewSize(960, 620))
	choose(0)
}

func runDetails(runs []history.Run, i int) fyne.CanvasObject {
	run, facts := runs[i], kit.Column(3)
	add := func(caption, name, text string) {
		facts.Add(kit.Row(8, kit.Sized(80, 0, kit.NewCaption(caption)), kit.Sized(130, 0, kit.NewText(name, assets.Ink).Shrinking()), kit.Grow(kit.NewText(text, assets.Muted).Shrinking())))
	}
	_, _, word := lookOf(run.Status)
	add("Run", word, strings.Join([]string{kit.Seconds(run.Seconds), kit.Count(run.Errors, "error"), kit.Count(run.Warnings, "warning")}, kit.Dot))
	for _, name := range slices.Sorted(maps.Keys(run.Parameters)) {
		add("Parameter", name, run.Parameters[name])
	}
	for _, input := range run.Inputs {
		parts := []string{input.Path, kit.Count(input.Records, "record"), input.System}
		if input.System == "" {
			parts = []string{filepath.Base(input.Path), parts[1], kit.Bytes(input.Size), filepath.Dir(input.Path)}
		}
		add("Input", input.Object, strings.Join(parts, kit.Dot))
	}
	if run.Aftermath != "" {
		facts.Add(kit.Sized(0, 72, notice("warning", assets.Warning, assets.WarningSoft, run.Aftermath)))
	}
	padded := kit.Pad(14, 10, facts)
	return kit.Column(0, kit.Sized(0, min(padded.MinSize().Height, 200), container.NewVScroll(padded)), kit.NewRule(), kit.Grow(changesTable(changesOf(runs, i), "Run before")))
}
