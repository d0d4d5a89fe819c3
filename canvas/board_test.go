package canvas

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A recorder notes what the gestures ask for. It refuses links into Sink's right input.
type recorder struct{ asked []string }

func (r *recorder) note(parts ...any) {
	r.asked = append(r.asked, strings.TrimSpace(fmt.Sprintln(parts...)))
}

func (r *recorder) CanLink(link Link) error {
	if link.To.Port == "right" {
		return errors.New("taken")
	}
	return nil
}
func (r *recorder) Link(link Link)       { r.note("link", link) }
func (r *recorder) Refused(reason error) { r.note("refused", reason) }
func (r *recorder) Move(places Places) {
	if len(places.Notes) > 0 {
		r.note("move", places.Notes)
	} else {
		r.note("move", places.Objects)
	}
}
func (r *recorder) LinkToNew(from FieldAt, at Point)         { r.note("new", from, at) }
func (r *recorder) CanInsert(string, Link) error             { return nil }
func (r *recorder) Insert(object string, link Link, _ Point) { r.note("insert", object, link) }
func (r *recorder) Typed(text string)                        { r.note("typed", text) }
func (r *recorder) FieldSelected(field FieldAt)              { r.note("field", field) }
func (r *recorder) EditComments(object string)               { r.note("comments", object) }
func (r *recorder) EditNote(index int)                       { r.note("note", index) }
func (r *recorder) RenameGroup(index int)                    { r.note("group", index) }
func (r *recorder) Toggle(object string)                     { r.note("toggle", object) }
func (r *recorder) Rename(object string)                     { r.note("rename", object) }
func (r *recorder) Open(object string)                       { r.note("open", object) }
func (r *recorder) OpenLink(link Link)                       { r.note("open", link) }
func (r *recorder) ShowProblems(object string)               { r.note("problems", object) }
func (r *recorder) ShowMenu(Point)                           { r.note("menu") }
func (r *recorder) Changed()                                 {}

// In this diagram a box's first row has its middle at y = 43, and the next at 67.
// Source's fields are at 96 and 116, and Filter's at 120.
func sample() Diagram {
	return Diagram{
		Boxes: []Box{
			{Name: "Source", Expanded: true, Outputs: []string{"", "errors"}, Fields: []Field{{Name: "id", Out: true}, {Name: "city", Out: true}}},
			{Name: "Filter", At: Point{300, 0}, Expanded: true, Inputs: []string{""}, Outputs: []string{"", "rejected", "errors"}, Fields: []Field{{Name: "key", In: true, Out: true}}, Problems: []string{"no condition"}},
			{Name: "Sink", Comments: "Why", At: Point{600, 0}, Inputs: []string{"left", "right"}, Outputs: []string{"", "errors"}},
		},
		Links:  []Link{{From: Anchor{Object: "Source"}, To: Anchor{Object: "Filter"}}},
		Notes:  []Note{{Text: "<b> & Zoë, who wrote more than one line holds", Area: rectAt(0, 400, 200, 80)}},
		Groups: []Group{{Title: "Start", Objects: []string{"Source", "Filter", "Gone"}}},
	}
}

func newSample() (*Board, *recorder) {
	owner := &recorder{}
	board := NewBoard(owner)
	board.Camera.Size = Point{2000, 1000}
	board.Show(sample())
	return board, owner
}

func drag(board *Board, keys Keys, from, to Point) {
	board.Press(board.Camera.ToScreen(from), keys)
	if from != to {
		board.Drag(board.Camera.ToScreen(to))
	}
	board.Release()
}

