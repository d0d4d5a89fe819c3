package canvas

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"

	"sluice/assets"
	"sluice/ui/kit"
)

// A pen draws one frame at a time, in the diagram's units, with pooled shapes.
type pen struct {
	camera  Camera
	objects []fyne.CanvasObject

	rectangles kit.Pool[shapes.Rectangle]
	texts      kit.Pool[shapes.Text]
	curves     kit.Pool[shapes.BezierCurve]
	icons      map[iconKey]*kit.Pool[shapes.Image] // apart, since drawing another SVG is slow
	dots       *shapes.Raster
	dotsKey    dotsKey
}

func newPen() *pen { return &pen{icons: map[iconKey]*kit.Pool[shapes.Image]{}} }

// onScreen has the pen draw in the screen's units, until the returned function is called.
func (p *pen) onScreen() (back func()) {
	camera := p.camera
	p.camera = Camera{Size: camera.Size, Zoom: 1}
	return func() { p.camera = camera }
}

type iconKey struct {
	name  string
	color color.NRGBA
	size  float32
}

func (p *pen) begin(camera Camera) {
	p.camera, p.objects = camera, p.objects[:0]
	p.rectangles.Reset()
	p.texts.Reset()
	p.curves.Reset()
	for _, icons := range p.icons {
		icons.Reset()
	}
}

// put places an object on whole pixels, which keeps its edges sharp.
func (p *pen) put(object fyne.CanvasObject, area Rect) {
	from, to := p.camera.ToScreen(area.Min), p.camera.ToScreen(area.Max)
	kit.Place(object, round(from.X), round(from.Y), max(round(to.X)-round(from.X), 1), max(round(to.Y)-round(from.Y), 1))
	p.objects = append(p.objects, object)
}

func (p *pen) fill(area Rect, radius float32, fill color.Color) *shapes.Rectangle {
	r := p.rectangles.Next()
	*r = shapes.Rectangle{FillColor: fill, CornerRadius: radius * p.camera.Zoom}
	p.put(r, area)
	return r
}

func (p *pen) outline(area Rect, radius float32, fill, stroke color.Color, width float32) *shapes.Rectangle {
	r := p.fill(area, radius, fill)
	r.StrokeColor, r.StrokeWidth = stroke, max(width*p.camera.Zoom, 1)
	return r
}

func (p *pen) circle(centre Point, radius float32, fill, stroke color.Color, width float32) {
	p.outline(Rect{centre, centre}.grown(radius), radius, fill, stroke, width)
}

// A style is how a text looks.
type style struct {
	tone   assets.Tone
	size   float32
	bold   bool
	align  fyne.TextAlign
	italic bool
}

const smallestText = 5

// text writes in the middle of an area's height, cut to its width, and returns the width that it took.
func (p *pen) text(text string, area Rect, s style) float32 {
	size := s.size * p.camera.Zoom
	if text == "" || size < smallestText {
		return 0
	}
	t := p.texts.Next()
	*t = shapes.Text{Color: s.tone.Color(), TextSize: size, TextStyle: fyne.TextStyle{Bold: s.bold, Italic: s.italic}, Alignment: s.align}
	t.Text = kit.Fit(text, area.Size().X*p.camera.Zoom, size, t.TextStyle)
	p.put(t, area)
	return t.MinSize().Width / p.camera.Zoom
}

func (p *pen) measure(text string, s style) float32 {
	return fyne.MeasureText(text, s.size*p.camera.Zoom, fyne.TextStyle{Bold: s.bold}).Width / p.camera.Zoom
}

func (p *pen) icon(name string, tone assets.Tone, centre Point, size float32) {
	key := iconKey{name, tone.Color(), round(size * p.camera.Zoom)}
	if key.size < smallestText {
		return
	}
	if p.icons[key] == nil {
		p.icons[key] = &kit.Pool[shapes.Image]{}
	}
	icon, at := p.icons[key].Next(), p.camera.ToScreen(centre)
	kit.Place(icon, round(at.X-key.size/2), round(at.Y-key.size/2), key.size, key.size)
	if icon.Resource == nil {
		icon.Resource = assets.IconAt(name, tone, key.size)
		icon.Refresh()
	}
	p.objects = append(p.objects, icon)
}

func (p *pen) curve(c curve, stroke color.Color, width float32) {
	area := c.bounds().grown(4 / p.camera.Zoom)
	if !area.Overlaps(p.camera.Visible()) {
		return
	}
	b := p.curves.Next()
	p.put(b, area)
	within := func(point Point) fyne.Position {
		return position(p.camera.ToScreen(point)).Subtract(b.Position())
	}
	b.StartPoint, b.EndPoint, b.ControlPoints = within(c[0]), within(c[3]), b.ControlPoints[:0]
	if c[0].Y != c[3].Y { // a level curve is a line, which is much cheaper to paint
		b.ControlPoints = append(b.ControlPoints, within(c[1]), within(c[2]))
	}
	b.StrokeColor, b.StrokeWidth = stroke, max(width*p.camera.Zoom, 1)
}

type dotsKey struct {
	size    fyne.Size
	spacing float32
	color   color.NRGBA
}

// grid covers the screen with dots. They are one picture, which panning only shifts.
func (p *pen) grid() {
	const spare = 256 // resizing the window seldom needs a new picture
	spacing := 2 * Grid * p.camera.Zoom
	for spacing < 14 {
		spacing *= 2
	}
	roomy := func(length float32) float32 { return float32(int(length+spacing)/spare+1) * spare }
	key := dotsKey{fyne.NewSize(roomy(p.camera.Size.X), roomy(p.camera.Size.Y)), spacing, assets.GridDot.Color()}
	if key != p.dotsKey {
		p.dotsKey, p.dots = key, shapes.NewRaster(key.paint)
		p.dots.ScaleMode = shapes.ImageScalePixels
		p.dots.Resize(key.size)
	}
	shift := func(origin float32) float32 {
		steps := float64(origin * p.camera.Zoom / spacing)
		return round(float32(math.Floor(steps)-steps) * spacing)
	}
	p.dots.Move(fyne.NewPos(shift(p.camera.Origin.X), shift(p.camera.Origin.Y)))
	p.objects = append(p.objects, p.dots)
}

func (k dotsKey) paint(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	scale := float32(width) / k.size.Width
	side := int(round(1.5 * scale))
	for y := float32(0); y < k.size.Height; y += k.spacing {
		for x := float32(0); x < k.size.Width; x += k.spacing {
			for i := range side * side {
				picture.Set(int(x*scale)+i%side, int(y*scale)+i/side, k.color)
			}
		}
	}
	return picture
}

func position(p Point) fyne.Position { return fyne.NewPos(p.X, p.Y) }
func point(p fyne.Position) Point    { return Point{p.X, p.Y} }
