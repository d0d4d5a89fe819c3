package ui

import (
	"cmp"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// diagramOf returns what the canvas shows of a flow. Fields and problems come
// from its last check, which may be nil. The editor lets in no unknown kind.
func diagramOf(flow *dataflow.Flow, checked *job.Job) canvas.Diagram {
	var diagram canvas.Diagram
	for _, object := range flow.Objects {
		kind, place := component.Find(object.Kind), flow.Canvas[object.Name]
		box := canvas.Box{
			Name: object.Name, Icon: kind.Name, Tone: groupTones[kind.Group], Summary: kind.Summary(object.Settings),
			At: pointOf(place), Expanded: place.Expanded, Inputs: kind.Inputs, Outputs: kind.AllOutputs(), Mild: true,
		}
		if kind.Group == component.Destinations {
			box.Outputs = box.Outputs[1:]
		}
		found := &job.Object{}
		if checked != nil {
			found = cmp.Or(checked.Object(object.Name), found)
		}
		for _, problem := range found.Problems {
			box.Problems = append(box.Problems, describe(problem, kind))
			box.Mild = box.Mild && problem.Level == component.Notice
		}
		if box.Expanded {
			box.Fields = fieldRows(object, kind, found)
		}
		diagram.Boxes, diagram.Links = append(diagram.Boxes, box), append(diagram.Links, linksInto(object)...)
	}
	return diagram
}

// describe words a problem for the window, where a setting goes by its label. The kind may be nil.
func describe(problem job.Problem, kind *component.Kind) string {
	if kind != nil {
		for _, setting := range slices.Concat(kind.Settings, component.GeneralSettings, []component.Setting{component.LayoutSetting}) {
			if setting.Key == problem.Setting {
				return setting.Label + ": " + problem.Cause
			}
		}
	}
	if problem.Setting == "from" {
		return sentence(problem.Cause)
	}
	return sentence(problem.Detail())
}

func pointOf(place dataflow.Place) canvas.Point {
	return canvas.Point{X: float32(place.X), Y: float32(place.Y)}
}

func anchorOf(port dataflow.Port, field string) canvas.Anchor {
	return canvas.Anchor{Object: port.Object, Port: port.Output, Field: field}
}

func portOf(anchor canvas.Anchor) dataflow.Port {
	return dataflow.Port{Object: anchor.Object, Output: anchor.Port}
}

func linksInto(object *dataflow.Object) []canvas.Link {
	var links []canvas.Link
	for _, mapping := range object.Map {
		link, _ := object.Link(mapping.Input)
		links = append(links, canvas.Link{
			From: anchorOf(cmp.Or(mapping.From, link.From), mapping.Field),
			To:   canvas.Anchor{Object: object.Name, Port: mapping.Input, Field: mapping.To},
		})
	}
	for _, link := range object.From {
		links = append(links, canvas.Link{From: anchorOf(link.From, ""), To: canvas.Anchor{Object: object.Name, Port: link.Input}})
	}
	return links
}

// fieldRows lists an object's fields. With one input, a field that passes
// through is one row with a port on each side; several inputs get a section each.
func fieldRows(object *dataflow.Object, kind *component.Kind, found *job.Object) []canvas.Field {
	var rows []canvas.Field
	sections := len(kind.Inputs) > 1
	for _, input := range kind.Inputs {
		arriving := arrivingFields(object, input, found.Input(input).Layout)
		if sections && len(arriving) > 0 {
			rows = append(rows, canvas.Field{Name: input, Heading: true})
		}
		rows = append(rows, arriving...)
	}
	leaving := found.Output("").Layout
	if kind.Group == component.Destinations {
		return rows
	}
	if sections && len(leaving) > 0 {
		rows = append(rows, canvas.Field{Name: "output", Heading: true})
	}
	for _, field := range leaving {
		i := slices.IndexFunc(rows, func(row canvas.Field) bool { return row.Name == field.Name })
		if sections || i < 0 {
			i, rows = len(rows), append(rows, canvas.Field{Name: field.Name})
		}
		rows[i].Type, rows[i].Out = field.Type.Kind.String(), true
	}
	return rows
}

// arrivingFields takes the names from the map if there is one, so that a broken mapping still shows.
func arrivingFields(object *dataflow.Object, input string, layout column.Layout) []canvas.Field {
	var names []string
	for _, mapping := range mappingsOf(object, input) {
		names = append(names, mapping.To)
	}
	if names == nil {
		names = layout.Names()
	}
	rows := make([]canvas.Field, len(names))
	for i, name := range names {
		rows[i] = canvas.Field{Name: name, In: true, Input: input}
		if at := layout.Index(name); at >= 0 {
			rows[i].Type = layout[at].Type.Kind.String()
		}
	}
	return rows
}

func mappingsOf(object *dataflow.Object, input string) []dataflow.Mapping {
	return slices.DeleteFunc(slices.Clone(object.Map), func(m dataflow.Mapping) bool { return m.Input != input })
}
