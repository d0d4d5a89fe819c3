package canvas

import "slices"

// Measures of a box, in the diagram's units.
const (
	BoxWidth     = 160
	headerHeight = 28
	portHeight   = 24 // a row with an input or an output
	fieldHeight  = 20
	rowMargin    = 3 // above and below a group of rows
	portReach    = 10
)

// A shape is a box with its measures.
type shape struct {
	Box
	height      float32
	summaryY    float32 // like every y here: the row's middle, from the top of the box
	fieldsTop   float32
	ports       []port
	portIndexes map[portKey]int
}

type portKey struct {
	Anchor
	output bool
}

type port struct {
	portKey
	y float32
}

func newShape(box Box, linked map[Anchor]bool) *shape {
	s := &shape{Box: box, portIndexes: map[portKey]int{}}
	add := func(name, field string, output bool, y float32) {
		key := portKey{Anchor{box.Name, name, field}, output}
		s.portIndexes[key] = len(s.ports)
		s.ports = append(s.ports, port{key, y})
	}
	const firstRow = headerHeight + rowMargin + portHeight/2
	y := float32(firstRow)
	for _, input := range box.Inputs {
		add(input, "", false, y)
		if input != "" {
			y += portHeight
		}
	}
	if box.Spare != "" {
		add(box.Spare, "", false, y)
		y += portHeight
	}
	s.summaryY = y
	if !box.Expanded {
		for _, group := range box.Groups {
			y += portHeight
			add(group, "", false, y)
		}
	}
	for i, output := range box.Outputs {
		if output == "" {
			add("", "", true, firstRow)
		} else if box.Expanded || i < box.Leading || linked[Anchor{Object: box.Name, Port: output}] {
			y += portHeight
			add(output, "", true, y)
		}
	}
	s.height = y + portHeight/2 + rowMargin
	if !box.Expanded || len(box.Fields) == 0 {
		return s
	}
	s.fieldsTop = s.height
	for i, field := range box.Fields {
		if field.In {
			add(field.Input, field.anchored(), false, s.fieldY(i))
		}
		if field.Out {
			add(field.Output, field.anchored(), true, s.fieldY(i))
		}
	}
	s.height += float32(len(box.Fields))*fieldHeight + 2*rowMargin + 2
	return s
}

// anchored is the field that a row's ports stand for. A heading's stands for its whole group.
func (f Field) anchored() string {
	if f.Heading {
		return ""
	}
	return f.Name
}

func (s *shape) fieldY(index int) float32 {
	return s.fieldsTop + rowMargin + 1 + (float32(index)+0.5)*fieldHeight
}

func (s *shape) bounds() Rect { return rectAt(s.At.X, s.At.Y, BoxWidth, s.height) }
func (s *shape) header() Rect { return rectAt(s.At.X, s.At.Y, BoxWidth, headerHeight) }
func (s *shape) toggle() Rect { return rectAt(s.At.X+BoxWidth-24, s.At.Y+3, 22, 22) }
func (s *shape) badge() Rect  { return rectAt(s.At.X+BoxWidth-46, s.At.Y+6, 21, 16) }

// remark is the sign of comments, on the top edge.
func (s *shape) remark() Rect { return rectAt(s.At.X+BoxWidth-31, s.At.Y-16, 24, 16) }

// pin is the sign of a pinned result, beside that of comments.
func (s *shape) pin() Rect {
	if s.Comments == "" {
		return s.remark()
	}
	return rectAt(s.remark().Min.X-27, s.remark().Min.Y, 24, 16)
}

// reach holds the box with its ports and tabs.
func (s *shape) reach() Rect { return s.bounds().grown(16) }

func (s *shape) place(p port) Point {
	if p.output {
		return s.At.Add(Point{BoxWidth, p.y})
	}
	return s.At.Add(Point{0, p.y})
}

// anchor returns where a link meets the box: at its field or, if that is not shown, at its port.
func (s *shape) anchor(at Anchor, output bool) (place Point, exact bool) {
	if i, ok := s.portIndexes[portKey{at, output}]; ok {
		return s.place(s.ports[i]), true
	}
	if at.Field != "" {
		place, _ = s.anchor(Anchor{Object: at.Object, Port: at.Port}, output)
		return place, false
	}
	return s.place(port{portKey{output: output}, s.summaryY}), false
}

