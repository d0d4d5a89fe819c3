package canvas

import (
	"unicode"

	"fyne.io/fyne/v2"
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
	edited    func() Rect // where the editor stands
}

// NewView makes an empty view.
func NewView(owner Owner) *View {
	v := &View{Board: NewBoard(owner)}
	v.ExtendBaseWidget(v)
	return v
}

// TakeFocus makes the keys go to the view.
func (v *View) TakeFocus() { kit.Focus(v, v) }

// Edit lays an entry over an area of the diagram. Enter or leaving it hands its text to
// done. If that refuses Enter, it stays. In one of several lines, Shift+Enter starts a new line.
// typed tells what the entry holds meanwhile.
func (v *View) Edit(area func() Rect, text string, severalLines bool, done func(string) (accepted bool)) (typed func() (text string, isOpen bool)) {
	editor := kit.NewEntry("")
	if editor.MultiLine = severalLines; severalLines {
		editor.Wrapping = fyne.TextWrapWord
	}
	editor.SetText(text)
	finish := func() { v.editor = nil; v.Refresh() }
	editor.OnKey = func(key *fyne.KeyEvent) bool {
		accepts := kit.IsEnter(key) && (!severalLines || heldKeys()&fyne.KeyModifierShift == 0)
		if key.Name == fyne.KeyEscape || accepts && done(editor.Text) {
			finish()
			v.TakeFocus()
		}
		return accepts || v.editor == nil
	}
	editor.OnFocusLost = func() {
		if v.editor == editor {
			finish()
			done(editor.Text)
		}
	}
	v.editor, v.edited = editor, area
	v.Board.Camera.Reveal(area())
	v.Refresh()
	kit.Focus(v, editor)
	editor.TypedShortcut(&fyne.ShortcutSelectAll{})
	return func() (string, bool) { return editor.Text, v.editor == editor }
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
	if event.Button == 0 && v.Board.Hover(point(event.Position)) {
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
	case onToggle, onBadge, onLink, onRemark, onMinimap, onGrip:
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// Scrolled implements fyne.Scrollable: the wheel pans, sideways with Shift, and zooms with Ctrl.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	const notch, speed = 10, 2
	held, way := heldKeys(), Point{event.Scrolled.DX, event.Scrolled.DY}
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

func heldKeys() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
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
func (v *View) TypedRune(typed rune) {
	if (unicode.IsLetter(typed) || unicode.IsDigit(typed)) && v.Board.gesture == nil {
		v.Board.owner.Typed(string(typed))
	}
}

// showMenu opens the selection's menu below its first object, or else in the middle of the view.
func (v *View) showMenu() {
	at := Point{v.Size().Width / 2, v.Size().Height / 2}
	if selected := v.Board.Selected(); len(selected) > 0 {
		box := v.Board.Bounds(selected[0])
		v.Board.Camera.Reveal(box)
		at = v.Board.Camera.ToScreen(Point{box.Min.X, box.Max.Y + Grid})
	}
	v.Board.owner.ShowMenu(at)
}

var arrows = map[fyne.KeyName]Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

// TypedKey implements fyne.Focusable. The arrows move the selection or, without one, the view. With Shift they size a note.
func (v *View) TypedKey(key *fyne.KeyEvent) {
	switch way, isArrow := arrows[key.Name]; {
	case isArrow:
		if !v.Board.Nudge(way, heldKeys()&fyne.KeyModifierShift != 0) {
			v.Board.Camera.Pan(way.times(-4 * Grid))
		}
	case key.Name == desktop.KeyMenu, key.Name == fyne.KeyF10 && heldKeys()&fyne.KeyModifierShift != 0:
		v.showMenu()
	case key.Name == fyne.KeyEscape:
		if !v.Board.Cancel() && (v.Board.field != nil || !v.Board.ClearHighlight()) {
			v.Board.Select()
		}
	default:
		kit.PassKey(v, key)
		return
	}
	v.Refresh()
}
