package canvas

// This file turns what the pointer does into gestures.

// Keys says how a press is meant.
type Keys struct {
	Extend bool // Shift or Ctrl: add to the selection, or take away
	Pan    bool // the middle button, or Space
	Double bool // the second click of a pair
}

// Press starts a gesture.
func (b *Board) Press(at Point, keys Keys) {
	b.Cancel() // the release of the last one may have been lost
	b.Settle()
	b.pointer = at
	start := b.Camera.ToDiagram(at)
	switch found := b.hit(at); {
	case keys.Pan:
		b.gesture = &panning{held: start}
	case found.part == onMinimap:
		m, _ := b.minimap()
		b.gesture = &steering{m}
		b.gesture.drag(b)
	case found.part == onPort:
		b.gesture = &linking{origin: found.port, start: start, verdicts: map[portKey]error{}}
	case found.part == onToggle:
		b.owner.Toggle(found.shape.Name)
	case found.part == onBadge:
		b.owner.ShowProblems(found.shape.Name)
	case found.part == onRemark:
		b.gesture = clicking(func() { b.owner.EditComments(found.shape.Name) })
	case found.part == onLink:
		b.SelectLink(found.link)
		if keys.Double {
			b.gesture = clicking(func() { b.owner.OpenLink(found.link) })
		}
	case found.note != nil:
		b.pressNote(found, start, keys)
	case found.part == onGroup:
		b.pressGroup(found.group, start, keys)
	case found.shape == nil:
		if !keys.Extend {
			b.Select()
		}
		b.gesture = &selecting{start: start, area: Rect{start, start}, before: b.selection}
	default:
		b.pressBox(found, start, keys)
	}
	b.revision++
}

// hit returns what lies at a place of the screen.
func (b *Board) hit(at Point) hit {
	if m, shown := b.minimap(); shown && m.card.contains(at) {
		return hit{part: onMinimap}
	}
	return b.scene.hit(b.Camera.ToDiagram(at))
}

func (b *Board) pressBox(found hit, start Point, keys Keys) {
	name := found.shape.Name
	switch mapping, isMapped := b.scene.mappingAt(found); {
	case isMapped && keys.Double:
		b.gesture = clicking(func() { b.owner.OpenLink(mapping) })
		return
	case keys.Extend:
		b.choose(b.Selected(), b.SelectedNotes())
		b.selected[name] = !b.selected[name]
		b.owner.Changed()
		return
	case !b.selected[name]:
		b.Select(name)
	}
	// A double click acts on release, so that a click and a quick drag is still a drag.
	clicked := func() {
		switch fields := found.field.places(name); {
		case keys.Double && found.part == onHeader:
			b.owner.Rename(name)
		case keys.Double:
			b.owner.Open(name)
		case len(fields) > 0:
			b.SelectField(fields[0])
		default:
			b.Select(name)
		}
	}
	if found.part == onField && found.field.Out && !keys.Double {
		origin := portKey{Anchor{name, found.field.Output, found.field.anchored()}, true}
		b.gesture = &linking{origin: origin, start: start, clicked: clicked, verdicts: map[portKey]error{}}
		return
	}
	b.gesture = b.newMoving(start, found.shape.At, clicked)
}

func (b *Board) pressNote(found hit, start Point, keys Keys) {
	index, sizes := found.note.index, found.part == onGrip
	if keys.Extend {
		b.choose(b.Selected(), b.SelectedNotes())
		b.notes[index] = !b.notes[index]
		b.owner.Changed()
		return
	} else if !b.notes[index] || sizes {
		b.SelectWithNotes(nil, []int{index})
	}
	move := b.newMoving(start, found.note.Area.Min, func() {
		if b.SelectWithNotes(nil, []int{index}); keys.Double {
			b.owner.EditNote(index)
		}
	})
	b.gesture, move.sizes = move, sizes
}

func (b *Board) pressGroup(g *group, start Point, keys Keys) {
	if keys.Extend {
		b.SelectWithNotes(append(b.Selected(), g.names()...), b.SelectedNotes())
		return
	}
	var notes []int
	for _, n := range b.scene.notes { // those within the frame go along
		if frame := g.bounds(); frame.contains(n.Area.Min) && frame.contains(n.Area.Max) {
			notes = append(notes, n.index)
		}
	}
	b.SelectWithNotes(g.names(), notes)
	b.gesture = b.newMoving(start, g.members[0].At, func() {
		if keys.Double {
			b.owner.RenameGroup(g.index)
		}
	})
}

// Drag continues the gesture. Beyond the screen's edge, the diagram scrolls along.
func (b *Board) Drag(to Point) {
	if b.gesture == nil {
		return
	}
	b.pointer, b.hovered = to, hit{}
	if _, pans := b.gesture.(*panning); !pans {
		const most = 24
		b.Camera.Pan(Rect{}.grown(most).clamped(Rect{Max: b.Camera.Size}.clamped(to).Sub(to)))
	}
	b.gesture.drag(b)
}

// Release ends the gesture, and asks the owner for its edit.
func (b *Board) Release() {
	if ended := b.gesture; ended != nil {
		b.gesture = nil
		ended.release(b)
	}
}

// Cancel ends the gesture without an edit, and reports whether there was one.
func (b *Board) Cancel() bool {
	ended := b.gesture
	b.gesture, b.aim = nil, nil
	if move, ok := ended.(*moving); ok {
		move.shift(Point{})
		b.scene.reindex()
	}
	return ended != nil
}

// Menu selects what lies at a place, unless it is selected already, and asks for its menu.
func (b *Board) Menu(at Point) {
	b.Cancel()
	found := b.hit(at)
	switch mapping, isMapped := b.scene.mappingAt(found); {
	case isMapped:
		b.SelectLink(mapping)
	case found.part == onLink:
		b.SelectLink(found.link)
	case found.note != nil && !b.notes[found.note.index]:
		b.SelectWithNotes(nil, []int{found.note.index})
	case found.note != nil:
	case found.group != nil:
		b.Select(found.group.names()...)
	case found.shape == nil:
		b.Select()
	case len(found.field.places("")) > 0 && (!b.selected[found.shape.Name] || len(b.Selected()) == 1):
		b.SelectField(found.field.places(found.shape.Name)[0])
	case !b.selected[found.shape.Name], b.field != nil:
		b.Select(found.shape.Name)
	}
	b.owner.ShowMenu(at)
}

// OutputAt returns the output that the row of a field at a place belongs to, if there is one.
func (b *Board) OutputAt(at Point) string { return b.scene.hit(b.Camera.ToDiagram(at)).field.Output }

// Hover follows a pointer with no button down, and reports whether it is on something else now.
func (b *Board) Hover(at Point) bool {
	before := b.hovered
	b.pointer, b.hovered = at, b.hit(at)
	return b.hovered != before
}
