package preview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/kit"
)

// TappedSecondary implements fyne.SecondaryTappable.
func (g *Grid) TappedSecondary(event *fyne.PointEvent) {
	at, inHeader := g.within(g.cellAt(event.Position)), event.Position.Y < g.header()
	first, last := g.selection()
	switch {
	case len(g.widths) == 0:
		return
	case inHeader:
		g.selectRange(cell{g.table.Len(), at.column}, cell{0, at.column})
	case !g.selected || at.row < first.row || at.row > last.row || at.column < first.column || at.column > last.column:
		g.selectRange(at, at)
	}
	g.pointed = &at // which the menu is about, even within a larger selection
	g.showMenu(event.AbsolutePosition, inHeader)
}

func (g *Grid) showMenuAtCursor() {
	if g.moveTo(g.cursor, g.selected); g.selected {
		x, y := g.gutter()-g.left+g.edge(g.cursor.column), g.header()+float32(g.cursor.row-g.top+1)*rowHeight
		g.showMenu(kit.PlaceOf(g).AddXY(x+cellPadding, y), false)
	}
}

func (g *Grid) showMenu(at fyne.Position, inHeader bool) {
	if g.OnMenu != nil {
		g.OnMenu(at, inHeader)
		return
	}
	menu := fyne.NewMenu("")
	for _, way := range Copyings {
		menu.Items = append(menu.Items, fyne.NewMenuItem(way.Label, func() { g.Copy(way) }))
	}
	menu.Items = append(menu.Items, fyne.NewMenuItem("Select All", func() { g.TypedShortcut(&fyne.ShortcutSelectAll{}) }))
	widget.ShowPopUpMenuAtPosition(menu, kit.SurfaceOf(g), at)
}
