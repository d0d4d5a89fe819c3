package canvas

// A Camera is the part of the diagram that is on the screen.
type Camera struct {
	Origin Point // of the diagram, at the screen's top left
	Size   Point // of the screen
	Zoom   float32
}

// Zooming goes in steps, because each size of text is drawn anew.
var zoomSteps = []float32{0.1, 0.15, 0.25, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2}

// ToScreen returns where a point of the diagram appears.
func (c Camera) ToScreen(p Point) Point { return p.Sub(c.Origin).times(c.Zoom) }

// ToDiagram returns the point of the diagram at a place of the screen.
func (c Camera) ToDiagram(p Point) Point { return p.times(1 / c.Zoom).Add(c.Origin) }

// Visible returns the part of the diagram that is on the screen.
func (c Camera) Visible() Rect { return Rect{c.Origin, c.ToDiagram(c.Size)} }

// Pan moves the diagram by a way on the screen.
func (c *Camera) Pan(by Point) { c.Origin = c.Origin.Sub(by.times(1 / c.Zoom)) }

// ZoomBy zooms in by some steps, or out, and keeps a place of the screen still.
func (c *Camera) ZoomBy(steps int, still Point) {
	step := 0
	for step < len(zoomSteps)-1 && zoomSteps[step] < c.Zoom {
		step++
	}
	c.ZoomTo(zoomSteps[min(max(step+steps, 0), len(zoomSteps)-1)], still)
}

// ZoomTo sets the zoom, and keeps a place of the screen still.
func (c *Camera) ZoomTo(zoom float32, still Point) {
	c.Origin, c.Zoom = c.ToDiagram(still).Sub(still.times(1/zoom)), zoom
}

// screenMargin stays free around what is fitted or revealed.
const screenMargin = 10

// Fit centres an area, as large as it can be up to its natural size.
func (c *Camera) Fit(area Rect) {
	size, room := area.Size(), Rect{Max: c.Size}.grown(-screenMargin).Size()
	c.Zoom = zoomSteps[0]
	for _, zoom := range zoomSteps {
		if zoom <= 1 && size.X*zoom <= room.X && size.Y*zoom <= room.Y {
			c.Zoom = zoom
		}
	}
	c.Origin = area.Centre().Sub(c.Size.times(0.5 / c.Zoom))
	c.Origin = Point{round(c.Origin.X), round(c.Origin.Y)}
}

// Reveal pans no further than needed to bring an area onto the screen.
func (c *Camera) Reveal(area Rect) {
	area, view := area.grown(screenMargin/c.Zoom), c.Visible()
	c.Origin.X = min(area.Min.X, c.Origin.X+max(area.Max.X-view.Max.X, 0))
	c.Origin.Y = min(area.Min.Y, c.Origin.Y+max(area.Max.Y-view.Max.Y, 0))
}

// Frame shows the whole diagram: where it stands if it can be seen there, and fitted otherwise. It does so
// again when boxes get their fields or the screen its size, until Settle, a press or a move of the camera.
func (b *Board) Frame() {
	b.Camera.Origin, b.Camera.Zoom = Point{}, 1
	all, size := b.Extent(), b.Camera.Size
	if min(all.Min.X, all.Min.Y, size.X-all.Max.X, size.Y-all.Max.Y) < 0 {
		b.Camera.Fit(all)
	}
	b.framed = b.Camera
}

// Settle leaves the camera to the user.
func (b *Board) Settle() { b.framed = Camera{} }

// reframe makes a change, and keeps the diagram framed if it still is.
func (b *Board) reframe(change func()) {
	isFramed := b.framed == b.Camera
	if change(); isFramed {
		b.Frame()
	}
}
