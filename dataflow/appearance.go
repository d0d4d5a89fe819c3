package dataflow

import (
	"slices"
	"strconv"
)

// A Note is free text on the canvas.
type Note struct {
	Text                string
	X, Y, Width, Height int
	Line                int
}

// The size of a note that gives none.
const (
	NoteWidth  = 200
	NoteHeight = 80
)

// A Group is a titled frame around some objects.
type Group struct {
	Title   string
	Objects []string
	Line    int
}

// WithNotes replaces the flow's notes.
func (f *Flow) WithNotes(notes []Note) *Flow {
	next := *f
	next.Notes = notes
	return &next
}

// Grouped puts objects in one group, and returns its index. If they include a
// whole group, that one grows. Otherwise a new one gets the title.
func (f *Flow) Grouped(title string, names ...string) (*Flow, int) {
	chosen := setOf(names)
	next := f.Ungrouped(names...)
	group, at := Group{Title: title}, len(next.Groups)
	if i := slices.IndexFunc(f.Groups, func(g Group) bool { return g.within(chosen) }); i >= 0 {
		group, at = f.Groups[i], min(i, at)
	}
	group.Objects = slices.Clone(names)
	next.Groups = slices.Insert(next.Groups, at, group)
	return next, at
}

// Ungrouped takes objects out of their groups. A group goes with its last object.
func (f *Flow) Ungrouped(names ...string) *Flow {
	gone := setOf(names)
	next := *f
	next.Groups = regrouped(f.Groups, func(name string) string {
		if gone[name] {
			return ""
		}
		return name
	})
	return &next
}

// WithGroupTitle changes the title of the group at an index.
func (f *Flow) WithGroupTitle(index int, title string) *Flow {
	next := *f
	next.Groups = slices.Clone(f.Groups)
	next.Groups[index].Title = title
	return &next
}

func (g Group) within(chosen map[string]bool) bool {
	return len(g.Objects) > 0 && !slices.ContainsFunc(g.Objects, func(name string) bool { return !chosen[name] })
}

// regrouped returns groups with new names for their objects. Those that get none leave.
func regrouped(groups []Group, rename func(string) string) (kept []Group) {
	for _, group := range groups {
		var names []string
		for _, name := range group.Objects {
			if name = rename(name); name != "" {
				names = append(names, name)
			}
		}
		if len(names) > 0 || len(group.Objects) == 0 {
			kept = append(kept, Group{Title: group.Title, Objects: names, Line: group.Line})
		}
	}
	return kept
}

func (f *Flow) encodeNotes() (notes []Value) {
	number := func(key string, n int) Entry { return textEntry(key, strconv.Itoa(n)) }
	for _, n := range f.Notes {
		notes = append(notes, record(n.Line, number("x", n.X), number("y", n.Y), number("width", n.Width), number("height", n.Height), textEntry("text", n.Text)))
	}
	return notes
}

func (f *Flow) encodeGroups() (groups []Value) {
	for _, g := range f.Groups {
		names := make([]Value, len(g.Objects))
		for i, name := range g.Objects {
			names[i] = Text(name)
		}
		groups = append(groups, record(g.Line, textEntry("title", g.Title), listEntry("objects", names)))
	}
	return groups
}

func (p *parser) notes(root Value) (notes []Note) {
	for _, item := range p.records(root, "notes", "{x: 40, y: 200, text: Ask payroll}") {
		p.knownKeys(item, "a note", "x", "y", "width", "height", "text")
		size := func(key string, usual int) int {
			if size := p.coordinate(item, key); size > 0 {
				return size
			}
			return usual
		}
		notes = append(notes, Note{
			Text: p.text(item, "text"), X: p.coordinate(item, "x"), Y: p.coordinate(item, "y"),
			Width: size("width", NoteWidth), Height: size("height", NoteHeight), Line: item.Line,
		})
	}
	return notes
}

func (p *parser) groups(root Value) (groups []Group) {
	for _, item := range p.records(root, "groups", "{title: Cleaning, objects: [Trim, Convert]}") {
		p.knownKeys(item, "a group", "title", "objects")
		group, names := Group{Title: p.text(item, "title"), Line: item.Line}, item.Get("objects")
		if names.Shape != List && !names.isEmpty() || slices.ContainsFunc(names.Items, isCompound) {
			p.add(item.Line, `a group's "objects" must be a list of names, such as [Trim, Convert]`)
		}
		for _, name := range names.Items {
			group.Objects = append(group.Objects, name.Text)
		}
		groups = append(groups, group)
	}
	return groups
}