func TestGesturesAskForTheirEdit(t *testing.T) {
	tests := []struct {
		name     string
		keys     Keys
		from, to Point
		want     string
	}{
		{"port to port", Keys{}, Point{460, 43}, Point{602, 45}, "link {{Filter  } {Sink left }}"},
		{"side output to a body", Keys{}, Point{460, 67}, Point{680, 10}, "link {{Filter rejected } {Sink left }}"},
		{"input back to a body", Keys{}, Point{600, 43}, Point{400, 90}, "link {{Filter  } {Sink left }}"},
		{"refused", Keys{}, Point{460, 43}, Point{600, 67}, "refused taken"},
		{"link to nowhere", Keys{}, Point{460, 43}, Point{500, 300}, "new {{Filter  } false} {500 300}"},
		{"a field's row", Keys{}, Point{60, 96}, Point{60, 96}, "field {{Source  id} false}"},
		{"a lone box on a link", Keys{}, Point{680, 10}, Point{230, 10}, "insert Sink {{Source  } {Filter  }}"},
		{"a note", Keys{}, Point{50, 420}, Point{72, 451}, "move map[0:{{20 430} {220 510}}]"},
		{"a note's corner", Keys{}, Point{195, 475}, Point{15, 525}, "move map[0:{{0 400} {80 530}}]"},
		{"a note twice", Keys{Double: true}, Point{50, 420}, Point{50, 420}, "note 0"},
		{"a group's title", Keys{}, Point{230, -30}, Point{230, 70}, "move map[Filter:{300 100} Source:{0 100}]"},
		{"a group's title twice", Keys{Double: true}, Point{230, -30}, Point{230, -30}, "group 0"},
		{"the sign of comments", Keys{}, Point{740, -8}, Point{740, -8}, "comments Sink"},
		{"field to field", Keys{}, Point{160, 116}, Point{300, 120}, "link {{Source  city} {Filter  key}}"},
		{"field's row to field's row", Keys{}, Point{60, 96}, Point{380, 120}, "link {{Source  id} {Filter  key}}"},
		{"field to a whole input", Keys{}, Point{160, 96}, Point{600, 43}, "link {{Source  id} {Sink left }}"},
		{"move snaps", Keys{}, Point{650, 10}, Point{683, 57}, "move map[Sink:{630 50}]"},
		{"a click that slips", Keys{}, Point{650, 10}, Point{651, 11}, ""},
		{"header twice", Keys{Double: true}, Point{650, 10}, Point{650, 10}, "rename Sink"},
		{"body twice", Keys{Double: true}, Point{650, 50}, Point{650, 50}, "open Sink"},
		{"link twice", Keys{Double: true}, Point{230, 46}, Point{230, 46}, "open {{Source  } {Filter  }}"},
		{"chevron", Keys{}, Point{747, 14}, Point{747, 14}, "toggle Sink"},
		{"badge", Keys{}, Point{424, 14}, Point{424, 14}, "problems Filter"},
	}
	for _, test := range tests {
		for _, camera := range []Camera{{Zoom: 1}, {Origin: Point{-130, -70}, Zoom: 0.5}} {
			board, owner := newSample()
			board.Camera.Origin, board.Camera.Zoom = camera.Origin, camera.Zoom
			drag(board, test.keys, test.from, test.to)
			if got := strings.Join(owner.asked, "; "); got != test.want {
				t.Errorf("%s at zoom %v: got %q, want %q", test.name, camera.Zoom, got, test.want)
			}
		}
	}
}

func TestALinkLetGoOnABoxTakesAFreeInput(t *testing.T) {
	board, owner := newSample()
	diagram := sample()
	diagram.Boxes[2].Inputs = []string{"first", "second"}
	diagram.Links = append(diagram.Links, Link{From: Anchor{Object: "Source"}, To: Anchor{Object: "Sink", Port: "first"}})
	board.Show(diagram)
	drag(board, Keys{}, Point{460, 43}, Point{650, 10})
	if want := []string{"link {{Filter  } {Sink second }}"}; !slices.Equal(owner.asked, want) {
		t.Errorf("got %q, want %q", owner.asked, want)
	}
}

