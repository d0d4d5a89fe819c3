package kit

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Pad puts a margin at the sides of an object, and another above and below it.
func Pad(sides, ends float32, object fyne.CanvasObject) *fyne.Container {
	return Inset(ends, sides, ends, sides, object)
}

// Inset puts margins around an object, clockwise from the top.
func Inset(top, right, bottom, left float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(top, bottom, left, right), object)
}

// Sized gives an object a least width and height.
func Sized(width, height float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(cell{least: fyne.NewSize(width, height)}, object)
}

// Grow marks the objects of a Row or Column that share its spare room. Grow(nil) is a spacer.
func Grow(object fyne.CanvasObject) *fyne.Container {
	if object == nil {
		return container.New(cell{grows: true})
	}
	return container.New(cell{grows: true}, object)
}

// Row sets objects side by side with a gap, each as wide as it needs and centred in the row's height.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{gap: gap, level: true, centred: true}, objects...)
}

// Panes is a Row whose objects fill its height, without gaps.
func Panes(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{level: true}, objects...)
}

// Column sets objects below each other with a gap, each as high as it needs and as wide as the column.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{gap: gap}, objects...)
}

type cell struct {
	least fyne.Size
	grows bool
}

func (c cell) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

func (c cell) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return c.least.Max(layout.NewStackLayout().MinSize(objects))
}

func grows(object fyne.CanvasObject) bool {
	if holder, ok := object.(*fyne.Container); ok {
		c, _ := holder.Layout.(cell)
		return c.grows
	}
	return false
}

type line struct {
	gap            float32
	level, centred bool
}

// turn swaps a column's width and height, so that the rest can think of a row.
func (l line) turn(a, b float32) (along, across float32) {
	if l.level {
		return a, b
	}
	return b, a
}

// needs returns an object's least size in whole pixels, which keeps borders and text sharp.
func (l line) needs(object fyne.CanvasObject) (along, across float32) {
	size := object.MinSize()
	return l.turn(float32(math.Ceil(float64(size.Width))), float32(math.Ceil(float64(size.Height))))
}

func (l line) MinSize(objects []fyne.CanvasObject) fyne.Size {
	length, breadth := -l.gap, float32(0)
	for _, object := range objects {
		if object.Visible() {
			along, across := l.needs(object)
			length, breadth = length+l.gap+along, max(breadth, across)
		}
	}
	return fyne.NewSize(l.turn(max(length, 0), breadth))
}

func (l line) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	length, breadth := l.turn(size.Components())
	needed, _ := l.turn(l.MinSize(objects).Components())
	var growing, at float32
	for _, object := range objects {
		if object.Visible() && grows(object) {
			growing++
		}
	}
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		along, across := l.needs(object)
		if grows(object) {
			along += float32(int(max(length-needed, 0) / growing))
		}
		if !l.centred {
			across = breadth
		}
		object.Move(fyne.NewPos(l.turn(at, float32(int((breadth-across)/2)))))
		object.Resize(fyne.NewSize(l.turn(along, across)))
		at += along + l.gap
	}
}
