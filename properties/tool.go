package properties

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
)

// This file has what the dialogs of the Tools menu share.

func newToolDesk(win fyne.Window, setup Setup) *desk {
	return &desk{window: win, folder: setup.Folder, shelving: shelving{hasFile: setup.Path != "", reshelved: setup.Recheck}}
}

// showTool shows a form whose changes take effect at once, so that it has only Close.
func (f *form) showTool(name string, add *kit.Button, closed func()) {
	button := kit.NewButton("Close", kit.Primary, nil)
	modal := kit.ShowModal(f.window, kit.Column(0, title(name), kit.Grow(f.content), kit.NewRule(), kit.Pad(20, 12, kit.Row(8, add, kit.Grow(nil), button))), fyne.NewSize(860, 600))
	button.OnTapped = func() {
		closed()
		modal.Close()
	}
	modal.OnAccept, modal.OnCancel, f.forms = button.OnTapped, button.OnTapped, append(f.forms, f)
	f.sync()
}

func toolRow(icon, name, detail string, tone assets.Tone, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	words := kit.Column(1, kit.NewText(name, assets.Ink).Bold().Shrinking(), kit.NewText(detail, tone).Sized(assets.SmallSize).Shrinking())
	return kit.Pad(12, 7, kit.Row(12, kit.NewIcon(icon, assets.Accent), kit.Grow(words), kit.Row(2, buttons...)))
}

// toolSection is a card of rows under a heading.
func toolSection(name, detail, empty string, rows []fyne.CanvasObject) fyne.CanvasObject {
	list := kit.Column(0)
	for i, row := range rows {
		if i > 0 {
			list.Add(kit.NewRule())
		}
		list.Add(row)
	}
	if len(rows) == 0 {
		list.Add(kit.Pad(12, 12, kit.NewText(empty, assets.Muted).Shrinking()))
	}
	return kit.Column(6, kit.Row(12, kit.NewCaption(name), kit.Grow(kit.NewText(detail, assets.Muted).Sized(assets.CaptionSize).Trailing().Shrinking())), kit.NewCard(assets.Surface, list))
}
