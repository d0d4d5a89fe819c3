package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/assets"
	"sluice/canvas"
	"sluice/dataflow/component"
	"sluice/dataflow/reference"
	"sluice/properties"
	"sluice/ui/kit"
)

// A tool is one kind in the toolbox. Fyne has no drag and drop between
// widgets, so it follows the pointer itself and works out where it was let go.
type tool struct {
	kit.Tile
	designer *designer
	kind     *component.Kind
	clicks   kit.Clicks
	pointer  fyne.Position
}

// grip is where the pointer holds a dragged box.
var grip = canvas.Point{X: canvas.BoxWidth / 2, Y: 14}

// aboveLink lifts a box that is held over a link, so that the link shows, and its ports will be on it.
const aboveLink = 3 * canvas.Grid

func newTool(d *designer, kind *component.Kind, note string) *tool {
	t := &tool{designer: d, kind: kind}
	t.Radius = 6
	words := kit.Column(0, kit.NewText(shortTitle(kind), assets.Ink).Shrinking())
	if note != "" {
		words.Add(kit.NewText(note, assets.Muted).Sized(assets.CaptionSize).Shrinking())
	}
	t.Content = kit.Pad(10, 5, kit.Row(10, kit.NewIcon(kind.Name, properties.ToneOf(kind)), kit.Grow(words)))
	t.ExtendBaseWidget(t)
	return t
}

func (t *tool) Tapped(event *fyne.PointEvent) {
	if t.clicks.Double(event.Position) {
		t.designer.addObject(t.kind)
	}
}

func (t *tool) MouseIn(event *desktop.MouseEvent) {
	if event.Button == 0 {
		t.Tile.MouseIn(event)
		t.designer.floating.showTip(t, strings.TrimSuffix(reference.FirstSentence(t.kind.Help), "."), "")
	}
}

func (t *tool) MouseOut() {
	t.Tile.MouseOut()
	t.designer.floating.hideTip()
}

func (t *tool) Dragged(event *fyne.DragEvent) {
	floating := t.designer.floating
	if floating.ghost == nil {
		floating.hideTip()
		title := kit.NewText(shortTitle(t.kind), assets.OnFill).Bold().Shrinking()
		ghost := raised(properties.ToneOf(t.kind), kit.Sized(canvas.BoxWidth, 0, kit.Pad(9, 6, kit.Row(6, kit.NewIcon(t.kind.Name, assets.OnFill), kit.Grow(title)))))
		ghost.Stroke = assets.Clear
		floating.put(&floating.ghost, ghost)
	}
	t.pointer = event.AbsolutePosition
	corner := t.pointer.SubtractXY(grip.X, grip.Y)
	if e := t.designer.current; e != nil {
		if inside := t.pointer.Subtract(kit.PlaceOf(e.view)); kit.Holds(e.view, t.pointer) && hasInput(t.kind) {
			if e.view.Board.Aim(canvas.Point{X: inside.X, Y: inside.Y}, e.refusesKind(t.kind)) {
				corner.Y -= aboveLink
			}
		} else {
			_, _, _ = e.view.Board.EndAim() // nothing is dropped yet
		}
		e.view.Refresh()
	}
	floating.move(floating.ghost, corner)
}

func (t *tool) DragEnd() {
	d := t.designer
	d.floating.put(&d.floating.ghost, nil)
	if d.current == nil && kit.Holds(d.page, t.pointer) {
		d.newFlow()
	}
	if e := d.current; e != nil && kit.Holds(e.view, t.pointer) {
		at := e.pointAt(t.pointer).Sub(grip).Snapped()
		if link, aimed, _ := e.view.Board.EndAim(); aimed {
			e.addInto(link, t.kind, at.Sub(canvas.Point{Y: aboveLink}))
		} else {
			e.addAt(t.kind, at)
		}
	}
}
