package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// A List is rows that scroll. It is one stop of Tab, where the arrows move among its tiles, and Enter or Space taps one.
type List struct {
	widget.BaseWidget
	// Follows says that the arrows tap as they move.
	Follows bool

	rows    *fyne.Container
	scroll  *container.Scroll
	tiles   []*Tile
	at      int
	focused bool
}

// NewList makes an empty list.
func NewList() *List {
	l := &List{rows: Column(0)}
	l.scroll = container.NewVScroll(Pad(8, 4, l.rows))
	l.ExtendBaseWidget(l)
	return l
}

// Set replaces the rows, and goes back to the top.
func (l *List) Set(rows ...fyne.CanvasObject) {
	l.rows.Objects, l.tiles, l.scroll.Offset.Y = rows, nil, 0
	for _, row := range rows {
		if tile, ok := row.(*Tile); ok {
			l.tiles = append(l.tiles, tile)
		}
	}
	l.mark(0)
	l.Refresh()
}

// Mark puts the keys' mark on one of the tiles.
func (l *List) Mark(tile *Tile) { l.mark(slices.Index(l.tiles, tile)) }

func (l *List) mark(at int) {
	l.at = max(0, min(at, len(l.tiles)-1))
	for i, tile := range l.tiles {
		tile.setMarked(l.focused && i == l.at)
	}
}

func (l *List) step(by int) {
	l.mark(l.at + by)
	tile := l.tiles[l.at]
	top := tile.Position().Y
	l.scroll.ScrollToOffset(fyne.NewPos(0, min(top, max(l.scroll.Offset.Y, top+tile.Size().Height+8-l.scroll.Size().Height))))
	if l.Follows {
		tile.Tapped(nil)
	}
}

// FocusGained implements fyne.Focusable.
func (l *List) FocusGained() { l.focused = true; l.mark(l.at); l.Refresh() }

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() { l.focused = false; l.mark(l.at); l.Refresh() }

// TypedRune implements fyne.Focusable.
func (l *List) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	by := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyHome: -len(l.tiles), fyne.KeyEnd: len(l.tiles)}[key.Name]
	switch {
	case len(l.tiles) > 0 && by != 0:
		l.step(by)
	case len(l.tiles) > 0 && !l.Follows && (key.Name == fyne.KeySpace || IsEnter(key)):
		l.tiles[l.at].Tapped(nil)
	default:
		PassKey(l, key)
	}
}

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer {
	ring := NewBox(assets.Clear, nil) // for when no tile can show the focus
	ring.Stroke, ring.Radius = assets.Accent, 6
	return Render(l, func(size fyne.Size) {
		ring.Hidden = !l.focused || len(l.tiles) > 0
		Place(ring, 3, 3, size.Width-6, size.Height-6)
		l.scroll.Resize(size)
	}, l.scroll.MinSize, l.scroll, ring)
}
