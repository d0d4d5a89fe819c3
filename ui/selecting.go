package ui

import (
	"slices"

	"sluice/canvas"
)

func (e *editor) hasObjects() bool         { return len(e.flow().Objects) > 0 }
func (e *editor) hasObjectsSelected() bool { return len(e.view.Board.Selected()) > 0 }
func (e *editor) hasOneSelected() bool     { return e.selected() != "" }

func (e *editor) hasSelection() bool {
	_, isLink := e.view.Board.SelectedLink()
	return isLink || e.hasPartSelected()
}

func (e *editor) hasAnything() bool { return e.hasObjects() || len(e.flow().Notes) > 0 }

func (e *editor) hasPartSelected() bool {
	return e.hasObjectsSelected() || len(e.view.Board.SelectedNotes()) > 0
}

// canDelete spares an object while one of its fields is selected.
func (e *editor) canDelete() bool {
	_, isField := e.view.Board.SelectedField()
	return e.hasSelection() && !isField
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

func (e *editor) selectAll() { e.view.Board.SelectWithNotes(e.names(), e.notesFrom(0)) }

// notesFrom lists the indexes of the notes from one on.
func (e *editor) notesFrom(first int) (indexes []int) {
	for i := first; i < len(e.flow().Notes); i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// selectNext moves the selection along the flow's objects and then its notes, and round.
func (e *editor) selectNext(step int) {
	names, notes := e.names(), e.flow().Notes
	at, count := slices.Index(names, e.selected()), len(names)+len(notes)
	if index, isNote := e.selectedNote(); isNote {
		at = len(names) + index
	} else if at < 0 && step < 0 {
		at = 0
	}
	if at = (at + step + count) % count; at < len(names) {
		e.reveal(names[at])
		return
	}
	e.view.Board.Camera.Reveal(areaOf(notes[at-len(names)]))
	e.view.Board.SelectWithNotes(nil, []int{at - len(names)})
}

// selectAlso adds to the selection the object after its last one.
func (e *editor) selectAlso() {
	selected := e.view.Board.Selected()
	e.reveal(append([]string{stepAlong(e.names(), selected[len(selected)-1], 1)}, selected...)...)
}

// selectNextLink moves along the links, starting with those from the selected object.
func (e *editor) selectNextLink() {
	board := e.view.Board
	links := board.Links()
	if len(links) == 0 {
		return
	}
	chosen, _ := board.SelectedLink()
	next := stepAlong(links, chosen, 1)
	if i := slices.IndexFunc(links, func(link canvas.Link) bool { return link.From.Object == e.selected() }); i >= 0 {
		next = links[i]
	}
	board.Camera.Reveal(board.Bounds(next.To.Object))
	board.SelectLink(next)
}

// stepAlong returns the item some steps from another, and round. From one that is not there, it starts at an end.
func stepAlong[T comparable](items []T, from T, step int) T {
	at := slices.Index(items, from)
	if at < 0 && step < 0 {
		at = 0
	}
	return items[(at+step+len(items))%len(items)]
}
