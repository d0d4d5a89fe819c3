package canvas

import (
	"maps"
	"slices"
)

// An Owner makes the edits that gestures ask for, and then shows the new diagram.
type Owner interface {
	// CanLink returns why a link from an output to an input is refused, or nil.
	// One of the two may lack its field: a field was let go on a whole port.
	CanLink(Link) error
	Link(Link)
	Refused(reason error)
	Move(places map[string]Point)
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
	Camera Camera

	owner    Owner
	scene    *scene
	selected map[string]bool
	link     *Link // the selected one
	hovered  hit
	pointer  Point // on the screen
	gesture  gesture
}

// NewBoard makes an empty board.
func NewBoard(owner Owner) *Board {
	return &Board{Camera: Camera{Zoom: 1}, owner: owner, scene: newScene(Diagram{}), selected: map[string]bool{}}
}

// Show replaces the diagram. What is gone from it leaves the selection.
func (b *Board) Show(diagram Diagram) {
	b.scene, b.hovered = newScene(diagram), hit{}
	maps.DeleteFunc(b.selected, func(name string, _ bool) bool { return b.scene.byName[name] == nil })
	if b.link != nil && !slices.Contains(diagram.Links, *b.link) {
		b.link = nil
	}
	if b.gesture != nil { // a check may end in the middle of a drag
		b.gesture.drag(b)
	}
}

// Selected returns the selected objects, in the diagram's order.
func (b *Board) Selected() []string {
	var names []string
	for _, shape := range b.scene.shapes {
		if b.selected[shape.Name] {
			names = append(names, shape.Name)
		}
	}
	return names
}

// SelectedLink returns the selected link, if a link is selected.
func (b *Board) SelectedLink() (Link, bool) {
	if b.link == nil {
		return Link{}, false
	}
	return *b.link, true
}

