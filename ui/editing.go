package ui

import (
	"slices"

	"sluice/canvas"
	"sluice/dataflow/component"
)

func (e *editor) kindOf(object string) *component.Kind {
	return component.Find(e.flow().Object(object).Kind)
}

func (e *editor) ports(object string) component.Ports { return portsOf(e.flow().Object(object), e.job) }

// handedOn lists the outputs of an object that take links, besides its errors.
func (e *editor) handedOn(object string) []string {
	if e.kindOf(object).IsEnd() {
		return nil
	}
	return slices.Concat(e.ports(object).Results(), e.collections(object))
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
