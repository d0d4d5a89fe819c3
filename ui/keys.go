package ui

import (
	"errors"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/ui/kit"
)

// invoke runs a command, if it may run now. Fyne fires a menu's shortcuts even
// when they are disabled, behind a dialog, or meant for the text being typed.
func (d *designer) invoke(c *command) {
	surface := d.window.Canvas()
	if focused, ok := surface.Focused().(fyne.Shortcutable); ok && wantsShortcut(focused, c.shortcut, surface.Overlays().Top() != nil) {
		focused.TypedShortcut(c.shortcut)
		return
	}
	if surface.Overlays().Top() != nil {
		return
	} else if !c.isEnabled() {
		if c.isOffered() {
			d.current.Refused(errors.New("that needs " + c.needs))
		}
		return
	}
	if e := d.current; e != nil {
		e.view.Board.Cancel()
		e.view.TakeFocus() // which also ends a renaming
	}
	c.run()
}

// wantsShortcut reports whether a shortcut belongs to the focused widget: all
// editing to text and within a dialog, and copying to a grid.
func wantsShortcut(focused fyne.Shortcutable, shortcut fyne.Shortcut, inDialog bool) bool {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy, *fyne.ShortcutSelectAll:
		return true
	case *fyne.ShortcutCut, *fyne.ShortcutPaste, *fyne.ShortcutUndo, *fyne.ShortcutRedo:
		_, isText := focused.(interface{ SelectedText() string })
		return isText || inDialog
	}
	return false
}

// typedKey runs the command of a key without Ctrl, which Fyne does not take for a shortcut.
func (d *designer) typedKey(event *fyne.KeyEvent) {
	if modal, ok := d.window.Canvas().Overlays().Top().(*kit.Modal); ok {
		modal.TypedKey(event)
		return
	}
	name := event.Name
	switch name {
	case fyne.KeyBackspace:
		name = fyne.KeyDelete
	case fyne.KeyEnter:
		name = fyne.KeyReturn
	}
	focused := d.window.Canvas().Focused()
	if _, onCanvas := focused.(*canvas.View); focused != nil && !onCanvas && (name == fyne.KeyDelete || name == fyne.KeyReturn) {
		return // in a grid, they are not meant for the selected object
	} else if name == fyne.KeyEscape && d.current != nil && d.window.Canvas().Overlays().Top() == nil {
		d.current.view.TakeFocus()
	}
	for _, menu := range d.commands.menus() {
		for _, c := range menu.commands {
			if c != nil && c.shortcut != nil && c.shortcut.ShortcutName() == key(name).ShortcutName() {
				d.invoke(c)
			}
		}
	}
}
