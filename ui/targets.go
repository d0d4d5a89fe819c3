package ui

// This file maps a field without the pointer: a search box lists where it could go.

import (
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/properties"
	"sluice/ui/kit"
)

func (e *editor) hasLeavingField() bool {
	field, isField := e.view.Board.SelectedField()
	return isField && !field.Input && e.job != nil
}

func (e *editor) offerTargets() {
	field, _ := e.view.Board.SelectedField()
	all := e.targetsOf(field.Anchor)
	f := &finder{designer: e.designer, search: func(query string) []offer {
		words := strings.Fields(strings.ToLower(query))
		return slices.DeleteFunc(slices.Clone(all), func(o offer) bool { return !matches(words, o.title, o.detail) })
	}}
	at := e.view.Board.Camera.ToScreen(e.view.Board.NameArea(field).Max)
	f.show(kit.PlaceOf(e.view).AddXY(at.X, at.Y), "Map "+field.Field+" to", "")
}

// targetsOf offers each input that a field can be mapped to, and then that input's fields.
func (e *editor) targetsOf(from canvas.Anchor) (offers []offer) {
	for _, object := range e.flow().Objects {
		found, ports, kind := e.job.Object(object.Name), e.ports(object.Name), e.kindOf(object.Name)
		for _, input := range slices.Concat(ports.Inputs, ports.Groups) {
			whole := canvas.Link{From: from, To: canvas.Anchor{Object: object.Name, Port: input}}
			if found == nil || e.CanLink(whole) != nil {
				continue
			}
			add := func(field, detail string) {
				link := whole
				link.To.Field = field
				offers = append(offers, offer{kind.Name, properties.ToneWith(kind, ports), dataflow.Port{Object: object.Name, Output: input}.String(), detail, func() { e.Link(link) }})
			}
			add("", "as a new field")
			for _, row := range fieldRows(object, ports, found, nil) {
				if row.In && row.Input == input && !row.Heading {
					add(row.Name, row.Name)
				}
			}
		}
	}
	return offers
}
