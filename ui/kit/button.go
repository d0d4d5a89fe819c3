package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// A Look is how much a button stands out.
type Look uint8

// The looks of a button.
const (
	Outlined Look = iota
	Primary       // filled: what Enter would do
	Flat          // no border: for toolbars and rows
	Linked        // flat, in the accent colour: "+ Add key"
	Danger        // outlined, in red
)

// ControlHeight is the height of buttons and inputs.
const ControlHeight = 32

// A Button has a label, an icon, or both.
type Button struct {
	widget.DisableableWidget
	Label    string
	Icon     string // the name of one in package assets
	Look     Look
	Small    bool
	OnTapped func()
	OnHover  func(inside bool)

	on, hovered, focused bool
}

// NewButton makes a button with a label.
func NewButton(label string, look Look, tapped func()) *Button {
	b := &Button{Label: label, Look: look, OnTapped: tapped}
	b.ExtendBaseWidget(b)
	return b
}

// NewIconButton makes a flat button that is only an icon.
func NewIconButton(icon string, tapped func()) *Button {
	return NewButton("", Flat, tapped).WithIcon(icon)
}

// WithIcon gives a new button an icon.
func (b *Button) WithIcon(icon string) *Button { b.Icon = icon; return b }

// Smaller makes a new button small.
func (b *Button) Smaller() *Button { b.Small = true; return b }

// NewLink makes a small button that looks like a link.
func NewLink(label string, tapped func()) *Button { return NewButton(label, Linked, tapped).Smaller() }

// SetEnabled enables or disables the button.
func (b *Button) SetEnabled(enabled bool) {
	if enabled {
		b.Enable()
	} else {
		b.Disable()
	}
}

// SetOn shows the button as a switch that is on, or as usual.
func (b *Button) SetOn(on bool) {
	if on != b.on {
		b.on = on
		b.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.Disabled() && b.OnTapped != nil {
		b.OnTapped()
	}
}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.hover(true) }

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() { b.hover(false) }

func (b *Button) hover(inside bool) {
	b.hovered = inside
	b.Refresh()
	if b.OnHover != nil {
		b.OnHover(inside)
	}
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { b.focused = true; b.Refresh() }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { b.focused = false; b.Refresh() }

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeySpace || IsEnter(key) {
		b.Tapped(nil)
		return
	}
	PassKey(b, key)
}

func (b *Button) tones() (ink, fill, stroke assets.Tone) {
	ink, fill, stroke = assets.Ink, assets.Surface, assets.Border
	switch b.Look {
	case Primary:
		ink, fill, stroke = assets.OnFill, assets.Accent, assets.Clear
	case Flat:
		if fill, stroke = assets.Clear, assets.Clear; b.Label == "" && !b.hovered {
			ink = assets.Muted
		}
	case Linked:
		ink, fill, stroke = assets.Accent, assets.Clear, assets.Clear
	case Danger:
		ink = assets.Error
	}
	if b.on {
		ink, fill = assets.Accent, assets.AccentSoft
	}
	switch {
	case b.Disabled() && b.Look == Primary:
		ink, fill = assets.Faint, assets.Rule
	case b.Disabled():
		ink = assets.Faint
	case b.focused && b.Look == Primary:
		stroke = assets.Ink
	case b.focused:
		stroke = assets.Accent
	}
	return ink, fill, stroke
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	back, shade, icon, label := &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Image{}, &canvas.Text{}
	// measure returns the widths of the icon with its gap, and of all the content.
	measure := func() (iconWidth, width float32) {
		label.Text, label.TextSize, label.TextStyle.Bold = b.Label, assets.TextSize, b.Look != Flat && b.Look != Linked
		if b.Small {
			label.TextSize = assets.SmallSize
		}
		switch {
		case b.Label == "":
			return IconSize, IconSize
		case b.Icon != "":
			iconWidth = IconSize + 7
		}
		return iconWidth, iconWidth + label.MinSize().Width
	}
	return Render(b, func(size fyne.Size) {
		ink, fill, stroke := b.tones()
		paint(back, fill, stroke, 6)
		paint(shade, assets.Hover, assets.Clear, 6)
		shade.Hidden = !b.hovered || b.Disabled()
		back.Resize(size)
		shade.Resize(size)
		iconWidth, width := measure()
		left := float32(int((size.Width - width) / 2))
		if icon.Hidden = b.Icon == ""; !icon.Hidden {
			icon.Resource = assets.Icon(b.Icon, ink)
			Place(icon, left, float32(int(size.Height-IconSize)/2), IconSize, IconSize)
		}
		label.Color = ink.Color()
		Place(label, left+iconWidth, 0, width-iconWidth, size.Height)
	}, func() fyne.Size {
		height := float32(ControlHeight)
		if b.Small {
			height = 24
		}
		_, width := measure()
		switch {
		case b.Label == "":
			return fyne.NewSquareSize(height)
		case b.Small || b.Look == Flat || b.Look == Linked:
			return fyne.NewSize(width+16, height)
		}
		return fyne.NewSize(max(width+32, 84), height)
	}, back, shade, icon, label)
}
