package properties

import (
	"strings"

	"sluice/dataflow/connect/database"
	"sluice/ui/kit"
)

// codeEditor edits SQL and the like. It grows with its text, and a setting that must be given starts roomy.
func (f *form) codeEditor(s slot) editor {
	const mostLines = 14
	least := 2
	if s.Required || s.Key == "script" {
		least = 6
	}
	e, sync := f.bound(s, textOrAbsent, textOf)
	e.TextStyle.Monospace = true
	e.setLines(least)
	inserter := func(label, empty string, items func() []item) *kit.Button {
		b := kit.NewLink(label, nil)
		b.OnTapped = func() {
			f.showMenu(b, offer{items: items(), current: "\x00", empty: empty, choose: func(it item) {
				f.focus(e)
				for _, r := range it.value {
					e.TypedRune(r)
				}
			}})
		}
		return b
	}
	field := inserter("+ Insert a field", noFields, func() (items []item) {
		for _, field := range f.inputOf(s).Layout {
			bound := database.RenameFields(":_", func(string) string { return field.Name })
			items = append(items, item{label: bound, value: bound, note: field.Type.Kind.String(), aliases: field.Name})
		}
		return items
	})
	field.Hidden = !s.Binds
	lines := least
	return editor{kit.Column(2, e, kit.Row(4, field, inserter("+ Insert a parameter", "The flow has no parameters yet", f.parameterItems))), func() {
		sync()
		if wanted := min(max(strings.Count(e.Text, "\n")+1, least), mostLines); wanted != lines {
			lines = wanted
			e.SetMinRowsVisible(lines)
		}
	}}
}
