package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// ModalRadius is the radius of a dialog's corners, for content that paints up to them.
const ModalRadius = 10

// A Modal is a card in the middle of the window, which dims and blocks the rest.
type Modal struct {
	widget.BaseWidget
	OnCancel func() // for Escape; it starts as Close
	OnAccept func() // for Enter; may be nil

	window fyne.Window
	card   *Box
	wanted fyne.Size
}

// ShowModal opens a card of the wanted size: larger if its content needs it,
// and smaller if the window is.
func ShowModal(window fyne.Window, content fyne.CanvasObject, wanted fyne.Size) *Modal {
	m := &Modal{window: window, card: NewCard(assets.Surface, content), wanted: wanted}
	m.card.Radius, m.card.Raised, m.OnCancel = ModalRadius, true, m.Close
	m.ExtendBaseWidget(m)
	window.Canvas().Overlays().Add(m)
	m.Refresh()
	window.Canvas().Focus(m)
	return m
}

// Close takes the card away, with any that were opened above it.
func (m *Modal) Close() { m.window.Canvas().Overlays().Remove(m) }

// IsOpen reports whether the card is still there.
func (m *Modal) IsOpen() bool {
	return slices.Contains(m.window.Canvas().Overlays().List(), fyne.CanvasObject(m))
}

// Tapped implements fyne.Tappable. A click beside the controls brings the keys back to the card.
func (m *Modal) Tapped(*fyne.PointEvent) { m.window.Canvas().Focus(m) }

// FocusGained implements fyne.Focusable.
func (m *Modal) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (m *Modal) FocusLost() {}

// TypedRune implements fyne.Focusable.
func (m *Modal) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (m *Modal) TypedKey(key *fyne.KeyEvent) {
	switch {
	case key.Name == fyne.KeyEscape && m.OnCancel != nil:
		m.OnCancel()
	case IsEnter(key) && m.OnAccept != nil:
		m.OnAccept()
	}
}

// CreateRenderer implements fyne.Widget.
func (m *Modal) CreateRenderer() fyne.WidgetRenderer {
	scrim := NewBox(assets.Scrim, nil)
	return Render(m, func(size fyne.Size) {
		scrim.Resize(size)
		for range 2 { // text that wraps knows its height only once it has its width
			card := m.wanted.Max(m.card.MinSize()).Min(size.SubtractWidthHeight(24, 24))
			Place(m.card, float32(int(size.Width-card.Width)/2), float32(int(size.Height-card.Height)/2), card.Width, card.Height)
		}
	}, m.card.MinSize, scrim, m.card)
}

// Footer is the bar at the foot of a dialog, with its buttons to the right.
func Footer(buttons ...fyne.CanvasObject) fyne.CanvasObject {
	return Column(0, NewRule(), Pad(20, 12, Row(8, slices.Insert(buttons, 0, fyne.CanvasObject(Grow(nil)))...)))
}

// ShowReport opens a card that only tells, and has Close at its foot.
func ShowReport(window fyne.Window, content fyne.CanvasObject, wanted fyne.Size) *Modal {
	button := NewButton("Close", Primary, nil)
	m := ShowModal(window, Column(0, Grow(content), Footer(button)), wanted)
	button.OnTapped, m.OnAccept = m.Close, m.Close
	return m
}
