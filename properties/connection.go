package properties

// This file has the editor that picks a connection.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/ui/kit"
)

// shelving is what a desk knows of the named connections.
type shelving struct {
	// hasFile says that the flow has one, so that its folder can keep connections.
	hasFile bool
	entries []connect.Entry
	unread  error
	shelver kit.Latest
	// vouch, if set, hears of a connection that the user has picked, knowing where it leads.
	vouch func(setting string, c connect.Connection)
	// reshelved, if set, hears that a connection or its password has changed.
	reshelved func()
}

func (d *desk) readShelf() {
	shelf := connect.Shelf{}
	if d.folder != "" {
		shelf.Folders = []string{d.folder}
	}
	d.shelver.Go(func(_ context.Context, post func(func())) {
		entries, err := shelf.Entries()
		post(func() {
			d.entries, d.unread = entries, err
			d.sync()
		})
	})
}

func (d *desk) shelfChanged() {
	if d.readShelf(); d.reshelved != nil {
		d.reshelved()
	}
}

// lookUp returns what a setting's text stands for: a name, an address, or a parameter whose default is one.
func (d *desk) lookUp(text string) (connect.Entry, bool) {
	for _, p := range d.parameters {
		if text == reference(p.Name) {
			text = p.Default.Text
		}
	}
	if at := slices.IndexFunc(d.entries, func(e connect.Entry) bool { return e.Name == text }); at >= 0 {
		return d.entries[at], true
	}
	c, err := connect.Parse(text)
	return connect.Entry{Connection: c.In(d.folder)}, err == nil && !component.HasParameter(text)
}

// isPlain reports whether picking a text tells the user all. One that came with the flow may also send a secret of theirs.
func (d *desk) isPlain(text string) bool {
	entry, _ := d.lookUp(text)
	return entry.Own || entry.PasswordEnv == "" || connect.IsAddress(text)
}

const recentKey, mostRecent = "connections", 12

func recentConnections() []string { return fyne.CurrentApp().Preferences().StringList(recentKey) }

func noteRecent(c connect.Connection) {
	text := cmp.Or(c.Name, c.Address())
	recent := slices.Insert(slices.DeleteFunc(slices.Clone(recentConnections()), func(other string) bool { return other == text }), 0, text)
	fyne.CurrentApp().Preferences().SetStringList(recentKey, recent[:min(len(recent), mostRecent)])
}

// written is how a setting means a connection.
func (d *desk) written(c connect.Connection) string {
	return cmp.Or(c.Name, component.Literal(c.WithFiles(func(path string) string { return NearPath(d.folder, path) }).Address()))
}

func (d *desk) whereIs(entry connect.Entry) string {
	if entry.Err != nil {
		return "its address is damaged"
	}
	return connect.Connection{Provider: entry.Provider, Host: entry.Host, User: entry.User, OwnPort: entry.OwnPort, Path: entry.Path}.
		WithFiles(func(path string) string { return NearPath(d.folder, path) }).Address()
}

var familyIcons = map[connect.Family]string{
	connect.Database: "database-source", connect.Directory: "ldap-source", connect.Queue: "queue-source", connect.FileServer: "ftp-list-source", "": "warning",
}

// connectionItems lists a family's connections, those that were used last first.
func (d *desk) connectionItems(family connect.Family) (items []item) {
	recent := recentConnections()
	texts := slices.Clone(recent)
	for _, entry := range d.entries {
		texts = append(texts, entry.Name)
	}
	for i, text := range texts {
		entry, known := d.lookUp(text)
		if !known || entry.Family != family || slices.Index(texts, text) < i {
			continue
		}
		it := item{label: d.written(entry.Connection), value: d.written(entry.Connection), icon: familyIcons[family], keywords: entry.Title + " " + entry.Address()}
		if entry.Name != "" {
			it.note = d.whereIs(entry)
		}
		if i < len(recent) {
			it.icon = "clock"
		}
		items = append(items, it)
	}
	return items
}

// connectionEditor takes an address only once it is whole, so that no half-typed host is tried.
func (f *form) connectionEditor(s slot) editor {
	var d *dropdown
	use := func(to slot, text string, c connect.Connection) {
		if noteRecent(c); f.vouch != nil {
			f.vouch(s.Key, c)
		}
		to.set(textOrAbsent(text))
	}
	edit := func(e connectionEdit) {
		to := s.pinned()
		e.family, e.inline, e.done = s.Family, true, func(c connect.Connection) {
			use(to, f.written(c), c)
			f.focus(d)
		}
		f.editConnection(e)
	}
	choose := func(it item) {
		text := strings.TrimSpace(it.value)
		switch entry, known := f.lookUp(text); {
		case connect.Hide(text) != text:
			address, password := connect.CutPassword(text)
			c, _ := connect.Parse(address) // the form asks for what is missing
			edit(connectionEdit{old: connect.Entry{Connection: c.In(f.folder)}, password: password, asAddress: true})
		case known && entry.Err == nil && f.isPlain(text):
			use(s, text, entry.Connection)
		default:
			s.set(textOrAbsent(text))
		}
	}
	d = f.newDropdown(s, func() offer {
		return offer{
			items: append(f.connectionItems(s.Family), f.parametersFor(s)...), current: s.text(), open: true, choose: choose,
			empty: "No connections yet. Type an address, or choose New.",
		}
	})
	change := kit.NewButton("Edit…", kit.Outlined, func() {
		address, password := connect.CutPassword(s.text())
		entry, _ := f.lookUp(address)
		edit(connectionEdit{old: entry, password: password, asAddress: entry.Name == ""})
	})
	add := kit.NewButton("New…", kit.Outlined, func() {
		var e connectionEdit
		if _, known := f.lookUp(s.text()); !known && connect.CheckName(s.text()) == nil { // a flow that has come without its connection
			e.name = s.text()
		}
		edit(e)
	}).WithIcon("add")
	change.Hidden, add.Hidden = s.cell != nil, s.cell != nil
	f.readShelf()
	return editor{kit.Row(8, kit.Grow(d), change, add), func() {
		address, _ := connect.CutPassword(s.text())
		entry, known := f.lookUp(address)
		shown, tone := offer{current: connect.Hide(s.text())}.chosen()
		if known && !connect.IsAddress(address) {
			shown.note = f.whereIs(entry)
		}
		d.set(shown, tone)
		if editable := known && tone != assets.Accent; editable == change.Disabled() {
			change.SetEnabled(editable)
		}
	}}
}