func TestSelection(t *testing.T) {
	board, owner := newSample()
	expect := func(want ...string) {
		t.Helper()
		if got := board.Selected(); !slices.Equal(got, want) {
			t.Errorf("selected %q, want %q", got, want)
		}
	}
	drag(board, Keys{}, Point{700, 300}, Point{400, 20})
	expect("Filter", "Sink")
	drag(board, Keys{}, Point{650, 10}, Point{650, 110})
	if want := "move map[Filter:{300 100} Sink:{600 100}]"; owner.asked[0] != want {
		t.Errorf("got %q, want %q", owner.asked, want)
	}
	board.Show(sample())
	drag(board, Keys{Extend: true}, Point{50, 10}, Point{50, 10})
	drag(board, Keys{Extend: true}, Point{650, 10}, Point{650, 10})
	expect("Source", "Filter")
	board.Menu(Point{50, 10})
	expect("Source", "Filter")
	board.Menu(Point{230, 43})
	if _, ok := board.SelectedLink(); !ok {
		t.Error("a right click did not select the link")
	}
	expect()
}

func TestADragSurvivesANewDiagramAndCanBeCancelled(t *testing.T) {
	board, owner := newSample()
	board.Press(Point{650, 10}, Keys{})
	board.Drag(Point{650, 210})
	board.Show(sample())
	if got := board.Bounds("Sink").Min; got != (Point{600, 200}) {
		t.Errorf("the dragged box jumped to %v", got)
	}
	board.Cancel()
	board.Release()
	if got := board.Bounds("Sink").Min; got != (Point{600, 0}) || len(owner.asked) > 0 {
		t.Errorf("after cancelling it is at %v, with edits %q", got, owner.asked)
	}
}

func TestCamera(t *testing.T) {
	camera := Camera{Size: Point{840, 440}, Zoom: 1}
	camera.ZoomBy(3, Point{300, 150})
	if got := camera.ToScreen(Point{300, 150}); camera.Zoom != 1.5 || got.distance(Point{300, 150}) > 0.01 {
		t.Errorf("zoom %v moved the point under the pointer to %v", camera.Zoom, got)
	}
	camera.Fit(rectAt(1000, 1000, 1600, 100))
	if got := camera.ToScreen(Point{1000, 1050}); camera.Zoom != 0.5 || got != (Point{20, 220}) {
		t.Errorf("fit has zoom %v, and the left edge at %v", camera.Zoom, got)
	}
	camera.Reveal(rectAt(5000, -300, 100, 100))
	if view := camera.Visible(); !view.contains(Point{5000, -300}) || !view.contains(Point{5100, -200}) {
		t.Errorf("the view is %v", view)
	}
}

// ladder makes two chains that are joined at every fifth box.
func ladder(boxes int) Diagram {
	var diagram Diagram
	name := func(i int) string { return fmt.Sprint("Box ", i) }
	for i := range boxes {
		diagram.Boxes = append(diagram.Boxes, Box{Name: name(i), Inputs: []string{""}, Outputs: []string{""}, Expanded: i%3 == 0, Fields: make([]Field, i%7)})
		if i >= 2 {
			diagram.Links = append(diagram.Links, Link{Anchor{Object: name(i - 2)}, Anchor{Object: name(i)}})
		}
		if i >= 3 && i%5 == 0 {
			diagram.Links = append(diagram.Links, Link{Anchor{Object: name(i - 3)}, Anchor{Object: name(i)}})
		}
	}
	return diagram
}

func arranged(diagram Diagram, width float32) Diagram {
	places := Arrange(diagram, Point{width, 1e6})
	for i, box := range diagram.Boxes {
		diagram.Boxes[i].At = places[box.Name]
	}
	return diagram
}

func TestArrangeLeavesNoOverlapAndFlowsOnward(t *testing.T) {
	for _, width := range []float32{1200, 1e6} {
		scene := newScene(arranged(ladder(60), width))
		for i, a := range scene.shapes {
			for _, b := range scene.shapes[:i] {
				if a.bounds().Overlaps(b.bounds()) {
					t.Errorf("%s overlaps %s", a.Name, b.Name)
				}
			}
		}
		for _, w := range scene.wires {
			if w.to.At.X <= w.from.At.X && w.to.At.Y <= w.from.bounds().Max.Y {
				t.Errorf("%s is neither right of %s nor below it", w.to.Name, w.from.Name)
			}
		}
		if got := scene.extent.Max.X; got > width {
			t.Errorf("the layout is %v wide, want at most %v", got, width)
		}
	}
}
