package kit

import "fyne.io/fyne/v2"

// This file finds an object in its window.

// SurfaceOf returns the canvas that shows an object, or nil.
func SurfaceOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// PlaceOf returns an object's place in its window, which is zero until it is drawn.
func PlaceOf(object fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(object)
}

// Holds reports whether a place of the window is on an object.
func Holds(object fyne.CanvasObject, place fyne.Position) bool {
	inside, size := place.Subtract(PlaceOf(object)), object.Size()
	return inside.X >= 0 && inside.Y >= 0 && inside.X < size.Width && inside.Y < size.Height
}

// Focus gives the keys to a widget, if the object that it is or stands in is shown.
func Focus(within fyne.CanvasObject, target fyne.Focusable) {
	if surface := SurfaceOf(within); surface != nil {
		surface.Focus(target)
	}
}
