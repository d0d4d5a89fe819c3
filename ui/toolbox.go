package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// A toolbox lists the kinds of object, to be dragged onto the canvas.
type toolbox struct {
	designer *designer
	content  fyne.CanvasObject
	search   *kit.Entry
	list     *fyne.Container
	scroll   *container.Scroll
	groups   []component.Group
	unfolded map[string]bool // by topic
	found    []*tool
	chosen   int // the one that Enter adds, while searching
}

func newToolbox(d *designer) *toolbox {
	t := &toolbox{designer: d, search: kit.NewEntry("Search components"), list: kit.Column(0), unfolded: map[string]bool{}}
	t.search.SetIcon(assets.Icon("search", assets.Muted))
	t.search.OnChanged = func(string) { t.fill(); t.scroll.ScrollToTop() }
	t.search.OnKey = t.typedKey
	t.scroll = container.NewVScroll(kit.Inset(0, 8, 12, 8, t.list))
	t.content = kit.NewBox(assets.Panel, kit.Sized(220, 0, kit.Column(0, kit.Inset(12, 12, 2, 12, t.search), kit.Grow(t.scroll))))
	t.fill()
	return t
}

// refresh follows the flow in front, which may be a subflow.
func (t *toolbox) refresh() {
	if !slices.Equal(t.groups, t.designer.groups()) {
		t.fill()
	}
}

func (t *toolbox) fill() {
	t.list.Objects, t.found, t.groups = nil, nil, t.designer.groups()
	if query := strings.TrimSpace(t.search.Text); query != "" {
		t.listFinds(query)
	} else {
		t.listAll()
	}
	t.choose(0)
}

func (t *toolbox) listAll() {
	for _, group := range t.groups {
		t.list.Objects = append(t.list.Objects, kit.Inset(13, 0, 4, 6, kit.NewCaption(strings.ToUpper(group.String()))))
		shelves := shelvesOf(group)
		t.listKinds(shelves[0].kinds, 0)
		var indent float32
		if len(shelves) > 2 { // which would push the next group out of sight
			if indent = foldIndent; !t.listFold("More "+group.String(), 0) {
				continue
			}
		}
		for _, shelf := range shelves[1:] {
			if t.listFold(shelf.topic, indent) {
				t.listKinds(shelf.kinds, indent+foldIndent)
			}
		}
	}
}

const foldIndent = 8

func (t *toolbox) listKinds(kinds []*component.Kind, indent float32) {
	for _, kind := range kinds {
		t.list.Objects = append(t.list.Objects, kit.Inset(0, 0, 0, indent, newTool(t.designer, kind, "")))
	}
}

// listFold adds the row that folds a topic, and reports whether that is open.
func (t *toolbox) listFold(topic string, indent float32) bool {
	chevron := "chevron-right"
	if t.unfolded[topic] {
		chevron = "chevron-down"
	}
	at := len(t.list.Objects)
	row := kit.NewTile(kit.Pad(10, 5, kit.Row(10, kit.NewIcon(chevron, assets.Muted), kit.Grow(kit.NewText(topic, assets.Muted).Shrinking()))), func() {
		t.unfolded[topic] = !t.unfolded[topic]
		if t.fill(); t.unfolded[topic] { // what it holds comes into sight
			t.scroll.ScrollToOffset(fyne.NewPos(0, max(t.scroll.Offset.Y, t.list.Objects[at].Position().Y-t.scroll.Size().Height/2)))
		}
	})
	t.list.Objects = append(t.list.Objects, kit.Inset(0, 0, 0, indent, row))
	return t.unfolded[topic]
}

func (t *toolbox) listFinds(query string) {
	t.list.Add(kit.Sized(0, 8, container.NewStack()))
	advice := adviceFor(query)
	if advice != "" {
		t.list.Add(kit.NewCard(assets.AccentSoft, kit.Sized(0, 84, kit.NewParagraph(advice))))
	}
	for _, found := range search(query, t.groups) {
		note := found.alias
		if shortTitle(found.kind) != found.kind.Title {
			note = singular(found.kind.Group)
		}
		t.found = append(t.found, newTool(t.designer, found.kind, note))
		t.list.Objects = append(t.list.Objects, t.found[len(t.found)-1])
	}
	if len(t.found) == 0 && advice == "" {
		t.list.Add(kit.Pad(6, 6, kit.NewText("No component matches", assets.Muted)))
	}
}

func (t *toolbox) choose(index int) {
	t.chosen = max(min(index, len(t.found)-1), 0)
	for i, found := range t.found {
		found.Selected = i == t.chosen
	}
	if t.scroll.Refresh(); len(t.found) > 0 {
		chosen := t.found[t.chosen]
		t.scroll.ScrollToOffset(fyne.NewPos(0, max(0, chosen.Position().Y+2*chosen.Size().Height-t.scroll.Size().Height)))
	}
}

func (t *toolbox) typedKey(event *fyne.KeyEvent) (used bool) {
	switch event.Name {
	case fyne.KeyDown:
		t.choose(t.chosen + 1)
	case fyne.KeyUp:
		t.choose(t.chosen - 1)
	case fyne.KeyReturn, fyne.KeyEnter:
		if len(t.found) > 0 {
			t.designer.addObject(t.found[t.chosen].kind)
			t.search.SetText("")
		}
	case fyne.KeyEscape:
		t.search.SetText("")
		if e := t.designer.current; e != nil {
			e.view.TakeFocus()
		}
	default:
		return false
	}
	return true
}
