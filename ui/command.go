package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// A command is one thing that the user can ask for. Menus, the toolbar and the
// keys all come from the same commands.
type command struct {
	label    string
	icon     string
	tip      string // on the toolbar, if not the label
	shortcut fyne.Shortcut
	run      func()

	enabled  func() bool       // nil for always
	checked  func() bool       // may be nil
	detail   func() string     // follows the label: Undo Rename
	children func() []*command // for a submenu, in place of run

	// offered, if set, stands for enabled in the menu bar, which any change closes. It is for
	// commands that wait for something in the background. Chosen too early, they say what they need.
	offered func() bool
	needs   string
}

func key(name fyne.KeyName) fyne.Shortcut { return &desktop.CustomShortcut{KeyName: name} }

func ctrl(name fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
}

func ctrlShift(name fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
}

func (c *command) isEnabled() bool { return c.enabled == nil || c.enabled() }

func (c *command) isOffered() bool { return c.offered != nil && c.offered() }

func (c *command) title() string {
	if c.detail != nil && c.isEnabled() {
		return strings.TrimSpace(c.label + " " + c.detail())
	}
	return c.label
}

// keys writes a command's shortcut as a keyboard shows it.
func (c *command) keys() string {
	shortcut, ok := c.shortcut.(fyne.KeyboardShortcut)
	if !ok {
		return ""
	}
	var parts []string
	for _, modifier := range []struct {
		held fyne.KeyModifier
		name string
	}{{fyne.KeyModifierControl, "Ctrl"}, {fyne.KeyModifierSuper, "Cmd"}, {fyne.KeyModifierShift, "Shift"}} {
		if shortcut.Mod()&modifier.held != 0 {
			parts = append(parts, modifier.name)
		}
	}
	name := string(shortcut.Key())
	if caption, ok := keyCaptions[shortcut.Key()]; ok {
		name = caption
	}
	return strings.Join(append(parts, name), "+")
}

var keyCaptions = map[fyne.KeyName]string{fyne.KeyReturn: "Enter", fyne.KeyDelete: "Del", fyne.KeyPageUp: "PgUp", fyne.KeyPageDown: "PgDn"}
