package canvas

import "slices"

// A FieldAt is a field as it arrives at an input, or leaves by an output.
type FieldAt struct {
	Anchor
	Input bool
}

// A Highlight is what lights up while the rest of the diagram is dimmed.
type Highlight struct {
	Objects []string
	// Links have a short label each, or "". A label stands in for the link's count.
	Links map[Link]string
	// Fields light up with their objects, and with the links that carry them.
	Fields []FieldAt
}

// light is a Highlight, ready to be asked.
type light struct {
	objects map[string]bool
	links   map[Link]string
	fields  map[FieldAt]bool // and, without a field, their ports
}

// Highlight lights up a part of the diagram until Escape, the next Highlight,
// or ClearHighlight, which the owner calls after an edit.
func (b *Board) Highlight(h Highlight) {
	b.light = &light{objects: map[string]bool{}, links: h.Links, fields: map[FieldAt]bool{}}
	for _, name := range h.Objects {
		b.light.objects[name] = true
	}
	for _, field := range h.Fields {
		b.light.objects[field.Object], b.light.fields[field] = true, true
		field.Field = ""
		b.light.fields[field] = true
	}
	b.revision++
}

// ClearHighlight ends the highlight, and reports whether there was one.
func (b *Board) ClearHighlight() bool {
	was := b.light != nil
	b.light = nil
	b.revision++
	return was
}

// Highlighted returns the objects that are lit, in the diagram's order.
func (b *Board) Highlighted() (names []string) {
	for _, s := range b.scene.shapes {
		if b.light.hasObject(s) {
			names = append(names, s.Name)
		}
	}
	return names
}

func (l *light) hasObject(s *shape) bool { return l != nil && l.objects[s.Name] }

func (l *light) hasLink(link Link) bool {
	if l == nil {
		return false
	}
	_, listed := l.links[link]
	return listed || l.fields[FieldAt{link.From, false}] && l.fields[FieldAt{link.To, true}]
}

func (l *light) label(link Link) string {
	if l == nil {
		return ""
	}
	return l.links[link]
}

func (l *light) hasRow(s *shape, row Field) bool {
	return l != nil && slices.ContainsFunc(row.places(s.Name), func(at FieldAt) bool { return l.fields[at] })
}

// places lists the fields that a row stands for: the one that leaves first.
func (f Field) places(object string) (places []FieldAt) {
	if f.Out && !f.Heading {
		places = append(places, FieldAt{Anchor{object, f.Output, f.Name}, false})
	}
	if f.In && !f.Heading && !f.Vacant {
		places = append(places, FieldAt{Anchor{object, f.Input, f.Name}, true})
	}
	return places
}
