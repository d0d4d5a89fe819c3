package canvas

import "slices"

// An Owner makes the edits that gestures ask for, and then shows the new diagram.
type Owner interface {
	// CanLink returns why a link from an output to an input is refused, or nil.
	// One of the two may lack its field: a field was let go on a whole port.
	CanLink(Link) error
	Link(Link)
	Refused(reason error)
	// LinkToNew tells of a link from a port or a field that was let go over an empty point of the diagram.
	LinkToNew(from FieldAt, at Point)
	// CanInsert returns why an object without links cannot stand in a link, or nil.
	CanInsert(object string, link Link) error
	Insert(object string, link Link, at Point)
	Move(Places)
	// Typed tells of a letter or a digit that was typed on the canvas.
	Typed(text string)
	FieldSelected(FieldAt)
	EditComments(object string)
	EditNote(index int)
	RenameGroup(index int)
	Toggle(object string)
	Rename(object string)
	Open(object string)
	OpenLink(Link)
	ShowProblems(object string)
	// ShowMenu opens the menu for the selection, at a place of the board's screen.
	ShowMenu(at Point)
	// Changed tells of a new selection or zoom.
	Changed()
}

// A Board is the state of the canvas: the diagram, the camera, the selection
// and the gesture under way. Its pointer methods take places on the screen.
type Board struct {
	Camera       Camera
	HidesMinimap bool

	owner   Owner
	diagram Diagram
	scene   *scene
	framed  Camera // as Frame left it
	selection
	light    *light // nil without a highlight
	aim      *aim
	revision int // counts the changes of what stands still during a gesture
	hovered  hit
	pointer  Point // on the screen
	gesture  gesture
}

// NewBoard makes an empty board.
func NewBoard(owner Owner) *Board {
	b := &Board{Camera: Camera{Zoom: 1}, owner: owner, scene: newScene(Diagram{})}
	b.choose(nil, nil)
	return b
}

// Show replaces the diagram. What is gone from it leaves the selection.
func (b *Board) Show(diagram Diagram) {
	b.reframe(func() { b.diagram, b.scene, b.hovered, b.aim = diagram, newScene(diagram), hit{}, nil })
	b.revision++
	b.prune()
	if b.gesture != nil { // a check may end in the middle of a drag
		b.gesture.drag(b)
	}
}

// Bounds returns the area of an object's box.
func (b *Board) Bounds(object string) Rect {
	if shape := b.scene.byName[object]; shape != nil {
		return shape.bounds()
	}
	return Rect{}
}

// Place returns where a link meets an output or an input.
func (b *Board) Place(anchor Anchor, output bool) (place Point, shown bool) {
	if shape := b.scene.byName[anchor.Object]; shape != nil {
		return shape.anchor(anchor, output)
	}
	return Point{}, false
}

// Extent returns the area of all boxes, notes and groups.
func (b *Board) Extent() Rect { return b.scene.extent }

// FreePlace returns a place for a new box, at the wanted one or below it.
func (b *Board) FreePlace(wanted Point) Point {
	return b.FreeArea(wanted, Point{BoxWidth, headerHeight + 3*portHeight})
}

// FreeArea returns the first place at or below the wanted one where an area of that size covers no box or note.
func (b *Board) FreeArea(wanted, size Point) Point {
	const gap = 15
	wanted = wanted.Snapped()
	for slices.ContainsFunc(b.scene.shapes, func(other *shape) bool { return other.bounds().grown(gap).Overlaps(Rect{wanted, wanted.Add(size)}) }) ||
		len(b.scene.noteIndex.within(Rect{wanted, wanted.Add(size)})) > 0 {
		wanted.Y += 2 * Grid
	}
	return wanted
}
