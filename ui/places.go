package ui

import (
	"maps"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/preview/act"
)

// placed returns the flow with a place for every object, ready for an edit of the canvas.
func (e *editor) placed() *dataflow.Flow { return e.flow().WithPlaces(e.laidOut) }

// layOutUnplaced finds places for the objects that have none, below those that have.
func (e *editor) layOutUnplaced() {
	flow := e.flow()
	maps.DeleteFunc(e.laidOut, func(name string, _ dataflow.Place) bool {
		_, isPlaced := flow.Canvas[name]
		return isPlaced || flow.Object(name) == nil
	})
	placed := e.placed()
	var unplaced []string
	for _, object := range flow.Objects {
		if _, ok := placed.Canvas[object.Name]; !ok {
			unplaced = append(unplaced, object.Name)
		}
	}
	if unplaced == nil {
		return
	}
	var below float32
	if len(unplaced) < len(flow.Objects) {
		others := canvas.NewBoard(e)
		others.Show(diagramOf(placed.Remove(unplaced...), e.job))
		below = others.Extent().Max.Snapped().Y + 2*canvas.Grid
	}
	for name, at := range e.arranged(flow.Extract(unplaced...)) {
		e.laidOut[name] = dataflow.Place{X: int(at.X), Y: int(at.Y + below)}
	}
}

func (e *editor) arranged(flow *dataflow.Flow) map[string]canvas.Point {
	page := e.designer.page.Size() // the view has no size yet when a flow is opened
	return canvas.Arrange(diagramOf(flow, e.job), canvas.Point{X: max(page.Width, 1), Y: max(page.Height-usualBottom(page.Height), 1)})
}

func (e *editor) arrange() {
	e.commit("Arrange", movedTo(e.placed(), e.arranged(e.placed())))
	e.frame()
}

// Move implements canvas.Owner.
func (e *editor) Move(places canvas.Places) {
	notes := slices.Clone(e.flow().Notes)
	for i := range notes {
		if area, moved := places.Notes[i]; moved {
			notes[i] = placedAt(notes[i], area)
		}
	}
	e.commit("Move", movedTo(e.placed(), places.Objects).WithNotes(notes))
}

func movedTo(flow *dataflow.Flow, points map[string]canvas.Point) *dataflow.Flow {
	places := map[string]dataflow.Place{}
	for name, at := range points {
		places[name] = dataflow.Place{X: int(at.X), Y: int(at.Y), Expanded: flow.Canvas[name].Expanded}
	}
	return flow.WithPlaces(places)
}

// Toggle implements canvas.Owner.
func (e *editor) Toggle(object string) { e.expand(!e.flow().Canvas[object].Expanded, object) }

func (e *editor) expand(expanded bool, names ...string) {
	edit := "Collapse"
	if expanded {
		edit = "Expand"
	}
	e.commit(edit, e.withExpanded(e.placed(), expanded, names...))
}

// withExpanded expands or collapses objects of a placed flow. Those that they would cover move down.
func (e *editor) withExpanded(flow *dataflow.Flow, expanded bool, names ...string) *dataflow.Flow {
	places := map[string]dataflow.Place{}
	for _, name := range names {
		places[name] = dataflow.Place{X: flow.Canvas[name].X, Y: flow.Canvas[name].Y, Expanded: expanded}
	}
	if flow = flow.WithPlaces(places); expanded {
		return movedTo(flow, canvas.MakeRoom(diagramOf(flow, e.job), names...))
	}
	return flow
}

func (e *editor) frame() {
	e.draw()
	e.view.Board.Frame()
	e.Changed()
}

func (e *editor) fit() {
	e.view.Board.Camera.Fit(e.view.Board.Extent())
	e.Changed()
}

// zoom makes a command of a change of the camera about the middle of the screen.
func zoom(change func(camera *canvas.Camera, middle canvas.Point)) func(*editor) {
	return func(e *editor) {
		camera := &e.view.Board.Camera
		change(camera, canvas.Rect{Max: camera.Size}.Centre())
		e.Changed()
	}
}

