package assets

import (
	"bytes"
	"embed"
	"fmt"

	"fyne.io/fyne/v2"
)

var (
	//go:embed icons
	icons embed.FS
	//go:embed logo.svg
	logo []byte
)

// IconSize is the size that icons are drawn for.
const IconSize = 16

// Logo is the program's icon.
var Logo fyne.Resource = fyne.NewStaticResource("sluice.svg", logo)

// Icon returns a drawing from the folder icons, in a tone that follows the
// theme. A component's icon has the name of its kind. A name without a drawing
// gets that of "object", so a kind needs none. Icons compare equal if their name and tone do.
func Icon(name string, tone Tone) fyne.Resource { return IconAt(name, tone, IconSize) }

// IconAt is Icon for another size than IconSize.
func IconAt(name string, tone Tone, size float32) fyne.Resource { return icon{name, tone, size} }

type icon struct {
	name string
	tone Tone
	size float32
}

// Name holds the pen, because Fyne caches drawings by name.
func (i icon) Name() string { return i.name + " " + i.pen() + ".svg" }

func (i icon) Content() []byte { return i.drawnWith(i.pen()) }

func (i icon) drawnWith(pen string) []byte {
	drawing, err := icons.ReadFile("icons/" + i.name + ".svg")
	if err != nil {
		i.name = "object"
		return i.drawnWith(pen)
	}
	return bytes.ReplaceAll(drawing, []byte(drawnPen), []byte(pen))
}

// Every drawing is made with this pen.
const (
	drawnPen   = `stroke="currentColor" stroke-width="1.4"`
	drawnWidth = 1.4
)

// pen has its width in the screen's pixels, because Fyne scales a drawing but not its strokes.
func (i icon) pen() string {
	width := drawnWidth * i.size / IconSize
	if windows := fyne.CurrentApp().Driver().AllWindows(); len(windows) > 0 {
		pixels, _ := windows[0].Canvas().PixelCoordinateForPosition(fyne.NewPos(100, 0))
		width *= float32(pixels) / 100
	}
	return i.penOf(width)
}

func (i icon) penOf(width float32) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="%.1f"`, i.tone.Hex(), max(width, 1))
}

// Drawing returns an icon as SVG of IconSize, for a program that scales strokes with the rest.
func Drawing(resource fyne.Resource) []byte {
	i, _ := resource.(icon)
	return i.drawnWith(i.penOf(drawnWidth))
}
