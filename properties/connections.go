package properties

// This file has Tools > Connections, and the rows that Tools > Sequences shares with it.

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow/connect"
	"sluice/ui/kit"
)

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

// ShowConnections manages the user's connections and, if the flow has a file, those beside it. changed hears of each that is edited.
func ShowConnections(win fyne.Window, setup Setup, changed func(from, to connect.Connection)) {
	f := newToolDesk(win, setup).newForm()
	sections, problem := kit.Column(16), newNote()
	var remover kit.Latest
	edit := func(old connect.Entry) {
		f.editConnection(connectionEdit{old: old, done: func(c connect.Connection) { changed(old.Connection, c) }})
	}
	remove := func(old connect.Entry) {
		kit.Ask(win, "Remove "+old.Name+"?", "Flows that use this name no longer find it. A password stays in the keyring, where other connections may use it.",
			kit.Answer{Label: "Cancel", Look: kit.Primary}, kit.Answer{Label: "Remove", Look: kit.Danger, Chosen: func() {
				remover.Go(func(_ context.Context, post func(func())) {
					err := old.Book.Set(old.Name, "")
					post(func() {
						if f.shelfChanged(); err != nil {
							kit.Tell(win, "Cannot remove "+old.Name, kit.Sentence(err.Error()))
						}
					})
				})
			}})
	}
	f.add(editor{kit.Column(12, problem, sections), func() {
		rows := map[bool][]fyne.CanvasObject{}
		for _, entry := range f.entries {
			detail, tone := entry.Title+"  ·  "+f.whereIs(entry), assets.Muted
			switch {
			case errors.Is(entry.Err, connect.ErrPassword):
				detail, tone = "Its address has a password in it. Edit it to move that out of the file.", assets.Error
			case entry.Err != nil:
				detail, tone = kit.Sentence(errors.Unwrap(entry.Err).Error()), assets.Error
			case entry.Shadowed:
				detail, tone = "Not used here, as the folder has one of this name", assets.Warning
			}
			rows[entry.Own] = append(rows[entry.Own], toolRow(familyIcons[entry.Family], entry.Name, detail, tone,
				smallButton("Edit…", func() { edit(entry) }), smallButton("Remove", func() { remove(entry) })))
		}
		sections.Objects = nil
		if f.hasFile || len(rows[false]) > 0 {
			sections.Add(toolSection("Beside this flow", filepath.Join(f.folder, connect.BookName), "None yet. They serve every flow in the folder, and go with it.", rows[false]))
		}
		own, _ := connect.UserFolder() // saving tells of that
		sections.Add(toolSection("For all my flows", filepath.Join(own, connect.BookName), "None yet.", rows[true]))
		if problem.set("", assets.Error); f.unread != nil {
			problem.set(f.unread.Error(), assets.Error)
		}
	}})
	f.readShelf()
	f.showTool("Connections", kit.NewButton("New connection…", kit.Outlined, func() { edit(connect.Entry{}) }).WithIcon("add"), f.shelver.Cancel)
}
