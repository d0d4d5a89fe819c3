package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// A Tab is one title in a strip of tabs.
type Tab struct {
	Title    string
	Note     string // small, after the title: a count
	NoteTone assets.Tone
}

// Tabs is a strip of titles with the selected one underlined. Its owner shows the pages.
// It is one stop of Tab, where the arrows select.
type Tabs struct {
	widget.BaseWidget
	OnSelect func(index int)
	OnClose  func(index int) // if set, each tab has a button to close it

	tabs     []Tab
	selected int
	focused  bool
	tile     *Tile // the selected one
	row      *fyne.Container
}

// NewTabs makes a strip whose first tab is selected.
func NewTabs(onSelect func(index int), tabs ...Tab) *Tabs {
	t := &Tabs{OnSelect: onSelect, row: Panes()}
	t.ExtendBaseWidget(t)
	t.Set(tabs, 0)
	return t
}

// Selected returns the index of the selected tab.
func (t *Tabs) Selected() int { return t.selected }

// Select selects a tab as a click would.
func (t *Tabs) Select(index int) {
	t.Set(t.tabs, index)
	if t.OnSelect != nil {
		t.OnSelect(index)
	}
}

// Set replaces the tabs and the selection, without calling OnSelect.
func (t *Tabs) Set(tabs []Tab, selected int) {
	if selected == t.selected && slices.Equal(tabs, t.tabs) {
		return
	}
	t.tabs, t.selected, t.tile, t.row.Objects = tabs, selected, nil, nil
	for i := range tabs {
		t.row.Objects = append(t.row.Objects, t.tab(i))
	}
	t.Refresh()
}

func (t *Tabs) tab(index int) fyne.CanvasObject {
	tab := t.tabs[index]
	title, underline, fill := NewText(tab.Title, assets.Muted), NewBox(assets.Clear, nil), assets.Clear
	// The room is that of bold text, so that no tab moves when another is selected.
	width := fyne.MeasureText(tab.Title, assets.TextSize, fyne.TextStyle{Bold: true}).Width
	if index == t.selected {
		title.Tone, title.Style.Bold, underline.Fill, fill = assets.Ink, true, assets.Accent, assets.Surface
	}
	row, right := Row(6, Sized(width, 32, title)), float32(16)
	if tab.Note != "" {
		row.Add(NewText(tab.Note, tab.NoteTone).Sized(assets.SmallSize).Bold())
	}
	if t.OnClose != nil {
		closer := NewIconButton("close", func() { t.OnClose(index) })
		closer.Small, right = true, 6
		row.Add(closer)
	}
	tile := NewTile(Column(0, Grow(Inset(0, right, 0, 16, row)), Sized(0, 2, underline)), func() { t.Select(index) })
	if tile.Radius = 0; index == t.selected {
		t.tile, tile.marked = tile, t.focused
	}
	return container.NewStack(NewBox(fill, nil), tile)
}

// FocusGained implements fyne.Focusable.
func (t *Tabs) FocusGained() { t.setFocused(true) }

// FocusLost implements fyne.Focusable.
func (t *Tabs) FocusLost() { t.setFocused(false) }

func (t *Tabs) setFocused(focused bool) {
	if t.focused = focused; t.tile != nil {
		t.tile.setMarked(focused)
	}
}

// TypedRune implements fyne.Focusable.
func (t *Tabs) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (t *Tabs) TypedKey(key *fyne.KeyEvent) {
	if by := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}[key.Name]; by != 0 && len(t.tabs) > 0 {
		t.Select((t.selected + by + len(t.tabs)) % len(t.tabs))
	} else {
		PassKey(t, key)
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Tabs) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.row) }
