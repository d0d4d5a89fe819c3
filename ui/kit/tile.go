package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// A Tile makes any content tappable, and shades it under the pointer: a row of
// a list, a tab, a choice among pictures.
type Tile struct {
	widget.BaseWidget
	Content  fyne.CanvasObject
	Selected bool
	Radius   float32
	OnTapped func()

	hovered bool
	marked  bool // the keys of its list or its strip are on it
}

// NewTile makes a tile with rounded corners.
func NewTile(content fyne.CanvasObject, tapped func()) *Tile {
	t := &Tile{Content: content, Radius: 6, OnTapped: tapped}
	t.ExtendBaseWidget(t)
	return t
}

// Tapped implements fyne.Tappable.
func (t *Tile) Tapped(*fyne.PointEvent) {
	if t.OnTapped != nil {
		t.OnTapped()
	}
}

func (t *Tile) setMarked(marked bool) {
	if marked != t.marked {
		t.marked = marked
		t.Refresh()
	}
}

// MouseIn implements desktop.Hoverable.
func (t *Tile) MouseIn(*desktop.MouseEvent) { t.hovered = true; t.Refresh() }

// MouseMoved implements desktop.Hoverable.
func (t *Tile) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (t *Tile) MouseOut() { t.hovered = false; t.Refresh() }

// CreateRenderer implements fyne.Widget.
func (t *Tile) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{}
	return Render(t, func(size fyne.Size) {
		fill, stroke := assets.Hover, assets.Clear
		if t.Selected {
			fill = assets.AccentSoft
		}
		if t.marked {
			stroke = assets.Accent
		}
		paint(back, fill, stroke, t.Radius)
		back.Hidden = !t.Selected && !t.hovered && !t.marked
		back.Resize(size)
		t.Content.Resize(size)
	}, t.Content.MinSize, back, t.Content)
}
