package canvas

import "slices"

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
	onRemark
	onNote
	onGrip  // the corner that sizes a note
	onGroup // its heading
	onMinimap
)

// A hit is what lies at a point.
type hit struct {
	part  part
	shape *shape
	port  portKey // onPort
	field Field   // onField
	link  Link    // onLink
	note  *note
	group *group
}

func (s *scene) hit(p Point) hit {
	for _, shape := range slices.Backward(s.shapeIndex.within(Rect{p, p})) {
		if found := shape.hit(p); found.part != onNothing {
			return found
		}
	}
	for _, w := range slices.Backward(s.wireIndex.within(Rect{p, p})) {
		if w.passes(p, 6) {
			return hit{part: onLink, link: w.Link}
		}
	}
	return s.hitAnnotation(p)
}

func (s *shape) hit(p Point) hit {
	for _, port := range s.ports {
		if s.place(port).distance(p) <= portReach {
			return hit{part: onPort, shape: s, port: port.portKey}
		}
	}
	row := (p.Y - s.At.Y - s.fieldY(0) + fieldHeight/2) / fieldHeight
	switch {
	case s.Comments != "" && s.remark().contains(p):
		return hit{part: onRemark, shape: s}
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
