package properties

import (
	"cmp"
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// bound makes an entry that writes to a slot. Its text is left alone while it means the slot's value.
func (f *form) bound(s slot, read func(string) dataflow.Value, write func(dataflow.Value) string) (e *entry, sync func()) {
	e = f.newEntry(s, func(text string) { s.set(read(text)) })
	return e, func() {
		if value := s.get(); !plain(s.Setting, read(e.Text)).Equal(plain(s.Setting, value)) || e.Text == "" {
			e.show(write(value))
		}
	}
}

func textOf(v dataflow.Value) string { return v.Text }

func (f *form) textEditor(s slot) editor {
	e, sync := f.bound(s, textOrAbsent, textOf)
	if s.Editor == component.LongTextEditor && s.cell == nil {
		e.setLines(4)
		return editor{e, sync}
	}
	return f.suggesting(s, e, func() {
		sync()
		switch proposed := f.proposedFor(s); {
		case s.EmptyDiffers && s.get().Shape == dataflow.Scalar:
			e.setPlaceholder(emptyText)
		case proposed != "":
			e.setPlaceholder(automatic(proposed))
		case labelOf(s.Setting, s.Default) != s.Default:
			e.setPlaceholder(labelOf(s.Setting, s.Default) + " (" + s.Default + ")")
		default:
			e.setPlaceholder(s.Default)
		}
	})
}

const emptyText = "Empty text"

// suggesting gives an entry a menu of its usual values and the flow's parameters.
// Without usual values, its arrow shows only while it has the keys and room to spare.
func (f *form) suggesting(s slot, e *entry, sync func()) editor {
	usual := func() (items []item) {
		for _, choice := range s.Choices {
			items = append(items, item{label: choice.Label, value: choice.Value, note: choice.Value, keywords: choice.Value})
		}
		for _, value := range f.offeredFor(s) {
			items = append(items, item{label: value, value: component.Literal(value)})
		}
		return items
	}
	all := func() []item {
		items := usual()
		if s.EmptyDiffers {
			items = append(items, item{label: emptyText})
		}
		return append(items, f.parametersFor(s)...)
	}
	open := func() {
		items := all()
		if len(items) == 0 {
			return
		}
		if !s.Required && !s.get().IsAbsent() {
			items = append(items, item{label: "Leave it out", note: s.Default})
		}
		var sought []rune // what is typed of a longer name narrows the list
		if offered := f.offeredFor(s); e.Text != "" && !slices.Contains(offered, e.Text) && len(matching(usual(), e.Text)) > 0 && len(offered) > 0 {
			sought = []rune(e.Text)
		}
		f.showMenu(e, offer{items: items, current: cmp.Or(s.text(), "\x00"), open: len(f.offeredFor(s)) > 0, choose: func(it item) {
			if e.show(it.value); it.label == emptyText {
				s.set(dataflow.Text(""))
			} else {
				s.set(textOrAbsent(it.value))
			}
			f.focus(e)
		}}, sought...)
	}
	e.onKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyDown {
			open()
		}
		return key.Name == fyne.KeyDown
	}
	arrow := kit.NewTile(kit.Pad(4, 0, kit.NewIcon("chevron-down", assets.Muted)), open)
	over := kit.Panes(kit.Grow(nil), arrow)
	e.onFocusChange = func() {
		show(arrow, len(usual()) > 0 || e.focused && textWidth(e.Text) < e.Size().Width-60 && len(all()) > 0)
		over.Layout.Layout(over.Objects, over.Size())
	}
	return editor{container.NewStack(kit.Sized(0, kit.ControlHeight, e), kit.Pad(4, 4, over)), func() {
		sync()
		e.onFocusChange()
	}}
}

// offeredFor returns the values that the check offers for a setting. A table's are for its first column, or its ruler.
func (f *form) offeredFor(s slot) []string {
	switch {
	case s.cell == nil:
		return f.offers[s.Key]
	case s.cell.column == 0 && !hasRuler(s.cell.table.own) && f.offers[s.cell.table.own.Key] != nil:
		return f.offers[s.cell.table.own.Key]
	}
	return f.offers[s.cell.table.own.Key+"."+s.Key]
}

// textListEditor edits a list as one line, with commas between its items and quotes around those that hold one.
func (f *form) textListEditor(s slot) editor {
	e, sync := f.bound(s, func(text string) dataflow.Value {
		reader := csv.NewReader(strings.NewReader(text))
		reader.TrimLeadingSpace, reader.LazyQuotes = true, true
		cells, _ := reader.Read() // with lazy quotes it fails only on no text, which is no items
		var items []string
		for _, cell := range cells {
			if !strings.Contains(text, cell+`"`) {
				cell = strings.TrimSpace(cell)
			}
			if cell != "" {
				items = append(items, cell)
			}
		}
		if len(items) == 1 && component.HasParameter(items[0]) { // which may hold several
			return dataflow.Text(items[0])
		}
		return listOf(items)
	}, func(v dataflow.Value) string {
		items := texts(v)
		for i, text := range items {
			if strings.ContainsAny(text, `,"`) || text != strings.TrimSpace(text) {
				items[i] = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
		}
		return strings.Join(items, ", ")
	})
	return f.suggesting(s, e, func() {
		if sync(); f.proposedFor(s) != "" {
			e.setPlaceholder(f.proposedFor(s))
		} else if s.cell == nil { // in every row of a table, it would be noise
			e.setPlaceholder("Between commas")
		}
	})
}

func (f *form) pathEditor(s slot) editor {
	e, sync := f.bound(s, textOrAbsent, textOf)
	e.PlaceHolder = "Type a path, or browse"
	browse := kit.NewButton("Browse…", kit.Outlined, func() {
		pick, to := f.files, s.pinned()
		pick.Folder = s.Folder
		if pick.Title, pick.Start = "Choose a "+strings.ToLower(s.Label), f.folder; !component.HasParameter(s.text()) {
			if pick.Start = filepath.FromSlash(s.text()); !filepath.IsAbs(pick.Start) {
				pick.Start = filepath.Join(f.folder, pick.Start)
			}
		}
		PickFile(f.window, pick, func(path string) {
			to.set(component.LiteralValue(NearPath(f.folder, path)))
			f.focus(e)
		})
	}).WithIcon("folder")
	if s.cell != nil || s.narrow {
		browse.Label = ""
	}
	text := f.suggesting(s, e, sync)
	return editor{kit.Row(8, kit.Grow(text.CanvasObject), browse), text.sync}
}
