package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/job"
	"sluice/preview"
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
