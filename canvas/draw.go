package canvas

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"

	"sluice/assets"
)

const (
	boxRadius             = 7
	textInset             = 12
	indent, deepestIndent = 9, 6
)

var (
	nameStyle    = style{tone: assets.OnFill, size: 12.5, bold: true}
	summaryStyle = style{tone: assets.Muted, size: 11}
	rowStyle     = style{tone: assets.Ink, size: 11.5}
	sideStyle    = style{tone: assets.Muted, size: 11, align: fyne.TextAlignTrailing}
	typeStyle    = style{tone: assets.Muted, size: 10, align: fyne.TextAlignTrailing}
	headingStyle = style{tone: assets.Muted, size: 10, bold: true}
	phaseStyle   = style{tone: assets.Surface, size: 10, bold: true, align: fyne.TextAlignCenter}
	vacantStyle  = style{tone: assets.Faint, size: 11.5, italic: true}
	countStyle   = style{tone: assets.Muted, size: 11, align: fyne.TextAlignCenter}
)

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

func (f frame) box(s *shape) {
	if f.board.selected[s.Name] {
		f.outline(s.bounds().grown(3), boxRadius+3, assets.Accent.Alpha(0), assets.Accent.Color(), 2)
	}
	body := f.outline(s.bounds(), boxRadius, assets.Surface.Color(), assets.Border.Color(), 1)
	body.Shadow = shapes.Shadow{Color: assets.Shadow.Color(), BlurRadius: 4 * f.camera.Zoom, Offset: fyne.NewPos(0, 1.5*f.camera.Zoom)}
	f.header(s)
	if s.Phase != 0 {
		text := "phase " + strconv.Itoa(s.Phase)
		pill := rectAt(s.At.X+boxRadius, s.At.Y-15, f.measure(text, phaseStyle)+14, 15)
		tab := f.fill(pill, 0, assets.Muted.Color())
		tab.TopLeftCornerRadius, tab.TopRightCornerRadius = 5*f.camera.Zoom, 5*f.camera.Zoom
		f.text(text, pill, phaseStyle)
	}
	if s.Comments != "" {
		f.sign(s.remark(), "comment", assets.Warning)
	}
	if s.Pinned {
		f.sign(s.pin(), "pin", assets.Success)
	}
	if s.Summary == "" {
		f.text("double-click to set up", s.row(s.summaryY), style{tone: assets.Faint, size: 11, italic: true})
	}
	f.text(s.Summary, s.row(s.summaryY), summaryStyle)
	if s.fieldsTop > 0 {
		f.fields(s)
	}
	for _, p := range s.ports {
		if f.visible.grown(BoxWidth).contains(s.place(p)) {
			f.port(s, p)
		}
	}
}

// sign draws a tab with an icon, on a box's top edge.
func (f frame) sign(area Rect, icon string, tone assets.Tone) {
	tab := f.fill(area, 0, tone.Color())
	tab.TopLeftCornerRadius, tab.TopRightCornerRadius = 5*f.camera.Zoom, 5*f.camera.Zoom
	f.icon(icon, assets.Surface, area.Centre().Add(Point{Y: 0.5}), 12)
}

// row returns the room for the text of a row.
func (s *shape) row(y float32) Rect {
	return rectAt(s.At.X+textInset, s.At.Y+y-fieldHeight/2, BoxWidth-2*textInset, fieldHeight)
}

func (f frame) header(s *shape) {
	band := f.fill(s.header(), 0, s.Tone.Color())
	band.TopLeftCornerRadius, band.TopRightCornerRadius = boxRadius*f.camera.Zoom, boxRadius*f.camera.Zoom
	f.icon(s.Icon, assets.OnFill, s.At.Add(Point{17, headerHeight / 2}), 16)
	name := Rect{s.At.Add(Point{X: 31}), Point{s.toggle().Min.X, s.header().Max.Y}}
	if len(s.Problems) > 0 {
		name.Max.X = s.badge().Min.X - 2
		look := style{tone: assets.Error, size: 10.5, bold: true, align: fyne.TextAlignCenter}
		if s.Mild {
			look.tone = assets.Warning
		}
		f.fill(s.badge(), 8, assets.Surface.Color())
		f.text(strconv.Itoa(min(len(s.Problems), 99)), s.badge(), look)
	}
	f.text(s.Name, name, nameStyle)
	if f.board.hovered.shape == s && f.board.hovered.part == onToggle {
		f.fill(s.toggle().grown(-1), 5, assets.OnFill.Alpha(0x38))
	}
	chevron := "chevron-down"
	if s.Expanded {
		chevron = "chevron-up"
	}
	f.icon(chevron, assets.OnFill, s.toggle().Centre(), 12)
}

