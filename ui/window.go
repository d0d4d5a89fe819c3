package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit"
	"sluice/ui/recovery"
)

// A designer is the window, with an editor for each open flow.
type designer struct {
	app    fyne.App
	window fyne.Window
	prefs  preferences

	editors []*editor
	current *editor // nil while the start page shows

	commands *commands
	menus    *menus
	toolbar  *toolbar
	toolbox  *toolbox
	tabs     *kit.Tabs
	tabBar   fyne.CanvasObject
	page     *fyne.Container
	start    *startPage
	status   *kit.Text
	engine   *kit.Text
	floating *floating
	results  *job.Results // of all previews

	drafts      *recovery.Store // nil until the program has started
	draftFolder string
	opened      int // counts the editors

	quitQuestion fyne.CanvasObject // the last one that was asked over a dialog
}

func newDesigner(app fyne.App) *designer {
	d := &designer{app: app, prefs: preferences{app.Preferences()}, floating: newFloating(), results: new(job.Results)}
	app.Settings().SetTheme(d.prefs.theme())
	_ = useMemory(d.prefs.memory()) // it was vetted before it was stored
	d.window = app.NewWindow("Sluice")
	d.commands = newCommands(d)
	d.menus, d.toolbar, d.toolbox, d.start = &menus{designer: d}, newToolbar(d), newToolbox(d), newStartPage(d)
	d.tabs = kit.NewTabs(func(i int) { d.show(d.editors[i]) })
	d.tabs.OnClose = func(i int) { d.close(d.editors[i]) }
	d.tabBar = kit.NewBox(assets.Panel, kit.Column(0, container.NewHScroll(d.tabs), kit.NewRule()))
	d.page = container.NewStack()
	d.status = kit.NewText("", assets.Muted).Sized(assets.CaptionSize).Shrinking()
	d.engine = kit.NewText("", assets.Muted).Sized(assets.CaptionSize)

	d.window.SetPadded(false)
	d.window.SetContent(container.NewStack(kit.Column(0,
		d.toolbar.content, kit.NewRule(),
		kit.Grow(kit.Panes(d.toolbox.content, kit.NewRule(), kit.Grow(kit.Column(0, d.tabBar, kit.Grow(d.page))))),
		kit.NewRule(), kit.NewBox(assets.Panel, kit.Pad(12, 5, kit.Row(12, kit.Grow(d.status), d.engine))),
	), d.floating.layer))
	d.window.Canvas().SetOnTypedKey(d.typedKey)
	d.window.SetCloseIntercept(d.quit)
	d.window.SetOnDropped(d.dropped)
	d.window.SetMaster()
	app.Lifecycle().SetOnEnteredForeground(func() { // files may have changed meanwhile
		if d.current != nil {
			d.current.check()
		}
	})
	d.show(nil)
	d.window.Resize(d.prefs.windowSize())
	return d
}

// add opens a tab for a document.
func (d *designer) add(doc *dataflow.Document) *editor {
	e := newEditor(d, doc)
	d.editors = append(d.editors, e)
	d.show(e)
	e.frame()
	return e
}

func (d *designer) remove(e *editor) {
	i := slices.Index(d.editors, e)
	if i < 0 {
		return
	}
	e.dispose()
	d.editors = slices.Delete(d.editors, i, i+1)
	e.recheckCalled()
	switch {
	case len(d.editors) == 0:
		d.show(nil)
	case e == d.current:
		d.show(d.editors[min(i, len(d.editors)-1)])
	default:
		d.refresh()
	}
}

// show brings an editor to the front, or the start page for nil.
func (d *designer) show(e *editor) {
	if e != d.current {
		d.floating.hideNotice()
	}
	d.current = e
	if e == nil {
		d.start.refresh()
		d.page.Objects = []fyne.CanvasObject{d.start.content}
		d.tabBar.Hide()
	} else {
		d.page.Objects = []fyne.CanvasObject{e.content}
		d.tabBar.Show()
	}
	d.refresh()
	d.window.Content().Refresh()
	if e != nil {
		d.window.Canvas().Focus(e.view)
	}
}

// showNext moves along the tabs, and round.
func (d *designer) showNext(step int) {
	d.show(stepAlong(d.editors, d.current, step))
}

// refresh brings all that surrounds the editors up to date.
func (d *designer) refresh() {
	var tabs []kit.Tab
	for _, e := range d.editors {
		tab := kit.Tab{Title: e.title()}
		if e.doc.Unsaved() {
			tab.Note, tab.NoteTone = "•", assets.Ink
		}
		tabs = append(tabs, tab)
	}
	d.tabs.Set(tabs, slices.Index(d.editors, d.current))
	title, status := "Sluice", "No flow is open"
	if e := d.current; e != nil {
		title, status = e.title()+" - Sluice", e.status()
		refreshButtons(e.panels.tools)
	}
	if d.window.Title() != title {
		d.window.SetTitle(title)
	}
	d.status.SetText(status)
	d.showEngine()
	d.toolbar.refresh()
	d.toolbox.refresh()
	d.menus.refresh()
}

func (d *designer) toggleMinimap() {
	d.prefs.setMinimap(!d.prefs.minimap())
	for _, e := range d.editors {
		e.draw()
	}
	d.refresh()
}

func (d *designer) setTheme(theme assets.Theme) {
	d.prefs.setTheme(theme)
	d.app.Settings().SetTheme(theme)
	d.refresh()
}
