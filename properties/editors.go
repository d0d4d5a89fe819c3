package properties

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// editorFor makes the editor that a setting declares. In a table's cell it is one line high.
func (f *form) editorFor(s slot) editor {
	switch s.Editor {
	case component.TextEditor, component.NumberEditor, component.LongTextEditor:
		if s.Code && s.cell == nil {
			return f.codeEditor(s)
		}
		return f.textEditor(s)
	case component.ConnectionEditor:
		return f.connectionEditor(s)
	case component.TextListEditor:
		return f.textListEditor(s)
	case component.PathEditor:
		return f.pathEditor(s)
	case component.ExpressionEditor:
		return f.expressionEditor(s)
	case component.FieldEditor:
		return f.fieldEditor(s)
	case component.CheckEditor:
		return f.orParameter(s, f.checkEditor(s))
	case component.ChoiceEditor:
		if s.cell == nil && hasPictures(s.Setting) {
			return f.orParameter(s, f.cardsEditor(s))
		}
		return f.choiceEditor(s)
	}
	if s.cell != nil {
		return f.nestedEditor(s)
	}
	return f.listEditor(s)
}

func (f *form) listEditor(s slot) editor {
	switch s.Editor {
	case component.ChoicesEditor:
		return f.orParameter(s, f.choicesEditor(s))
	case component.FieldListEditor:
		return f.orParameter(s, f.fieldListEditor(s))
	}
	if s.Editor == component.SubtableEditor {
		s.Setting = s.Among(absent, s.cell.table.own.Columns)
	}
	return f.newTable(s, false).editor()
}

// nestedEditor sums up a list in a table's cell, and edits it in a dialog.
func (f *form) nestedEditor(s slot) editor {
	d := f.newDropdown(s, nil)
	d.open = func(...rune) {
		title, size := s.Label, fyne.NewSize(720, 460)
		if s.Editor == component.SubtableEditor {
			title, size.Width = s.Label+" of "+nameOf(s.cell.table.row(*s.cell.row)), 960
		}
		f.openForm(s, title, size, (*form).listEditor)
	}
	return editor{d, func() {
		summary := strings.Join(texts(s.get()), ", ")
		switch s.Editor {
		case component.TableEditor:
			summary = kit.Count(len(s.get().Items), "row")
		case component.SubtableEditor:
			summary = kit.Count(len(s.get().Items), "field")
		}
		d.set(item{label: summary}, assets.Ink)
	}}
}

// pick makes a drop-down of some items and the flow's parameters.
func (f *form) pick(s slot, offered func() offer, shown func(offer) (item, assets.Tone)) editor {
	all := func() offer {
		o := offered()
		o.items, o.current = append(o.items, f.parametersFor(s)...), s.text()
		o.choose = func(it item) { s.set(textOrAbsent(it.value)) }
		return o
	}
	d := f.newDropdown(s, all)
	return editor{d, func() { d.set(shown(all())) }}
}

// chosen returns the item of the current value. One that is not offered is shown as it is written.
func (o offer) chosen() (item, assets.Tone) {
	i := slices.IndexFunc(o.items, func(it item) bool { return it.value == o.current })
	switch {
	case component.HasParameter(o.current):
		return item{label: o.current}, assets.Accent
	case i >= 0:
		return o.items[i], assets.Ink
	case o.current == "":
		return item{label: "Choose…"}, assets.Muted
	}
	return item{label: o.current}, assets.Ink
}

func (f *form) choiceEditor(s slot) editor {
	return f.pick(s, func() offer {
		var items []item
		for _, choice := range s.Choices {
			if proposed := f.proposedFor(s); choice.Value == "" && proposed != "" {
				choice.Label = automatic(labelOf(s.Setting, proposed))
			}
			items = append(items, item{label: choice.Label, value: choice.Value, keywords: choice.Value})
		}
		if !s.Required && s.Default == "" && !slices.ContainsFunc(items, func(it item) bool { return it.value == "" }) {
			items = slices.Insert(items, 0, item{label: "None"})
		}
		return offer{items: items}
	}, offer.chosen)
}

