package ui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

var (
	gestureCount = flag.Int("gestures", 400, "how many random gestures to make")
	previewTime  = flag.Duration("previews", 0, "for how long to preview again and again")
)

// outward matches what would leave the flow's own tab, or reach files and servers.
var outward = regexp.MustCompile(`(?i)^run|save|open|browse|choose|file…|export|extract|publish|download|trust|test|pin|connect|engine|close|theme`)

// A monkey makes gestures at random.
type monkey struct {
	*user
	*rand.Rand
}

func oneOf[T any](m monkey, choices ...T) T { return choices[m.IntN(len(choices))] }

// spot is a place on the canvas, most often an object's header, field or port.
func (m monkey) spot() fyne.Position {
	view, objects := m.current.view, m.current.flow().Objects
	at := kit.PlaceOf(view).AddXY(m.Float32()*view.Size().Width, m.Float32()*view.Size().Height)
	if len(objects) == 0 || m.IntN(4) == 0 {
		return at
	}
	name := oneOf(m, objects...).Name
	near := m.header(name)
	if point, shown := view.Board.Place(canvas.Anchor{Object: name, Field: oneOf(m, "", "", "id", "name")}, m.IntN(2) == 0); shown && m.IntN(3) > 0 {
		near = m.onCanvas(point)
	}
	if within := near.Subtract(kit.PlaceOf(view)); min(within.X, within.Y) < 0 || within.X >= view.Size().Width || within.Y >= view.Size().Height {
		return at
	}
	return near
}

func (m monkey) choose(items []*fyne.MenuItem) {
	if item := oneOf(m, items...); item.ChildMenu != nil && len(item.ChildMenu.Items) > 0 && !outward.MatchString(item.Label) {
		m.choose(item.ChildMenu.Items)
	} else if item.Action != nil && !outward.MatchString(item.Label) {
		item.Action()
	}
}

func (m monkey) gesture() {
	inDialog := m.Canvas.Overlays().Top() != nil
	switch choice := m.IntN(12); {
	case choice == 0:
		m.press(oneOf(m, fyne.KeyDelete, fyne.KeyReturn, fyne.KeyLeft, fyne.KeyDown, fyne.KeyF2, fyne.KeyF6, fyne.KeyBackspace))
	case choice == 1 && m.Canvas.Focused() != nil:
		m.typeText(oneOf(m, "id", "name", "2", "a: b", `"é`, "${x}", " ", "id > 1"))
	case choice <= 3 && inDialog:
		m.press(oneOf(m, fyne.KeyEscape, fyne.KeyEscape, fyne.KeyReturn))
	case choice == 2 || inDialog:
		if texts := slices.DeleteFunc(kittest.Texts(m.Canvas), outward.MatchString); len(texts) > 0 {
			m.tap(oneOf(m, texts...))
		}
	case choice <= 4:
		m.Click(m.spot())
	case choice == 5:
		m.RightClick(m.spot())
	case choice <= 8:
		m.Drag(m.spot(), m.spot())
	default:
		menus := slices.DeleteFunc(slices.Clone(m.window.MainMenu().Items), func(menu *fyne.Menu) bool {
			return !slices.Contains([]string{"Edit", "Select", "Add", "View", "Flow", "Data"}, menu.Label)
		})
		m.choose(oneOf(m, menus...).Items)
	}
}

func TestRandomGesturesCanAllBeUndone(t *testing.T) {
	const each = 200
	steps := 0
	for seed := range uint64(*gestureCount / each) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := monkey{newUser(t), rand.New(rand.NewPCG(seed, 1))}
			e := m.openFlow(peopleFlow)
			for range each {
				m.gesture()
				m.app.WaitFor("what the background has ready", func() bool { return true })
				if _, err := dataflow.Parse(e.flow().Bytes()); err != nil {
					t.Fatalf("the flow would not open again: %v\n%s", err, e.flow().Bytes())
				}
			}
			for ; e.doc.UndoName() != ""; steps++ {
				e.doc.Undo()
			}
			if got := string(e.flow().Bytes()); got != peopleFlow {
				t.Errorf("undo leads back to\n%s", got)
			}
		})
	}
	if t.Logf("%d edits were undone", steps); steps < *gestureCount/50 {
		t.Error("the gestures edited too little")
	}
}

// This needs the real window, as only its driver lets go of replaced widgets, a minute later. The file changes
// each time, so that no preview is served from the kept results.
func TestPreviewsLeakNothing(t *testing.T) {
	if *previewTime == 0 {
		t.Skip("make test-endurance says for how long")
	}
	d, count := newDesk(t), 0
	write := func(name, text string) string {
		d.must(os.WriteFile(filepath.Join(d.folder, name), []byte(text), 0o600))
		return filepath.Join(d.folder, name)
	}
	write("people.csv", "id,name\n2,Al\n")
	d.start(write("test.flow", peopleFlow))
	round := func(lasting time.Duration) usage {
		for end := time.Now().Add(lasting); time.Now().Before(end); count++ {
			write("people.csv", "id,name\n"+strings.Repeat(fmt.Sprint("2,name ", count, "x\n"), 2000+count%7))
			d.xdotool("key", "F6")
			d.waitToSee(fmt.Sprint("name ", count, "x"))
			time.Sleep(4 * time.Second)
		}
		return d.usage()
	}
	first := round(3 * time.Minute)
	last := round(*previewTime)
	if t.Logf("%d previews: from %+v to %+v", count, first, last); last.HeapKB > first.HeapKB+4000 || last.Goroutines > first.Goroutines+2 {
		t.Error("that is a leak")
	}
}
