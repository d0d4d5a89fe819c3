package properties

import (
	"fyne.io/fyne/v2"

	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// A shape is how a setting stands in a form.
type shape uint8

const (
	narrow shape = iota
	double       // two columns
	wide
	ticked // a check box, which has no caption
)

func shapeOf(s slot) shape {
	switch s.Editor {
	case component.CheckEditor:
		if component.HasParameter(s.text()) || s.cell != nil {
			return narrow
		}
		return ticked
	case component.TextEditor, component.NumberEditor, component.FieldEditor:
		return narrow
	case component.ConnectionEditor:
		return double
	case component.PathEditor:
		if s.narrow {
			return narrow
		}
	case component.TextListEditor:
		if s.Fill == "" {
			return narrow
		}
	case component.ChoiceEditor:
		if !hasPictures(s.Setting) {
			return narrow
		}
	}
	return wide
}

// tiling sets objects in three columns. One that needs more takes more of them.
type tiling struct {
	shapes map[fyne.CanvasObject]shape
	tight  bool // no gap between rows
	width  float32
}

func (t *tiling) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	t.width = size.Width
	t.arrange(objects, kit.Place)
}

func (t *tiling) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, t.arrange(objects, func(fyne.CanvasObject, float32, float32, float32, float32) {}))
}

func (t *tiling) arrange(objects []fyne.CanvasObject, place func(o fyne.CanvasObject, x, y, width, height float32)) (height float32) {
	const columns, across = 3, 16
	down := float32(10)
	if t.tight {
		down = 0
	}
	pitch := float32(int((t.width + across) / columns))
	var top float32
	used, captioned := 0, false
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		size, shape, span := object.MinSize(), t.shapes[object], 1
		for span < columns && (shape == wide || shape == double && span < 2 || shape == ticked && size.Width > float32(span)*pitch-across/2) {
			span++
		}
		if used+span > columns || used > 0 && shape != ticked && !captioned {
			top, used = height+down, 0
		}
		if used == 0 {
			captioned = shape != ticked
		}
		y, width := top, float32(span)*pitch-across
		if used+span == columns {
			width = t.width - float32(used)*pitch
		}
		if shape == ticked {
			if width = max(width, size.Width); captioned {
				y += captionHeight + captionGap + (kit.ControlHeight-checkHeight)/2
			}
		}
		size.Height = float32(int(size.Height + 0.99))
		place(object, float32(used)*pitch, y, width, size.Height)
		used, height = used+span, max(height, y+size.Height)
	}
	return height
}