// cornerOfView is where something new goes that belongs nowhere else.
func (e *editor) cornerOfView() canvas.Point {
	return e.view.Board.Camera.Origin.Add(canvas.Point{X: 2 * canvas.Grid, Y: 2 * canvas.Grid})
}

// centre brings an area to the middle of the view, at a size that can be read.
func (e *editor) centre(area canvas.Rect) {
	const readable = 0.7
	camera := &e.view.Board.Camera
	if camera.Zoom < readable {
		camera.Zoom = 1
	}
	camera.Origin = camera.Origin.Add(area.Centre().Sub(camera.Visible().Centre())).Snapped()
	camera.Reveal(area)
	e.Changed()
}

// reveal selects objects, and brings the first into view.
func (e *editor) reveal(names ...string) {
	if len(names) > 0 && e.flow().Object(names[0]) != nil {
		e.view.Board.Camera.Reveal(e.view.Board.Bounds(names[0]))
		e.view.Board.Select(names...)
	}
}

// withRoomFor moves an inserted object clear of the start of its link, and all from the link's end on clear of it.
func (e *editor) withRoomFor(flow *dataflow.Flow, object string, link canvas.Link) *dataflow.Flow {
	from, to, at := pointOf(flow.Canvas[link.From.Object]), pointOf(flow.Canvas[link.To.Object]), pointOf(flow.Canvas[object])
	places := map[string]canvas.Point{}
	if to.X > from.X && (at.X < from.X+canvas.ColumnStep-3*canvas.Grid || at.X > to.X-canvas.ColumnStep+3*canvas.Grid) {
		at.X = from.X + canvas.ColumnStep
		for name, place := range flow.Canvas {
			if shift := at.X + canvas.ColumnStep - to.X; shift > 0 && float32(place.X) >= to.X {
				places[name] = pointOf(place).Add(canvas.Point{X: shift})
			}
		}
	}
	places[object] = at
	flow = movedTo(flow, places)
	return movedTo(flow, canvas.MakeRoom(diagramOf(flow, e.job), object))
}

// withNewPlaced makes room in their links for the objects that an edit has added, and not just renamed.
func (e *editor) withNewPlaced(edited *dataflow.Flow, renamed ...string) *dataflow.Flow {
	added := slices.DeleteFunc(slices.Clone(edited.Objects), func(o *dataflow.Object) bool {
		return e.flow().Object(o.Name) != nil || slices.Contains(renamed, o.Name)
	})
	if len(added) > 0 {
		edited = edited.WithPlaces(e.laidOut)
	}
	for _, object := range slices.Backward(added) { // until its turn, each moves aside with what it feeds
		if readers := act.Readers(edited, dataflow.Port{Object: object.Name}); len(readers) > 0 {
			edited = movedTo(edited, map[string]canvas.Point{object.Name: pointOf(edited.Canvas[readers[0].Name])})
		}
	}
	for _, object := range added {
		edited = e.withRoomAfter(edited, object.From[0].From, object.Name)
	}
	return edited
}

// withRoomAfter is withRoomFor, for an object that all the readers of a port now read through.
func (e *editor) withRoomAfter(flow *dataflow.Flow, from dataflow.Port, object string) *dataflow.Flow {
	flow = movedTo(flow, map[string]canvas.Point{object: pointOf(flow.Canvas[from.Object]).Add(canvas.Point{X: canvas.ColumnStep})})
	link := canvas.Link{From: anchorOf(from, ""), To: anchorOf(from, "")}
	if readers := act.Readers(flow, dataflow.Port{Object: object}); len(readers) > 0 {
		link.To.Object = slices.MinFunc(readers, func(a, b *dataflow.Object) int { return flow.Canvas[a.Name].X - flow.Canvas[b.Name].X }).Name
	}
	return e.withRoomFor(flow, object, link)
}
