package properties

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// showHelp describes the kind, and every setting of the page that is open.
func (w *wizard) showHelp() {
	paragraph := func(text string) *note {
		n := newNote()
		n.set(text, assets.Ink)
		return n
	}
	body := kit.Column(10, paragraph(w.draft.kind.Help), heading(w.pages[w.page].title))
	settings := w.pages[w.page].settings
	if w.page == parametersPage {
		settings = parameterTable.Columns
	}
	for _, s := range settings {
		for _, s := range slices.Concat([]component.Setting{s}, s.Columns) {
			body.Add(kit.Column(2, kit.NewText(s.Label, assets.Ink).Sized(assets.SmallSize).Bold(), newHint(s.Help)))
		}
	}
	scroll := container.NewVScroll(kit.Pad(24, 12, body))
	kit.ShowReport(w.window, kit.Column(0, title(w.draft.kind.Title), kit.Grow(scroll)), fyne.NewSize(640, 560))
	relayout(scroll)
}
