package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/assets/examples"
	"sluice/ui/kit"
)

// The startPage shows while no flow is open.
type startPage struct {
	designer *designer
	content  fyne.CanvasObject
	recent   *fyne.Container
}

func newStartPage(d *designer) *startPage {
	p := &startPage{designer: d, recent: kit.Column(0)}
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
	gallery := kit.Column(0)
	for _, example := range examples.All() {
		gallery.Add(startRow("layout", assets.Transformation, example.Title, example.About, func() { d.openExample(example) }))
	}
	section := func(title string, rows fyne.CanvasObject) fyne.CanvasObject {
		return kit.Column(8, kit.NewCaption(title), kit.NewCard(assets.Surface, kit.Pad(5, 5, rows)))
	}
	page := kit.Sized(560, 0, kit.Column(26, heading, actions, section("RECENT", p.recent), section("EXAMPLES", gallery)))
	p.content = kit.NewBox(assets.Canvas, container.NewVScroll(kit.Panes(kit.Grow(nil), kit.Inset(64, 20, 30, 20, page), kit.Grow(nil))))
	return p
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
	name := kit.NewText(kit.Fit(title, 300, assets.TextSize, fyne.TextStyle{Bold: true}), assets.Ink).Bold()
	about := kit.NewText(detail, assets.Muted).Sized(assets.SmallSize).Trailing().Shrinking()
	return kit.NewTile(kit.Pad(10, 9, kit.Row(10, kit.NewIcon(icon, tone), name, kit.Grow(about))), open)
}
