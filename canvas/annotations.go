package canvas

import (
	"slices"
	"sort"
	"strings"

	"sluice/assets"
)

// A Note is free text. It goes by its index in the diagram.
type Note struct {
	Text string
	Area Rect
}

// A Group is a titled frame around some boxes. It goes by its index in the diagram.
type Group struct {
	Title   string
	Objects []string
}

const (
	groupMargin, groupTitleHeight = 18, 26
	notePadding, noteLineHeight   = 10, 17
	gripSize                      = 16
)

var (
	smallestNote = Point{80, 40}
	noteStyle    = style{tone: assets.Ink, size: 12}
	groupStyle   = style{tone: assets.Accent, size: 12, bold: true}
)

type note struct {
	Note
	index int
	// lines is the text as it was last wrapped, for that size and zoom.
	lines []string
	size  Point
	zoom  float32
}

func (n *note) grip() Rect { return Rect{n.Area.Max.Sub(Point{gripSize, gripSize}), n.Area.Max} }

func resized(area Rect, by Point) Rect {
	size := area.Size().Add(by)
	return rectAt(area.Min.X, area.Min.Y, max(size.X, smallestNote.X), max(size.Y, smallestNote.Y))
}

type group struct {
	title   string
	index   int
	members []*shape // at least one
}

func (g *group) bounds() Rect {
	all := g.members[0].bounds()
	for _, member := range g.members {
		all = all.union(member.bounds())
	}
	all = all.grown(groupMargin)
	all.Min.Y -= groupTitleHeight
	return all
}

func (g *group) heading() Rect {
	all := g.bounds()
	return rectAt(all.Min.X, all.Min.Y, all.Size().X, groupTitleHeight)
}

func (g *group) names() (names []string) {
	for _, member := range g.members {
		names = append(names, member.Name)
	}
	return names
}

func (s *scene) annotate(diagram Diagram) {
	for i, n := range diagram.Notes {
		s.notes = append(s.notes, &note{Note: n, index: i})
	}
	for i, g := range diagram.Groups {
		framed := &group{title: g.Title, index: i}
		for _, name := range g.Objects {
			if member := s.byName[name]; member != nil && !slices.Contains(framed.members, member) {
				framed.members = append(framed.members, member)
			}
		}
		if len(framed.members) > 0 {
			s.groups = append(s.groups, framed)
		}
	}
}

func (s *scene) hitAnnotation(p Point) hit {
	for _, n := range slices.Backward(s.noteIndex.within(Rect{p, p})) {
		if n.grip().contains(p) {
			return hit{part: onGrip, note: n}
		} else if n.Area.contains(p) {
			return hit{part: onNote, note: n}
		}
	}
	for _, g := range slices.Backward(s.groupIndex.within(Rect{p, p})) {
		if g.heading().contains(p) {
			return hit{part: onGroup, group: g}
		}
	}
	return hit{}
}

func (f frame) group(g *group) {
	f.outline(g.bounds(), 10, assets.Accent.Alpha(0x10), assets.Accent.Alpha(0x58), 1)
	heading := g.heading()
	f.text(g.title, Rect{heading.Min.Add(Point{groupMargin, 4}), heading.Max.Sub(Point{X: groupMargin})}, groupStyle)
}

func (f frame) note(n *note) {
	if f.board.notes[n.index] {
		f.outline(n.Area.grown(3), 9, assets.Accent.Alpha(0), assets.Accent.Color(), 2)
	}
	f.outline(n.Area, 6, assets.WarningSoft.Color(), assets.Warning.Alpha(0x60), 1)
	room := n.Area.grown(-notePadding)
	if n.size != room.Size() || n.zoom != f.camera.Zoom {
		n.size, n.zoom = room.Size(), f.camera.Zoom
		n.lines = f.wrap(n.Text, n.size.X, max(int((n.size.Y+notePadding/2)/noteLineHeight), 1))
	}
	for i, line := range n.lines {
		f.text(line, rectAt(room.Min.X, room.Min.Y+float32(i)*noteLineHeight, n.size.X, noteLineHeight), noteStyle)
	}
	if f.board.notes[n.index] || f.board.hovered.note == n {
		f.icon("resize", assets.Warning, n.grip().Centre(), 12)
	}
}

// wrap breaks a note's text into at most so many lines: between words, where it has them.
func (f frame) wrap(text string, width float32, most int) (lines []string) {
	const mostLines = 2000
	for paragraph := range strings.Lines(text) {
		for rest, first := []rune(strings.TrimRight(paragraph, " \r\n")), true; first || len(rest) > 0; first = false {
			if len(lines) == min(most, mostLines) {
				lines[len(lines)-1] += "…"
				return lines
			}
			end := sort.Search(min(len(rest), int(width)/2), func(n int) bool { return f.measure(string(rest[:n+1]), noteStyle) > width })
			end = min(max(end, 1), len(rest))
			for space := end; end < len(rest) && space > 0; space-- {
				if rest[space] == ' ' {
					end = space
					break
				}
			}
			lines, rest = append(lines, string(rest[:end])), rest[end:]
			if len(rest) > 0 && rest[0] == ' ' {
				rest = rest[1:]
			}
		}
	}
	return lines
}
