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
)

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
		f.tab(pill, 5, assets.Muted)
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

// tab fills an area whose upper corners are round.
func (f frame) tab(area Rect, radius float32, tone assets.Tone) {
	tab := f.fill(area, 0, tone.Color())
	tab.TopLeftCornerRadius, tab.TopRightCornerRadius = radius*f.camera.Zoom, radius*f.camera.Zoom
}

// sign draws a tab with an icon, on a box's top edge.
func (f frame) sign(area Rect, icon string, tone assets.Tone) {
	f.tab(area, 5, tone)
	f.icon(icon, assets.Surface, area.Centre().Add(Point{Y: 0.5}), 12)
}

// row returns the room for the text of a row.
func (s *shape) row(y float32) Rect {
	return rectAt(s.At.X+textInset, s.At.Y+y-fieldHeight/2, BoxWidth-2*textInset, fieldHeight)
}

func (f frame) header(s *shape) {
	f.tab(s.header(), boxRadius, s.Tone)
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
