package ui

import (
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
)

// withNew returns the flow with a new object, and the name that it got.
func (e *editor) withNew(kind *component.Kind, at canvas.Point) (*dataflow.Flow, string) {
	name := shortTitle(kind)
	if kind.Group == component.Destinations {
		name = "Output"
	}
	hasGroups := len(firstPorts(kind).Groups) > 0 // which are set up on the canvas
	return e.placed().Add(name, kind.Name, dataflow.Place{X: int(at.X), Y: int(at.Y), Expanded: hasGroups})
}

func (e *editor) addAt(kind *component.Kind, at canvas.Point) {
	flow, name := e.withNew(kind, at)
	e.commit("Add", flow)
	e.view.Board.Select(name)
	e.view.TakeFocus()
}

// addNearby adds an object where there is room: after the selected one and
// linked to it if that can be, and otherwise at the left of the view.
func (e *editor) addNearby(kind *component.Kind) {
	var from dataflow.Port
	if e.canWrite() {
		outputs, read := e.handedOn(e.selected()), readPorts(e.flow())
		from = dataflow.Port{Object: e.selected(), Output: outputs[0]}
		free := slices.IndexFunc(outputs, func(output string) bool { return !read[dataflow.Port{Object: from.Object, Output: output}] })
		if from.Output != "" && free >= 0 { // without a main output, each is linked in turn
			from.Output = outputs[free]
		}
	}
	e.addAfter(from, kind)
}

// addAfter adds an object that reads a port, if it names one and the kind has an input.
func (e *editor) addAfter(from dataflow.Port, kind *component.Kind) {
	board, inputs := e.view.Board, firstPorts(kind).Inputs
	follows := from.Object != "" && len(inputs) > 0
	wanted := e.cornerOfView()
	if follows {
		wanted = board.Bounds(from.Object).Min.Add(canvas.Point{X: canvas.ColumnStep})
	}
	flow, name := e.withNew(kind, board.FreePlace(wanted))
	if follows {
		flow, _ = flow.Link(from, name, inputs[0]) // a new object is in no cycle
		flow = e.showingFields(flow, canvas.Link{From: anchorOf(from, ""), To: canvas.Anchor{Object: name}})
	}
	e.commit("Add", flow)
	e.reveal(name)
	e.view.TakeFocus()
}

// canWrite reports whether one object is selected that hands records on.
func (e *editor) canWrite() bool {
	return e.hasOneSelected() && e.flow().Object(e.selected()) != nil && len(e.handedOn(e.selected())) > 0
}

// writeCommands offer the destinations for the selected object's main output, and
// then for each collection or, without a main output, for each of the others.
func (e *editor) writeCommands() (list []*command) {
	name := e.selected()
	outputs := e.handedOn(name)
	if outputs[0] == "" {
		if list, outputs = e.destinationCommands(dataflow.Port{Object: name}), e.collections(name); len(outputs) > 0 {
			list = append(list, nil)
		}
	}
	for _, output := range outputs {
		list = append(list, &command{label: output, children: func() []*command { return e.destinationCommands(dataflow.Port{Object: name, Output: output}) }})
	}
	return list
}

func (e *editor) destinationCommands(from dataflow.Port) []*command {
	return kindCommands(component.Destinations, func(kind *component.Kind) {
		e.addAfter(from, kind)
		e.editProperties(e.selected())
	})
}

// addObject adds an object without a drag, to a new flow if none is open.
func (d *designer) addObject(kind *component.Kind) {
	if d.current == nil {
		d.newFlow()
	}
	d.current.addNearby(kind)
}
