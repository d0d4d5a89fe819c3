package properties

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// A form is a page of editors, which scrolls if it must.
type form struct {
	*desk
	content *fyne.Container
	scroll  *container.Scroll
	body    *fyne.Container
	syncs   []func()
	scrolls []*container.Scroll // those within it
	// editors has the editor of each setting, by its key.
	editors map[string]fyne.CanvasObject
	// dismiss, if set, closes an open list of completions.
	dismiss func()
}

func (d *desk) newForm() *form {
	f := &form{desk: d, body: kit.Column(12), editors: map[string]fyne.CanvasObject{}}
	f.scroll = container.NewVScroll(kit.Inset(16, 24, 10, 24, f.body))
	w := &wheel{form: f}
	w.ExtendBaseWidget(w)
	f.content = container.NewStack(f.scroll, w)
	return f
}

func (f *form) add(e editor) {
	f.body.Objects = append(f.body.Objects, e.CanvasObject)
	if e.sync != nil {
		f.syncs = append(f.syncs, e.sync)
	}
}

func (f *form) sync() {
	for _, sync := range f.syncs {
		sync()
	}
	relayout(f.content)
}

// relayout places objects anew, which costs far less than refreshing them.
func relayout(object fyne.CanvasObject) {
	var walk func(fyne.CanvasObject)
	walk = func(object fyne.CanvasObject) {
		switch o := object.(type) {
		case *container.Scroll:
			o.Base.Refresh()
			walk(o.Content)
		case *fyne.Container:
			if o.Layout != nil && o.Visible() {
				o.Layout.Layout(o.Objects, o.Size())
				for _, child := range o.Objects {
					walk(child)
				}
			}
		}
	}
	for range 2 { // text that wraps knows its height only once it has its width
		walk(object)
	}
	canvas.Refresh(object)
}

// entered is for a control that got the keys: it comes into sight, and its help is shown.
func (f *form) entered(object fyne.CanvasObject, s slot) {
	if f.dismiss != nil {
		f.dismiss()
	}
	if f.explain != nil {
		f.explain(s.Help)
	}
	if s.cell != nil {
		s.cell.table.lane.reveal(*s.cell.row)
	}
	f.reveal(kit.PlaceOf(object).Y-kit.PlaceOf(f.scroll.Content).Y, object.Size().Height)
}

// reveal scrolls a stretch of the form into sight.
func (f *form) reveal(top, height float32) {
	const margin = 28
	if top > 0 && f.scroll.Size().Height > 0 {
		f.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(top-margin, max(f.scroll.Offset.Y, top+height+margin/2-f.scroll.Size().Height)))))
	}
}

// A wheel lies over a form and takes the mouse wheel, which Fyne's entries
// would swallow. It goes to a list under the pointer while that can move, and else to the form.
type wheel struct {
	widget.BaseWidget
	form *form
}

func (w *wheel) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func (w *wheel) Scrolled(event *fyne.ScrollEvent) {
	for _, inner := range w.form.scrolls {
		if before := inner.Offset; !kit.PlaceOf(inner).IsZero() && kit.Holds(inner, event.AbsolutePosition) {
			if inner.Scrolled(event); inner.Offset != before {
				return
			}
		}
	}
	w.form.scroll.Scrolled(event)
}

// addSettings adds an editor for each of some settings of a record, with its label and its problems.
func (f *form) addSettings(settings, neighbours []component.Setting, record func() dataflow.Value, store func(key string, value dataflow.Value)) {
	f.addSlots(settings, neighbours, record, func(i int) slot {
		s := settings[i]
		return slot{Setting: s, get: func() dataflow.Value { return record().Get(s.Key) }, store: func(value dataflow.Value) { store(s.Key, value) }}
	})
}

func (f *form) addSlots(settings, neighbours []component.Setting, record func() dataflow.Value, slotOf func(index int) slot) {
	var grid *fyne.Container
	var tiles *tiling
	for i, s := range settings {
		at := slotOf(i)
		if s.Section != "" {
			title := heading(s.Section)
			f.add(editor{title, func() { show(title, at.hidden == nil || !at.hidden()) }})
		}
		if s.Section != "" || grid == nil {
			tiles = &tiling{shapes: map[fyne.CanvasObject]shape{}}
			grid = container.New(tiles)
			f.add(editor{CanvasObject: grid})
		}
		tile := f.labelled(at)
		shapes := tiles.shapes
		grid.Objects = append(grid.Objects, tile.CanvasObject)
		f.syncs = append(f.syncs, func() {
			shapes[tile.CanvasObject] = shapeOf(at)
			if show(tile.CanvasObject, s.Applies(record(), neighbours) && (at.hidden == nil || !at.hidden())) {
				tile.sync()
			}
		})
	}
}

func heading(title string) fyne.CanvasObject {
	return kit.Inset(4, 0, 0, 0, kit.Row(10, kit.NewText(title, assets.Ink).Bold(), kit.Grow(kit.NewRule())))
}

// show shows or hides an object, and returns which.
func show(object fyne.CanvasObject, visible bool) bool {
	if visible && !object.Visible() {
		object.Show()
	} else if !visible && object.Visible() {
		unfocusWithin(object)
		object.Hide()
	}
	return visible
}

const captionHeight, captionGap = 15, 5

// labelled is a setting's editor with its label above and its problems below.
func (f *form) labelled(s slot) editor {
	e, problem := f.editorFor(s), newNote()
	f.editors[s.Key] = e.CanvasObject
	caption := kit.NewCaption(s.Label).Shrinking()
	top := kit.Sized(0, captionHeight, caption)
	top.Hidden = s.Label == s.Section
	if s.Editor == component.TableEditor { // which has captions of its own below
		caption.Tone, caption.TextSize = assets.Ink, assets.TextSize
		top.Hidden = top.Hidden || len(s.Columns) == 2 && pairs(s.Columns[0], s.Columns[1])
	}
	tile := kit.Column(captionGap, top, e.CanvasObject)
	if s.Fill != "" && f.filling != nil {
		tile.Add(f.filling(s.Setting))
	}
	tile.Add(problem)
	return editor{tile, func() {
		e.sync()
		if s.Editor == component.CheckEditor && s.cell == nil { // which has its label beside it, unless a parameter stands in for it
			show(top, component.HasParameter(s.text()))
		}
		if !hasBuilder(s) && s.cell == nil { // which shows them in its status
			problem.set(word(f.problemsOf(s.Key)))
		}
	}}
}
