package canvas

import "maps"

// A gesture lasts from a press to its release. The pointer's place is the board's.
type gesture interface {
	drag(*Board)
	release(*Board)
}

func (b *Board) pointerInDiagram() Point { return b.Camera.ToDiagram(b.pointer) }

// clicking acts on release, as all must that opens something: a press would take its focus away again.
type clicking func()

func (g clicking) drag(*Board)    {}
func (g clicking) release(*Board) { g() }

type panning struct{ held Point }

func (g *panning) drag(b *Board)  { b.Camera.Pan(b.pointer.Sub(b.Camera.ToScreen(g.held))) }
func (g *panning) release(*Board) {}

type selecting struct {
	start  Point
	area   Rect
	before map[string]bool
}

func (g *selecting) drag(b *Board) {
	g.area, b.selected = around(g.start, b.pointerInDiagram()), maps.Clone(g.before)
	for _, shape := range b.scene.shapes {
		if shape.bounds().Overlaps(g.area) {
			b.selected[shape.Name] = true
		}
	}
}

func (g *selecting) release(b *Board) { b.owner.Changed() }

type moving struct {
	start   Point
	held    string
	from    map[string]Point
	moved   bool
	clicked func(object string) // if it turns out to be no drag
}

func (g *moving) drag(b *Board) {
	const slack = 4 // a click that slips moves nothing
	way := b.pointerInDiagram().Sub(g.start)
	if g.moved = g.moved || way.distance(Point{})*b.Camera.Zoom > slack; g.moved {
		g.shift(b, g.from[g.held].Add(way).Snapped().Sub(g.from[g.held]))
	}
}

func (g *moving) shift(b *Board, by Point) map[string]Point {
	places := make(map[string]Point, len(g.from))
	for name, from := range g.from {
		if shape := b.scene.byName[name]; shape != nil {
			shape.At = from.Add(by)
			places[name] = shape.At
		}
	}
	return places
}

func (g *moving) release(b *Board) {
	switch held := b.scene.byName[g.held]; {
	case held == nil:
	case g.moved:
		b.owner.Move(g.shift(b, held.At.Sub(g.from[g.held])))
	case g.clicked != nil:
		g.clicked(g.held)
	default:
		b.Select(g.held)
	}
}

type linking struct {
	origin   portKey
	started  bool
	target   portKey
	landed   bool
	verdicts map[portKey]error // asked once for each port, since every frame wants them
}

func (g *linking) drag(b *Board) {
	g.started = true
	g.target, g.landed = b.scene.landing(g.origin, b.pointerInDiagram())
}

func (g *linking) linkTo(target portKey) Link {
	if g.origin.output {
		return Link{From: g.origin.Anchor, To: target.Anchor}
	}
	return Link{From: target.Anchor, To: g.origin.Anchor}
}

func (g *linking) verdict(b *Board, target portKey) error {
	verdict, asked := g.verdicts[target]
	if !asked {
		verdict = b.owner.CanLink(g.linkTo(target))
		g.verdicts[target] = verdict
	}
	return verdict
}

// fits reports whether a port should light up.
func (g *linking) fits(b *Board, target portKey) bool {
	return g.started && target.output != g.origin.output && target.Object != g.origin.Object &&
		(target.Field == "" || g.origin.Field != "") && g.verdict(b, target) == nil
}

func (g *linking) release(b *Board) {
	if !g.landed {
		return
	}
	if reason := g.verdict(b, g.target); reason != nil {
		b.owner.Refused(reason)
		return
	}
	b.owner.Link(g.linkTo(g.target))
}
