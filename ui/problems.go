package ui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/properties"
	"sluice/ui/kit"
)

func (p *panels) showProblems(problems []job.Problem) {
	if !slices.Equal(problems, p.listed) {
		p.listed = problems
		p.listProblems()
		p.arrange()
	}
}

func (p *panels) listProblems() {
	tab := kit.Tab{Title: "Problems", NoteTone: assets.Warning}
	var rows []fyne.CanvasObject
	for _, problem := range p.listed[:min(len(p.listed), maxRemarks)] {
		var kind *component.Kind
		if object := p.editor.job.Object(problem.Object); object != nil {
			kind = object.Kind
		}
		rows = append(rows, remark(problem.Level > component.Notice, problem.Object, describe(problem, kind), func() { p.editor.goTo(problem) }))
	}
	switch count := len(p.listed); {
	case count == 0:
		rows = append(rows, kit.Pad(8, 8, kit.Row(8, kit.NewIcon("success", assets.Success), kit.NewText("No problems", assets.Muted))))
	case count > maxRemarks:
		rows = append(rows, kit.Pad(8, 8, kit.NewText("and "+kit.Count(count-maxRemarks, "more problem"), assets.Muted)))
		fallthrough
	default:
		tab.Note = strconv.Itoa(count)
		if job.Problems(p.listed).Level() > component.Notice {
			tab.NoteTone = assets.Error
		}
	}
	p.titles[problemsPanel] = tab
	p.problems.Set(rows...)
}

// goTo selects the object of a problem, and opens the setting to mend, if one is at fault.
func (e *editor) goTo(problem job.Problem) {
	switch e.reveal(problem.Object); {
	case problem.Asks != "":
		e.askTrust(properties.Asking(e.panels.listed), "Trust", func() {})
	case problem.Model != "":
		e.offerModel(problem, "", nil)
	case problem.Object == "" && problem.Line == 0 && e.caller() != nil:
		e.showCaller()
	case problem.Object == "":
		e.editParameters()
	case problem.Inside != "":
		e.Open(problem.Object)
	case problem.Setting != "from" && problem.Setting != "map":
		e.editSetting(problem.Object, problem.Setting)
	}
}

func (e *editor) hasProblems() bool { return len(e.panels.listed) > 0 }

func (e *editor) goToNextProblem() {
	at := e.problemAt % len(e.panels.listed)
	e.problemAt = at + 1
	e.panels.show(problemsPanel)
	e.goTo(e.panels.listed[at])
}

// maxRemarks is the most problems or messages that a list shows.
const maxRemarks = 100

// remark is one problem or message in a list. Its text wraps, so none of it is hidden.
func remark(isError bool, object, text string, tapped func()) fyne.CanvasObject {
	icon := kit.NewIcon("warning", assets.Warning)
	if isError {
		icon = kit.NewIcon("error", assets.Error)
	}
	return listed(icon, object, preview.InWindow(text), tapped)
}

func listed(icon fyne.CanvasObject, object, text string, tapped func()) fyne.CanvasObject {
	name := kit.Sized(130, 0, kit.NewText(object, assets.Ink).Bold().Shrinking())
	return kit.NewTile(kit.Panes(kit.Column(0, kit.Inset(8, 0, 0, 8, kit.Row(8, icon, name))), kit.Grow(kit.NewParagraph(text))), tapped)
}

// describe words a problem for the window, where a setting goes by its label. The kind may be nil.
func describe(problem job.Problem, kind *component.Kind) string {
	if kind != nil && problem.Inside == "" {
		for _, setting := range kind.AllSettings() {
			if setting.Key == problem.Setting {
				return setting.Label + ": " + problem.Cause
			}
		}
	}
	if problem.Inside == "" && (problem.Setting == "from" || problem.Setting == "map") {
		return kit.Sentence(problem.Cause)
	}
	return kit.Sentence(problem.Detail())
}
