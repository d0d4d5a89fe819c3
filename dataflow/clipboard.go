package dataflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Extract returns a flow of the named objects alone, with their places, their whole
// groups, the links among them and the parameters that they use. Its Bytes are what Copy
// puts on the clipboard.
func (f *Flow) Extract(names ...string) *Flow {
	chosen := setOf(names)
	part := &Flow{Canvas: map[string]Place{}}
	var settings strings.Builder
	for _, object := range f.Objects {
		if !chosen[object.Name] {
			continue
		}
		part.Objects = append(part.Objects, object.without(func(port Port) bool { return !chosen[port.Object] }))
		settings.WriteString(inline(object.Settings, true))
		if place, ok := f.Canvas[object.Name]; ok {
			part.Canvas[object.Name] = place
		}
	}
	for _, group := range f.Groups {
		if group.within(chosen) {
			part.Groups = append(part.Groups, group)
		}
	}
	// Backwards, because a parameter's expression may use those before it.
	for _, parameter := range slices.Backward(f.Parameters) {
		if strings.Contains(settings.String(), "${"+parameter.Name+"}") {
			part.Parameters = slices.Insert(part.Parameters, 0, parameter)
			settings.WriteString(parameter.Expression)
		}
	}
	return part
}

// ParsePart reads pasted text, which must be a flow with objects or notes.
func ParsePart(text string) (*Flow, error) {
	part, err := Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the clipboard holds no objects of a flow: %w", err)
	}
	if len(part.Objects)+len(part.Notes) == 0 {
		return nil, errors.New("the flow on the clipboard has no objects")
	}
	return part, nil
}

// Paste adds the objects, notes and groups of another flow, moved by dx and dy, and the
// parameters that this one lacks. It returns the names that the objects got.
func (f *Flow) Paste(part *Flow, dx, dy int) (*Flow, []string) {
	taken := f.takenNames()
	fresh := map[string]string{}
	var names []string
	places := map[string]Place{}
	for _, object := range part.Objects {
		name := uniqueName(object.Name, taken)
		taken[name], fresh[object.Name], names = true, name, append(names, name)
		if place, ok := part.Canvas[object.Name]; ok {
			places[name] = Place{X: place.X + dx, Y: place.Y + dy, Expanded: place.Expanded}
		}
	}
	next := f.clone()
	for _, object := range part.Objects {
		pasted := object.without(func(port Port) bool { return fresh[port.Object] == "" }).renamed(fresh)
		pasted.Line = 0 // it has no text in this flow's file
		next.Objects = append(next.Objects, pasted)
	}
	for _, parameter := range part.Parameters {
		if !slices.ContainsFunc(f.Parameters, func(p Parameter) bool { return p.Name == parameter.Name }) {
			parameter.Line = 0
			next.Parameters = append(slices.Clip(next.Parameters), parameter)
		}
	}
	for _, note := range part.Notes {
		note.X, note.Y, note.Line = note.X+dx, note.Y+dy, 0
		next.Notes = append(slices.Clip(next.Notes), note)
	}
	for _, group := range regrouped(part.Groups, func(name string) string { return fresh[name] }) {
		group.Line = 0
		next.Groups = append(slices.Clip(next.Groups), group)
	}
	return next.WithPlaces(places), names
}
