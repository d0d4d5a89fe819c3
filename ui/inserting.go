package ui

import (
	"errors"
	"fmt"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
)

// This file puts an object in the middle of a link.

// addInto adds an object in the middle of a link.
func (e *editor) addInto(link canvas.Link, kind *component.Kind, at canvas.Point) {
	flow, name := e.withNew(kind, at)
	e.insertIn(flow, name, link)
}

// refusesKind returns a test of whether a new object could stand in a link.
func (e *editor) refusesKind(kind *component.Kind) func(canvas.Link) error {
	return func(link canvas.Link) error {
		flow, name := e.withNew(kind, canvas.Point{})
		_, err := e.inserted(flow, name, link)
		return asSentence(err)
	}
}

// CanInsert implements canvas.Owner.
func (e *editor) CanInsert(object string, link canvas.Link) error {
	_, err := e.inserted(e.flow(), object, link)
	return asSentence(err)
}

// Insert implements canvas.Owner.
func (e *editor) Insert(object string, link canvas.Link, at canvas.Point) {
	e.insertIn(movedTo(e.placed(), map[string]canvas.Point{object: at}), object, link)
}

func (e *editor) insertIn(flow *dataflow.Flow, object string, link canvas.Link) {
	flow, err := e.inserted(flow, object, link)
	if err != nil {
		e.draw()
		e.Refused(err)
		return
	}
	e.commit("Insert", e.withRoomFor(flow, object, link))
	e.reveal(object)
	e.view.TakeFocus()
}

// inserted returns the flow with an unlinked object in the middle of a link, or why that cannot be.
func (e *editor) inserted(flow *dataflow.Flow, name string, link canvas.Link) (*dataflow.Flow, error) {
	object, target := flow.Object(name), flow.Object(link.To.Object)
	if object == nil || target == nil {
		return nil, errors.New("the object is gone")
	}
	kind, ports := component.Find(object.Kind), portsOf(object, e.job)
	if len(ports.Inputs) == 0 {
		return nil, fmt.Errorf("%s has no input, so it cannot stand in a link", name)
	} else if kind.IsEnd() || len(ports.Results()) == 0 {
		return nil, fmt.Errorf("%s hands nothing on, so it cannot stand in a link", name)
	}
	for _, mapping := range target.Map {
		isOnLink := trunkOf(e.ports(target.Name), mapping.Input) == link.To.Port && mapping.From.Object == ""
		if isOnLink && (!handsOn(object, mapping.Field) || e.holder(link.From, mapping.Field) != link.From.Port) {
			return nil, fmt.Errorf("the link maps %s, which %s would not hand on; choose Link All Fields on it first", mapping.Field, name)
		}
	}
	edited, err := flow.Link(portOf(link.From), name, ports.Inputs[0])
	if err == nil {
		edited, err = edited.Link(dataflow.Port{Object: name, Output: ports.Outputs[0]}, target.Name, link.To.Port)
	}
	if err != nil {
		return nil, err
	}
	for _, reader := range edited.Objects {
		for _, mapping := range reader.Map {
			if e.isBeside(flow, reader.Name, mapping) && !e.isBeside(edited, reader.Name, mapping) {
				return nil, fmt.Errorf("%s maps %s from %s, which would no longer stand beside its link", reader.Name, mapping.Field, mapping.From)
			}
		}
	}
	return edited, nil
}

// holder returns the output that has a field which a link from a port can map: its own or, for a collection, an ancestor.
func (e *editor) holder(from canvas.Anchor, field string) string {
	if e.job == nil || e.job.Object(from.Object) == nil {
		return from.Port
	}
	return e.job.Object(from.Object).Holder(from.Port, field)
}

// isBeside reports whether a mapping comes from an object that may stand beside its link.
func (e *editor) isBeside(flow *dataflow.Flow, reader string, mapping dataflow.Mapping) bool {
	if mapping.From.Object == "" {
		return false
	}
	trunk, _ := flow.Object(reader).Link(trunkOf(portsOf(flow.Object(reader), e.job), mapping.Input))
	return standsBeside(flow, mapping.From, trunk.From) || e.isAbove(mapping.From, trunk.From)
}

// handsOn reports whether an object is sure to hand on a field that arrives.
func handsOn(object *dataflow.Object, field string) bool {
	kind, layout := component.Find(object.Kind), object.Settings.Get(component.LayoutSetting.Key).Items
	isNewRename := kind.Name == renameKind && len(object.Settings.Entries) == 0 // whose new names the map will follow
	return (kind.HandsOnFields || isNewRename) &&
		(len(layout) == 0 || slices.ContainsFunc(layout, func(row dataflow.Value) bool { return row.Get("name").Text == field }))
}
