// Package preview shows records: a grid that draws only what is visible, and
// the panel that fills it from the engine in the background.
package preview

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

const (
	rowHeight     = 24
	headerHeight  = 30
	cellPadding   = 12
	narrowest     = 40
	widestFitted  = 340
	widestMessage = 720
	fittedRows    = 100 // how many rows decide a column's first width
)

// A Grid shows a table. It scrolls by whole rows, so that the millionth lies as exactly as the first.
type Grid struct {
	widget.BaseWidget
	// OnSelect hears that the selection has changed.
	OnSelect func()
	// OnMenu, if set, shows the menu for the selection at a place of the window, in place of that for copying.
	OnMenu func(at fyne.Position, inHeader bool)

	heads
	copying kit.Latest

	table  *unfolded
	widths []float32       // of each field, and then of the messages; zero until it is fitted
	sized  map[int]float32 // the widths that the user chose
	sample []line          // the lines that decide the widths
	top    int
	left   float32
	stale  bool

	anchor, cursor cell
	selected       bool
	pointed        *cell // by a right click, until the selection changes
	pointer        pointer
	shift          bool
}

type cell struct{ row, column int }

// NewGrid makes an empty grid.
func NewGrid() *Grid {
	g := &Grid{table: unfold(kept{}), sized: map[int]float32{}}
	g.ExtendBaseWidget(g)
	return g
}

// Table returns what the grid shows.
func (g *Grid) Table() Table { return g.table.Table }

// SetTable shows a table. With the same fields as the last, the view stays at its row and column.
func (g *Grid) SetTable(table Table) {
	if !slices.Equal(table.Layout().Names(), g.Table().Layout().Names()) {
		g.top, g.left, g.selected = 0, 0, false
		clear(g.sized)
	}
	first := g.cellAt(fyne.NewPos(g.gutter(), 0)).column
	g.table, g.stale, g.sample = unfold(table), false, nil
	g.resetWidths()
	g.left = g.edge(min(first, len(g.widths))) // the columns before it may have other widths now
	last := g.within(cell{table.Len(), len(g.widths)})
	g.selected = g.selected && max(g.anchor.row, g.cursor.row) <= last.row && max(g.anchor.column, g.cursor.column) <= last.column
	g.changed()
}

// rearrange shows more of the same records, or the same in another order, in the columns as they are.
func (g *Grid) rearrange(table Table) {
	same := slices.Equal(table.Layout(), g.table.Layout()) && table.Marked() == g.table.Marked()
	if g.table, g.stale, g.sample = unfold(table), false, nil; !same {
		g.resetWidths()
	}
	g.anchor, g.cursor, g.selected = g.within(g.anchor), g.within(g.cursor), g.selected && table.Len() > 0
	g.changed()
}

func (g *Grid) resetWidths() {
	g.widths = make([]float32, len(g.table.Layout())+int(column.Bool(g.table.Marked())))
}

func (g *Grid) changed() {
	g.pointed = nil
	g.Refresh()
	if g.OnSelect != nil {
		g.OnSelect()
	}
}

// width returns the width that the user chose for a column, or else the one that fits.
func (g *Grid) width(i int) float32 {
	if width, ok := g.sized[i]; ok {
		return width
	}
	if g.widths[i] == 0 {
		if i < len(g.table.Layout()) {
			g.widths[i] = g.fitted(i, 0, widestFitted)
		} else {
			g.widths[i] = max(widestFitted, g.fitted(i, 0, widestMessage)*assets.SmallSize/assets.TextSize)
		}
	}
	return float32(int(g.widths[i]))
}

