package ui

import (
	"cmp"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview/act"
	"sluice/properties"
)

// portsOf returns an object's ports: those that the last check found, which may
// come from a file, for as long as they hold, and otherwise those of its settings.
func portsOf(object *dataflow.Object, checked *job.Job) component.Ports {
	ports := component.Find(object.Kind).Ports(nil, object)
	if checked == nil || ports.Spare != "" { // such inputs follow the links
		return ports
	}
	if was := checked.Flow.Object(object.Name); was != nil && was.Kind == object.Kind && was.Settings.Equal(object.Settings) {
		return checked.Object(object.Name).Ports
	}
	return ports
}

// diagramOf returns what the canvas shows of a flow. Fields and problems come
// from its last check, which may be nil. The editor lets in no unknown kind.
func diagramOf(flow *dataflow.Flow, checked *job.Job) canvas.Diagram {
	diagram, read := canvas.Diagram{ByName: map[canvas.Anchor]bool{}}, readPorts(flow)
	for _, object := range flow.Objects {
		found, ports := &job.Object{}, portsOf(object, checked)
		if checked != nil {
			found = cmp.Or(checked.Object(object.Name), found)
		}
		box := boxOf(object, flow.Canvas[object.Name], ports, found)
		if box.Expanded {
			box.Fields = withTrees(fieldRows(object, ports, found, read), found)
		}
		for _, collection := range found.Collections {
			isRow := slices.ContainsFunc(box.Fields, func(row canvas.Field) bool { return row.Output == collection.Name })
			if !isRow && read[dataflow.Port{Object: object.Name, Output: collection.Name}] {
				box.Outputs = append(slices.Clip(box.Outputs), collection.Name)
			}
		}
		for _, mapping := range object.Map {
			diagram.ByName[canvas.Anchor{Object: object.Name, Port: mapping.Input, Field: mapping.To}] = mapping.Carries == carriesName
		}
		diagram.Boxes, diagram.Links = append(diagram.Boxes, box), append(diagram.Links, linksInto(object, ports)...)
	}
	for _, note := range flow.Notes {
		diagram.Notes = append(diagram.Notes, canvas.Note{Text: note.Text, Area: areaOf(note)})
	}
	for _, group := range flow.Groups {
		diagram.Groups = append(diagram.Groups, canvas.Group{Title: group.Title, Objects: group.Objects})
	}
	for i, link := range diagram.Links {
		if checked != nil && link.IsMapping() && checked.Object(link.From.Object) != nil {
			diagram.Links[i].From.Port = checked.Object(link.From.Object).Holder(link.From.Port, link.From.Field)
		}
	}
	return diagram
}

func readPorts(flow *dataflow.Flow) map[dataflow.Port]bool {
	read := map[dataflow.Port]bool{}
	for _, object := range flow.Objects {
		for _, port := range object.Sources() {
			read[port] = true
		}
	}
	return read
}

func boxOf(object *dataflow.Object, place dataflow.Place, ports component.Ports, found *job.Object) canvas.Box {
	kind := component.Find(object.Kind)
	box := canvas.Box{
		Name: object.Name, Icon: kind.Name, Tone: properties.ToneWith(kind, ports), Summary: kind.Summary(object.Settings), Phase: found.Phase,
		At: pointOf(place), Expanded: place.Expanded, Inputs: ports.Inputs, Groups: ports.Groups, Outputs: ports.Outputs, Mild: true,
		Comments: strings.TrimSpace(object.Settings.Get(commentsKey).Text), Pinned: act.HasPins(object),
	}
	if len(object.From) >= len(ports.Inputs) {
		box.Spare = ports.Spare
	}
	if kind.IsEnd() {
		box.Outputs = box.Outputs[1:]
	} else if ports.Outputs[0] != "" {
		box.Leading = len(ports.Results())
	}
	for _, problem := range found.Problems {
		box.Problems = append(box.Problems, describe(problem, kind))
		box.Mild = box.Mild && problem.Level == component.Notice
	}
	return box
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

func linksInto(object *dataflow.Object, ports component.Ports) []canvas.Link {
	var links []canvas.Link
	for _, mapping := range object.Map {
		link, _ := object.Link(trunkOf(ports, mapping.Input))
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
