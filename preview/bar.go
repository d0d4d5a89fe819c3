package preview

import (
	"math"

	"fyne.io/fyne/v2"

	"sluice/assets"
)

const barWidth = 12

// A bar is a scroll bar. It counts in float64, which holds any number of rows exactly.
type bar struct {
	level                 bool
	start, length, across float32
	at, most, page        float64
}

func (g *Grid) bars() []bar {
	var bars []bar
	size := g.Size()
	if most := g.maxTop(); most > 0 {
		bars = append(bars, bar{false, g.header() + 2, size.Height - g.header() - barWidth, size.Width - barWidth, float64(g.top), float64(most), float64(g.page())})
	}
	if most := g.maxLeft(); most > 0 {
		room := size.Width - g.gutter() - barWidth
		bars = append(bars, bar{true, g.gutter(), room, size.Height - barWidth, float64(g.left), float64(most), float64(room)})
	}
	return bars
}

func (b bar) thumb() (start, length float32) {
	length = min(b.length-1, max(28, b.length*float32(b.page/(b.most+b.page))))
	return b.start + (b.length-length)*float32(b.at/b.most), length
}

func (b bar) turn(at fyne.Position) (along, across float32) {
	if b.level {
		return at.X, at.Y
	}
	return at.Y, at.X
}

func (g *Grid) pressBar(at fyne.Position) bool {
	for _, b := range g.bars() {
		along, across := b.turn(at)
		if across < b.across || along < b.start {
			continue
		}
		start, length := b.thumb()
		held := along - start
		g.pointer.drag = func(to fyne.Position) {
			along, _ := b.turn(to)
			if offset := b.most * float64((along-held-b.start)/(b.length-length)); b.level {
				g.left = float32(offset)
			} else {
				g.top = int(math.Round(offset))
			}
			g.Refresh()
		}
		if held < 0 || held > length { // beside the thumb, which jumps there
			held = length / 2
			g.pointer.drag(at)
		}
		return true
	}
	return false
}

func (p *painter) bar(b bar) {
	g := p.grid
	start, length := b.thumb()
	x, y, width, height := b.across+3, start, float32(barWidth-6), length
	if b.level {
		x, y, width, height = y, x, height, width
		p.rect(assets.Surface.Color(), 0, b.across, g.Size().Width, barWidth)
	} else {
		p.rect(assets.Surface.Color(), b.across, g.header(), barWidth, g.Size().Height-g.header())
	}
	p.rect(assets.Faint.Alpha(0xb0), x, y, width, height).CornerRadius = 3
}