// fitted returns the width that a column's heading and some of its rows need.
func (g *Grid) fitted(i, from int, widest float32) float32 {
	name, note := g.heading(i)
	width := measure(name, assets.TextSize, bold) + cellPadding + measure(note, assets.CaptionSize, plain)
	width = g.roomForHead(width)
	if g.sample == nil {
		g.sample = g.linesFrom(0)
	}
	lines := g.sample
	if from > 0 || len(g.table.opened) > 0 {
		lines = g.linesFrom(from)
	}
	// The longest text need not be the widest, so several are measured, and there is a little to spare.
	const measured = 8
	texts := make([]string, len(lines))
	for n, l := range lines {
		texts[n] = g.shown(l, i)
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	texts = slices.Compact(texts)
	for _, text := range texts[:min(len(texts), measured)] {
		width = max(width, 1.08*measure(kit.Fit(text, widest, assets.TextSize, plain), assets.TextSize, plain))
	}
	return float32(int(min(width+2*cellPadding+1, widest)))
}

// linesFrom returns some lines in a row, and a few from all over the table, each of which may cost a read from disk.
func (g *Grid) linesFrom(first int) (lines []line) {
	const scattered = 16
	for n := range min(fittedRows, g.table.Len()-first) {
		lines = append(lines, g.table.line(first+n))
	}
	for n := range min(scattered, g.table.Len()) {
		lines = append(lines, g.table.line(g.table.Len()-1-n*max(1, g.table.Len()/scattered)))
	}
	return lines
}

func (g *Grid) heading(i int) (name, note string) {
	if layout := g.Table().Layout(); i < len(layout) {
		return layout[i].Name, layout[i].Type.Kind.String()
	} else if i < len(g.table.Layout()) {
		return "", ""
	}
	return "Messages", ""
}

// shown is a text as wide as what a cell shows.
func (g *Grid) shown(l line, i int) string {
	switch {
	case i == len(g.table.Layout()):
		return describe(l.Messages, kit.Dot)
	case i >= len(l.Cells):
		return ""
	case l.kind(i).IsNested():
		return closedSign + l.Cells[i].Summary
	}
	return l.Cells[i].Text
}

func (g *Grid) gutter() float32 {
	digits := 3
	for n := max(g.table.Len(), g.all); n >= 1000; n /= 10 {
		digits++
	}
	return float32(digits*9 + 2*cellPadding)
}

// edge returns where a column starts, counted from the first.
func (g *Grid) edge(column int) (x float32) {
	for i := range column {
		x += g.width(i)
	}
	return x
}

// page is how many rows are wholly in sight.
func (g *Grid) page() int {
	room := g.Size().Height - g.header()
	if g.maxLeft() > 0 {
		room -= barWidth
	}
	return max(1, int(room/rowHeight))
}

func (g *Grid) maxTop() int { return max(0, g.table.Len()-g.page()) }

func (g *Grid) maxLeft() float32 {
	return g.leftToShow(len(g.widths))
}

// leftToShow is the least scrolling that brings the end of some first columns into sight, and cuts no column at the left if it can.
func (g *Grid) leftToShow(columns int) (left float32) {
	least := g.gutter() + g.edge(columns) + barWidth - g.Size().Width
	for i := 0; left < least && i < columns-1; i++ {
		left += g.width(i)
	}
	return max(left, least)
}

func (g *Grid) keepInRange() {
	g.top, g.left = max(0, min(g.top, g.maxTop())), float32(int(max(0, min(g.left, g.maxLeft()))))
}

func (g *Grid) within(c cell) cell {
	return cell{max(0, min(c.row, g.table.Len()-1)), max(0, min(c.column, len(g.widths)-1))}
}

// moveTo moves the cursor and brings it into sight. With extend, the selection grows to it.
func (g *Grid) moveTo(c cell, extend bool) {
	if g.table.Len() == 0 || len(g.widths) == 0 {
		return
	}
	if g.cursor = g.within(c); !extend || !g.selected {
		g.anchor = g.cursor
	}
	g.selected = true
	g.RevealColumn(g.cursor.column)
	g.changed() // which may take room for the record's messages
	g.top = min(max(g.top, g.cursor.row-g.page()+1), g.cursor.row)
	g.Refresh()
}

// hiddenMessages returns those of the selected record, unless they can be read in full where they are.
func (g *Grid) hiddenMessages() []column.Message {
	if !g.selected || !g.table.Marked() || g.table.Len() == 0 {
		return nil
	}
	record, last := g.table.line(g.cursor.row), len(g.widths)-1
	start := g.gutter() - g.left + g.edge(last)
	if start >= g.gutter() && start+2*cellPadding+measure(g.table.text(record, last), assets.SmallSize, plain) <= g.Size().Width-barWidth {
		return nil
	}
	return record.Messages
}

// RevealColumn scrolls a column into sight.
func (g *Grid) RevealColumn(column int) {
	g.left = min(max(g.left, g.leftToShow(column+1)), g.edge(column))
	g.Refresh()
}

// selectRange selects from one corner to the other, and leaves the view where it is.
func (g *Grid) selectRange(anchor, cursor cell) {
	g.anchor, g.cursor, g.selected = g.within(anchor), g.within(cursor), len(g.widths) > 0
	g.changed()
}

// selection returns the first and last of the selected cells.
func (g *Grid) selection() (first, last cell) {
	return cell{min(g.anchor.row, g.cursor.row), min(g.anchor.column, g.cursor.column)},
		cell{max(g.anchor.row, g.cursor.row), max(g.anchor.column, g.cursor.column)}
}

// showRow selects a row, with those before it in sight: at the field of its first message, if it has one.
func (g *Grid) showRow(row int) {
	if row >= g.table.Len() {
		return
	}
	at := cell{row: row}
	if messages := g.table.Record(row).Messages; len(messages) > 0 {
		at.column = g.table.Layout().Index(messages[0].Field)
	}
	g.top = row - g.page()/3
	g.moveTo(at, false)
}

// number is the place, from 0, that a line's record has where it comes from, however the table is arranged.
func (l line) number() int {
	if arranged, ok := l.in.Table.(*job.Table); ok && l.row >= 0 {
		return arranged.Row(l.row)
	}
	return l.row
}

var plain, bold, italic = fyne.TextStyle{}, fyne.TextStyle{Bold: true}, fyne.TextStyle{Italic: true}

func measure(text string, size float32, style fyne.TextStyle) float32 {
	return fyne.MeasureText(text, size, style).Width
}
