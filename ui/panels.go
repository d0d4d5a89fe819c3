package ui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/properties"
	"sluice/ui/kit"
)

// The panels, in the order of their tabs. The last two have one only while they have something to show.
const (
	previewPanel = iota
	problemsPanel
	progressPanel
	tracePanel
	testsPanel
)

// panels are the tabs below the canvas.
type panels struct {
	editor       *editor
	content      fyne.CanvasObject
	tabs         *kit.Tabs
	titles       []kit.Tab
	opened       []int
	shown        int
	pages        []fyne.CanvasObject
	preview      *preview.Panel
	tools        map[*kit.Button]*command
	status       *fyne.Container
	problems     *kit.List
	listed       []job.Problem
	progress     *progress
	trace, tests *preview.Findings
}

func newPanels(e *editor) *panels {
	p := &panels{
		editor: e, preview: preview.NewPanel(), tools: map[*kit.Button]*command{}, problems: kit.NewList(), progress: newProgress(e),
		trace: preview.NewFindings(e.endTrace), tests: preview.NewFindings(e.endTests), opened: []int{previewPanel, problemsPanel, progressPanel},
		titles: []kit.Tab{{Title: "Data Preview"}, {}, {Title: "Job Progress"}, {Title: "Row Trace"}, {Title: "Tests"}},
	}
	p.status = kit.Pad(12, 0, p.preview.Status())
	p.pages = []fyne.CanvasObject{p.preview, p.problems, p.progress.content, p.trace.Content, p.tests.Content}
	p.tabs = kit.NewTabs(func(selected int) { p.show(p.opened[selected]) })
	p.content = kit.NewBox(assets.Surface, kit.Column(0,
		kit.Row(0, p.tabs, kit.Grow(p.status)), kit.NewRule(), kit.Grow(kit.Sized(0, 60, container.NewStack(p.pages...)))))
	p.listProblems()
	p.arrange()
	return p
}

func setVisible(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}

func (p *panels) show(panel int) {
	if panel != p.shown {
		if focused := p.editor.designer.window.Canvas().Focused(); focused != nil && slices.Contains(p.stops(p.shown), focused) {
			p.editor.view.TakeFocus()
		}
		p.shown = panel
		if p.arrange(); panel == tracePanel {
			p.editor.lightTrace()
		}
		p.editor.Changed()
	}
}

// stops lists what takes the keys in a panel, its main thing first.
func (p *panels) stops(panel int) []fyne.Focusable {
	return [][]fyne.Focusable{
		previewPanel: nil, problemsPanel: {p.problems}, progressPanel: {p.progress.tabs, p.progress.results},
		tracePanel: {p.trace.List, p.trace.Grid}, testsPanel: {p.tests.List},
	}[panel]
}

// entering makes a command that shows a panel other than the preview, and gives it the keys.
func entering(panel int) func(*editor) {
	return func(e *editor) {
		if e.panels.show(panel); panel != progressPanel || e.panels.progress.filled.Visible() {
			e.designer.window.Canvas().Focus(e.panels.stops(panel)[0])
		}
	}
}

func hasTab(panel int) func(*editor) bool {
	return func(e *editor) bool { return slices.Contains(e.panels.opened, panel) }
}

// open shows a panel that may have no tab yet.
func (p *panels) open(panel int) {
	if at, isOpen := slices.BinarySearch(p.opened, panel); !isOpen {
		p.opened = slices.Insert(p.opened, at, panel)
	}
	p.show(panel)
}

func (p *panels) close(panel int) {
	if at := slices.Index(p.opened, panel); at >= 0 {
		if p.opened = slices.Delete(p.opened, at, at+1); p.shown == panel {
			p.show(previewPanel)
		}
		p.arrange()
	}
}

func (p *panels) arrange() {
	var tabs []kit.Tab
	for _, panel := range p.opened {
		tabs = append(tabs, p.titles[panel])
	}
	p.tabs.Set(tabs, slices.Index(p.opened, p.shown))
	for i, page := range p.pages {
		setVisible(page, i == p.shown)
	}
	setVisible(p.status, p.shown == previewPanel)
	p.content.Refresh()
}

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
