package preview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/ui/kit"
)

// FocusGained implements fyne.Focusable.
func (g *Grid) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (g *Grid) FocusLost() { g.shift = false }

// TypedRune implements fyne.Focusable.
func (g *Grid) TypedRune(rune) {}

// KeyDown implements desktop.Keyable.
func (g *Grid) KeyDown(key *fyne.KeyEvent) { g.shift = g.shift || kit.IsShift(key) }

// KeyUp implements desktop.Keyable.
func (g *Grid) KeyUp(key *fyne.KeyEvent) { g.shift = g.shift && !kit.IsShift(key) }

// TypedKey implements fyne.Focusable.
func (g *Grid) TypedKey(key *fyne.KeyEvent) {
	columns := len(g.widths)
	step, moves := map[fyne.KeyName]cell{
		fyne.KeyUp: {-1, 0}, fyne.KeyDown: {1, 0}, fyne.KeyLeft: {0, -1}, fyne.KeyRight: {0, 1},
		fyne.KeyPageUp: {-g.page(), 0}, fyne.KeyPageDown: {g.page(), 0}, fyne.KeyHome: {0, -columns}, fyne.KeyEnd: {0, columns},
	}[key.Name]
	switch {
	case (key.Name == fyne.KeySpace || key.Name == fyne.KeyReturn) && g.selected && g.toggle(g.cursor):
	case key.Name == desktop.KeyMenu, key.Name == fyne.KeyF10 && g.shift:
		g.showMenuAtCursor()
	case moves && g.selected:
		g.moveTo(cell{g.cursor.row + step.row, g.cursor.column + step.column}, g.shift)
	case moves:
		g.moveTo(cell{row: g.top}, false)
	case key.Name != fyne.KeyDelete && key.Name != fyne.KeyBackspace: // which would delete the selected object
		kit.PassKey(g, key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (g *Grid) TypedShortcut(shortcut fyne.Shortcut) {
	end := cell{g.table.Len(), len(g.widths)}
	switch s := shortcut.(type) {
	case *fyne.ShortcutCopy:
		g.Copy(ForSheet)
	case *fyne.ShortcutSelectAll:
		g.selectRange(end, cell{})
	case *desktop.CustomShortcut:
		if to, moves := map[fyne.KeyName]cell{
			fyne.KeyHome: {}, fyne.KeyEnd: end, fyne.KeyUp: {0, g.cursor.column}, fyne.KeyDown: {end.row, g.cursor.column},
			fyne.KeyLeft: {g.cursor.row, 0}, fyne.KeyRight: {g.cursor.row, end.column},
		}[s.KeyName]; moves {
			g.moveTo(to, s.Modifier&fyne.KeyModifierShift != 0)
		}
	}
}

// TakeFocus gives the grid the keys.
func (g *Grid) TakeFocus() { kit.Focus(g, g) }
