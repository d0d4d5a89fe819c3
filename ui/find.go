package ui

import (
	"slices"
	"strings"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/properties"
	"sluice/ui/kit"
)

// find searches the flow, and jumps to each result as it is marked.
func (e *editor) find() {
	f := &finder{designer: e.designer, follows: true, search: func(query string) []offer {
		e.sought = query
		return e.found(query)
	}}
	f.show(kit.PlaceOf(e.view).AddXY(e.view.Size().Width-finderWidth-12, 10), "Find by name, kind, field or setting", "")
}

// findNext goes on to the result after the selected one.
func (e *editor) findNext() {
	offers := e.found(e.sought)
	if e.sought == "" || len(offers) == 0 {
		e.find()
		return
	}
	offers[(e.foundAt+1)%len(offers)].take()
}

// found lists the objects that match: first by name, then by anything else, and then the notes.
func (e *editor) found(query string) []offer {
	words := strings.Fields(strings.ToLower(query))
	var named, others []offer
	for _, object := range e.flow().Objects {
		kind := component.Find(object.Kind)
		o := offer{icon: kind.Name, tone: properties.ToneOf(kind), title: object.Name, detail: kind.Title, take: func() {
			e.reveal(object.Name)
			e.centre(e.view.Board.Bounds(object.Name))
		}}
		if matches(words, object.Name) {
			named = append(named, o)
			continue
		}
		texts := e.textsOf(object)
		if i := slices.IndexFunc(texts, func(text string) bool { return matches(words, text) }); i >= 0 {
			o.detail = texts[i]
			others = append(others, o)
		}
	}
	for i, note := range e.flow().Notes {
		if matches(words, note.Text) {
			others = append(others, offer{icon: "note", tone: assets.Warning, title: "Note", detail: note.Text, take: func() {
				e.view.Board.SelectWithNotes(nil, []int{i})
				e.centre(areaOf(note))
			}})
		}
	}
	all := slices.Concat(named, others)
	for i, o := range all {
		all[i].take = func() { e.foundAt = i; o.take() }
	}
	return all
}

// textsOf lists what an object can be found by, besides its name.
func (e *editor) textsOf(object *dataflow.Object) []string {
	texts := appendTexts([]string{component.Find(object.Kind).Title, object.Kind}, object.Settings)
	for _, mapping := range object.Map {
		texts = append(texts, mapping.Field+" → "+mapping.To)
	}
	if e.job != nil && e.job.Object(object.Name) != nil {
		checked := e.job.Object(object.Name)
		for _, fields := range slices.Concat(checked.Outputs[:max(len(checked.Outputs)-1, 0)], checked.Collections) { // not its errors
			texts = append(texts, fields.Layout.Names()...)
		}
	}
	for _, group := range e.flow().Groups {
		if slices.Contains(group.Objects, object.Name) {
			texts = append(texts, group.Title)
		}
	}
	return texts
}

func appendTexts(texts []string, value dataflow.Value) []string {
	if value.Text != "" {
		return append(texts, value.Text)
	}
	for _, item := range value.Items {
		texts = appendTexts(texts, item)
	}
	for _, entry := range value.Entries {
		texts = appendTexts(texts, entry.Value)
	}
	return texts
}
