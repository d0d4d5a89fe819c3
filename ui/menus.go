package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
)

// menus keeps the menu bar in step with the commands.
type menus struct {
	designer *designer
	shown    []*fyne.Menu
	of       *editor // whose commands the submenus hold
}

// refresh replaces the menu bar if anything in it has changed. Replacing it closes an open menu.
func (m *menus) refresh() {
	var bar []*fyne.Menu
	for _, menu := range m.designer.commands.menus() {
		bar = append(bar, m.menu(menu.title, menu.commands))
	}
	if m.of != m.designer.current || !slices.EqualFunc(bar, m.shown, sameMenu) {
		m.shown, m.of = bar, m.designer.current
		m.designer.window.SetMainMenu(fyne.NewMainMenu(bar...))
	}
}

func (m *menus) menu(title string, commands []*command) *fyne.Menu {
	menu := fyne.NewMenu(title)
	for _, c := range commands {
		if c == nil {
			menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
			continue
		}
		item := &fyne.MenuItem{
			Label: c.title(), Shortcut: c.shortcut, Disabled: !c.isEnabled(),
			Checked: c.checked != nil && c.checked(), IsQuit: c == m.designer.commands.quit,
		}
		if c.children == nil {
			item.Action = func() { m.designer.invoke(c) }
		} else if !item.Disabled {
			item.ChildMenu = m.menu("", c.children())
		}
		menu.Items = append(menu.Items, item)
	}
	return menu
}

func sameMenu(a, b *fyne.Menu) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Items, b.Items, func(a, b *fyne.MenuItem) bool {
		return a.Label == b.Label && a.Disabled == b.Disabled && a.Checked == b.Checked && sameMenu(a.ChildMenu, b.ChildMenu)
	})
}

func (c *command) title() string {
	if c.detail != nil && c.isEnabled() {
		return c.label + " " + c.detail()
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

var keyCaptions = map[fyne.KeyName]string{fyne.KeyReturn: "Enter", fyne.KeyDelete: "Del"}
