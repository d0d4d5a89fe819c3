package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

// A split sets one object above another, with a thin line between them that can be dragged.
type split struct {
	widget.BaseWidget
	top, bottom fyne.CanvasObject
	share       float32 // of the height, for the bottom; zero until it is dragged
}

// usualBottom is a share of the height, and a larger one in a low window, to have room for some rows below their profiles.
func usualBottom(height float32) float32 { return max(0.44*height, min(297, 0.51*height)) }

func newSplit(top, bottom fyne.CanvasObject) *split {
	s := &split{top: top, bottom: bottom}
	s.ExtendBaseWidget(s)
	return s
}

func (s *split) CreateRenderer() fyne.WidgetRenderer {
	const reach = 7
	line, handle := kit.NewBox(assets.Border, nil), &splitHandle{}
	handle.ExtendBaseWidget(handle)
	draw := func(size fyne.Size) {
		border := size.Height - max(cmp.Or(size.Height*s.share, usualBottom(size.Height)), s.bottom.MinSize().Height)
		border = float32(int(max(border, s.top.MinSize().Height)))
		kit.Place(s.top, 0, 0, size.Width, border)
		kit.Place(s.bottom, 0, border, size.Width, size.Height-border)
		kit.Place(line, 0, border, size.Width, 1)
		kit.Place(handle, 0, border, size.Width, reach)
	}
	handle.dragged = func(by float32) {
		s.share = min(max(1-(handle.Position().Y+by)/s.Size().Height, 0.01), 1)
		draw(s.Size())
	}
	return kit.Render(s, draw, func() fyne.Size {
		top, bottom := s.top.MinSize(), s.bottom.MinSize()
		return fyne.NewSize(max(top.Width, bottom.Width), top.Height+bottom.Height)
	}, s.top, s.bottom, line, handle)
}

type splitHandle struct {
	kit.Box
	dragged func(by float32)
}

func (h *splitHandle) Dragged(event *fyne.DragEvent)  { h.dragged(event.Position.Y - h.Size().Height/2) }
func (h *splitHandle) DragEnd()                       {}
func (h *splitHandle) Cursor() desktop.Cursor         { return desktop.VResizeCursor }
func (h *splitHandle) MouseIn(*desktop.MouseEvent)    {}
func (h *splitHandle) MouseMoved(*desktop.MouseEvent) {}
func (h *splitHandle) MouseOut()                      {}
