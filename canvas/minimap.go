package canvas

import (
	"image"
	"image/color"
	"image/draw"

	shapes "fyne.io/fyne/v2/canvas"

	"sluice/assets"
)

// A minimap is the whole diagram, small, in a corner of the screen.
type minimap struct {
	card Rect   // on the screen
	lens Camera // from the diagram to the card
}

// minimap reports false while it is turned off, or the whole diagram is in view.
func (b *Board) minimap() (minimap, bool) {
	const gap, padding = 12, 8
	all, view, size := b.Extent(), b.Camera.Visible(), Point{150, 96}
	_, isHeld := b.gesture.(*steering)
	if b.HidesMinimap || b.scene.isEmpty() || b.Camera.Size.Y < size.Y+2*gap || view.contains(all.Min) && view.contains(all.Max) && !isHeld {
		return minimap{}, false
	}
	corner := b.Camera.Size.Sub(Point{gap, gap})
	zoom := min((size.X-2*padding)/all.Size().X, (size.Y-2*padding)/all.Size().Y, 0.15)
	return minimap{Rect{corner.Sub(size), corner}, Camera{Origin: all.Centre().Sub(size.times(0.5 / zoom)), Size: size, Zoom: zoom}}, true
}

// steering keeps the view centred on the point of the minimap that the pointer is on.
type steering struct{ minimap }

func (g *steering) drag(b *Board) {
	middle := g.lens.ToDiagram(g.card.clamped(b.pointer).Sub(g.card.Min))
	b.Camera.Origin = middle.Sub(b.Camera.Size.times(0.5 / b.Camera.Zoom))
}

func (g *steering) release(*Board) {}

// A thumbnail is the minimap's picture. It is made once for a scene, so that a frame costs the same however large that is.
type thumbnail struct {
	raster *shapes.Raster
	scene  *scene
	dark   bool
}

func (f frame) minimap(cached *thumbnail) {
	m, shown := f.board.minimap()
	if !shown {
		return
	}
	if scene := f.board.scene; cached.scene != scene || cached.dark != assets.IsDark() {
		*cached = thumbnail{shapes.NewRaster(func(width, height int) image.Image { return m.paint(scene, width, height) }), scene, assets.IsDark()}
	}
	defer f.onScreen()()
	f.outline(m.card, 7, assets.Surface.Color(), assets.Border.Color(), 1).Shadow = shapes.Shadow{Color: assets.Shadow.Color(), BlurRadius: 5}
	f.put(cached.raster, m.card)
	inside := func(p Point) Point { return m.card.grown(-2).clamped(m.lens.ToScreen(p).Add(m.card.Min)) }
	f.outline(Rect{inside(f.visible.Min), inside(f.visible.Max)}, 3, assets.Accent.Alpha(0x1C), assets.Accent.Color(), 1)
}

func (m minimap) paint(s *scene, width, height int) image.Image {
	picture, scale := image.NewRGBA(image.Rect(0, 0, width, height)), float32(width)/m.lens.Size.X
	block := func(area Rect, fill color.Color) {
		from, size := m.lens.ToScreen(area.Min).times(scale), area.Size().times(m.lens.Zoom*scale)
		x, y := int(from.X), int(from.Y)
		draw.Draw(picture, image.Rect(x, y, x+max(int(size.X), 1), y+max(int(size.Y), 1)), image.NewUniform(fill), image.Point{}, draw.Over)
	}
	for _, g := range s.groups {
		block(g.bounds(), assets.Accent.Alpha(0x24))
	}
	for _, n := range s.notes {
		block(n.Area, assets.Warning.Alpha(0x60))
	}
	for _, box := range s.shapes {
		block(box.bounds(), box.Tone.Color())
	}
	return picture
}
