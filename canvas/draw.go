package canvas

import (
	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"

	"sluice/assets"
	"sluice/ui/kit"
)

var countStyle = style{tone: assets.Muted, size: 11, align: fyne.TextAlignCenter}

// A frame is one drawing of a board. It skips whatever is off the screen.
type frame struct {
	*pen
	board   *Board
	counts  map[Anchor]string
	visible Rect
}

func (f frame) diagram(shown things) {
	for _, g := range shown.groups {
		f.group(g)
	}
	for _, n := range shown.notes {
		f.note(n)
	}
	for _, w := range shown.wires {
		f.wire(w)
	}
	counted, labelled := partition(shown.wires, func(w wire) bool { return f.board.light.label(w.Link) != "" })
	for _, w := range counted {
		f.label(w)
	}
	for _, s := range shown.shapes {
		if s.reach().Overlaps(f.visible) {
			f.box(s)
		}
	}
	for _, w := range labelled { // which may be wider than the gap between two boxes
		f.label(w)
	}
}

func (f frame) wire(w wire) {
	tone, width := assets.Link, float32(2)
	if f.board.scene.named[w.To] {
		tone = assets.Warning
	} else if w.IsMapping() {
		tone = assets.FieldLink
	}
	switch chosen, _ := f.board.SelectedLink(); {
	case chosen == w.Link, f.board.light.hasLink(w.Link):
		tone, width = assets.Accent, 3
	case f.board.hovered.link == w.Link, f.board.selected[w.From.Object] && !w.IsMapping():
		tone = assets.Accent
	}
	for _, c := range w.curves() {
		f.curve(c, tone.Color(), width)
	}
}

// label writes on a link what the highlight says of it, or else its count.
func (f frame) label(w wire) {
	text, look, fill, stroke := f.counts[w.From], countStyle, assets.Surface, assets.Border
	if said := f.board.light.label(w.Link); said != "" {
		text, look.tone, look.bold, fill, stroke = said, assets.OnFill, true, assets.Accent, assets.Accent
	} else if w.IsMapping() || text == "" {
		return
	}
	curves := w.curves()
	middle, width := curves[len(curves)/2].at(0.5), min(max(f.measure(text, look)+14, 24), BoxWidth)
	if look.size*f.camera.Zoom >= smallestText && f.visible.grown(width).contains(middle) {
		pill := rectAt(middle.X-width/2, middle.Y-9, width, 18)
		f.outline(pill, 9, fill.Color(), stroke.Color(), 1)
		f.text(text, pill, look)
	}
}

func (f frame) newLink(g *linking) {
	origin, shown := f.board.Place(g.origin.Anchor, g.origin.output)
	if !g.started || !shown {
		return
	}
	loose, tone := f.board.pointerInDiagram(), assets.Accent
	var refusal error
	if g.landed {
		if refusal = g.verdict(f.board, g.target); refusal == nil {
			loose, _ = f.board.Place(g.target.Anchor, g.target.output)
			f.circle(loose, 5.5, tone.Color(), tone.Color(), 1)
		} else {
			tone = assets.Error
		}
	}
	if !g.origin.output {
		origin, loose = loose, origin
	}
	reach := Point{X: min(origin.distance(loose)/2, 90)}
	f.curve(curve{origin, origin.Add(reach), loose.Sub(reach), loose}, tone.Color(), 2)
	if refusal != nil {
		f.tip(refusal.Error(), assets.Error)
	}
}

// explain shows the problems behind a badge, an object's comments, or a text that its box had to cut short.
func (f frame) explain(found hit) {
	const room = BoxWidth - 2*textInset
	switch s := found.shape; {
	case found.part == onRemark:
		f.tip(s.Comments, assets.Ink)
	case found.part == onBadge:
		f.tip(s.Problems[0], assets.Ink)
	case found.part == onBody && f.measure(s.Summary, summaryStyle) > room:
		f.tip(s.Summary, assets.Ink)
	case found.part == onField && f.measure(found.field.Name+"  "+found.field.Type, rowStyle) > room-float32(indent*found.field.Depth):
		f.tip(found.field.Name+kit.Dot+found.field.Type, assets.Ink)
	}
}

// tip shows a remark by the pointer. It is drawn last, and in the screen's units.
func (f frame) tip(text string, tone assets.Tone) {
	defer f.onScreen()()
	look := style{tone: tone, size: assets.SmallSize, align: fyne.TextAlignCenter}
	width := min(f.measure(text, look)+20, f.camera.Size.X-16)
	at := f.board.pointer.Add(Point{12, 20})
	if at.Y+30 > f.camera.Size.Y {
		at.Y -= 56
	}
	card := rectAt(min(at.X, f.camera.Size.X-width-8), at.Y, width, 26)
	f.outline(card, 6, assets.Surface.Color(), assets.Border.Color(), 1).Shadow = shapes.Shadow{Color: assets.Shadow.Color(), BlurRadius: 6, Offset: fyne.NewPos(0, 2)}
	f.text(text, card.grown(-4), look)
}

func (f frame) invitation() {
	defer f.onScreen()()
	middle := f.camera.Size.times(0.5)
	f.icon("layout", assets.Faint, middle.Sub(Point{Y: 44}), 36)
	f.text("Drop a data file here", rectAt(0, middle.Y-14, 2*middle.X, 24), style{tone: assets.Muted, size: 15, bold: true, align: fyne.TextAlignCenter})
	f.text("Or drag a source from the toolbox, or just type the name of one", rectAt(0, middle.Y+12, 2*middle.X, 20), style{tone: assets.Muted, size: 12.5, align: fyne.TextAlignCenter})
}
