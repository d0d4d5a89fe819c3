package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// A Box is a rectangle in the theme's tones, behind its content if it has any.
type Box struct {
	widget.BaseWidget
	Fill, Stroke assets.Tone
	Radius       float32
	Raised       bool // it casts a shadow
	content      fyne.CanvasObject
}

// NewBox makes a filled rectangle. The content may be nil.
func NewBox(fill assets.Tone, content fyne.CanvasObject) *Box {
	b := &Box{Fill: fill, content: content}
	b.ExtendBaseWidget(b)
	return b
}

// NewCard makes a rounded box with a border.
func NewCard(fill assets.Tone, content fyne.CanvasObject) *Box {
	b := NewBox(fill, content)
	b.Stroke, b.Radius = assets.Border, 8
	return b
}

// NewRule makes a thin line, level or upright as its layout stretches it.
func NewRule() *Box { return NewBox(assets.Rule, nil) }

// CreateRenderer implements fyne.Widget.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{}
	objects := []fyne.CanvasObject{back}
	if b.content != nil {
		objects = append(objects, b.content)
	}
	return Render(b, func(size fyne.Size) {
		paint(back, b.Fill, b.Stroke, b.Radius)
		if b.Raised {
			back.Shadow = canvas.Shadow{Color: assets.Shadow.Color(), BlurRadius: 14, Offset: fyne.NewPos(0, 3)}
		}
		for _, object := range objects {
			object.Resize(size)
		}
	}, func() fyne.Size { return objects[len(objects)-1].MinSize() }, objects...)
}

func paint(rectangle *canvas.Rectangle, fill, stroke assets.Tone, radius float32) {
	rectangle.FillColor, rectangle.StrokeColor, rectangle.CornerRadius, rectangle.StrokeWidth = fill.Color(), stroke.Color(), radius, 1
	if stroke == assets.Clear {
		rectangle.StrokeWidth = 0
	}
}

// IconSize is the size that icons are drawn for.
const IconSize = assets.IconSize

// NewIcon shows one of the icons of package assets at its own size.
func NewIcon(name string, tone assets.Tone) *canvas.Image {
	image := canvas.NewImageFromResource(assets.Icon(name, tone))
	image.FillMode = canvas.ImageFillContain
	image.SetMinSize(fyne.NewSquareSize(IconSize))
	return image
}
