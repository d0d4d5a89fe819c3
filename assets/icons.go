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

// Logo is the program's icon.
var Logo fyne.Resource = fyne.NewStaticResource("sluice.svg", logo)

// Icon returns a drawing from the folder icons, in a tone that follows the
// theme. A component's icon has the name of its kind. A name without a drawing
// gets that of "object". Icons compare equal if their name and tone do.
func Icon(name string, tone Tone) fyne.Resource { return icon{name, tone} }

// HasIcon reports whether there is a drawing of that name.
func HasIcon(name string) bool {
	_, err := icons.ReadFile("icons/" + name + ".svg")
	return err == nil
}

type icon struct {
	name string
	tone Tone
}

// Name holds the colour, because Fyne caches drawings by name.
func (i icon) Name() string { return i.name + i.hex() + ".svg" }

func (i icon) Content() []byte {
	drawing, err := icons.ReadFile("icons/" + i.name + ".svg")
	if err != nil {
		return icon{"object", i.tone}.Content()
	}
	return bytes.ReplaceAll(drawing, []byte("currentColor"), []byte(i.hex()))
}

func (i icon) hex() string {
	value := i.tone.Color()
	return fmt.Sprintf("#%02x%02x%02x", value.R, value.G, value.B)
}
