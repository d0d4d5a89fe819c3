package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// PassKey hands a key that a focused widget has no use for to the dialog in
// front or, without one, to the window.
func PassKey(from fyne.CanvasObject, key *fyne.KeyEvent) {
	surface := SurfaceOf(from)
	if surface == nil {
		return
	}
	if modal, ok := surface.Overlays().Top().(*Modal); ok {
		modal.TypedKey(key)
	} else if typed := surface.OnTypedKey(); typed != nil {
		typed(key)
	}
}

// IsEnter reports whether a key is one of the two for Enter.
func IsEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }

// IsShift reports whether a key is one of the two for Shift.
func IsShift(key *fyne.KeyEvent) bool {
	return key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
}
