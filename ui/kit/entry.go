package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// Entry is Fyne's entry, except that it passes on the keys that it has no use
// for: Escape closes its dialog, Enter accepts it, and F5 still runs the flow.
type Entry struct {
	widget.Entry
	OnKey       func(*fyne.KeyEvent) (used bool) // sees each key first
	OnFocusLost func()
}

// NewEntry makes an entry of one line.
func NewEntry(placeholder string) *Entry {
	e := &Entry{}
	e.PlaceHolder, e.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	isFunctionKey := len(key.Name) > 1 && key.Name[0] == 'F'
	switch {
	case e.OnKey != nil && e.OnKey(key):
	case key.Name == fyne.KeyEscape, isFunctionKey, IsEnter(key) && !e.MultiLine && e.OnSubmitted == nil:
		PassKey(e, key)
	default:
		e.Entry.TypedKey(key)
	}
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.Entry.FocusLost()
	if e.OnFocusLost != nil {
		e.OnFocusLost()
	}
}

// CreateRenderer implements fyne.Widget.
func (e *Entry) CreateRenderer() fyne.WidgetRenderer { return RenderEntry(&e.Entry) }

// RenderEntry fills the border's rectangle. Left clear, it gets a dark fringe that other controls lack.
func RenderEntry(e *widget.Entry) fyne.WidgetRenderer {
	r := filled{e.CreateRenderer()}
	r.fill()
	return r
}

type filled struct{ fyne.WidgetRenderer }

func (r filled) Refresh() {
	r.fill()
	r.WidgetRenderer.Refresh()
}

func (r filled) fill() {
	for _, object := range r.Objects() {
		if rectangle, ok := object.(*canvas.Rectangle); ok {
			rectangle.FillColor = assets.Surface.Color()
		}
	}
}
