package ui

import (
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/properties"
)

// This file opens the dialogs of package properties, and commits what they return.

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
	if !hasFirstName || kind.IsEnd() || path.Text == "" || component.HasParameter(path.Text) || path.Equal(e.flow().Object(object).Settings.Get(key)) {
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
