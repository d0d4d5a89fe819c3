package ui

import (
	"cmp"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview/act"
	"sluice/properties"
	"sluice/ui/kit"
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
	if isEnd(kind) {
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

// isEnd reports whether a kind's records leave the flow, so that its main output takes no link.
func isEnd(kind *component.Kind) bool {
	return kind.Group == component.Destinations || kind.Name == component.SubflowOutput
}

// trunkOf returns the input whose link feeds an input or a mapping group.
func trunkOf(ports component.Ports, input string) string {
	if len(ports.Inputs) == 0 || slices.Contains(ports.Inputs, input) || input != "" && input == ports.Spare {
		return input
	}
	return ports.Inputs[0]
}

// describe words a problem for the window, where a setting goes by its label. The kind may be nil.
func describe(problem job.Problem, kind *component.Kind) string {
	if kind != nil && problem.Inside == "" {
		for _, setting := range slices.Concat(kind.Settings, component.GeneralSettings, []component.Setting{component.LayoutSetting}) {
			if setting.Key == problem.Setting {
				return setting.Label + ": " + problem.Cause
			}
		}
	}
	if problem.Inside == "" && (problem.Setting == "from" || problem.Setting == "map") {
		return kit.Sentence(problem.Cause)
	}
	return kit.Sentence(problem.Detail())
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

// fieldRows lists an object's fields. With one input, a field that passes through is one row with
// a port on each side. Several inputs get a section each, as do groups and the named outputs that are read.
func fieldRows(object *dataflow.Object, ports component.Ports, found *job.Object, read map[dataflow.Port]bool) []canvas.Field {
	var rows []canvas.Field
	sections := len(ports.Inputs)+len(ports.Groups) > 1
	for _, input := range ports.Inputs {
		if len(ports.Groups) > 0 && len(mappingsOf(object, input)) == 0 { // the groups show what matters of it
			continue
		}
		arriving := arrivingFields(object, input, found.Input(input).Layout)
		if component.Find(object.Kind).KeepsFields { // its layout applies to what arrives
			for _, row := range object.Settings.Get(component.LayoutSetting.Key).Items {
				if name := row.Get("name").Text; name != "" && !slices.ContainsFunc(arriving, func(f canvas.Field) bool { return f.Name == name }) {
					arriving = append(arriving, canvas.Field{Name: name, In: true, Input: input, Vacant: true})
				}
			}
		}
		if sections && len(arriving) > 0 {
			rows = append(rows, canvas.Field{Name: cmp.Or(input, "input"), Heading: true})
		}
		rows = append(rows, arriving...)
	}
	for _, group := range ports.Groups {
		rows = append(rows, groupRows(object, ports, group, found.Input(group).Layout)...)
	}
	for _, output := range ports.Outputs {
		if output == "" && isEnd(component.Find(object.Kind)) || output != "" && !read[dataflow.Port{Object: object.Name, Output: output}] {
			continue
		}
		leaving, apart := found.Output(output).Layout, sections || output != ""
		if apart && len(leaving) > 0 {
			rows = append(rows, canvas.Field{Name: cmp.Or(output, "output"), Heading: true})
		}
		for _, field := range leaving {
			i := slices.IndexFunc(rows, func(row canvas.Field) bool { return row.Name == field.Name })
			if apart || i < 0 {
				i, rows = len(rows), append(rows, canvas.Field{Name: field.Name})
			}
			rows[i].Type, rows[i].Out, rows[i].Output = field.Type.Kind.String(), true, output
		}
		if !apart {
			rows = leavingFirst(rows, leaving)
		}
	}
	return rows
}

// leavingFirst puts the fields that are handed on in their order, above those that only arrive.
func leavingFirst(rows []canvas.Field, leaving column.Layout) []canvas.Field {
	place := func(row canvas.Field) uint { return uint(leaving.Index(row.Name)) } // -1 comes last
	slices.SortStableFunc(rows, func(a, b canvas.Field) int { return cmp.Compare(place(a), place(b)) })
	if first := slices.IndexFunc(rows, func(row canvas.Field) bool { return !row.Out }); first > 0 {
		return slices.Insert(rows, first, canvas.Field{Name: "not handed on", Heading: true})
	}
	return rows
}

// groupRows lists a mapping group. Where groups are stacked, each has a row for every field that any has.
func groupRows(object *dataflow.Object, ports component.Ports, group string, layout column.Layout) []canvas.Field {
	rows := []canvas.Field{{Name: group, Heading: true, In: true, Input: group}}
	var listed []string
	for _, mapping := range object.Map {
		if !slices.Contains(alike(ports, group), mapping.Input) || slices.Contains(listed, mapping.To) {
			continue
		}
		_, isFed := mappingTo(object, group, mapping.To)
		row := arrivingField(mapping.To, group, layout)
		row.Vacant = !isFed
		rows, listed = append(rows, row), append(listed, mapping.To)
	}
	return rows
}

// alike returns an input with those whose fields are the same as its own, name for name.
func alike(ports component.Ports, input string) []string {
	if ports.Stacked && slices.Contains(ports.Groups, input) {
		return ports.Groups
	}
	return []string{input}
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
		rows[i] = arrivingField(name, input, layout)
	}
	return rows
}

func arrivingField(name, input string, layout column.Layout) canvas.Field {
	row := canvas.Field{Name: name, In: true, Input: input}
	if at := layout.Index(name); at >= 0 {
		row.Type = layout[at].Type.Kind.String()
	}
	return row
}

func mappingTo(object *dataflow.Object, input, field string) (dataflow.Mapping, bool) {
	if i := slices.IndexFunc(object.Map, func(m dataflow.Mapping) bool { return m.Input == input && m.To == field }); i >= 0 {
		return object.Map[i], true
	}
	return dataflow.Mapping{}, false
}

func mappingsOf(object *dataflow.Object, input string) []dataflow.Mapping {
	return slices.DeleteFunc(slices.Clone(object.Map), func(m dataflow.Mapping) bool { return m.Input != input })
}
