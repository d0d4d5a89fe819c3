package kittest

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// Shown is an object on the screen, with the part of it that can be seen.
type Shown struct {
	Object   fyne.CanvasObject
	Origin   fyne.Position
	Min, Max fyne.Position
}

// Centre returns the middle of what can be seen.
func (s Shown) Centre() fyne.Position { return fyne.NewPos((s.Min.X+s.Max.X)/2, (s.Min.Y+s.Max.Y)/2) }

// Front lists, back to front, what the pointer can reach: the top overlay, or else the content.
func Front(surface fyne.Canvas) []Shown {
	root := surface.Overlays().Top()
	if root == nil {
		root = surface.Content()
	}
	return walk(nil, root, Shown{Max: fyne.NewPos(surface.Size().Components())})
}

func walk(found []Shown, object fyne.CanvasObject, clip Shown) []Shown {
	if object == nil || !object.Visible() {
		return found
	}
	origin := clip.Origin.Add(object.Position())
	end := origin.Add(object.Size())
	shown := Shown{
		Object: object, Origin: origin,
		Min: fyne.NewPos(max(origin.X, clip.Min.X), max(origin.Y, clip.Min.Y)),
		Max: fyne.NewPos(min(end.X, clip.Max.X), min(end.Y, clip.Max.Y)),
	}
	if shown.Min.X < shown.Max.X && shown.Min.Y < shown.Max.Y {
		found = append(found, shown)
	}
	if _, clips := object.(fyne.Scrollable); clips {
		clip = shown
	}
	clip.Origin = origin
	var children []fyne.CanvasObject
	switch parent := object.(type) {
	case *fyne.Container:
		children = parent.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(parent).Objects()
	}
	for _, child := range children {
		found = walk(found, child, clip)
	}
	return found
}

// Find returns the middle of the frontmost text that reads exactly so.
func Find(surface fyne.Canvas, text string) (at fyne.Position, found bool) {
	if all := FindAll(surface, text); len(all) > 0 {
		return all[len(all)-1], true
	}
	return at, false
}

// FindAll returns the middle of each such text, back to front.
func FindAll(surface fyne.Canvas, text string) (all []fyne.Position) {
	for _, shown := range Front(surface) {
		if line, ok := shown.Object.(*canvas.Text); ok && line.Text == text {
			all = append(all, shown.Centre())
		}
	}
	return all
}

// Texts lists every text in front.
func Texts(surface fyne.Canvas) []string {
	var texts []string
	for _, shown := range Front(surface) {
		if line, ok := shown.Object.(*canvas.Text); ok && line.Text != "" {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

// A Pointer is the mouse of a window.
type Pointer struct {
	Canvas   fyne.Canvas
	Modifier fyne.KeyModifier
}

// Click presses and releases the left button.
func (p Pointer) Click(at fyne.Position) { p.press(desktop.MouseButtonPrimary, at, at) }

// RightClick presses and releases the right button.
func (p Pointer) RightClick(at fyne.Position) { p.press(desktop.MouseButtonSecondary, at, at) }

// Drag moves in steps from one place to another, with the left button down.
func (p Pointer) Drag(from, to fyne.Position) { p.press(desktop.MouseButtonPrimary, from, to) }

func (p Pointer) press(button desktop.MouseButton, from, to fyne.Position) {
	target, dragged := p.under(from)
	event := func(on Shown, at fyne.Position) fyne.PointEvent {
		return fyne.PointEvent{AbsolutePosition: at, Position: at.Subtract(on.Origin)}
	}
	mouse, _ := target.Object.(desktop.Mouseable)
	if mouse != nil {
		mouse.MouseDown(&desktop.MouseEvent{PointEvent: event(target, from), Button: button, Modifier: p.Modifier})
	}
	if focusable, _ := target.Object.(fyne.Focusable); focusable != p.Canvas.Focused() {
		p.Canvas.Unfocus()
	}
	draggable, _ := dragged.Object.(fyne.Draggable)
	if draggable != nil && from != to {
		const steps = 4
		step := fyne.NewDelta((to.X-from.X)/steps, (to.Y-from.Y)/steps)
		for i := float32(1); i <= steps; i++ {
			draggable.Dragged(&fyne.DragEvent{PointEvent: event(dragged, from.AddXY(i*step.DX, i*step.DY)), Dragged: step})
		}
		defer draggable.DragEnd()
	}
	end := event(target, to)
	if mouse != nil {
		mouse.MouseUp(&desktop.MouseEvent{PointEvent: end, Button: button, Modifier: p.Modifier})
	}
	if tappable, ok := target.Object.(fyne.Tappable); ok && from == to && button == desktop.MouseButtonPrimary {
		tappable.Tapped(&end)
	}
	if tappable, ok := target.Object.(fyne.SecondaryTappable); ok && button == desktop.MouseButtonSecondary {
		tappable.TappedSecondary(&end)
	}
}

// under returns the frontmost objects at a place that take a click and a drag.
func (p Pointer) under(at fyne.Position) (clicked, dragged Shown) {
	for _, shown := range Front(p.Canvas) {
		if at.X < shown.Min.X || at.X >= shown.Max.X || at.Y < shown.Min.Y || at.Y >= shown.Max.Y {
			continue
		}
		switch shown.Object.(type) {
		case fyne.Tappable, fyne.SecondaryTappable, fyne.Focusable, desktop.Mouseable:
			clicked = shown
		}
		if _, ok := shown.Object.(fyne.Draggable); ok {
			dragged = shown
		}
	}
	return clicked, dragged
}