// A wire is a link between two shapes.
type wire struct {
	Link
	from, to *shape
}

func (w wire) curves() []curve {
	start, _ := w.from.anchor(w.From, true)
	end, _ := w.to.anchor(w.To, false)
	return route(start, end, w.from.bounds(), w.to.bounds())
}

func (w wire) passes(p Point, within float32) bool {
	return slices.ContainsFunc(w.curves(), func(c curve) bool { return c.passes(p, within) })
}

// reach returns an area that holds the whole wire, without working out its route.
func (w wire) reach() Rect {
	from, to := w.from.bounds(), w.to.bounds()
	return around(from.Min, from.Max, to.Min, to.Max).grown(60)
}

// A scene is a diagram with its measures.
type scene struct {
	things
	extent     Rect
	shapeIndex index[*shape]
	wireIndex  index[wire]
	noteIndex  index[*note]
	groupIndex index[*group]

	byName map[string]*shape
	fed    map[Anchor]bool // the inputs that have a link
	named  map[Anchor]bool
}

func newScene(diagram Diagram) *scene {
	linked := map[Anchor]bool{}
	whole := map[Link]bool{}
	for _, link := range diagram.Links {
		linked[link.ports().From], whole[link] = true, !link.IsMapping()
	}
	s := &scene{byName: make(map[string]*shape, len(diagram.Boxes)), fed: map[Anchor]bool{}, named: diagram.ByName}
	for _, box := range diagram.Boxes {
		s.byName[box.Name] = newShape(box, linked)
		s.shapes = append(s.shapes, s.byName[box.Name])
	}
	for _, link := range diagram.Links {
		w := wire{link, s.byName[link.From.Object], s.byName[link.To.Object]}
		if w.from == nil || w.to == nil {
			continue
		}
		s.fed[link.To] = true
		// Between collapsed boxes, a mapping would only cover the link that it belongs to.
		if !link.IsMapping() || !whole[link.ports()] || s.named[link.To] || w.from.Expanded || w.to.Expanded {
			s.wires = append(s.wires, w)
		}
	}
	s.annotate(diagram)
	s.reindex()
	return s
}

// ports returns the link between the ports that a mapping's fields belong to.
func (l Link) ports() Link {
	l.From.Field, l.To.Field = "", ""
	return l
}

func (s *scene) isEmpty() bool { return len(s.shapes)+len(s.notes) == 0 }

// reindex follows a change of places.
func (s *scene) reindex() {
	s.shapeIndex = index[*shape]{items: s.shapes, area: (*shape).reach}
	s.wireIndex = index[wire]{items: s.wires, area: wire.reach}
	s.noteIndex = index[*note]{items: s.notes, area: func(n *note) Rect { return n.Area.grown(portReach) }}
	s.groupIndex = index[*group]{items: s.groups, area: (*group).bounds}
	var areas []Rect
	for _, box := range s.shapes {
		areas = append(areas, box.bounds())
	}
	for _, n := range s.notes {
		areas = append(areas, n.Area)
	}
	for _, g := range s.groups {
		areas = append(areas, g.bounds())
	}
	for i, area := range areas {
		if s.extent = s.extent.union(area); i == 0 {
			s.extent = area
		}
	}
}

func (s *scene) within(area Rect) things {
	return things{s.shapeIndex.within(area), s.wireIndex.within(area), s.noteIndex.within(area), s.groupIndex.within(area)}
}

// things are some of what a scene has, each back to front.
type things struct {
	shapes []*shape
	wires  []wire
	notes  []*note
	groups []*group
}

// split parts things into those that fail the test for their sort, and those that pass it.
func (t things) split(shapes func(*shape) bool, wires func(wire) bool, notes func(*note) bool, groups func(*group) bool) (no, yes things) {
	no.shapes, yes.shapes = partition(t.shapes, shapes)
	no.wires, yes.wires = partition(t.wires, wires)
	no.notes, yes.notes = partition(t.notes, notes)
	no.groups, yes.groups = partition(t.groups, groups)
	return no, yes
}

func partition[T any](items []T, passes func(T) bool) (no, yes []T) {
	for _, item := range items {
		if passes(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return no, yes
}
