package properties

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/kit"
)

// An entry is text in a form. Tab leaves it even if it has several lines.
type entry struct {
	widget.Entry
	onFocus       func()
	onFocusChange func()
	onKey         func(*fyne.KeyEvent) (used bool)
	wantsTab      bool
	shift         bool
	keyless       bool // no key has been pressed in it since it got the focus
	visited       bool
	focused       bool
	quiet         bool // the text is being changed by the program
}

func (f *form) newEntry(s slot, changed func(text string)) *entry {
	e := &entry{}
	e.Wrapping, e.onFocus = fyne.TextWrap(fyne.TextTruncateClip), func() { f.entered(e, s) }
	e.OnChanged = func(text string) {
		if !e.quiet {
			changed(text)
		}
	}
	e.ExtendBaseWidget(e)
	return e
}

func (e *entry) setLines(lines int) {
	e.MultiLine, e.Wrapping = true, fyne.TextWrapWord
	e.SetMinRowsVisible(lines)
}

func (e *entry) AcceptsTab() bool { return e.wantsTab }

func (e *entry) FocusGained() {
	e.Entry.FocusGained()
	e.onFocus()
	e.setFocused(true)
	e.keyless = true
	if !e.visited { // typing goes on at the end; a click then moves the cursor where it wants
		e.visited = true
		e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
	}
}

func (e *entry) FocusLost() {
	e.shift = false
	e.Entry.FocusLost()
	e.setFocused(false)
}

func (e *entry) setFocused(focused bool) {
	if e.focused = focused; e.onFocusChange != nil {
		e.onFocusChange()
	}
}

func (e *entry) CreateRenderer() fyne.WidgetRenderer { return kit.RenderEntry(&e.Entry) }

func (e *entry) KeyDown(key *fyne.KeyEvent) {
	e.shift = e.shift || kit.IsShift(key)
	e.Entry.KeyDown(key)
}

func (e *entry) KeyUp(key *fyne.KeyEvent) {
	e.shift = e.shift && !kit.IsShift(key)
	e.Entry.KeyUp(key)
}

// TypedRune drops the space that pressed a button, if that button has sent the keys here.
func (e *entry) TypedRune(r rune) {
	if r != ' ' || !e.keyless {
		e.Entry.TypedRune(r)
	}
	e.keyless = false
}

func (e *entry) TypedKey(key *fyne.KeyEvent) {
	switch e.keyless = false; {
	case e.onKey != nil && e.onKey(key):
	case key.Name == fyne.KeyEscape, kit.IsEnter(key) && !e.MultiLine:
		kit.PassKey(e, key)
	default:
		e.Entry.TypedKey(key)
	}
}

// show replaces the text, as no edit.
func (e *entry) show(text string) {
	if text != e.Text {
		e.quiet, e.visited = true, false
		e.SetText(text)
		e.quiet = false
	}
}

func (e *entry) setPlaceholder(text string) {
	if text != e.PlaceHolder {
		e.SetPlaceHolder(text)
	}
}
