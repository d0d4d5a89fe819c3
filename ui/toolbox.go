package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/assets"
	"sluice/canvas"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

var groups = []component.Group{component.Sources, component.Transformations, component.Destinations}

var groupTones = map[component.Group]assets.Tone{
	component.Sources: assets.Source, component.Transformations: assets.Transformation, component.Destinations: assets.Destination,
}

// shortTitle is a kind's title where its group is plain to see: Excel Workbook.
func shortTitle(kind *component.Kind) string {
	return strings.TrimSuffix(kind.Title, " "+strings.TrimSuffix(kind.Group.String(), "s"))
}

// A toolbox lists the kinds of object, to be dragged onto the canvas.
type toolbox struct {
	designer *designer
	content  fyne.CanvasObject
	search   *kit.Entry
	list     *fyne.Container
	scroll   *container.Scroll
	found    []*tool
	chosen   int // the one that Enter adds, while searching
}

func newToolbox(d *designer) *toolbox {
	t := &toolbox{designer: d, search: kit.NewEntry("Search components"), list: kit.Column(0)}
	t.search.SetIcon(assets.Icon("search", assets.Muted))
	t.search.OnChanged = func(string) { t.fill() }
	t.search.OnKey = t.typedKey
	t.scroll = container.NewVScroll(kit.Inset(0, 8, 12, 8, t.list))
	t.content = kit.NewBox(assets.Panel, kit.Sized(220, 0, kit.Column(0, kit.Inset(12, 12, 2, 12, t.search), kit.Grow(t.scroll))))
	t.fill()
	return t
}

func (t *toolbox) fill() {
	t.list.Objects, t.found = nil, nil
	words := strings.Fields(strings.ToLower(t.search.Text))
	for _, kind := range component.Kinds() {
		if !matches(words, append([]string{kind.Title, kind.Name, kind.Group.String()}, kind.Aliases...)...) {
			continue
		}
		if len(t.found) == 0 || t.found[len(t.found)-1].kind.Group != kind.Group {
			t.list.Add(kit.Inset(15, 0, 5, 6, kit.NewCaption(strings.ToUpper(kind.Group.String()))))
		}
		t.found = append(t.found, newTool(t.designer, kind))
		t.list.Add(t.found[len(t.found)-1])
	}
	if len(t.found) == 0 {
		t.list.Add(kit.Pad(6, 14, kit.NewText("No component matches", assets.Muted)))
	}
	// A kind that has the words in its title comes before one that has them as an alias.
	t.choose(slices.IndexFunc(t.found, func(found *tool) bool { return matches(words, shortTitle(found.kind)) }))
	t.scroll.ScrollToTop()
}

func matches(words []string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

func (t *toolbox) choose(index int) {
	t.chosen = max(min(index, len(t.found)-1), 0)
	for i, found := range t.found {
		found.Selected = i == t.chosen && t.search.Text != ""
	}
	t.scroll.Refresh()
}

func (t *toolbox) typedKey(event *fyne.KeyEvent) (used bool) {
	switch event.Name {
	case fyne.KeyDown:
		t.choose(t.chosen + 1)
	case fyne.KeyUp:
		t.choose(t.chosen - 1)
	case fyne.KeyReturn, fyne.KeyEnter:
		if len(t.found) > 0 && t.search.Text != "" {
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

// A tool is one kind in the toolbox. Fyne has no drag and drop between
// widgets, so it follows the pointer itself and works out where it was let go.
type tool struct {
	kit.Tile
	designer *designer
	kind     *component.Kind
	clicks   kit.Clicks
	pointer  fyne.Position
}

// grip is where the pointer holds a dragged box.
var grip = canvas.Point{X: canvas.BoxWidth / 2, Y: 14}

func newTool(d *designer, kind *component.Kind) *tool {
	t := &tool{designer: d, kind: kind}
	t.Radius = 6
	t.Content = kit.Pad(10, 6, kit.Row(10, kit.NewIcon(kind.Name, groupTones[kind.Group]), kit.Grow(kit.NewText(shortTitle(kind), assets.Ink).Shrinking())))
	t.ExtendBaseWidget(t)
	return t
}

func (t *tool) Tapped(event *fyne.PointEvent) {
	if t.clicks.Double(event.Position) {
		t.designer.addObject(t.kind)
	}
}

func (t *tool) MouseIn(event *desktop.MouseEvent) {
	if event.Button == 0 {
		t.Tile.MouseIn(event)
		summary, _, _ := strings.Cut(t.kind.Help, ". ")
		t.designer.floating.showTip(t, strings.TrimSuffix(summary, "."), "")
	}
}

func (t *tool) MouseOut() {
	t.Tile.MouseOut()
	t.designer.floating.hideTip()
}

func (t *tool) Dragged(event *fyne.DragEvent) {
	floating := t.designer.floating
	if floating.ghost == nil {
		floating.hideTip()
		title := kit.NewText(shortTitle(t.kind), assets.OnFill).Bold().Shrinking()
		ghost := raised(groupTones[t.kind.Group], kit.Sized(canvas.BoxWidth, 0, kit.Pad(9, 6, kit.Row(6, kit.NewIcon(t.kind.Name, assets.OnFill), kit.Grow(title)))))
		ghost.Stroke = assets.Clear
		floating.put(&floating.ghost, ghost)
	}
	t.pointer = event.AbsolutePosition
	floating.move(floating.ghost, t.pointer.SubtractXY(grip.X, grip.Y))
}

func (t *tool) DragEnd() {
	d := t.designer
	d.floating.put(&d.floating.ghost, nil)
	if d.current == nil && holds(d.page, t.pointer) {
		d.newFlow()
	}
	if e := d.current; e != nil && holds(e.view, t.pointer) {
		e.addAt(t.kind, e.pointAt(t.pointer).Sub(grip).Snapped())
	}
}

// holds reports whether a place of the window is on an object.
func holds(object fyne.CanvasObject, place fyne.Position) bool {
	inside, size := place.Subtract(placeOf(object)), object.Size()
	return inside.X >= 0 && inside.Y >= 0 && inside.X < size.Width && inside.Y < size.Height
}

// addObject adds an object without a drag, to a new flow if none is open.
func (d *designer) addObject(kind *component.Kind) {
	if d.current == nil {
		d.newFlow()
	}
	d.current.addNearby(kind)
}