// Select selects these objects and nothing else.
func (b *Board) Select(names ...string) {
	b.selected, b.link = map[string]bool{}, nil
	for _, name := range names {
		b.selected[name] = true
	}
	b.owner.Changed()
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

// Extent returns the area of all boxes.
func (b *Board) Extent() Rect { return b.scene.bounds() }

// FreePlace returns a place for a new box, at the wanted one or below it.
func (b *Board) FreePlace(wanted Point) Point {
	return b.FreeArea(wanted, Point{BoxWidth, headerHeight + 3*portHeight})
}

// FreeArea returns the first place at or below the wanted one where an area of that size covers no box.
func (b *Board) FreeArea(wanted, size Point) Point {
	const gap = 15
	wanted = wanted.Snapped()
	for slices.ContainsFunc(b.scene.shapes, func(other *shape) bool { return other.bounds().grown(gap).Overlaps(Rect{wanted, wanted.Add(size)}) }) {
		wanted.Y += 2 * Grid
	}
	return wanted
}

// Keys says how a press is meant.
type Keys struct {
	Extend bool // Shift or Ctrl: add to the selection, or take away
	Pan    bool // the middle button, or Space
	Double bool // the second click of a pair
}

// Press starts a gesture.
func (b *Board) Press(at Point, keys Keys) {
	b.Cancel() // the release of the last one may have been lost
	b.pointer = at
	start := b.Camera.ToDiagram(at)
	found := b.scene.hit(start)
	switch {
	case keys.Pan:
		b.gesture = &panning{held: start}
	case found.part == onPort:
		b.gesture = &linking{origin: found.port, verdicts: map[portKey]error{}}
	case found.part == onToggle:
		b.owner.Toggle(found.shape.Name)
	case found.part == onBadge:
		b.owner.ShowProblems(found.shape.Name)
	case found.part == onLink:
		b.selectLink(found.link)
		if keys.Double {
			b.gesture = clicking(func() { b.owner.OpenLink(found.link) })
		}
	case found.shape == nil:
		if !keys.Extend {
			b.Select()
		}
		b.gesture = &selecting{start: start, area: Rect{start, start}, before: maps.Clone(b.selected)}
	default:
		b.pressBox(found, start, keys)
	}
}

func (b *Board) pressBox(found hit, start Point, keys Keys) {
	name := found.shape.Name
	switch mapping, isMapped := b.scene.mappingAt(found); {
	case isMapped && keys.Double:
		b.gesture = clicking(func() { b.owner.OpenLink(mapping) })
		return
	case keys.Extend:
		b.selected[name], b.link = !b.selected[name], nil
		b.owner.Changed()
		return
	case !b.selected[name]:
		b.Select(name)
	}
	if found.part == onField && found.field.Out && !keys.Double {
		b.gesture = &linking{origin: portKey{Anchor{name, found.field.Output, found.field.anchored()}, true}, verdicts: map[portKey]error{}}
		return
	}
	move := &moving{start: start, held: name, from: map[string]Point{}}
	for _, name := range b.Selected() {
		move.from[name] = b.scene.byName[name].At
	}
	// A double click acts on release, so that a click and a quick drag is still a drag.
	if keys.Double && found.part == onHeader {
		move.clicked = b.owner.Rename
	} else if keys.Double {
		move.clicked = b.owner.Open
	}
	b.gesture = move
}

func (b *Board) selectLink(link Link) {
	b.selected, b.link = map[string]bool{}, &link
	b.owner.Changed()
}

// Drag continues the gesture. Beyond the screen's edge, the diagram scrolls along.
func (b *Board) Drag(to Point) {
	if b.gesture == nil {
		return
	}
	b.pointer = to
	if _, pans := b.gesture.(*panning); !pans {
		const most = 24
		inside := Point{min(max(to.X, 0), b.Camera.Size.X), min(max(to.Y, 0), b.Camera.Size.Y)}
		back := inside.Sub(to)
		b.Camera.Pan(Point{min(max(back.X, -most), most), min(max(back.Y, -most), most)})
	}
	b.gesture.drag(b)
}

// Release ends the gesture, and asks the owner for its edit.
func (b *Board) Release() {
	if ended := b.gesture; ended != nil {
		b.gesture = nil
		ended.release(b)
	}
}

// Cancel ends the gesture without an edit, and reports whether there was one.
func (b *Board) Cancel() bool {
	ended := b.gesture
	b.gesture = nil
	if move, ok := ended.(*moving); ok {
		move.shift(b, Point{})
	}
	return ended != nil
}

// Menu selects what lies at a place, unless it is selected already, and asks for its menu.
func (b *Board) Menu(at Point) {
	b.Cancel()
	found := b.scene.hit(b.Camera.ToDiagram(at))
	switch mapping, isMapped := b.scene.mappingAt(found); {
	case isMapped:
		b.selectLink(mapping)
	case found.part == onLink:
		b.selectLink(found.link)
	case found.shape == nil:
		b.Select()
	case !b.selected[found.shape.Name]:
		b.Select(found.shape.Name)
	}
	b.owner.ShowMenu(at)
}

// OutputAt returns the output that the row of a field at a place belongs to, if there is one.
func (b *Board) OutputAt(at Point) string { return b.scene.hit(b.Camera.ToDiagram(at)).field.Output }

// Hover follows a pointer with no button down, and reports whether it is on something else now.
func (b *Board) Hover(at Point) bool {
	before := b.hovered
	b.pointer, b.hovered = at, b.scene.hit(b.Camera.ToDiagram(at))
	return b.hovered != before
}

// Nudge moves the selected objects by steps of the grid.
func (b *Board) Nudge(right, down float32) {
	places := map[string]Point{}
	for _, name := range b.Selected() {
		places[name] = b.scene.byName[name].At.Add(Point{right * Grid, down * Grid})
	}
	if len(places) > 0 {
		b.owner.Move(places)
	}
}
