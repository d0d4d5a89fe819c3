package preview

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/ui/kit"
)

// pointer is the state of the mouse over a grid.
type pointer struct {
	drag     func(to fyne.Position) // what the pressed button does
	clicks   kit.Clicks
	onBorder bool
	onHead   bool    // whose parts can be clicked
	click    func()  // what letting the button go does, unless it is dragged first
	wheel    float32 // what is left of a turn after whole rows
}

func (g *Grid) cellAt(at fyne.Position) cell {
	c := cell{row: g.top + int(math.Floor(float64(at.Y-g.header())/rowHeight))}
	for x := g.gutter() - g.left; c.column < len(g.widths)-1; c.column++ {
		if x += g.width(c.column); x > at.X {
			break
		}
	}
	return c
}

// borderAt returns the column whose right border is at a place in the header.
func (g *Grid) borderAt(at fyne.Position) (column int, found bool) {
	const reach = 5
	if at.Y >= g.header() || at.X < g.gutter() || len(g.widths) == 0 {
		return 0, false
	}
	column = g.cellAt(at.SubtractXY(reach, 0)).column
	return column, math.Abs(float64(g.gutter()-g.left+g.edge(column+1)-at.X)) <= reach
}

// MouseDown implements desktop.Mouseable.
func (g *Grid) MouseDown(event *desktop.MouseEvent) {
	g.TakeFocus()
	g.pointer.drag, g.pointer.click = nil, nil
	if at := event.Position; len(g.widths) > 0 && event.Button == desktop.MouseButtonPrimary && !g.pressBar(at) && !g.pressBorder(at) {
		if extend := event.Modifier&fyne.KeyModifierShift != 0 && g.selected; extend || at.Y < g.header() || at.X < g.gutter() || !g.toggle(g.cellAt(at)) {
			g.pressCell(at, extend)
		}
		if event.Modifier == 0 {
			g.pointer.click = g.headClick(event.PointEvent)
		}
	}
}

func (g *Grid) pressBorder(at fyne.Position) bool {
	column, found := g.borderAt(at)
	if !found {
		return false
	}
	if g.pointer.clicks.Double(at) {
		g.sized[column] = g.fitted(column, g.top, max(g.Size().Width-g.gutter(), widestFitted))
		g.Refresh()
		return true
	}
	width := g.width(column)
	g.pointer.drag = func(to fyne.Position) {
		g.sized[column] = max(narrowest, float32(int(width+to.X-at.X)))
		g.Refresh()
	}
	return true
}

// pressCell starts a selection: of whole columns in the header, and of whole rows in the numbers.
func (g *Grid) pressCell(at fyne.Position, extend bool) {
	wholeColumns, wholeRows := at.Y < g.header(), at.X < g.gutter()
	anchor := g.cellAt(at)
	if extend {
		anchor = g.anchor
	}
	g.pointer.drag = func(to fyne.Position) {
		cursor := g.cellAt(to)
		if wholeColumns {
			anchor.row, cursor.row = g.table.Len(), 0
		}
		if wholeRows {
			anchor.column, cursor.column = len(g.widths), 0
		}
		if g.selectRange(anchor, cursor); !wholeColumns && !wholeRows && to != at {
			g.moveTo(cursor, true)
		}
	}
	g.pointer.drag(at)
}

// MouseUp implements desktop.Mouseable.
func (g *Grid) MouseUp(*desktop.MouseEvent) {
	if click := g.pointer.click; click != nil {
		g.pointer.click = nil
		click()
	}
}

// Dragged implements fyne.Draggable.
func (g *Grid) Dragged(event *fyne.DragEvent) {
	if g.pointer.click = nil; g.pointer.drag != nil {
		g.pointer.drag(event.Position)
	}
}

// DragEnd implements fyne.Draggable.
func (g *Grid) DragEnd() { g.pointer.drag = nil }

// MouseIn implements desktop.Hoverable.
func (g *Grid) MouseIn(event *desktop.MouseEvent) { g.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (g *Grid) MouseMoved(event *desktop.MouseEvent) {
	_, g.pointer.onBorder = g.borderAt(event.Position)
	g.pointer.onHead = g.headClick(event.PointEvent) != nil
}

// MouseOut implements desktop.Hoverable.
func (g *Grid) MouseOut() { g.pointer.onBorder, g.pointer.onHead = false, false }

// Cursor implements desktop.Cursorable.
func (g *Grid) Cursor() desktop.Cursor {
	if g.pointer.onBorder {
		return desktop.HResizeCursor
	} else if g.pointer.onHead {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// Scrolled implements fyne.Scrollable, which also makes Fyne clip the grid.
func (g *Grid) Scrolled(event *fyne.ScrollEvent) {
	const perRow = 8 // a notch of the wheel is about three rows
	g.left -= 2 * event.Scrolled.DX
	g.pointer.wheel += event.Scrolled.DY
	rows := int(g.pointer.wheel / perRow)
	g.top, g.pointer.wheel = g.top-rows, g.pointer.wheel-float32(rows*perRow)
	g.Refresh()
}