func (f frame) fields(s *shape) {
	f.fill(rectAt(s.At.X+1, s.At.Y+s.fieldsTop, BoxWidth-2, 1), 0, assets.Rule.Color())
	for i, field := range s.Fields {
		row := s.row(s.fieldY(i))
		if !row.Overlaps(f.visible) {
			continue
		}
		if isChosen := f.board.field != nil && slices.Contains(field.places(s.Name), *f.board.field); isChosen {
			f.outline(rectAt(s.At.X+3, row.Min.Y, BoxWidth-6, fieldHeight), 4, assets.AccentSoft.Color(), assets.Accent.Color(), 1)
		} else if f.board.light.hasRow(s, field) {
			f.fill(rectAt(s.At.X+3, row.Min.Y, BoxWidth-6, fieldHeight), 4, assets.Accent.Alpha(0x30))
		}
		for range min(field.Depth, deepestIndent) {
			f.fill(rectAt(row.Min.X+2, row.Min.Y, 1, fieldHeight), 0, assets.Border.Color())
			row.Min.X += indent
		}
		switch {
		case field.Heading && field.Out:
			f.text(field.Name, row, style{tone: s.Tone, size: 10, bold: true, align: fyne.TextAlignTrailing})
		case field.Heading && field.In:
			f.fill(Rect{row.Min.Sub(Point{X: textInset - 1}), row.Max.Add(Point{X: textInset - 1})}, 0, s.Tone.Alpha(0x20))
			f.text("drop a field", Rect{row.Min.Add(Point{X: f.text(field.Name, row, style{tone: s.Tone, size: 11, bold: true}) + 4}), row.Max}, typeStyle)
		case field.Heading:
			f.text(field.Name, row, headingStyle)
		case field.Vacant:
			f.text(field.Name, row, vacantStyle)
		default:
			// The name comes first: the type gets the room that is left.
			rest := row
			rest.Min.X += f.text(cmp.Or(field.Label, field.Name), row, rowStyle) + 4
			text, look := field.Type, typeStyle
			if field.In && f.board.scene.named[Anchor{s.Name, field.Input, field.Name}] {
				text, look.tone, look.bold = "field name", assets.Warning, true
			}
			if rest.Size().X > 18 {
				f.text(text, rest, look)
			}
		}
	}
}

func (f frame) port(s *shape, p port) {
	centre, radius, width, fill, stroke := s.place(p), float32(5.5), float32(2), assets.Surface, s.Tone
	switch {
	case p.Field != "":
		radius, width, stroke = 4, 1.6, assets.Link
	case s.fieldsTop > 0 && p.y > s.fieldsTop: // its heading has its name
	case p.output:
		f.text(p.Port, s.row(p.y), sideStyle)
	case p.Port != "" && p.Port == s.Spare:
		stroke = assets.Faint
		f.text("one more input", s.row(p.y), vacantStyle)
	default:
		f.text(p.Port, s.row(p.y), rowStyle)
	}
	g, isLinking := f.board.gesture.(*linking)
	switch {
	case isLinking && p.portKey == g.origin:
		fill, stroke = assets.Accent, assets.Accent
	case isLinking && g.fits(f.board, p.portKey):
		f.fill(Rect{centre, centre}.grown(radius+5), radius+5, assets.Accent.Alpha(0x48))
		stroke = assets.Accent
	case !isLinking && f.board.hovered.port == p.portKey:
		radius, fill = radius+1, stroke
	}
	f.circle(centre, radius, fill.Color(), stroke.Color(), width)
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
		f.tip(found.field.Name+"  ·  "+found.field.Type, assets.Ink)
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
