//go:build unix

package ui

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fyne.io/fyne/v2"
)

// Opening a named pipe waits for a writer, as a file on a share that has gone waits for its server.
func TestTheWindowNeverWaitsForAFile(t *testing.T) {
	u := newUser(t)
	stuck := func(name string) string {
		path := filepath.Join(u.folder, name)
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if pipe, err := os.OpenFile(path, os.O_RDWR, 0); err == nil {
				_, _ = os.Remove(path), pipe.Close()
			}
		})
		return path
	}
	u.open(stuck("slow.flow"))
	stuck("people.csv")
	u.open(u.write("test.flow", strings.Replace(peopleFlow, "kind: constant, value: Sales", "kind: subflow, path: slow.flow", 1)))
	u.waitToSee("4 objects · checking…")
	e := u.current
	for _, key := range []fyne.KeyName{fyne.KeyF6, fyne.KeyF5, fyne.KeyF7} {
		u.press(key)
		before := e.flow()
		if u.Drag(u.header("Later"), u.header("Later").AddXY(0, 20)); e.flow() == before {
			t.Fatalf("after %s, a box does not move", key)
		}
	}
	u.Click(u.header("Later"))
	u.press(fyne.KeyReturn)
	u.tap("Cancel")
	u.saveTo("test.flow")
	if !e.running() || e.doc.Unsaved() {
		t.Errorf("running %v, unsaved %v", e.running(), e.doc.Unsaved())
	}
	e.stop()
}

func TestAPreviewLeavesTheDestinationAlone(t *testing.T) {
	u := newUser(t)
	u.write("out.csv", "mine")
	u.openFlow(peopleFlow)
	before, _ := os.ReadDir(u.folder)
	u.press(fyne.KeyF6)
	u.waitToSee("Out · 2 rows")
	u.expectFile("out.csv", "mine")
	if after, _ := os.ReadDir(u.folder); len(after) != len(before) {
		t.Errorf("the folder had %v, and has %v", before, after)
	}
}
