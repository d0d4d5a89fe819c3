package properties

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

func hasPictures(s component.Setting) bool {
	return slices.ContainsFunc(s.Choices, func(c component.Choice) bool { return c.Picture != "" })
}

func (f *form) cardsEditor(s slot) editor {
	const mostInRow = 5
	grid := container.New(layout.NewGridLayoutWithColumns(min(len(s.Choices), mostInRow)))
	var cards []*card
	for _, choice := range s.Choices {
		c := &card{choice: choice}
		c.extend(c, func() { s.set(textOrAbsent(choice.Value)) })
		f.adopt(&c.control, s)
		cards, grid.Objects = append(cards, c), append(grid.Objects, c)
	}
	return editor{grid, func() {
		for _, c := range cards {
			if chosen := strings.EqualFold(c.choice.Value, s.text()); chosen != c.chosen {
				c.chosen = chosen
				c.Refresh()
			}
		}
	}}
}

// A card is a choice with its picture.
type card struct {
	control
	choice component.Choice
	chosen bool
}

const pictureWidth, pictureHeight = 48, 32

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	const height, margin = 52, 10
	box, image, label := kit.NewCard(assets.Surface, nil), &canvas.Image{FillMode: canvas.ImageFillContain}, kit.NewText(c.choice.Label, assets.Ink).Shrinking()
	return kit.Render(c, func(size fyne.Size) {
		if box.Fill, box.Stroke, label.Style.Bold = assets.Surface, c.border(), c.chosen; c.chosen {
			box.Fill, box.Stroke = assets.AccentSoft, assets.Accent
		}
		image.Resource = picture(c.choice.Picture)
		box.Resize(size)
		kit.Place(image, margin, (height-pictureHeight)/2, pictureWidth, pictureHeight)
		kit.Place(label, margin+pictureWidth+8, 0, size.Width-pictureWidth-margin-10, size.Height)
	}, func() fyne.Size { return fyne.NewSize(pictureWidth+2*margin, height) }, box, image, label)
}

// The parts of two circles that overlap, as paths.
const (
	leftCircle  = "M24 3.31A15 15 0 1 0 24 28.69A15 15 0 0 0 24 3.31Z"
	rightCircle = "M24 3.31A15 15 0 1 1 24 28.69A15 15 0 0 1 24 3.31Z"
	overlap     = "M24 3.31A15 15 0 0 1 24 28.69A15 15 0 0 1 24 3.31Z"
	bothCircles = "M24 3.31A15 15 0 1 0 24 28.69A15 15 0 1 0 24 3.31Z"
	twoByTwo    = "M5 7a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM5 25a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM33 7a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM33 25a5 5 0 1 0 10 0a5 5 0 1 0-10 0Z"
)

var drawings = map[string]struct{ filled, lines string }{
	"join-inner": {overlap, leftCircle + rightCircle},
	"join-left":  {leftCircle, leftCircle + rightCircle},
	"join-right": {rightCircle, leftCircle + rightCircle},
	"join-full":  {bothCircles, leftCircle + rightCircle},
	"join-cross": {twoByTwo, twoByTwo + "M15 7H33M15 25H33M14.2 9.7L33.8 22.3M14.2 22.3L33.8 9.7"},
}

// picture returns one of the drawings, or else the icon of that name.
func picture(name string) fyne.Resource {
	drawing, ok := drawings[name]
	if !ok {
		return assets.Icon(name, assets.Transformation)
	}
	tone := assets.Transformation.Hex()
	return fyne.NewStaticResource(name+tone+".svg", fmt.Appendf(nil,
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d"><path d="%s" fill="%s" fill-opacity="0.45"/><path d="%s" fill="none" stroke="%[4]s" stroke-width="1.4"/></svg>`,
		pictureWidth, pictureHeight, drawing.filled, tone, drawing.lines))
}
