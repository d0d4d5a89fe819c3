package canvas

import (
	"cmp"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/kit"
)

// View is the widget that draws a board, and hands it the pointer and the keys.
// After changing the board, call Refresh.
type View struct {
	widget.BaseWidget
	Board *Board
	// Counts are the labels of the links, by the output that they start from.
	Counts map[Anchor]string

	clicks    kit.Clicks
	spaceDown bool
	wheel     float32 // turned, but not yet far enough for a step of zoom
	editor    *kit.Entry
	edited    Anchor // whose name is in the editor
}

// NewView makes an empty view.
func NewView(owner Owner) *View {
	v := &View{Board: NewBoard(owner)}
	v.ExtendBaseWidget(v)
	return v
}

// TakeFocus makes the keys go to the view.
func (v *View) TakeFocus() { v.focus(v) }

func (v *View) focus(target fyne.Focusable) {
	if surface := fyne.CurrentApp().Driver().CanvasForObject(v); surface != nil {
		surface.Focus(target)
	}
}

// Edit lays an entry over the name of an object, or of a field that arrives at
// it. Enter or leaving it hands its text to rename. If that refuses Enter, it stays.
func (v *View) Edit(name Anchor, rename func(string) (accepted bool)) {
	editor := kit.NewEntry("")
	editor.SetText(cmp.Or(name.Field, name.Object))
	finish := func() { v.editor = nil; v.Refresh() }
	editor.OnSubmitted = func(text string) {
		if rename(text) {
			finish()
			v.TakeFocus()
		}
	}
	editor.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyEscape {
			finish()
			v.TakeFocus()
		}
		return v.editor == nil
	}
	editor.OnFocusLost = func() {
		if v.editor == editor {
			finish()
			rename(editor.Text)
		}
	}
	v.editor, v.edited = editor, name
	v.Board.Camera.Reveal(v.Board.scene.byName[name.Object].nameArea(name))
	v.Refresh()
	v.focus(editor)
	editor.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// MouseDown implements desktop.Mouseable.
func (v *View) MouseDown(event *desktop.MouseEvent) {
	v.TakeFocus()
	if event.Button == desktop.MouseButtonSecondary {
		return
	}
	v.Board.Press(point(event.Position), Keys{
		Extend: event.Modifier&(fyne.KeyModifierShift|fyne.KeyModifierShortcutDefault) != 0,
		Pan:    event.Button == desktop.MouseButtonTertiary || v.spaceDown,
		Double: v.clicks.Double(event.Position),
	})
	v.Refresh()
}

// Dragged implements fyne.Draggable.
func (v *View) Dragged(event *fyne.DragEvent) {
	v.Board.Drag(point(event.Position))
	v.Refresh()
}

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() {
	v.Board.Release()
	v.Refresh()
}

// MouseUp implements desktop.Mouseable. A click ends in Tapped and a drag in
// DragEnd, because Fyne takes the focus from whatever is opened here.
func (v *View) MouseUp(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonTertiary {
		v.DragEnd()
	}
}

// Tapped implements fyne.Tappable.
func (v *View) Tapped(*fyne.PointEvent) { v.DragEnd() }

// TappedSecondary implements fyne.SecondaryTappable.
func (v *View) TappedSecondary(event *fyne.PointEvent) {
	v.MouseOut()
	v.Board.Menu(point(event.Position))
	v.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (v *View) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (v *View) MouseMoved(event *desktop.MouseEvent) {
	if v.Board.Hover(point(event.Position)) {
		v.Refresh()
	}
}

// MouseOut implements desktop.Hoverable.
func (v *View) MouseOut() {
	v.Board.hovered = hit{}
	v.Refresh()
}

// Cursor implements desktop.Cursorable.
func (v *View) Cursor() desktop.Cursor {
	switch v.Board.hovered.part {
	case onPort:
		return desktop.CrosshairCursor
	case onToggle, onBadge, onLink:
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// Scrolled implements fyne.Scrollable: the wheel pans, sideways with Shift, and zooms with Ctrl.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	const notch, speed = 10, 2
	var held fyne.KeyModifier
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		held = driver.CurrentKeyModifiers()
	}
	way := Point{event.Scrolled.DX, event.Scrolled.DY}
	switch {
	case held&fyne.KeyModifierShortcutDefault != 0:
		if v.wheel += way.Y; v.wheel >= notch || v.wheel <= -notch {
			v.Board.Camera.ZoomBy(min(max(int(v.wheel), -1), 1), point(event.Position))
			v.wheel = 0
			v.Board.owner.Changed()
		}
	case held&fyne.KeyModifierShift != 0:
		v.Board.Camera.Pan(Point{X: speed * (way.X + way.Y)})
	default:
		v.Board.Camera.Pan(way.times(speed))
	}
	v.Board.Hover(point(event.Position))
	v.Refresh()
}

// FocusGained implements fyne.Focusable.
func (v *View) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (v *View) FocusLost() { v.spaceDown = false }

// KeyDown implements desktop.Keyable.
func (v *View) KeyDown(key *fyne.KeyEvent) { v.spaceDown = v.spaceDown || key.Name == fyne.KeySpace }

// KeyUp implements desktop.Keyable.
func (v *View) KeyUp(key *fyne.KeyEvent) { v.spaceDown = v.spaceDown && key.Name != fyne.KeySpace }

// TypedRune implements fyne.Focusable.
func (v *View) TypedRune(rune) {}

var arrows = map[fyne.KeyName]Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

// TypedKey implements fyne.Focusable. The arrows move the selection or, without one, the view.
func (v *View) TypedKey(key *fyne.KeyEvent) {
	switch way, isArrow := arrows[key.Name]; {
	case isArrow && len(v.Board.Selected()) > 0:
		v.Board.Nudge(way.X, way.Y)
	case isArrow:
		v.Board.Camera.Pan(way.times(-4 * Grid))
	case key.Name == fyne.KeyEscape:
		if !v.Board.Cancel() {
			v.Board.Select()
		}
	default:
		kit.PassKey(v, key)
		return
	}
	v.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{view: v, pen: pen{icons: map[iconKey]*pool[shapes.Image]{}}}
	r.Layout(v.Size())
	return r
}

type renderer struct {
	view *View
	pen  pen
}

func (r *renderer) Destroy()                     {}
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(2*BoxWidth, 120) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.pen.objects }

func (r *renderer) Layout(size fyne.Size) {
	board := r.view.Board
	board.Camera.Size = Point{size.Width, size.Height}
	r.pen.begin(board.Camera)
	frame{pen: &r.pen, board: board, counts: r.view.Counts, visible: board.Camera.Visible()}.draw()
	if shape := board.scene.byName[r.view.edited.Object]; r.view.editor != nil && shape != nil {
		middle, width := board.Camera.ToScreen(shape.nameArea(r.view.edited).Centre()), BoxWidth*max(board.Camera.Zoom, 1)+8
		kit.Place(r.view.editor, round(middle.X-width/2), round(middle.Y-kit.ControlHeight/2), width, kit.ControlHeight)
		r.pen.objects = append(r.pen.objects, r.view.editor)
	}
}

func (r *renderer) Refresh() {
	r.Layout(r.view.Size())
	// Any one shape has the window repainted. Refreshing them all would throw their textures away.
	shapes.Refresh(r.pen.objects[0])
}
