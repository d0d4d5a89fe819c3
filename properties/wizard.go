// Package properties has the dialogs that edit a flow: the wizard that every
// kind gets from its declaration, the parameters, and the file picker.
package properties

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

// ShowAt opens the wizard of an object, on the page and in the editor of a setting if one is named. done is called on OK only.
func ShowAt(win fyne.Window, flow *dataflow.Flow, setup Setup, object, setting string, done func(edited *dataflow.Flow)) Pending {
	o := flow.Object(object)
	if o == nil || component.Find(o.Kind) == nil {
		return func() *dataflow.Flow { return nil }
	}
	w := open(win, newDraft(flow, o, component.Find(o.Kind), setup.Folder), setup, done)
	w.showSetting(setting)
	w.sought = setting
	return pendingIn(w.modal, flow, w.draft.result)
}

func (w *wizard) showSetting(key string) {
	if page := slices.IndexFunc(w.pages, func(p *wizardPage) bool { return component.IndexOf(p.settings, key) >= 0 }); page >= 0 {
		w.showPage(page)
		if editor := w.pages[page].form.editors[key]; editor != nil {
			w.focus(editor)
		}
	}
}

// offerSought drops down the values for the setting that the wizard was opened at, if that is still empty and has the keys.
func (w *wizard) offerSought() {
	key, editor := w.sought, w.pages[w.page].form.editors[w.sought]
	if w.sought = ""; editor == nil || len(w.offers[key]) == 0 || !w.draft.settings.Get(key).IsAbsent() || !w.modal.IsOpen() {
		return
	} else if kit.PlaceOf(editor).IsZero() { // a menu needs the place of its control, which has none until it is drawn
		new(kit.Latest).After(pause, func() { w.sought = key; w.offerSought() })
	} else if e, is := w.window.Canvas().Focused().(*entry); is && slices.Contains(focusables(editor), fyne.Focusable(e)) {
		e.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	}
}

type wizard struct {
	*desk
	checker
	vouching
	draft *draft
	done  func(*dataflow.Flow)

	modal      *kit.Modal
	pages      []*wizardPage
	page       int
	stage      *fyne.Container // the page above the result
	result     *preview.Result
	join       *joinCard
	aside      *aside // nil while the result shows
	caption    *kit.Text
	toResult   *kit.Button
	count      *kit.Text
	fault      *kit.Text // the result's first error
	back, next *kit.Button
	outputs    *kit.Button
	firstFocus fyne.Focusable
	sought     string
}

// A wizardPage is built when it is first shown.
type wizardPage struct {
	title    string
	settings []component.Setting
	build    func(*form)
	form     *form
	step     *step
}

// The pages that every wizard has.
const (
	layoutPage = iota
	ownPage
	parametersPage
	generalPage
)

func open(win fyne.Window, d *draft, setup Setup, done func(*dataflow.Flow)) *wizard {
	options := setup.Options
	w := &wizard{
		desk:  &desk{window: win, folder: options.Folder, paths: d.kind.Paths, files: Pick{Extensions: d.kind.Extensions, Patterns: len(d.kind.Extensions) > 0 && d.kind.Name != component.Subflow, Save: d.kind.Group == component.Destinations}},
		draft: d, done: done, result: preview.NewResult(), join: newJoinCard(), caption: kit.NewCaption("Result"),
		count: kit.NewText("", assets.Muted).Sized(assets.SmallSize), fault: kit.NewText("", assets.Error).Sized(assets.SmallSize).Shrinking(),
	}
	if w.options = options; options.Proposals == nil {
		w.options.Proposals = new(component.Proposals)
	}
	w.hasFile = options.Path != ""
	w.setUpTrust(setup)
	w.proposeType, w.filling, w.checkpoint, w.outcome = w.findType, w.fillRow, w.keepLayoutOpen, newNote()
	settingsPage := func(title string, settings []component.Setting) *wizardPage {
		return &wizardPage{title: title, settings: settings, build: func(f *form) {
			f.addSettings(settings, d.declared, func() dataflow.Value { return d.settings }, w.set)
		}}
	}
	w.pages = []*wizardPage{
		layoutPage:     {title: "Layout Builder", settings: []component.Setting{component.LayoutSetting}, build: w.layoutPage},
		ownPage:        settingsPage(d.kind.Page, d.kind.Settings),
		parametersPage: {title: "Config Parameters", build: w.parametersPage},
		generalPage:    settingsPage("General Options", component.GeneralSettings),
	}
	first, size := ownPage, fyne.NewSize(usualWidth, wizardHeight)
	if len(d.kind.Settings) == 0 {
		first, w.pages[ownPage] = layoutPage, &wizardPage{title: "About", build: func(f *form) { f.add(editor{CanvasObject: newHint(d.kind.Help)}) }}
	}
	if slices.ContainsFunc(d.kind.Settings, isWide) || win.Canvas().Size().Height < wizardHeight {
		size.Width = greaterWidth
	}
	w.modal = kit.ShowModal(win, w.frame(), size)
	w.modal.OnAccept, w.modal.OnCancel = w.accept, func() { confirmDiscard(win, d.edited(), w.close) }
	w.result.SetHint("Reading…")
	w.learn()
	w.readShelf()
	w.check(0)
	w.showPage(first)
	w.firstFocus = win.Canvas().Focused()
	return w
}

