package ui

import (
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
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
			Label: c.title(), Shortcut: c.shortcut, Disabled: !c.isEnabled() && !c.isOffered(),
			Checked: c.checked != nil && c.checked(), IsQuit: c == m.designer.commands.quit,
		}
		if c.children == nil {
			item.Action = func() { m.designer.invoke(c) }
		} else if !item.Disabled {
			item.ChildMenu = m.menu("", c.children())
		}
		if c.shortcut != nil && runtime.GOOS != "darwin" { // which draws its own menus
			item.Label, item.Shortcut = withKeys(c, commands), undrawn{c.shortcut}
		}
		menu.Items = append(menu.Items, item)
	}
	return menu
}

// An undrawn shortcut fires, but Fyne does not show it. It would, too faintly to read, in a colour that no theme can set.
type undrawn struct{ fyne.Shortcut }

// withKeys returns a command's title, with its keys as far right as those of the others in its menu.
func withKeys(c *command, menu []*command) string {
	const gap, hairSpace = 24, "\u200a"
	width := func(text string) float32 { return fyne.MeasureText(text, assets.TextSize, fyne.TextStyle{}).Width }
	var widest float32
	for _, other := range menu {
		if other != nil {
			widest = max(widest, width(other.title())+width(other.keys()))
		}
	}
	const sample = 100
	spaces := (widest + gap - width(c.title()) - width(c.keys())) / width(strings.Repeat(hairSpace, sample)) * sample
	return c.title() + strings.Repeat(hairSpace, int(spaces)) + c.keys()
}

func sameMenu(a, b *fyne.Menu) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Items, b.Items, func(a, b *fyne.MenuItem) bool {
		return a.Label == b.Label && a.Disabled == b.Disabled && a.Checked == b.Checked && sameMenu(a.ChildMenu, b.ChildMenu)
	})
}
