package ui

import (
	"fmt"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/job"
)

func (e *editor) selection() *dataflow.Flow {
	return e.placed().Extract(e.view.Board.Selected()...).WithNotes(e.notes(true))
}

// copy writes whole paths, so that the objects find their files from any flow.
func (e *editor) copy() {
	e.designer.app.Clipboard().SetContent(textToKeep(withPaths(e.selection(), absoluteFrom(e.folder))))
}

func (e *editor) cut() {
	e.copy()
	e.remove("Cut")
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
		wanted = e.cornerOfView()
	}
	shift, firstNote := board.FreeArea(wanted, area.Size()).Sub(area.Min).Snapped(), len(e.flow().Notes)
	flow, names := e.placed().Paste(part, int(shift.X), int(shift.Y))
	e.commit(edit, flow)
	board.Camera.Reveal(canvas.Rect{Min: area.Min.Add(shift), Max: area.Max.Add(shift)})
	board.SelectWithNotes(names, e.notesFrom(firstNote))
}
