package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

// CanLink implements canvas.Owner.
func (e *editor) CanLink(link canvas.Link) error {
	if _, err := e.linked(link); err != nil {
		return errors.New(sentence(err.Error()))
	}
	return nil
}

// Link implements canvas.Owner.
func (e *editor) Link(link canvas.Link) {
	flow, err := e.linked(link)
	if err != nil {
		e.Refused(err)
		return
	}
	e.commit("Link", flow)
}

// OpenLink implements canvas.Owner.
func (e *editor) OpenLink(link canvas.Link) {
	if link.IsMapping() {
		e.renameField(link.To)
		return
	}
	e.preview(portOf(link.From))
}

// linked returns the flow with a link that was drawn, or why it cannot be.
func (e *editor) linked(link canvas.Link) (*dataflow.Flow, error) {
	from, to := link.From, link.To
	switch {
	case e.flow().Object(from.Object) == nil || e.flow().Object(to.Object) == nil:
		return nil, errors.New("the object is gone")
	case len(e.kindOf(to.Object).Inputs) == 0:
		return nil, fmt.Errorf("%s is a source, and takes no input", to.Object)
	case e.kindOf(from.Object).Group == component.Destinations && from.Port == "":
		return nil, fmt.Errorf("%s is a destination, and hands nothing on", from.Object)
	case from.Field != "":
		return e.mapped(link)
	case to.Field != "":
		return nil, errors.New("a field is fed by another field; expand the object to see its fields")
	}
	return e.flow().UnmapAll(to.Object, to.Port).Link(portOf(from), to.Object, to.Port)
}

// mapped returns the flow with one more field mapped. Whatever arrived before goes on arriving.
func (e *editor) mapped(link canvas.Link) (*dataflow.Flow, error) {
	flow, from, target, input := e.flow(), portOf(link.From), link.To.Object, link.To.Port
	trunk, isLinked := flow.Object(target).Link(input)
	mappings, err := e.spelledOut(target, input)
	if err != nil {
		return nil, err
	}
	added := dataflow.Mapping{To: link.To.Field, Field: link.From.Field, Input: input}
	switch {
	case !isLinked:
		trunk.From = from
	case trunk.From == from:
	case standsBeside(flow, from, trunk.From):
		added.From = from
	case standsBeside(flow, trunk.From, from): // a constant was mapped first, and the records come now
		for i := range mappings {
			mappings[i].From = cmp.Or(mappings[i].From, trunk.From)
		}
		trunk.From = from
	default:
		return nil, fmt.Errorf("%s gets its records from %s; to add the fields of %s, join the two", target, trunk.From, from)
	}
	if added.To == "" {
		added.To = nameFor(added, mappings)
	}
	flow, err = flow.Link(trunk.From, target, input)
	for _, mapping := range append(mappings, added) {
		if err == nil {
			flow, err = flow.MapField(target, mapping)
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
func nameFor(added dataflow.Mapping, mappings []dataflow.Mapping) string {
	var others column.Layout
	for _, mapping := range mappings {
		if mapping.From != added.From || mapping.Field != added.Field {
			others = append(others, column.Field{Name: mapping.To})
		}
	}
	return others.UnusedName(added.Field)
}

// standsBeside reports whether a port has no input, or leads back to the trunk, through record-level objects alone.
func standsBeside(flow *dataflow.Flow, port, trunk dataflow.Port) bool {
	for port != trunk {
		object := flow.Object(port.Object)
		if object == nil || port.Output != "" || !component.Find(object.Kind).RecordLevel {
			return false
		}
		link, isLinked := object.Link("")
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
	return isLink && object != nil && len(mappingsOf(object, link.To.Port)) > 0
}

func (e *editor) linkAllFields() {
	link, _ := e.view.Board.SelectedLink()
	e.commit("Link All Fields", e.flow().UnmapAll(link.To.Object, link.To.Port))
}

// renameField changes the name under which a mapped field arrives.
func (e *editor) renameField(field canvas.Anchor) {
	e.view.Edit(field, func(text string) bool {
		flow, err := e.flow().RenameMapped(field.Object, field.Port, field.Field, strings.TrimSpace(text))
		if err != nil {
			e.Refused(err)
			return false
		}
		e.commit("Rename", flow)
		return true
	})
}

// linkCommands offers, for each input of the selected object, the outputs that could feed it.
func (e *editor) linkCommands() []*command {
	target := e.selected()
	sources := func(input string) []*command {
		var list []*command
		for _, name := range e.names() {
			if name != target && e.kindOf(name).Group != component.Destinations {
				link := canvas.Link{From: canvas.Anchor{Object: name}, To: canvas.Anchor{Object: target, Port: input}}
				list = append(list, &command{label: name, run: func() { e.Link(link) }})
			}
		}
		return list
	}
	inputs := e.kindOf(target).Inputs
	if slices.Equal(inputs, []string{""}) {
		return sources("")
	}
	var list []*command
	for _, input := range inputs {
		list = append(list, &command{label: sentence(input), children: func() []*command { return sources(input) }})
	}
	return list
}

func (e *editor) takesInput() bool {
	name := e.selected()
	return e.flow().Object(name) != nil && len(e.kindOf(name).Inputs) > 0 && len(e.flow().Objects) > 1
}
