package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/ui/kit"
)

// floating shows what hovers above the window without taking the pointer: a
// tooltip, a passing notice, and the ghost of a dragged component.
type floating struct {
	layer                 *fyne.Container
	tip, notice, ghost    fyne.CanvasObject
	tipTimer, noticeTimer kit.Latest
}

func newFloating() *floating { return &floating{layer: container.NewWithoutLayout()} }

// put replaces what a slot shows, and returns the new object's size.
func (f *floating) put(slot *fyne.CanvasObject, object fyne.CanvasObject) fyne.Size {
	if *slot != nil {
		f.layer.Remove(*slot)
		f.layer.Refresh()
	}
	if *slot = object; object == nil {
		return fyne.Size{}
	}
	object.Resize(object.MinSize())
	f.layer.Add(object)
	return object.Size()
}

// move puts an object at a place of the window, or as near as it fits.
func (f *floating) move(object fyne.CanvasObject, to fyne.Position) {
	to = to.Subtract(kit.PlaceOf(f.layer))
	object.Move(fyne.NewPos(float32(int(max(min(to.X, f.layer.Size().Width-object.Size().Width-6), 6))), float32(int(to.Y))))
	f.layer.Refresh()
}

func raised(fill assets.Tone, content fyne.CanvasObject) *kit.Box {
	card := kit.NewCard(fill, content)
	card.Raised, card.Radius = true, 6
	return card
}

// showTip explains an object once the pointer has rested on it.
func (f *floating) showTip(below fyne.CanvasObject, text, keys string) {
	f.tipTimer.After(600*time.Millisecond, func() {
		row := kit.Row(10, kit.NewText(text, assets.Ink).Sized(assets.SmallSize))
		if keys != "" {
			row.Add(kit.NewText(keys, assets.Muted).Sized(assets.CaptionSize))
		}
		size, at := f.put(&f.tip, raised(assets.Surface, kit.Pad(9, 5, row))), kit.PlaceOf(below).AddXY(0, below.Size().Height+6)
		if at.Y+size.Height > kit.PlaceOf(f.layer).Y+f.layer.Size().Height {
			at.Y = kit.PlaceOf(below).Y - size.Height - 6
		}
		f.move(f.tip, at)
	})
}

func (f *floating) hideTip() {
	f.tipTimer.Cancel()
	f.put(&f.tip, nil)
}

// refuse says for a few seconds, at the foot of an object, why something was not done.
func (f *floating) refuse(over fyne.CanvasObject, reason error) {
	text := kit.Fit(kit.Sentence(reason.Error()), over.Size().Width-80, assets.TextSize, fyne.TextStyle{})
	size := f.put(&f.notice, raised(assets.ErrorSoft, kit.Pad(12, 8, kit.Row(8, kit.NewIcon("error", assets.Error), kit.NewText(text, assets.Ink)))))
	f.move(f.notice, kit.PlaceOf(over).AddXY((over.Size().Width-size.Width)/2, over.Size().Height-size.Height-12))
	f.noticeTimer.After(6*time.Second, f.hideNotice)
}

func (f *floating) hideNotice() { f.put(&f.notice, nil) }
