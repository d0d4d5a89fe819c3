package ui

// This file has what the window does with notes, groups and comments.

import (
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
)

const commentsKey = "comments"

func areaOf(note dataflow.Note) canvas.Rect {
	return canvas.Rect{Min: canvas.Point{X: float32(note.X), Y: float32(note.Y)}, Max: canvas.Point{X: float32(note.X + note.Width), Y: float32(note.Y + note.Height)}}
}

func placedAt(note dataflow.Note, area canvas.Rect) dataflow.Note {
	note.X, note.Y, note.Width, note.Height = int(area.Min.X), int(area.Min.Y), int(area.Size().X), int(area.Size().Y)
	return note
}

// selectedNote returns the selected note, if nothing else is selected.
func (e *editor) selectedNote() (index int, ok bool) {
	if notes := e.view.Board.SelectedNotes(); len(notes) == 1 && !e.hasObjectsSelected() {
		return notes[0], true
	}
	return 0, false
}

// notes returns those of the flow that are selected, or those that are not.
func (e *editor) notes(selected bool) (notes []dataflow.Note) {
	chosen := e.view.Board.SelectedNotes()
	for i, note := range e.flow().Notes {
		if slices.Contains(chosen, i) == selected {
			notes = append(notes, note)
		}
	}
	return notes
}

// addNote opens an entry where there is room. The note is made when it has text.
func (e *editor) addNote() {
	size, at := canvas.Point{X: dataflow.NoteWidth, Y: dataflow.NoteHeight}, e.cornerOfView()
	if name := e.selected(); name != "" {
		at = e.view.Board.Bounds(name).Min
	}
	at = e.view.Board.FreeArea(at, size)
	e.editText(placedAt(dataflow.Note{}, canvas.Rect{Min: at, Max: at.Add(size)}), "Add Note")
}

// EditNote implements canvas.Owner.
func (e *editor) EditNote(index int) { e.editText(e.flow().Notes[index], "Edit Note") }

// editText edits a note, which need not be in the flow. Without text, it goes.
func (e *editor) editText(note dataflow.Note, edit string) {
	withText := func(text string) (*dataflow.Flow, []int) {
		notes := slices.Clone(e.flow().Notes)
		at := slices.Index(notes, note)
		if at < 0 {
			at, notes = len(notes), append(notes, note)
		}
		if notes[at].Text = strings.TrimSpace(text); notes[at].Text == "" {
			return e.placed().WithNotes(slices.Delete(notes, at, at+1)), nil
		}
		return e.placed().WithNotes(notes), []int{at}
	}
	typed := e.view.Edit(func() canvas.Rect { return areaOf(note) }, note.Text, true, func(text string) bool {
		if text != note.Text {
			flow, selected := withText(text)
			e.commit(edit, flow)
			e.view.Board.SelectWithNotes(nil, selected)
		}
		return true
	})
	e.keepPending(func() (flow *dataflow.Flow) {
		if text, isOpen := typed(); isOpen {
			flow, _ = withText(text)
		}
		return flow
	}, e.placed())
}

// selectedGroup returns the group of the first selected object that is in one, or -1.
func (e *editor) selectedGroup() int {
	selected := e.view.Board.Selected()
	return slices.IndexFunc(e.flow().Groups, func(g dataflow.Group) bool {
		return slices.ContainsFunc(g.Objects, func(name string) bool { return slices.Contains(selected, name) })
	})
}

func (e *editor) hasGroupSelected() bool { return e.selectedGroup() >= 0 }

// group asks for the title of a new group, which is part of the same step.
func (e *editor) group() {
	const untitled = "Group"
	flow, index := e.placed().Grouped(untitled, e.view.Board.Selected()...)
	if e.commit("Group", flow); flow.Groups[index].Title == untitled {
		e.editTitle(index, e.doc.Step())
	}
}

func (e *editor) ungroup() { e.commit("Ungroup", e.flow().Ungrouped(e.view.Board.Selected()...)) }

// RenameGroup implements canvas.Owner.
func (e *editor) RenameGroup(index int) { e.editTitle(index, nil) }

func (e *editor) editTitle(index int, made *dataflow.Step) {
	e.view.Edit(func() canvas.Rect { return e.view.Board.TitleArea(index) }, e.flow().Groups[index].Title, false, func(text string) bool {
		if index >= len(e.flow().Groups) {
			return true
		}
		titled := e.flow().WithGroupTitle(index, strings.TrimSpace(text))
		if _, since := e.doc.Around(made); made == e.doc.Step() && len(since) == 1 {
			e.doc.Amend(made, []*dataflow.Flow{titled})
		} else {
			e.commit("Rename Group", titled)
		}
		return true
	})
}

// EditComments implements canvas.Owner.
func (e *editor) EditComments(object string) { e.editSetting(object, commentsKey) }
