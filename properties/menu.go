package properties

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// An offer is what a menu lets the user choose from.
type offer struct {
	items   []item
	current string // a value
	open    bool   // whatever is typed may be chosen too
	empty   string // what to say if there are no items
	choose  func(item)
}

// A menu drops down from a control. Typing narrows it.
type menu struct {
	widget.BaseWidget
	offer
	surface fyne.Canvas
	anchor  fyne.CanvasObject
	query   *kit.Text
	list    *list
	typed   []rune
}

func (d *desk) showMenu(anchor fyne.CanvasObject, o offer, typed ...rune) {
	m := &menu{offer: o, surface: d.window.Canvas(), anchor: anchor, typed: typed, query: kit.NewText("", assets.Ink).Shrinking()}
	m.list = newList(func(index int) {
		m.close()
		o.choose(m.list.items[index])
	})
	m.ExtendBaseWidget(m)
	m.surface.Overlays().Add(m)
	m.surface.Focus(m)
	m.filter()
}

func (m *menu) close() { m.surface.Overlays().Remove(m) }

func (m *menu) filter() {
	query := string(m.typed)
	items, current := matching(m.items, query), 0
	m.list.empty = "Nothing matches"
	if m.query.Set(query, assets.Ink); query == "" {
		m.query.Set("Type to search", assets.Muted)
		m.list.empty, current = m.empty, slices.IndexFunc(items, func(it item) bool { return it.value == m.current })
	} else if (m.open || component.HasParameter(query)) && !slices.ContainsFunc(items, func(it item) bool { return it.value == query }) {
		items = append(items, item{label: query, value: query, note: "as typed"})
	}
	m.list.items = items
	m.Refresh() // it needs its size to scroll
	m.list.set(items, current)
}

// matching returns the items that hold a query: the very one, those with that alias, those that start with it, then the rest.
func matching(items []item, query string) []item {
	lower := strings.ToLower(query)
	rank := func(it item) int {
		label := strings.ToLower(it.label)
		return slices.Index([]bool{
			query == "" || it.label == query, label == lower, slices.Contains(strings.Fields(strings.ToLower(it.aliases)), lower), strings.HasPrefix(label, lower),
			strings.Contains(label, lower), strings.Contains(strings.ToLower(it.aliases+" "+it.keywords), lower),
		}, true)
	}
	var ranked [6][]item
	for _, it := range items {
		if r := rank(it); r >= 0 {
			ranked[r] = append(ranked[r], it)
		}
	}
	return slices.Concat(ranked[:]...)
}

func (m *menu) Tapped(*fyne.PointEvent)          { m.close() }
func (m *menu) TappedSecondary(*fyne.PointEvent) { m.close() }
func (m *menu) FocusGained()                     {}
func (m *menu) FocusLost()                       {}
func (m *menu) AcceptsTab() bool                 { return true }

func (m *menu) TypedRune(r rune) {
	if r != ' ' || len(m.typed) > 0 { // the space that opened it
		m.typed = append(m.typed, r)
		m.filter()
	}
}

// pasted returns the line that a shortcut pastes, if it does.
func pasted(shortcut fyne.Shortcut) []rune {
	if paste, is := shortcut.(*fyne.ShortcutPaste); is {
		line, _, _ := strings.Cut(strings.TrimSpace(paste.Clipboard.Content()), "\n")
		return []rune(strings.TrimSpace(line))
	}
	return nil
}

func (m *menu) TypedShortcut(shortcut fyne.Shortcut) {
	m.typed = append(m.typed, pasted(shortcut)...)
	m.filter()
}

func (m *menu) TypedKey(key *fyne.KeyEvent) {
	switch accepts := kit.IsEnter(key) || key.Name == fyne.KeyTab; {
	case m.list.steer(key):
	case accepts && m.list.current >= 0:
		m.list.onChoose(m.list.current)
		if key.Name == fyne.KeyTab {
			m.surface.FocusNext()
		}
	case accepts, key.Name == fyne.KeyEscape:
		m.close()
	case key.Name == fyne.KeyBackspace && len(m.typed) > 0:
		m.typed = m.typed[:len(m.typed)-1]
		m.filter()
	}
}

func (m *menu) CreateRenderer() fyne.WidgetRenderer {
	const mostItems, edge = 13, 4
	search := kit.Column(0, kit.Pad(10, 6, kit.Row(8, kit.NewIcon("search", assets.Muted), kit.Grow(m.query))), kit.Inset(0, 0, edge, 0, kit.NewRule()))
	card := kit.NewCard(assets.Surface, kit.Pad(edge, edge, kit.Column(0, search, kit.Grow(m.list))))
	card.Raised = true
	width := max(m.anchor.Size().Width, 200, min(textWidth(m.empty)+32, 420))
	for _, it := range m.items[:min(len(m.items), 100)] {
		width = max(width, min(textWidth(it.label)+textWidth(it.note)+48, 420))
	}
	origin := kit.PlaceOf(m.anchor)
	return kit.Render(m, func(size fyne.Size) {
		at := origin.Subtract(m.Position())
		search.Hidden = len(m.typed) == 0 && len(m.items) <= mostItems && !m.open
		height := card.MinSize().Height + float32(max(min(len(m.list.items), mostItems)-1, 0)*itemHeight)
		y := at.Y + m.anchor.Size().Height + 2
		if below := size.Height - y - edge; below < height && at.Y > below {
			height = min(height, at.Y-edge)
			y = at.Y - height - 2
		} else {
			height = min(height, below)
		}
		kit.Place(card, float32(int(max(0, min(at.X, size.Width-width-edge)))), float32(int(y)), float32(int(width)), float32(int(height)))
	}, func() fyne.Size { return fyne.Size{} }, card)
}
