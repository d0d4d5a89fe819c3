package canvas

import "slices"

// Places are where objects and notes have come to stand.
type Places struct {
	Objects map[string]Point
	Notes   map[int]Rect
}

// moving carries the selection along, or sizes one note.
type moving struct {
	start   Point
	grabbed Point // the corner that snaps to the grid
	from    Places
	sizes   bool
	by      Point
	moved   bool
	clicked func() // if it turns out to be no drag

	scene  *scene // that lifted is of
	lifted things
}

func (b *Board) newMoving(start, grabbed Point, clicked func()) *moving {
	g := &moving{start: start, grabbed: grabbed, clicked: clicked, from: Places{map[string]Point{}, map[int]Rect{}}}
	for _, name := range b.Selected() {
		g.from.Objects[name] = b.scene.byName[name].At
	}
	for _, index := range b.SelectedNotes() {
		g.from.Notes[index] = b.scene.notes[index].Area
	}
	return g
}

func (g *moving) holds(s *shape) bool {
	_, held := g.from.Objects[s.Name]
	return held
}

// split parts things into those that stand still, and those that change with the gesture.
func (g *moving) split(all things) (still, lifted things) {
	return all.split(g.holds, func(w wire) bool { return g.holds(w.from) || g.holds(w.to) },
		func(n *note) bool { _, held := g.from.Notes[n.index]; return held },
		func(framed *group) bool { return slices.ContainsFunc(framed.members, g.holds) })
}

func (g *moving) drag(b *Board) {
	const slack = 4 // a click that slips moves nothing
	if g.scene != b.scene {
		_, g.lifted = g.split(b.scene.things)
		g.scene = b.scene
		b.revision++
	}
	way := b.pointerInDiagram().Sub(g.start)
	if g.moved = g.moved || way.distance(Point{})*b.Camera.Zoom > slack; !g.moved {
		return
	}
	g.shift(g.grabbed.Add(way).Snapped().Sub(g.grabbed))
	if lone := g.lone(); lone != nil {
		b.aimAt(lone.bounds().Centre(), lone.height/2, func(link Link) error { return b.owner.CanInsert(lone.Name, link) })
	}
}

// lone returns the box that is carried, if it is alone, has no link, and could take one.
func (g *moving) lone() *shape {
	if l := g.lifted; len(l.shapes) == 1 && len(l.wires)+len(l.notes) == 0 && len(l.shapes[0].Inputs) > 0 {
		return l.shapes[0]
	}
	return nil
}

func (g *moving) shift(by Point) {
	g.by = by
	places := g.places()
	for _, s := range g.lifted.shapes {
		s.At = places.Objects[s.Name]
	}
	for _, n := range g.lifted.notes {
		n.Area = places.Notes[n.index]
	}
}

func (g *moving) places() Places {
	places := Places{make(map[string]Point, len(g.from.Objects)), map[int]Rect{}}
	for name, from := range g.from.Objects {
		places.Objects[name] = from.Add(g.by)
	}
	for index, from := range g.from.Notes {
		if places.Notes[index] = (Rect{from.Min.Add(g.by), from.Max.Add(g.by)}); g.sizes {
			places.Notes[index] = resized(from, g.by)
		}
	}
	return places
}

func (g *moving) release(b *Board) {
	if !g.moved {
		g.clicked()
		return
	}
	b.scene.reindex()
	switch link, aimed, refusal := b.EndAim(); {
	case !aimed:
		b.owner.Move(g.places())
	case refusal != nil:
		b.owner.Move(g.places())
		b.owner.Refused(refusal)
	default:
		b.owner.Insert(g.lone().Name, link, g.lone().At)
	}
}

// Nudge moves the selection by steps of the grid, or makes its notes larger or smaller.
func (b *Board) Nudge(steps Point, sizes bool) (moved bool) {
	g := b.newMoving(Point{}, Point{}, nil)
	if g.by, g.sizes = steps.times(Grid), sizes; sizes {
		clear(g.from.Objects)
	}
	if moved = len(g.from.Objects)+len(g.from.Notes) > 0; moved {
		b.owner.Move(g.places())
	}
	return moved
}

// An aim is the link that a carried object would be inserted in.
type aim struct {
	wire    wire
	refusal error
}

// Aim lights up the link near a place of the screen, for an object that is carried over the board,
// and reports whether there is one.
func (b *Board) Aim(at Point, refuses func(Link) error) bool {
	const reach = 22
	b.pointer, b.hovered = at, hit{}
	b.aimAt(b.Camera.ToDiagram(at), reach, refuses)
	return b.aim != nil
}

func (b *Board) aimAt(p Point, reach float32, refuses func(Link) error) {
	for _, within := range []float32{reach / 4, reach / 2, reach} { // the nearest first
		for _, w := range b.scene.wireIndex.within(Rect{p, p}.grown(within)) {
			if !w.IsMapping() && w.passes(p, within) {
				if b.aim == nil || b.aim.wire != w {
					b.aim = &aim{w, refuses(w.Link)}
				}
				return
			}
		}
	}
	b.aim = nil
}

// EndAim puts out the lit link, and returns it with the reason why it takes no such object, if there is one.
func (b *Board) EndAim() (link Link, aimed bool, refusal error) {
	last := b.aim
	if b.aim = nil; last == nil {
		return Link{}, false, nil
	}
	return last.wire.Link, true, last.refusal
}
