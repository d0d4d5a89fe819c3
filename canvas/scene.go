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

// nameArea returns where the name of the box stands, or that of an arriving field.
func (s *shape) nameArea(of Anchor) Rect {
	if of.Field == "" {
		return s.header()
	}
	place, _ := s.anchor(of, false)
	return rectAt(place.X, place.Y-fieldHeight/2, BoxWidth, fieldHeight)
}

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

// reach returns an area that holds the whole wire, without working out its route.
func (w wire) reach() Rect {
	from, to := w.from.bounds(), w.to.bounds()
	return around(from.Min, from.Max, to.Min, to.Max).grown(60)
}

// A scene is a diagram with its measures.
type scene struct {
	shapes []*shape // back to front
	byName map[string]*shape
	wires  []wire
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
	return s
}

// ports returns the link between the ports that a mapping's fields belong to.
func (l Link) ports() Link {
	l.From.Field, l.To.Field = "", ""
	return l
}

func (s *scene) bounds() (all Rect) {
	for i, shape := range s.shapes {
		if i == 0 {
			all = shape.bounds()
		}
		all = around(all.Min, all.Max, shape.bounds().Min, shape.bounds().Max)
	}
	return all
}

// A part is what kind of thing the pointer is on.
type part uint8

const (
	onNothing part = iota
	onHeader
	onToggle
	onBadge
	onBody
	onField // the row, not one of its ports
	onPort
	onLink
)

// A hit is what lies at a point.
type hit struct {
	part  part
	shape *shape
	port  portKey // onPort
	field Field   // onField
	link  Link    // onLink
}

func (s *scene) hit(p Point) hit {
	for _, shape := range slices.Backward(s.shapes) {
		if !shape.bounds().grown(portReach).contains(p) {
			continue
		}
		if found := shape.hit(p); found.part != onNothing {
			return found
		}
	}
	for _, w := range slices.Backward(s.wires) {
		if w.reach().contains(p) && slices.ContainsFunc(w.curves(), func(c curve) bool { return c.passes(p, 6) }) {
			return hit{part: onLink, link: w.Link}
		}
	}
	return hit{}
}

func (s *shape) hit(p Point) hit {
	for _, port := range s.ports {
		if s.place(port).distance(p) <= portReach {
			return hit{part: onPort, shape: s, port: port.portKey}
		}
	}
	row := (p.Y - s.At.Y - s.fieldY(0) + fieldHeight/2) / fieldHeight
	switch {
	case !s.bounds().contains(p):
		return hit{}
	case s.toggle().contains(p):
		return hit{part: onToggle, shape: s}
	case len(s.Problems) > 0 && s.badge().contains(p):
		return hit{part: onBadge, shape: s}
	case s.header().contains(p):
		return hit{part: onHeader, shape: s}
	case s.fieldsTop > 0 && row >= 0 && int(row) < len(s.Fields):
		return hit{part: onField, shape: s, field: s.Fields[int(row)]}
	}
	return hit{part: onBody, shape: s}
}

// mappingAt returns the mapping that ends in the row of a hit, if that row hands nothing on.
func (s *scene) mappingAt(found hit) (Link, bool) {
	if field := found.field; found.part == onField && field.In && !field.Out && !field.Heading {
		for _, w := range s.wires {
			if w.To == (Anchor{found.shape.Name, field.Input, field.Name}) {
				return w.Link, true
			}
		}
	}
	return Link{}, false
}

// landing returns the port that a link from origin would join if it were let
// go at a point. Anywhere on a box will do: it takes the main output,
// or the nearest input that is free.
func (s *scene) landing(origin portKey, p Point) (portKey, bool) {
	found := s.hit(p)
	if found.shape == nil || found.shape.Name == origin.Object {
		return portKey{}, false
	}
	output := !origin.output
	if origin.Field != "" {
		switch field := found.field; {
		case found.part == onPort && found.port.output == output:
			return found.port, true
		case !output && field.In:
			return portKey{Anchor{found.shape.Name, field.Input, field.anchored()}, false}, true
		case output && field.Out:
			return portKey{Anchor{found.shape.Name, field.Output, field.anchored()}, true}, true
		}
	}
	// Without a port of that side, the box itself is the target, and its owner says why it won't do.
	const lastChoice = 1e6
	nearest, least := portKey{Anchor{Object: found.shape.Name}, output}, float32(-1)
	for _, port := range found.shape.ports {
		distance := found.shape.place(port).distance(p)
		isSideOutput := output && port.Port != "" && slices.Index(found.shape.Outputs, port.Port) >= found.shape.Leading
		isTaken := !output && origin.Field == "" && s.fed[port.Anchor]
		if distance > portReach && (isSideOutput || isTaken) {
			distance += lastChoice
		}
		if !output && origin.Field == "" && distance > portReach && slices.Contains(found.shape.Groups, port.Port) {
			continue
		}
		if port.output == output && port.Field == "" && (least < 0 || distance < least) {
			nearest, least = port.portKey, distance
		}
	}
	return nearest, true
}
