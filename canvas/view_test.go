package canvas

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"sluice/assets"
	"sluice/ui/kit/kittest"
)

func viewOf(t testing.TB, diagram Diagram) *View {
	kittest.NewApp(t)
	view := NewView(&recorder{})
	view.Board.Show(diagram)
	view.Resize(fyne.NewSize(1200, 600))
	return view
}

func TestOnlyWhatIsVisibleIsDrawn(t *testing.T) {
	drawn := func(boxes int) int {
		return len(test.WidgetRenderer(viewOf(t, arranged(ladder(boxes), 1200))).Objects())
	}
	if small, large := drawn(20), drawn(500); small < 50 || large > small*3/2 {
		t.Errorf("20 boxes take %d shapes, and 500 take %d", small, large)
	}
}

// drags lists where each gesture starts, from the corner of a box.
var drags = map[string]Point{"box": {50, 10}, "link": {BoxWidth, 43}}

// dragging starts a gesture in a flow of some size, and returns what makes a frame of it.
func dragging(t testing.TB, boxes int, from Point, zoom float32) (*View, func(frame int)) {
	view := viewOf(t, arranged(ladder(boxes), 1200/zoom))
	view.Board.Camera.Zoom = zoom
	start := view.Board.Camera.ToScreen(view.Board.Bounds("Box 1").Min.Add(from))
	view.Board.Press(start, Keys{})
	step := func(frame int) {
		view.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: position(start).AddXY(10+zoom*float32(frame%200), 10)}})
	}
	step(0)
	return view, step
}

func counting[T any](x *index[T], visits *int) {
	area := x.area
	x.area = func(item T) Rect { *visits++; return area(item) }
}

func TestALargeFlowDragsWithTheWorkOfASmallOne(t *testing.T) {
	for name, from := range drags {
		for _, zoom := range []float32{1, 0.15} { // at which all 500 are in view
			work := func(boxes int) (count int) {
				view, step := dragging(t, boxes, from, zoom)
				r := test.WidgetRenderer(view).(*renderer)
				counting(&view.Board.scene.shapeIndex, &count)
				counting(&view.Board.scene.wireIndex, &count)
				for frame := range 200 {
					r.still.camera = Camera{} // which drawing the lower layer sets
					step(frame)
					if count += len(r.live.objects); r.still.camera != (Camera{}) {
						count += len(r.still.objects)
					}
				}
				return count
			}
			if small, large := work(20), work(500); small < 200 || large > 2*small {
				t.Errorf("a %s at zoom %v: %d shapes drawn or visited among 20 boxes, and %d among 500", name, zoom, small, large)
			}
		}
	}
}

func BenchmarkDrag(b *testing.B) {
	for _, name := range []string{"box", "link"} {
		for _, zoom := range []float32{1, 0.15} {
			for _, boxes := range []int{20, 500} {
				b.Run(fmt.Sprintf("%s/zoom=%v/%d", name, zoom, boxes), func(b *testing.B) {
					_, step := dragging(b, boxes, drags[name], zoom)
					for frame := 0; b.Loop(); frame++ {
						step(frame)
					}
				})
			}
		}
	}
}

func TestTheMinimapShowsWhenNeededAndPans(t *testing.T) {
	board := viewOf(t, arranged(ladder(4), 1200)).Board
	if _, shown := board.minimap(); shown {
		t.Error("a flow that is all in view has a minimap")
	}
	board.Show(arranged(ladder(200), 1200))
	m, _ := board.minimap()
	board.Press(m.card.Centre(), Keys{})
	if got, want := board.Camera.Visible().Centre(), board.Extent().Centre(); got.distance(want) > 1 {
		t.Errorf("a click in its middle shows %v, want %v", got, want)
	}
	board.Drag(m.card.Centre().Add(Point{Y: 39}))
	board.Release()
	if !board.Camera.Visible().Overlaps(board.Bounds("Box 199")) {
		t.Errorf("a drag to its foot shows %v", board.Camera.Visible())
	}
	board.HidesMinimap = true
	if board.hit(m.card.Centre()).part == onMinimap {
		t.Error("it cannot be turned off")
	}
}

func TestAHighlightDimsTheRestUntilEscape(t *testing.T) {
	view := viewOf(t, sample())
	undimmed := func() (texts []string) {
		view.Refresh()
		for _, object := range test.WidgetRenderer(view).Objects() {
			if text, ok := object.(*shapes.Text); ok {
				texts = append(texts, text.Text)
			} else if veil, ok := object.(*shapes.Rectangle); ok && veil.Size() == view.Size() {
				texts = nil
			}
		}
		return texts
	}
	view.Board.Highlight(Highlight{Objects: []string{"Source", "Filter"}, Links: map[Link]string{sample().Links[0]: "3 rows"}})
	if got := undimmed(); !slices.Contains(got, "Source") || !slices.Contains(got, "3 rows") || slices.Contains(got, "Sink") {
		t.Errorf("lit: %q", got)
	}
	view.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if got := undimmed(); slices.Contains(got, "3 rows") || !slices.Contains(got, "Sink") {
		t.Errorf("after Escape: %q", got)
	}
}

func TestAPictureHasTheWholeDiagram(t *testing.T) {
	diagram := sample()
	diagram.Boxes[2].At.X, diagram.Boxes[2].Tone = 3000, assets.Destination
	picture := viewOf(t, diagram).Picture()
	var drawing struct {
		Texts []string `xml:"text"`
	}
	if err := xml.NewDecoder(bytes.NewReader(picture.SVG())).Decode(&drawing); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Sink", "Start", "city", "<b> & Zoë, who wrote more", "than one line holds"} {
		if !slices.Contains(drawing.Texts, want) {
			t.Errorf("%q is not among %q", want, drawing.Texts)
		}
	}
	whole, steps := picture.Tiles()
	for _, step := range steps {
		step()
	}
	header := Point{3110, 5}.Sub(picture.area.Min).times(2)
	if got := color.NRGBAModel.Convert(whole.At(int(header.X), int(header.Y))); got != assets.Destination.Color() {
		t.Errorf("the last box's header is %v", got)
	}
}
