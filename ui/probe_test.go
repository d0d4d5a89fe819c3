package ui

import (
	"bufio"
	"encoding/json"
	"image/png"
	"os"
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
		d.window.ShowAndRun()
		return nil
	}))
}

// A screen is what a person would see in the window.
type screen struct {
	Title   string
	Dialog  bool // a dialog or a menu is open
	Texts   []sight
	Entries []sight // with the text that they hold
	Icons   []sight // by the name of their drawing
	Canvas  sight
	Boxes   map[string]sight
	Ports   map[string]fyne.Position // "Joined>" for an output, ">Joined/left" for an input
}

type sight struct {
	Text     string
	Min, Max fyne.Position
}

func (s sight) centre() fyne.Position { return fyne.NewPos((s.Min.X+s.Max.X)/2, (s.Min.Y+s.Max.Y)/2) }

// answer sends a screen for each request. A request that is not empty names a file for a screenshot.
func (d *designer) answer() {
	replies := json.NewEncoder(os.Stdout)
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		awaitFrames(3)
		var seen screen
		fyne.DoAndWait(func() {
			if seen = d.look(); requests.Text() != "" {
				d.capture(requests.Text())
			}
		})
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
	// Fyne counts from below its menu bar, and the X server from the window's corner.
	corner, _ := surface.InteractiveArea()
	for _, shown := range kittest.Front(surface) {
		found := sight{Min: shown.Min, Max: shown.Max}
		switch object := shown.Object.(type) {
		case *shapes.Text:
			found.Text = object.Text
			seen.Texts = append(seen.Texts, found)
		case *shapes.Image:
			if object.Resource != nil {
				found.Text = object.Resource.Name()
				seen.Icons = append(seen.Icons, found)
			}
		case *kit.Entry:
			found.Text = object.Text
			seen.Entries = append(seen.Entries, found)
		case *canvas.View:
			seen.Canvas = found
		}
	}
	if e := d.current; e != nil {
		at := func(point canvas.Point) fyne.Position { return d.onCanvas(point).Add(corner) }
		for _, name := range e.names() {
			bounds := e.view.Board.Bounds(name)
			seen.Boxes[name] = sight{name, at(bounds.Min), at(bounds.Max)}
			output, _ := e.view.Board.Place(canvas.Anchor{Object: name}, true)
			seen.Ports[name+">"] = at(output)
			for _, input := range e.kindOf(name).Inputs {
				anchor := canvas.Anchor{Object: name, Port: input}
				place, _ := e.view.Board.Place(anchor, false)
				seen.Ports[">"+portOf(anchor).String()] = at(place)
			}
		}
	}
	return seen
}

func (d *designer) capture(path string) {
	file, err := os.Create(path)
	if err == nil {
		defer file.Close()
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, d.window.Canvas().Capture())
	}
	if err != nil {
		fyne.LogError("cannot save a screenshot", err)
	}
}
