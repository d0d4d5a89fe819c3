package ui

import (
	"errors"
	"fmt"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// CanLink implements canvas.Owner.
func (e *editor) CanLink(link canvas.Link) error {
	_, err := e.linked(link)
	return asSentence(err)
}

// Link implements canvas.Owner.
func (e *editor) Link(link canvas.Link) {
	flow, err := e.linked(link)
	if err != nil {
		e.Refused(err)
		return
	}
	e.commit("Link", e.showingFields(flow, link))
}

// showingFields expands the start of a link into open mapping groups, whose fields are needed next.
func (e *editor) showingFields(flow *dataflow.Flow, link canvas.Link) *dataflow.Flow {
	target := flow.Object(link.To.Object)
	if !flow.Canvas[target.Name].Expanded || flow.Canvas[link.From.Object].Expanded || len(portsOf(target, e.job).Groups) == 0 {
		return flow
	}
	return e.withExpanded(flow.WithPlaces(e.laidOut), true, link.From.Object)
}

// OpenLink implements canvas.Owner.
func (e *editor) OpenLink(link canvas.Link) {
	if link.IsMapping() {
		e.renameMapped(link.To)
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
	case len(e.ports(to.Object).Inputs) == 0 && canTransform(e.kindOf(to.Object)):
		return nil, fmt.Errorf("%s is a source, and takes no input until you right-click it and choose Transformation", to.Object)
	case len(e.ports(to.Object).Inputs) == 0 && e.kindOf(to.Object).Group == component.Sources:
		return nil, fmt.Errorf("%s is a source, and takes no input", to.Object)
	case len(e.ports(to.Object).Inputs) == 0:
		return nil, fmt.Errorf("%s has no input", to.Object)
	case !slices.Contains(e.handedOn(from.Object), from.Port) && from.Port != component.ErrorsOutput:
		return nil, fmt.Errorf("%s hands nothing on", from.Object)
	case from.Field != "":
		return e.mapped(link)
	case to.Field != "":
		return nil, errors.New("a field is fed by another field; expand the object to see its fields")
	case slices.Contains(e.ports(to.Object).Groups, to.Port):
		return nil, fmt.Errorf("a mapping group takes single fields; expand %s, and drag one of its fields here", from.Object)
	}
	return e.flow().UnmapAll(to.Object, to.Port).Link(portOf(from), to.Object, to.Port)
}

// linkCommands offers, for each input of the selected object, the outputs that could feed it.
func (e *editor) linkCommands() []*command {
	target := e.selected()
	sources := func(input string) []*command {
		var list []*command
		for _, name := range e.names() {
			for _, output := range e.handedOn(name) {
				if port := (dataflow.Port{Object: name, Output: output}); name != target {
					link := canvas.Link{From: anchorOf(port, ""), To: canvas.Anchor{Object: target, Port: input}}
					list = append(list, &command{label: port.String(), run: func() { e.Link(link) }})
				}
			}
		}
		return list
	}
	ports := e.ports(target)
	inputs := ports.Inputs
	if ports.Spare != "" {
		inputs = append(slices.Clip(inputs), ports.Spare)
	}
	if slices.Equal(inputs, []string{""}) {
		return sources("")
	}
	var list []*command
	for _, input := range inputs {
		list = append(list, &command{label: input, children: func() []*command { return sources(input) }})
	}
	return list
}

func (e *editor) takesInput() bool {
	name := e.selected()
	return e.flow().Object(name) != nil && len(e.ports(name).Inputs) > 0 && len(e.flow().Objects) > 1
}

func asSentence(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(kit.Sentence(err.Error()))
}
