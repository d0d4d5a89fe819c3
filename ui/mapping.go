package ui

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

// This file has the links that carry single fields.

// mapped returns the flow with one more field mapped. Whatever arrived before goes on arriving.
func (e *editor) mapped(link canvas.Link) (*dataflow.Flow, error) {
	flow, from, target, input := e.flow(), portOf(link.From), e.flow().Object(link.To.Object), link.To.Port
	ports := e.ports(target.Name)
	main := trunkOf(ports, input)
	trunk, isLinked := target.Link(main)
	mappings, err := e.spelledOut(target.Name, input)
	if err != nil {
		return nil, err
	}
	for _, mapping := range target.Map { // all that share the link
		if mapping.Input != input && trunkOf(ports, mapping.Input) == main {
			mappings = append(mappings, mapping)
		}
	}
	added := dataflow.Mapping{To: link.To.Field, Field: link.From.Field, Input: input}
	switch {
	case !isLinked:
		trunk.From = from
	case trunk.From == from:
	case standsBeside(flow, from, trunk.From), e.isAbove(from, trunk.From):
		added.From = from
	case standsBeside(flow, trunk.From, from), e.isAbove(trunk.From, from): // a constant or a parent was mapped first, and the records come now
		for i := range mappings {
			mappings[i].From = cmp.Or(mappings[i].From, trunk.From)
		}
		trunk.From = from
	default:
		return nil, fmt.Errorf("%s gets its records from %s; to add the fields of %s, join the two", target.Name, trunk.From, from)
	}
	if added.To == "" {
		added.To = nameFor(added, mappings, ports)
	}
	for _, mapping := range mappings { // a field keeps the map type that it has, here or in the other groups
		if mapping.To == added.To && slices.Contains(alike(ports, input), mapping.Input) {
			added.Carries = mapping.Carries
			break
		}
	}
	flow, err = flow.Link(trunk.From, target.Name, main)
	for _, mapping := range append(mappings, added) {
		if err == nil {
			flow, err = flow.MapField(target.Name, mapping)
		}
	}
	return flow, err
}

// spelledOut returns the map of an input or, where every field arrives, the map that does the same.
func (e *editor) spelledOut(object, input string) ([]dataflow.Mapping, error) {
	mappings := mappingsOf(e.flow().Object(object), input)
	link, isLinked := e.flow().Object(object).Link(input)
	if len(mappings) > 0 || !isLinked {
		return mappings, nil
	}
	if e.job == nil || affected(e.job.Flow, e.flow())(link.From.Object) || !e.job.Object(link.From.Object).Output(link.From.Output).Known {
		return nil, fmt.Errorf("the fields of %s are not known yet", link.From)
	}
	for _, field := range e.job.Object(link.From.Object).Output(link.From.Output).Layout {
		mappings = append(mappings, dataflow.Mapping{To: field.Name, Field: field.Name, Input: input})
	}
	return mappings, nil
}

// nameFor names a field that was let go on a whole input: as it is called, unless another has that name.
// A group always gets a new field, so that it can have both the name and the value of one.
// Where each group makes fields of its own, its first is named after it.
func nameFor(added dataflow.Mapping, mappings []dataflow.Mapping, ports component.Ports) string {
	isGroup := slices.Contains(ports.Groups, added.Input)
	ownFields := isGroup && !ports.Stacked
	var others column.Layout
	for _, mapping := range mappings {
		isSame := mapping.From == added.From && mapping.Field == added.Field
		if ownFields || mapping.Input == added.Input && (isGroup || !isSame) {
			others = append(others, column.Field{Name: mapping.To})
		}
	}
	switch {
	case !ownFields:
		return others.UnusedName(added.Field)
	case others.Index(added.Input) < 0:
		return added.Input
	}
	return others.UnusedName(added.Input + "_" + added.Field)
}

// standsBeside reports whether a port has no input, or leads back to the trunk, through record-level objects alone.
func standsBeside(flow *dataflow.Flow, port, trunk dataflow.Port) bool {
	for port != trunk {
		object := flow.Object(port.Object)
		if object == nil || port.Output != "" || !component.Find(object.Kind).RecordLevel {
			return false
		}
		link, isLinked := object.Link(component.Find(object.Kind).Inputs[0])
		if !isLinked {
			break
		}
		port = link.From
	}
	return true
}

func (e *editor) hasMappedLinkSelected() bool {
	link, isLink := e.view.Board.SelectedLink()
	object := e.flow().Object(link.To.Object)
	return isLink && object != nil && len(mappingsOf(object, link.To.Port)) > 0 && !slices.Contains(e.ports(object.Name).Groups, link.To.Port)
}

func (e *editor) linkAllFields() {
	link, _ := e.view.Board.SelectedLink()
	e.commit("Link All Fields", e.flow().UnmapAll(link.To.Object, link.To.Port))
}

// carriesName is the map type of a mapping that brings a field's name in place of its value.
const carriesName = "name"

func (e *editor) selectedMapping() (object string, mapping dataflow.Mapping, ok bool) {
	link, _ := e.view.Board.SelectedLink()
	if target := e.flow().Object(link.To.Object); target != nil {
		mapping, ok = mappingTo(target, link.To.Port, link.To.Field)
	}
	return link.To.Object, mapping, ok
}

func (e *editor) hasMappingSelected() bool {
	_, _, ok := e.selectedMapping()
	return ok
}

// mapTypeCommands choose what the selected mapping carries.
func (e *editor) mapTypeCommands() []*command {
	choice := func(label, carries string) *command {
		return &command{
			label: label,
			checked: func() bool {
				_, mapping, _ := e.selectedMapping()
				return (mapping.Carries == carriesName) == (carries == carriesName)
			},
			run: func() {
				object, mapping, _ := e.selectedMapping()
				mapping.Carries = carries
				if flow, err := e.flow().MapField(object, mapping); err == nil { // its ends stay, so it makes no cycle
					e.commit("Change Map Type", flow)
				}
			},
		}
	}
	return []*command{choice("Value", ""), choice("Field Name", carriesName)}
}

// trunkOf returns the input whose link feeds an input or a mapping group.
func trunkOf(ports component.Ports, input string) string {
	if len(ports.Inputs) == 0 || slices.Contains(ports.Inputs, input) || input != "" && input == ports.Spare {
		return input
	}
	return ports.Inputs[0]
}

// alike returns an input with those whose fields are the same as its own, name for name.
func alike(ports component.Ports, input string) []string {
	if ports.Stacked && slices.Contains(ports.Groups, input) {
		return ports.Groups
	}
	return []string{input}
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