func (w *wizard) frame() fyne.CanvasObject {
	steps := kit.Column(4)
	for i, p := range w.pages {
		p.step = &step{number: i + 1, title: p.title}
		p.step.extend(p.step, func() { w.showPage(i) })
		steps.Add(p.step)
	}
	w.outputs = kit.NewLink("", nil).WithIcon("chevron-down")
	w.outputs.Hide()
	w.toResult = kit.NewLink("Back to the result", func() { w.showAside(nil); w.check(0) })
	w.toResult.Hide()
	result := kit.Inset(8, 24, 10, 24, kit.Column(6,
		kit.Row(16, w.caption, kit.Grow(w.fault), w.count, w.outputs, w.toResult), w.banner.Box, kit.Grow(kit.NewCard(assets.Surface, kit.Pad(2, 2, w.result)))))
	w.stage = container.New(stage{w}, container.NewStack(), w.join.content, result, kit.NewBox(assets.Border, nil))

	help := newNote()
	w.explain = func(text string) { help.set(text, assets.Muted) }
	help.most = 2
	w.back = kit.NewButton("Back", kit.Outlined, func() { w.showPage(w.page - 1) })
	w.next = kit.NewButton("Next", kit.Outlined, func() { w.showPage(w.page + 1) })
	footer := kit.Sized(0, 56, kit.Inset(0, 20, 0, 12, kit.Row(8,
		kit.NewButton("Help", kit.Linked, w.showHelp), kit.Grow(kit.Pad(8, 0, help)), w.back, w.next, kit.Sized(4, 0, container.NewStack()),
		kit.NewButton("Cancel", kit.Outlined, w.close), kit.NewButton("OK", kit.Primary, w.accept))))
	return kit.Column(0, w.header(),
		kit.Grow(kit.Panes(kit.Inset(0, 0, 0, 1, kit.NewBox(assets.Panel, kit.Sized(190, 0, kit.Pad(8, 14, steps)))), kit.NewRule(), kit.Grow(w.stage))),
		kit.NewRule(), footer)
}

func (w *wizard) header() fyne.CanvasObject {
	kind := w.draft.kind
	tone := ToneWith(kind, kind.Ports(nil, w.draft.object))
	rounded := kit.NewBox(tone, nil)
	rounded.Radius = kit.ModalRadius
	name := kit.Fit(w.draft.object.Name, 500, assets.TitleSize, fyne.TextStyle{Bold: true})
	return container.NewStack(rounded, kit.Inset(kit.ModalRadius, 0, 0, 0, kit.NewBox(tone, nil)), kit.Sized(0, 48, kit.Pad(18, 0, kit.Row(10,
		kit.NewIcon(kind.Name, assets.OnFill), kit.NewText(name, assets.OnFill).Sized(assets.TitleSize).Bold(), kit.NewText(kind.Title+" properties", assets.OnFill)))))
}

func (w *wizard) showPage(index int) {
	p := w.pages[index]
	if p.form == nil {
		p.form = w.newForm()
		p.build(p.form)
	}
	w.window.Canvas().Focus(w.modal)
	w.explain("")
	w.page, w.forms, w.stage.Objects[0] = index, []*form{p.form}, p.form.content
	w.back.SetEnabled(index > 0)
	w.next.SetEnabled(index < len(w.pages)-1)
	relayout(w.stage)
	w.update()
	if index != layoutPage {
		w.focus(p.form.body)
	}
}

// set changes one setting.
func (w *wizard) set(key string, value dataflow.Value) {
	w.draft.settings = w.draft.settings.With(key, value)
	w.changed()
	if component.IndexOf(w.draft.kind.Settings, key) >= 0 {
		w.releaseLayout()
	}
}

func (w *wizard) changed() {
	w.showAside(nil)
	w.check(pause)
	w.learn()
	w.update()
}

func (w *wizard) update() {
	show(w.join.content, w.join.applies && w.page == ownPage)
	w.sync()
	for i, p := range w.pages {
		p.step.set(i == w.page, slices.ContainsFunc(w.problems, func(problem job.Problem) bool {
			return problem.Level > component.Notice && component.IndexOf(p.settings, problem.Setting) >= 0
		}))
	}
	relayout(w.stage)
}

func (w *wizard) accept() {
	edited, err := w.draft.result()
	if err != nil || holdsPassword(w.draft.parameters) && parametersDiffer(w.draft.flow, w.draft.parameters) { // whose cause is on that page
		w.showPage(parametersPage)
		return
	} else if w.refusesPassword() {
		return
	}
	finish := func() {
		w.close()
		w.grantOwn(edited)
		w.done(edited)
	}
	lost := w.draft.losses(edited)
	if len(lost) == 0 {
		finish()
		return
	}
	kit.Ask(w.window, "Remove what no longer applies?", "With these settings the object has no use for "+strings.Join(lost, " or ")+". Undo brings it back.",
		kit.Answer{Label: "Remove", Look: kit.Danger, Chosen: finish}, kit.Answer{Label: "Keep Editing", Look: kit.Primary})
}

func (w *wizard) close() {
	w.stop()
	w.shelver.Cancel()
	w.modal.Close()
}
