package properties

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
)

// A dropdown shows the chosen item, and opens a menu of the others.
type dropdown struct {
	control
	shown item
	tone  assets.Tone
	open  func(typed ...rune)
}

func (f *form) newDropdown(s slot, offered func() offer) *dropdown {
	d := &dropdown{}
	d.open = func(typed ...rune) { f.showMenu(d, offered(), typed...) }
	d.extend(d, func() { d.open() })
	d.onFocus = func() { f.entered(d, s) }
	return d
}

func (d *dropdown) set(shown item, tone assets.Tone) {
	if shown != d.shown || tone != d.tone {
		d.shown, d.tone = shown, tone
		d.Refresh()
	}
}

func (d *dropdown) TypedRune(r rune) {
	if r != ' ' {
		d.open(r)
	}
}

func (d *dropdown) TypedShortcut(shortcut fyne.Shortcut) {
	if line := pasted(shortcut); len(line) > 0 {
		d.open(line...)
	}
}

func (d *dropdown) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyDown {
		d.open()
	} else {
		d.control.TypedKey(key)
	}
}

func (d *dropdown) CreateRenderer() fyne.WidgetRenderer {
	box, arrow := kit.NewCard(assets.Surface, nil), kit.NewIcon("chevron-down", assets.Muted)
	label, note := kit.NewText("", assets.Ink).Shrinking(), kit.NewText("", assets.Muted).Sized(assets.CaptionSize).Trailing().Shrinking()
	return kit.Render(d, func(size fyne.Size) {
		box.Radius, box.Stroke, label.Text, label.Tone, note.Text = 6, d.border(), d.shown.label, d.tone, d.shown.note
		box.Resize(size)
		placeLabelled(label, note, 9, size.Width-9-kit.IconSize-14, size.Height)
		kit.Place(arrow, size.Width-kit.IconSize-8, float32(int(size.Height-kit.IconSize)/2), kit.IconSize, kit.IconSize)
	}, func() fyne.Size { return fyne.NewSize(60, kit.ControlHeight) }, box, label, note, arrow)
}
