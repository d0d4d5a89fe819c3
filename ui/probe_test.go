package ui

import (
	"bufio"
	"encoding/json"
	"os"
	"runtime"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"

	"sluice/canvas"
	"sluice/dataflow/cli"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

// With this variable set, the test program is Sluice itself. Its window then
// answers each line of standard input with a screen. That only looks: all
// input comes through the X server.
const asSluice = "SLUICE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asSluice) == "" {
		os.Exit(m.Run())
	}
	os.Exit(cli.Main(os.Args[1:], func(files []string) error {
		d := launch(files)
		go d.answer()
		d.showAndRun()
		return nil
	}))
}

// A screen is what a person would see in the window.
type screen struct {
	Title   string
	Dialog  bool // a dialog or a menu is open
	Texts   []sight
	Entries []sight
	Canvas  sight
	Card    sight // of the dialog
	Boxes   map[string]sight
	Ports   map[string]fyne.Position // "Joined>" for an output, ">Joined/left" for an input
}

type sight struct {
	Text     string
	Min, Max fyne.Position
}

func (s sight) centre() fyne.Position { return fyne.NewPos((s.Min.X+s.Max.X)/2, (s.Min.Y+s.Max.Y)/2) }

// A usage is what the program holds after collecting its garbage.
type usage struct{ HeapKB, Goroutines int }

func usageNow() usage {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return usage{int(stats.HeapAlloc / 1000), runtime.NumGoroutine()}
}

// answer sends a screen for each empty request, and the usage for any other.
func (d *designer) answer() {
	replies := json.NewEncoder(os.Stdout)
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		awaitFrames(3)
		var seen any
		if requests.Text() == "" {
			fyne.DoAndWait(func() { seen = d.look() })
		} else {
			seen = usageNow()
		}
		if replies.Encode(seen) != nil {
			break
		}
	}
	os.Exit(1) // the test has gone
}

// awaitFrames returns when the window has taken in its events and painted, that many times.
func awaitFrames(frames int) {
	done := make(chan struct{})
	var clock *fyne.Animation
	clock = fyne.NewAnimation(time.Hour, func(float32) {
		if frames--; frames == 0 {
			clock.Stop()
			close(done)
		}
	})
	fyne.Do(clock.Start)
	<-done
}

func (d *designer) look() screen {
	surface := d.window.Canvas()
	seen := screen{Title: d.window.Title(), Dialog: surface.Overlays().Top() != nil, Boxes: map[string]sight{}, Ports: map[string]fyne.Position{}}
	for _, shown := range kittest.Front(surface) {
		found := sight{Min: shown.Min, Max: shown.Max}
		switch object := shown.Object.(type) {
		case *shapes.Text:
			found.Text = object.Text
			seen.Texts = append(seen.Texts, found)
		case interface{ SelectedText() string }:
			seen.Entries = append(seen.Entries, found)
		case *kit.Box:
			if object.Radius == kit.ModalRadius && object.Raised {
				seen.Card = found
			}
		case *canvas.View:
			seen.Canvas = found
		}
	}
	if e := d.current; e != nil {
		for _, name := range e.names() {
			bounds := e.view.Board.Bounds(name)
			seen.Boxes[name] = sight{name, d.onCanvas(bounds.Min), d.onCanvas(bounds.Max)}
			output, _ := e.view.Board.Place(canvas.Anchor{Object: name}, true)
			seen.Ports[name+">"] = d.onCanvas(output)
			for _, input := range e.ports(name).Inputs {
				anchor := canvas.Anchor{Object: name, Port: input}
				place, _ := e.view.Board.Place(anchor, false)
				seen.Ports[">"+portOf(anchor).String()] = d.onCanvas(place)
			}
		}
	}
	return seen
}
