package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

// An offer is one result of a search.
type offer struct {
	icon          string
	tone          assets.Tone
	title, detail string
	take          func()
}

// A finder is a search box with its results. It covers the window, so that a click anywhere else closes it.
type finder struct {
	widget.BaseWidget
	designer *designer
	search   func(query string) []offer
	// follows says that the marked offer is taken at once, and again whenever the mark moves.
	follows bool

	entry  *kit.Entry
	card   *kit.Box
	rows   *fyne.Container
	place  fyne.Position
	offers []offer
	marked int
}

const finderWidth, finderRows, finderRowHeight = 340, 6, 28

// show opens the finder at a place of the window, with some text typed already.
func (f *finder) show(at fyne.Position, placeholder, typed string) {
	f.ExtendBaseWidget(f)
	f.entry, f.rows = kit.NewEntry(placeholder), kit.Column(0)
	f.entry.SetIcon(assets.Icon("search", assets.Muted))
	f.entry.SetText(typed)
	f.entry.CursorColumn, f.entry.OnKey, f.entry.OnChanged = len([]rune(typed)), f.typedKey, f.list
	f.card = kit.NewCard(assets.Surface, kit.Pad(6, 6, kit.Column(4, f.entry, f.rows)))
	f.card.Raised = true
	surface := f.designer.window.Canvas()
	surface.Overlays().Add(f)
	at, room := at.Subtract(f.Position()), f.Size().SubtractWidthHeight(finderWidth+8, (finderRows+1)*finderRowHeight+56)
	f.place = fyne.NewPos(float32(int(max(min(at.X, room.Width), 0))), float32(int(max(min(at.Y, room.Height), 0))))
	f.list(typed)
	surface.Focus(f.entry)
}

func (f *finder) list(query string) {
	f.offers = f.search(strings.TrimSpace(query))
	f.mark(0)
}

func (f *finder) mark(index int) {
	count := max(len(f.offers), 1)
	f.marked, f.rows.Objects = (index+count)%count, nil
	first := max(f.marked-finderRows+1, 0)
	for i, o := range f.offers[first:min(first+finderRows, len(f.offers))] {
		title := kit.NewText(kit.Fit(o.title, finderWidth/2, assets.TextSize, fyne.TextStyle{}), assets.Ink)
		detail := kit.NewText(o.detail, assets.Muted).Sized(assets.CaptionSize).Trailing().Shrinking()
		row := kit.NewTile(kit.Sized(0, finderRowHeight, kit.Pad(8, 0, kit.Row(8, kit.NewIcon(o.icon, o.tone), title, kit.Grow(detail)))), func() { f.take(o) })
		row.Selected = first+i == f.marked
		f.rows.Objects = append(f.rows.Objects, row)
	}
	foot := "Nothing matches"
	if len(f.offers) > 0 {
		foot = fmt.Sprintf("%d of %d%s↑ ↓ and Enter", f.marked+1, len(f.offers), kit.Dot)
	}
	f.rows.Objects = append(f.rows.Objects, kit.Pad(8, 4, kit.NewText(foot, assets.Muted).Sized(assets.CaptionSize)))
	kit.Place(f.card, f.place.X, f.place.Y, finderWidth, f.card.MinSize().Height)
	if f.Refresh(); f.follows && len(f.offers) > 0 && f.entry.Text != "" {
		f.offers[f.marked].take()
	}
}

func (f *finder) take(o offer) {
	f.close()
	o.take()
}

func (f *finder) close() { f.designer.window.Canvas().Overlays().Remove(f) }

func (f *finder) typedKey(key *fyne.KeyEvent) (used bool) {
	switch {
	case key.Name == fyne.KeyDown, key.Name == fyne.KeyF3:
		f.mark(f.marked + 1)
	case key.Name == fyne.KeyUp:
		f.mark(f.marked - 1)
	case key.Name == fyne.KeyEscape:
		f.close()
	case kit.IsEnter(key) && len(f.offers) > 0:
		f.take(f.offers[f.marked])
	default:
		return false
	}
	return true
}

func (f *finder) Tapped(*fyne.PointEvent)          { f.close() }
func (f *finder) TappedSecondary(*fyne.PointEvent) { f.close() }

func (f *finder) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout(f.card))
}
