package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
)

// A Banner is a strip with one line and one button, which shows while something waits for the user.
type Banner struct {
	*Box
	icon   *fyne.Container
	text   *Text
	button *Button
}

// NewBanner makes one that is hidden. Its Box goes into a layout.
func NewBanner() *Banner {
	b := &Banner{icon: container.NewStack(), text: NewText("", assets.Ink).Sized(assets.SmallSize).Shrinking(), button: NewButton("", Outlined, nil)}
	b.Box = NewBox(assets.WarningSoft, Inset(4, 8, 4, 14, Row(8, b.icon, Grow(b.text), b.button)))
	b.button.Small, b.Hidden = true, true
	return b
}

// HasKeys reports whether its button has the focus, which must go elsewhere once it is hidden.
func (b *Banner) HasKeys() bool { return b.button.focused }

// Offer shows the banner.
func (b *Banner) Offer(icon, text, button string, tapped func()) {
	b.icon.Objects = []fyne.CanvasObject{NewIcon(icon, assets.Warning)}
	b.text.Text, b.button.Label, b.button.OnTapped, b.Hidden = text, button, tapped, false
	b.Refresh()
}
