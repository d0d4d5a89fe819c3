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
	before selection
}

func (g *selecting) drag(b *Board) {
	was := b.selection
	g.area, b.selected, b.notes = around(g.start, b.pointerInDiagram()), maps.Clone(g.before.selected), maps.Clone(g.before.notes)
	for _, shape := range b.scene.shapeIndex.within(g.area) {
		if shape.bounds().Overlaps(g.area) {
			b.selected[shape.Name] = true
		}
	}
	for _, n := range b.scene.noteIndex.within(g.area) {
		if n.Area.Overlaps(g.area) {
			b.notes[n.index] = true
		}
	}
	if !maps.Equal(was.selected, b.selected) || !maps.Equal(was.notes, b.notes) {
		b.revision++
	}
}

func (g *selecting) release(b *Board) { b.owner.Changed() }

type linking struct {
	origin   portKey
	start    Point
	clicked  func() // if it turns out to be no drag; may be nil
	started  bool
	target   portKey
	landed   bool
	verdicts map[portKey]error // asked once for each port, since every frame wants them
}

func (g *linking) drag(b *Board) {
	const slack = 4
	if !g.started && b.pointerInDiagram().distance(g.start)*b.Camera.Zoom > slack {
		g.started = true
		b.revision++
	}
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
	switch end := b.pointerInDiagram(); {
	case !g.started && g.clicked != nil:
		g.clicked()
	case !g.started:
	case g.landed && g.verdict(b, g.target) != nil:
		b.owner.Refused(g.verdict(b, g.target))
	case g.landed:
		b.owner.Link(g.linkTo(g.target))
	case b.scene.hit(end).shape == nil && b.Camera.Visible().contains(end):
		b.owner.LinkToNew(FieldAt{g.origin.Anchor, !g.origin.output}, end)
	}
}
