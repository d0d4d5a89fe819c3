package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"sluice/ui/kit"
)

// inBackground does work that nothing cancels, and hands its result to the window.
func inBackground[T any](work func() (T, error), done func(T, error)) {
	go func() {
		result, err := work()
		fyne.Do(func() { done(result, err) })
	}()
}

// afterDialogs does something once no dialog is open, since OK replaces the flow by the dialog's copy.
func (d *designer) afterDialogs(do func()) {
	if _, isOpen := d.window.Canvas().Overlays().Top().(*kit.Modal); isOpen {
		new(kit.Latest).After(100*time.Millisecond, func() { d.afterDialogs(do) })
		return
	}
	do()
}
