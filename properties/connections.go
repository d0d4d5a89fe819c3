package properties

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow/connect"
	"sluice/ui/kit"
)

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
			detail, tone := entry.Title+kit.Dot+f.whereIs(entry), assets.Muted
			switch {
			case errors.Is(entry.Err, connect.ErrPassword):
				detail, tone = "Its address has a password in it. Edit it to move that out of the file.", assets.Error
			case entry.Err != nil:
				detail, tone = kit.Sentence(errors.Unwrap(entry.Err).Error()), assets.Error
			case entry.Shadowed:
				detail, tone = "Not used here, as the folder has one of this name", assets.Warning
			}
			rows[entry.Own] = append(rows[entry.Own], toolRow(familyIcons[entry.Family], entry.Name, detail, tone,
				kit.NewLink("Edit…", func() { edit(entry) }), kit.NewLink("Remove", func() { remove(entry) })))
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
