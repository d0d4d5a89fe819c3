package ui

import (
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/properties"
)

func (e *editor) kindOf(object string) *component.Kind {
	return component.Find(e.flow().Object(object).Kind)
}

func (e *editor) ports(object string) component.Ports { return portsOf(e.flow().Object(object), e.job) }

// handedOn lists the outputs of an object that take links, besides its errors.
func (e *editor) handedOn(object string) []string {
	if isEnd(e.kindOf(object)) {
		return nil
	}
	return slices.Concat(e.ports(object).Results(), e.collections(object))
}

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

// Open implements canvas.Owner: it shows the flow that an object calls, or else its wizard.
func (e *editor) Open(object string) {
	if e.calls(object) {
		e.enter(object)
		return
	}
	e.editProperties(object)
}

func (e *editor) canOpen() bool {
	_, isNote := e.selectedNote()
	return isNote || e.hasOneSelected()
}

func (e *editor) openSelection() {
	if index, isNote := e.selectedNote(); isNote {
		e.EditNote(index)
		return
	}
	e.editProperties(e.selected())
}

func (e *editor) editProperties(object string) { e.editSetting(object, "") }

// editSetting opens an object's wizard, at a setting if it names one.
func (e *editor) editSetting(object, setting string) {
	pending := properties.ShowAt(e.designer.window, e.placed(), e.setup(), object, setting, func(edited *dataflow.Flow) {
		edited, name := e.namedAfterFile(edited, object)
		if !edited.SameWork(e.flow()) { // OK without a change is no step, and places nothing
			e.commitAndFollow("Properties", e.withNewPlaced(edited, name), object)
		}
		if name != object {
			e.view.Board.Select(name)
		}
	})
	e.keepPending(pending, e.placed())
}

// namedAfterFile renames an object that has just got a file or a table to read, unless the user has named it.
func (e *editor) namedAfterFile(edited *dataflow.Flow, object string) (*dataflow.Flow, string) {
	kind, key, nameOf := e.kindOf(object), "path", func(path string) string { return nameAfter(path, object) }
	if kind.Name == tableSource {
		key, nameOf = "table", func(table string) string { return strings.ReplaceAll(table, "/", " ") }
	}
	path := edited.Object(object).Settings.Get(key)
	hasFirstName := strings.TrimRight(object, " 0123456789") == shortTitle(kind)
	if !hasFirstName || isEnd(kind) || path.Text == "" || component.HasParameter(path.Text) || path.Equal(e.flow().Object(object).Settings.Get(key)) {
		return edited, object
	}
	name := edited.UniqueName(nameOf(path.Text))
	renamed, err := edited.Rename(object, name)
	if err != nil {
		return edited, object
	}
	e.followRename(object, name)
	return renamed, name
}

// followRename is for what names an object outside the document.
func (e *editor) followRename(object, to string) {
	if e.previewed.Object == object {
		e.previewed.Object = to
	}
	for _, inner := range e.designer.editors {
		if c := inner.call; c != nil && c.editor == e && c.object == object {
			c.object = to
		}
	}
}

func (e *editor) canFill() bool {
	object := e.flow().Object(e.selected())
	return object != nil && properties.CanFill(object)
}

func (e *editor) fill() {
	properties.ShowFilled(e.designer.window, e.placed(), e.setup(), e.selected(), e.committer("Properties"))
}

func (e *editor) editParameters() {
	e.keepPending(properties.ShowParameters(e.designer.window, e.placed(), e.committer("Parameters")), e.placed())
}

// committer returns the end of a dialog. OK without a change is no step, and places nothing.
func (e *editor) committer(edit string) func(*dataflow.Flow) {
	return func(edited *dataflow.Flow) {
		if !edited.SameWork(e.flow()) {
			e.commit(edit, edited)
		}
	}
}

func (e *editor) canRename() bool {
	link, isLink := e.view.Board.SelectedLink()
	return isLink && link.IsMapping() || e.canOpen()
}

// renamed words what Rename would rename, where that is not plain.
func (e *editor) renamed() string {
	if _, isField := e.view.Board.SelectedField(); isField {
		return "Field"
	}
	return ""
}

func (e *editor) renameSelection() {
	board := e.view.Board
	if link, isLink := board.SelectedLink(); isLink {
		e.renameMapped(link.To)
	} else if field, isField := board.SelectedField(); isField {
		e.renameField(field)
	} else if index, isNote := e.selectedNote(); isNote {
		e.EditNote(index)
	} else {
		e.Rename(e.selected())
	}
}

// Rename implements canvas.Owner.
func (e *editor) Rename(object string) {
	e.editName(canvas.FieldAt{Anchor: canvas.Anchor{Object: object}}, object, func(name string) error {
		flow, err := e.placed().Rename(object, name)
		if err == nil {
			e.followRename(object, name)
			e.commit("Rename", flow)
			e.view.Board.Select(name)
		}
		return err
	})
}

// remove removes the selected objects and notes.
func (e *editor) remove(edit string) {
	flow := e.flow().Remove(e.view.Board.Selected()...).WithNotes(e.notes(false))
	e.view.Board.Select()
	e.commit(edit, flow)
}

func (e *editor) delete() {
	switch link, isLink := e.view.Board.SelectedLink(); {
	case !isLink:
		e.remove("Delete")
	case link.IsMapping():
		e.commit("Delete", e.flow().UnmapField(link.To.Object, link.To.Port, link.To.Field))
	default:
		e.commit("Delete", e.flow().Unlink(link.To.Object, link.To.Port))
	}
}
