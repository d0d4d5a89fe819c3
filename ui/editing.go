package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/properties"
)

func (e *editor) hasObjects() bool         { return len(e.flow().Objects) > 0 }
func (e *editor) hasObjectsSelected() bool { return len(e.view.Board.Selected()) > 0 }
func (e *editor) hasOneSelected() bool     { return e.selected() != "" }

func (e *editor) hasSelection() bool {
	_, isLink := e.view.Board.SelectedLink()
	return isLink || e.hasObjectsSelected()
}

// selected returns the selected object, if there is just one.
func (e *editor) selected() string {
	if names := e.view.Board.Selected(); len(names) == 1 {
		return names[0]
	}
	return ""
}

func (e *editor) names() []string {
	var names []string
	for _, object := range e.flow().Objects {
		names = append(names, object.Name)
	}
	return names
}

func (e *editor) selectedOrAll() []string {
	if e.hasObjectsSelected() {
		return e.view.Board.Selected()
	}
	return e.names()
}

func (e *editor) selectAll() { e.view.Board.Select(e.names()...) }

// selectNext moves the selection along the flow's objects, and round.
func (e *editor) selectNext(step int) {
	names := e.names()
	at := slices.Index(names, e.selected())
	if at < 0 && step < 0 {
		at = 0
	}
	e.reveal(names[(at+step+len(names))%len(names)])
}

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
	hasGroups := len(kind.Ports(nil, &dataflow.Object{}).Groups) > 0 // which are set up on the canvas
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
	board, inputs := e.view.Board, kind.Ports(nil, &dataflow.Object{}).Inputs
	follows := from.Object != "" && len(inputs) > 0
	wanted := board.Camera.Origin.Add(canvas.Point{X: 2 * canvas.Grid, Y: 2 * canvas.Grid})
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

func (e *editor) editProperties(object string) {
	properties.Show(e.designer.window, e.placed(), e.options(), object, func(edited *dataflow.Flow) {
		edited, name := e.namedAfterFile(edited, object)
		e.committer("Properties")(edited)
		if name != object {
			e.view.Board.Select(name)
		}
	})
}

// namedAfterFile renames an object that has just got a file to read, unless the user has named it.
func (e *editor) namedAfterFile(edited *dataflow.Flow, object string) (*dataflow.Flow, string) {
	kind, path := e.kindOf(object), edited.Object(object).Settings.Get("path")
	hasFirstName := strings.TrimRight(object, " 0123456789") == shortTitle(kind)
	if !hasFirstName || isEnd(kind) || path.Text == "" || component.HasParameter(path.Text) || path.Equal(e.flow().Object(object).Settings.Get("path")) {
		return edited, object
	}
	file := strings.TrimSuffix(filepath.Base(path.Text), ".gz")
	stem := strings.Trim(strings.NewReplacer("*", "", "?", "").Replace(strings.TrimSuffix(file, filepath.Ext(file))), " -_.")
	name := edited.UniqueName(cmp.Or(stem, strings.Trim(filepath.Base(filepath.Dir(path.Text)), ".*"), object))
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
	properties.ShowFilled(e.designer.window, e.placed(), e.options(), e.selected(), e.committer("Properties"))
}

func (e *editor) editParameters() {
	properties.ShowParameters(e.designer.window, e.placed(), e.committer("Parameters"))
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
	return isLink && link.IsMapping() || e.hasOneSelected()
}

func (e *editor) renameSelection() {
	if link, isLink := e.view.Board.SelectedLink(); isLink {
		e.renameField(link.To)
		return
	}
	e.Rename(e.selected())
}

// Rename implements canvas.Owner.
func (e *editor) Rename(object string) {
	e.view.Edit(canvas.Anchor{Object: object}, func(text string) bool {
		name := strings.TrimSpace(text)
		if name == object {
			return true
		}
		flow, err := e.placed().Rename(object, name)
		if err != nil {
			e.Refused(err)
			return false
		}
		e.followRename(object, name)
		e.commit("Rename", flow)
		e.view.Board.Select(name)
		return true
	})
}

func (e *editor) delete() {
	switch link, isLink := e.view.Board.SelectedLink(); {
	case !isLink:
		e.commit("Delete", e.flow().Remove(e.view.Board.Selected()...))
	case link.IsMapping():
		e.commit("Delete", e.flow().UnmapField(link.To.Object, link.To.Port, link.To.Field))
	default:
		e.commit("Delete", e.flow().Unlink(link.To.Object, link.To.Port))
	}
}

func (e *editor) selection() *dataflow.Flow { return e.placed().Extract(e.view.Board.Selected()...) }

// copy writes whole paths, so that the objects find their files from any flow.
func (e *editor) copy() {
	e.designer.app.Clipboard().SetContent(string(withPaths(e.selection(), absoluteFrom(e.folder)).Bytes()))
}

func (e *editor) cut() {
	e.copy()
	e.commit("Cut", e.flow().Remove(e.view.Board.Selected()...))
}

func (e *editor) duplicate() { e.insert("Duplicate", e.selection()) }

func (e *editor) paste() {
	part, err := dataflow.ParsePart(e.designer.app.Clipboard().Content())
	if err != nil {
		e.Refused(err)
		return
	}
	if problems := job.Vet(part); len(problems) > 0 {
		e.Refused(fmt.Errorf("the objects on the clipboard cannot be pasted: %w", problems[0]))
		return
	}
	if e.doc.Path() != "" {
		part = withPaths(part, relativeWithin(e.folder))
	}
	e.insert("Paste", part)
}

// insert adds a copy of some objects: where they stood if that is in view, and lower until they cover no box.
func (e *editor) insert(edit string, part *dataflow.Flow) {
	board, copies := e.view.Board, canvas.NewBoard(e)
	copies.Show(diagramOf(part, e.job))
	area := copies.Extent()
	wanted := area.Min
	if view := board.Camera.Visible(); !view.Overlaps(area) {
		wanted = view.Min.Add(canvas.Point{X: 2 * canvas.Grid, Y: 2 * canvas.Grid})
	}
	shift := board.FreeArea(wanted, area.Size()).Sub(area.Min)
	flow, names := e.placed().Paste(part, int(shift.X), int(shift.Y))
	e.commit(edit, flow)
	e.reveal(names...)
}
