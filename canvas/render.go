package canvas

import (
	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"

	"sluice/assets"
	"sluice/ui/kit"
)

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{view: v, still: newPen(), live: newPen()}
	r.Layout(v.Size())
	return r
}

// A renderer draws in two layers. During a gesture the lower one is kept, so
// that a frame costs only what moves, however much else is on the screen.
type renderer struct {
	view        *View
	still, live *pen
	drawn       stillness
	thumbnail   thumbnail
	objects     []fyne.CanvasObject
}

// stillness is all that the lower layer depends on during a gesture.
type stillness struct {
	camera   Camera
	revision int
	dark     bool
}

func (r *renderer) Destroy()                     {}
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(2*BoxWidth, 120) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Layout(size fyne.Size) {
	board := r.view.Board
	if screen := (Point{size.Width, size.Height}); screen != board.Camera.Size {
		zoom := board.Camera.Zoom
		if board.reframe(func() { board.Camera.Size = screen }); board.Camera.Zoom != zoom {
			defer board.owner.Changed()
		}
	}
	f := frame{pen: r.still, board: board, counts: r.view.Counts, visible: board.Camera.Visible()}
	if now := (stillness{board.Camera, board.revision, assets.IsDark()}); now != r.drawn || board.gesture == nil {
		r.drawn = now
		f.begin(board.Camera)
		f.drawStill()
		r.objects = append(r.objects[:0], r.still.objects...)
	}
	f.pen = r.live
	f.begin(board.Camera)
	f.minimap(&r.thumbnail)
	f.drawLive()
	r.objects = append(r.objects[:len(r.still.objects)], r.live.objects...)
	if editor := r.view.editor; editor != nil {
		area := r.view.edited()
		middle, size := board.Camera.ToScreen(area.Centre()), area.Size().times(max(board.Camera.Zoom, 1)).Add(Point{X: 8})
		if size.Y = max(size.Y, 2*kit.ControlHeight); !editor.MultiLine {
			size.Y = kit.ControlHeight
		}
		kit.Place(editor, round(middle.X-size.X/2), round(middle.Y-size.Y/2), size.X, size.Y)
		r.objects = append(r.objects, editor)
	}
}

func (r *renderer) Refresh() {
	r.Layout(r.view.Size())
	// Any one shape has the window repainted. Refreshing them all would throw their textures away.
	shapes.Refresh(r.objects[0])
}

func (f frame) drawStill() {
	f.fill(f.visible, 0, assets.Canvas.Color())
	f.grid()
	shown := f.board.scene.within(f.visible)
	if g, isMoving := f.board.gesture.(*moving); isMoving && g.scene != nil {
		shown, _ = g.split(shown)
	}
	if l := f.board.light; l != nil {
		var dimmed things
		dimmed, shown = shown.split(l.hasObject, func(w wire) bool { return l.hasLink(w.Link) }, func(*note) bool { return false }, func(*group) bool { return false })
		f.diagram(dimmed)
		f.fill(f.visible, 0, assets.Canvas.Alpha(0xB0))
	}
	f.diagram(shown)
	if f.board.scene.isEmpty() {
		f.invitation()
	}
}

func (f frame) drawLive() {
	switch g := f.board.gesture.(type) {
	case *moving:
		f.diagram(g.lifted)
	case *selecting:
		if g.area.Size() != (Point{}) {
			f.outline(g.area, 2, assets.Accent.Alpha(0x18), assets.Accent.Color(), 1)
		}
	case *linking:
		f.newLink(g)
	case nil:
		f.explain(f.board.hovered)
	}
	if aimed := f.board.aim; aimed != nil {
		f.aim(aimed)
	}
}

// aim is drawn above the carried box, which would hide a short link.
func (f frame) aim(aimed *aim) {
	tone := assets.Accent
	if aimed.refusal != nil {
		tone = assets.Error
	}
	for _, c := range aimed.wire.curves() {
		f.curve(c, tone.Color(), 4)
	}
	if aimed.refusal != nil {
		f.tip(aimed.refusal.Error(), assets.Error)
	}
}
