package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/assets/examples"
	"sluice/ui/kit"
)

// The startPage shows while no flow is open.
type startPage struct {
	designer        *designer
	content         fyne.CanvasObject
	recent, gallery *fyne.Container
	search          *kit.Entry
}

func newStartPage(d *designer) *startPage {
	p := &startPage{designer: d, recent: kit.Column(0), gallery: kit.Column(14), search: kit.NewEntry("Search the examples")}
	logo := shapes.NewImageFromResource(assets.Logo)
	logo.SetMinSize(fyne.NewSquareSize(52))
	heading := kit.Row(16, logo, kit.Column(2,
		kit.NewText("Sluice", assets.Ink).Sized(26).Bold(),
		kit.NewText("Draw a dataflow, see the rows at every step, and run it.", assets.Muted),
	))
	actions := kit.Row(10,
		kit.NewButton("New flow", kit.Primary, func() { d.invoke(d.commands.newFlow) }).WithIcon("add"),
		kit.NewButton("Open…", kit.Outlined, func() { d.invoke(d.commands.open) }).WithIcon("folder"),
	)
	p.search.SetIcon(assets.Icon("search", assets.Muted))
	p.search.OnChanged = func(string) { p.listExamples() }
	p.listExamples()
	own := kit.Sized(380, 0, kit.Column(26, heading, actions, section("RECENT", p.recent)))
	title := kit.NewTitle("Examples")
	gallery := kit.Column(12, kit.Inset(0, 14, 0, 0, kit.Row(12, kit.Grow(title), kit.Sized(220, 0, p.search))), kit.Grow(container.NewVScroll(kit.Inset(0, 14, 20, 0, p.gallery))))
	p.content = kit.NewBox(assets.Canvas, kit.Panes(container.NewVScroll(kit.Inset(36, 32, 20, 32, own)), kit.Grow(kit.Inset(40, 14, 0, 0, gallery))))
	return p
}

func section(title string, rows fyne.CanvasObject) fyne.CanvasObject {
	return kit.Column(8, kit.NewCaption(strings.ToUpper(title)), kit.NewCard(assets.Surface, kit.Pad(5, 5, rows)))
}

func (p *startPage) listExamples() {
	words := strings.Fields(strings.ToLower(p.search.Text))
	found := slices.DeleteFunc(examples.All(), func(e examples.Example) bool { return !matches(words, e.Title, e.About, e.Category) })
	p.gallery.Objects = nil
	for _, category := range byCategory(found) {
		rows := kit.Column(0)
		for _, example := range category {
			rows.Objects = append(rows.Objects, startRow("layout", assets.Transformation, example.Title, example.About, func() { p.designer.openExample(example) }))
		}
		p.gallery.Objects = append(p.gallery.Objects, section(category[0].Category, rows))
	}
	if len(found) == 0 {
		p.gallery.Add(kit.NewText("No example matches", assets.Muted))
	}
	if p.content != nil {
		p.content.Refresh()
	}
}

// byCategory splits a list that is in the order of its categories.
func byCategory(list []examples.Example) (categories [][]examples.Example) {
	for i, example := range list {
		if i == 0 || example.Category != list[i-1].Category {
			categories = append(categories, nil)
		}
		categories[len(categories)-1] = append(categories[len(categories)-1], example)
	}
	return categories
}

func (p *startPage) refresh() {
	p.recent.Objects = nil
	for _, path := range p.designer.prefs.recent() {
		p.recent.Add(startRow("file", assets.Accent, filepath.Base(path), filepath.Dir(path), func() { p.designer.open(path) }))
	}
	if len(p.recent.Objects) == 0 {
		p.recent.Add(kit.Pad(10, 9, kit.NewText("The flows that you open will be listed here", assets.Muted)))
	}
}

func startRow(icon string, tone assets.Tone, title, detail string, open func()) fyne.CanvasObject {
	words := kit.Column(1, kit.NewText(title, assets.Ink).Bold().Shrinking(), kit.NewText(detail, assets.Muted).Sized(assets.SmallSize).Shrinking())
	return kit.NewTile(kit.Pad(10, 6, kit.Row(12, kit.NewIcon(icon, tone), kit.Grow(words))), open)
}
