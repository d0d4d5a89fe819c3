package kit

import (
	"fyne.io/fyne/v2"
)

// Render makes the renderer of a widget whose objects are fixed. Draw sets
// their looks and places, whenever the widget is resized or refreshed.
func Render(w fyne.Widget, draw func(fyne.Size), minSize func() fyne.Size, objects ...fyne.CanvasObject) fyne.WidgetRenderer {
	draw(w.Size())
	return &renderer{widget: w, draw: draw, minSize: minSize, objects: objects}
}

type renderer struct {
	widget  fyne.Widget
	draw    func(fyne.Size)
	minSize func() fyne.Size
	objects []fyne.CanvasObject
}

func (r *renderer) Destroy()                     {}
func (r *renderer) Layout(size fyne.Size)        { r.draw(size) }
func (r *renderer) MinSize() fyne.Size           { return r.minSize() }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Refresh() {
	r.draw(r.widget.Size())
	for _, object := range r.objects {
		object.Refresh()
	}
}

// Place moves and resizes an object.
func Place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}