func (f *form) proposedFor(s slot) string {
	if s.cell != nil {
		return ""
	}
	return f.proposed.Get(s.Key).Text
}

func automatic(value string) string { return "Automatic (" + value + ")" }

func labelOf(s component.Setting, value string) string {
	if i := slices.IndexFunc(s.Choices, func(c component.Choice) bool { return c.Value == value }); i >= 0 {
		return s.Choices[i].Label
	}
	return value
}

func (f *form) fieldEditor(s slot) editor {
	return f.pick(s, func() offer {
		o := offer{items: f.fieldItems(s), open: !f.inputOf(s).Known, empty: noFields}
		if !s.Required && s.text() != "" {
			o.items = slices.Insert(o.items, 0, item{label: "No field"})
		}
		return o
	}, func(o offer) (item, assets.Tone) {
		shown, tone := o.chosen()
		if tone == assets.Ink && shown.note == "" && !o.open {
			shown.note, tone = "missing", assets.Error
		}
		return shown, tone
	})
}

const noFields = "No fields arrive yet"

func (f *form) newCheck(s slot, label string, changed func(on bool)) *check {
	c := newCheck(label, false, changed)
	f.adopt(&c.control, s)
	return c
}

// adopt lets a control of a slot tell the form of the focus, and offer the parameters.
func (f *form) adopt(c *control, s slot) {
	c.onFocus = func() { f.entered(c.object(), s) }
	c.onParameter = func() {
		f.showMenu(c.object(), offer{
			items: f.parameterItems(), empty: "The flow has no parameters yet", choose: func(it item) {
				top := kit.PlaceOf(c.object()).Y - kit.PlaceOf(f.scroll.Content).Y
				s.set(dataflow.Text(it.value))
				f.reveal(top, captionHeight+captionGap+kit.ControlHeight) // what stands in for it is taller
			},
		})
	}
}

func (f *form) checkEditor(s slot) editor {
	label := s.Label
	if s.cell != nil {
		label = ""
	}
	c := f.newCheck(s, label, func(on bool) { s.set(dataflow.Text(strconv.FormatBool(on))) })
	return editor{c, func() { c.set(isTrue(s.text())) }}
}

func (f *form) choicesEditor(s slot) editor {
	tiles := &tiling{shapes: map[fyne.CanvasObject]shape{}, tight: true}
	grid := container.New(tiles)
	var checks []*check
	for _, choice := range s.Choices {
		c := f.newCheck(s, choice.Label, func(on bool) {
			chosen := slices.DeleteFunc(texts(s.get()), func(text string) bool { return strings.EqualFold(text, choice.Value) })
			if on {
				chosen = append(chosen, choice.Value)
			}
			s.set(listOf(chosen))
		})
		checks, grid.Objects, tiles.shapes[c] = append(checks, c), append(grid.Objects, c), ticked
	}
	return editor{grid, func() {
		for i, c := range checks {
			c.set(slices.ContainsFunc(texts(s.get()), func(text string) bool { return strings.EqualFold(text, s.Choices[i].Value) }))
		}
	}}
}

// orParameter shows a parameter in place of an editor that has no room for text.
func (f *form) orParameter(s slot, e editor) editor {
	var holder *fyne.Container
	d := f.newDropdown(s, func() offer {
		return offer{items: append([]item{{label: fixedValue}}, f.parameterItems()...), current: s.text(), choose: func(it item) {
			s.set(textOrAbsent(it.value))
			f.focus(holder)
		}}
	})
	d.Hide()
	holder = kit.Column(0, kit.Grow(e.CanvasObject), d)
	return editor{holder, func() {
		text := s.get().Text
		if show(holder.Objects[0], !show(d, component.HasParameter(text))) {
			e.sync()
			return
		}
		d.set(item{label: text}, assets.Accent)
	}}
}

const fixedValue = "No parameter"
