package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
)

// NewMeter makes a bar that is filled to a share from 0 to 1.
func NewMeter(share float32, fill, track assets.Tone) *fyne.Container {
	back, front := NewBox(track, nil), NewBox(fill, nil)
	back.Radius, front.Radius = 4, 4
	return container.New(Meter(share), back, front)
}

// A Meter lays out a track, and a fill over a share of it. Only 0 looks empty, and only 1 full.
type Meter float32

// MinSize implements fyne.Layout.
func (m Meter) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(60, 8) }

// Layout implements fyne.Layout.
func (m Meter) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	filled := size.Width * float32(m)
	if 0 < m && m < 1 {
		filled = min(max(filled, size.Height), size.Width-size.Height/2)
	}
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(filled, size.Height))
}
