package canvas

import (
	"maps"
	"slices"
)

// A selection is some objects and notes, or one link, or one field with its object.
type selection struct {
	selected map[string]bool
	notes    map[int]bool
	link     *Link
	field    *FieldAt
}

// choose replaces the selection. The highlight of a field ends with its selection.
func (b *Board) choose(objects []string, notes []int) {
	if b.field != nil {
		b.ClearHighlight()
	}
	b.selection = selection{selected: map[string]bool{}, notes: map[int]bool{}}
	for _, name := range objects {
		b.selected[name] = true
	}
	for _, index := range notes {
		b.notes[index] = true
	}
}

// prune drops from the selection what is gone from the diagram.
func (b *Board) prune() {
	maps.DeleteFunc(b.selected, func(name string, _ bool) bool { return b.scene.byName[name] == nil })
	maps.DeleteFunc(b.notes, func(index int, _ bool) bool { return index >= len(b.scene.notes) })
	if b.link != nil && !slices.Contains(b.diagram.Links, *b.link) {
		b.link = nil
	}
	if b.field != nil && !slices.Contains(b.FieldsOf(b.field.Object), *b.field) {
		b.field = nil
		b.ClearHighlight()
	}
}

// Select selects these objects and nothing else.
func (b *Board) Select(names ...string) { b.SelectWithNotes(names, nil) }

// SelectWithNotes selects these objects and notes, and nothing else.
func (b *Board) SelectWithNotes(objects []string, notes []int) {
	b.choose(objects, notes)
	b.owner.Changed()
}

// SelectLink selects a link and nothing else.
func (b *Board) SelectLink(link Link) {
	b.choose(nil, nil)
	b.link = &link
	b.owner.Changed()
}

// SelectField selects the row of a field, with its object.
func (b *Board) SelectField(field FieldAt) {
	b.choose([]string{field.Object}, nil)
	b.field = &field
	b.owner.FieldSelected(field)
	b.owner.Changed()
}

// Selected returns the selected objects, in the diagram's order.
func (b *Board) Selected() []string {
	var names []string
	for _, shape := range b.scene.shapes {
		if b.selected[shape.Name] {
			names = append(names, shape.Name)
		}
	}
	return names
}

// SelectedNotes returns the selected notes, in order.
func (b *Board) SelectedNotes() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.notes)), func(index int) bool { return !b.notes[index] })
}

// SelectedLink returns the selected link, if a link is selected.
func (b *Board) SelectedLink() (Link, bool) {
	if b.link == nil {
		return Link{}, false
	}
	return *b.link, true
}

// SelectedField returns the selected field, if a field is selected.
func (b *Board) SelectedField() (FieldAt, bool) {
	if b.field == nil {
		return FieldAt{}, false
	}
	return *b.field, true
}

// FieldsOf lists the fields that can be selected in an object, one for each row.
func (b *Board) FieldsOf(object string) (fields []FieldAt) {
	if s := b.scene.byName[object]; s != nil && s.Expanded {
		for _, row := range s.Fields {
			if places := row.places(object); len(places) > 0 {
				fields = append(fields, places[0])
			}
		}
	}
	return fields
}

// Links lists the links that are drawn.
func (b *Board) Links() (links []Link) {
	for _, w := range b.scene.wires {
		links = append(links, w.Link)
	}
	return links
}

// NameArea returns where the name of a field stands or, without a field, that of its object.
func (b *Board) NameArea(of FieldAt) Rect {
	s := b.scene.byName[of.Object]
	if s == nil {
		return Rect{}
	} else if of.Field == "" {
		return s.header()
	}
	place, _ := s.anchor(of.Anchor, !of.Input)
	return rectAt(s.At.X, place.Y-fieldHeight/2, BoxWidth, fieldHeight)
}

// TitleArea returns where the title of a group stands.
func (b *Board) TitleArea(index int) Rect {
	if i := slices.IndexFunc(b.scene.groups, func(g *group) bool { return g.index == index }); i >= 0 {
		heading := b.scene.groups[i].heading()
		return rectAt(heading.Min.X+groupMargin/2, heading.Min.Y+2, BoxWidth, groupTitleHeight)
	}
	return Rect{}
}
