package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
)

func (u *user) saveTo(name string) {
	u.Helper()
	e := u.current
	e.saveTo(filepath.Join(u.folder, name), func() {})
	u.app.WaitFor("the save", func() bool { return !e.saving })
}

func TestAFlowWithoutPlacesIsLaidOutButNotChanged(t *testing.T) {
	u := newUser(t)
	text, _, _ := strings.Cut(peopleFlow, "canvas:")
	e := u.openFlow(text)
	board := e.view.Board
	if board.Bounds("People").Max.X >= board.Bounds("Later").Min.X || e.doc.Unsaved() || u.window.Title() != "test.flow - Sluice" {
		t.Errorf("People at %v, Later at %v, unsaved %v, title %q", board.Bounds("People"), board.Bounds("Later"), e.doc.Unsaved(), u.window.Title())
	}
	before := board.Bounds("Out")
	u.Drag(u.header("People"), u.header("People").AddXY(0, 200))
	u.waitToSee("test.flow •")
	u.shortcut(ctrl(fyne.KeyS))
	u.app.WaitFor("the save", func() bool { return !e.doc.Unsaved() })
	if saved := u.read("test.flow"); !strings.HasPrefix(saved, text+"canvas:\n") || board.Bounds("Out") != before {
		t.Errorf("a move changed more than its box:\n%s", saved)
	}
}

func TestABadFlowIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"sluice: 9\n": "newer",
		"sluice: 1\nobjects:\n  - {name: A, kind: fliter}\n":          "Line 3: A: there is no kind",
		"sluice: 1\nobjects:\n  - {name: A, kind: filter, tset: 1}\n": "tset",
	} {
		u := newUser(t)
		u.open(u.write("bad.flow", text))
		u.waitToSee(want)
		u.press(fyne.KeyEscape)
		if !u.sees("New flow") || len(u.prefs.recent()) > 0 {
			t.Errorf("%q was opened", text)
		}
	}
}

func TestSaveAsKeepsPathsPointingAtTheSameFiles(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(strings.NewReplacer("objects:", "parameters:\n  - {name: out, default: out.csv}\nobjects:", "path: out.csv", `path: "${out}"`).Replace(peopleFlow))
	e.Move(canvas.Places{Objects: map[string]canvas.Point{"Dept": {X: 300, Y: 250}}})
	u.write("sub/keep", "")
	u.saveTo("sub/moved.flow")
	if saved := u.read("sub/moved.flow"); !strings.Contains(saved, "path: ../people.csv") || !strings.Contains(saved, "default: ../out.csv") || e.doc.Unsaved() {
		t.Errorf("unsaved %v after saving\n%s", e.doc.Unsaved(), saved)
	}
	u.shortcut(&fyne.ShortcutUndo{})
	u.run("Finished")
	if got := u.read("out.csv"); got != "id,name\n2,Bo\n3,Cy\n" {
		t.Errorf("after Save As and Undo, the run wrote %q", got)
	}
}

func TestTheFirstSaveShortensPathsWithinItsFolder(t *testing.T) {
	u := newUser(t)
	u.newFlow()
	flow := u.current.flow()
	for _, path := range []string{u.write("job/in/a.csv", "a\n1\n"), u.write("b.csv", "b\n1\n")} {
		var name string
		flow, name = flow.Add("Source", "delimited-source", dataflow.Place{})
		flow = flow.WithSettings(name, dataflow.Value{}.With("path", dataflow.Text(path)))
	}
	u.current.commit("Add", flow)
	u.saveTo("job/new.flow")
	u.expectText("path: in/a.csv\n")
	u.expectText("path: " + filepath.Join(u.folder, "b.csv"))
	if !slices.Equal(u.prefs.recent(), []string{filepath.Join(u.folder, "job", "new.flow")}) {
		t.Errorf("recent files: %q", u.prefs.recent())
	}
}

func TestClosingLosesNoEdit(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.Click(u.header("Dept"))
	u.press(fyne.KeyDelete)
	u.shortcut(ctrl(fyne.KeyW))
	u.shortcut(&fyne.ShortcutUndo{}) // behind a dialog: nothing
	u.tap("Cancel")
	if u.current != e || e.flow().Object("Dept") != nil {
		t.Fatal("Cancel closed the flow, or a shortcut reached it through the question")
	}

	// A folder in the file's place makes the save fail.
	path := e.doc.Path()
	if os.Remove(path) != nil || os.Mkdir(path, 0o777) != nil {
		t.Fatal("cannot put a folder in the way")
	}
	u.shortcut(ctrl(fyne.KeyW))
	u.tap("Save")
	u.waitToSee("Cannot save test.flow")
	u.press(fyne.KeyReturn)
	if u.current != e || !e.doc.Unsaved() || os.Remove(path) != nil {
		t.Fatal("a failed save closed the flow")
	}

	u.shortcut(ctrl(fyne.KeyW))
	u.press(fyne.KeyReturn)
	u.waitToSee("RECENT test.flow")
	if saved := u.read("test.flow"); !strings.Contains(saved, "People") || strings.Contains(saved, "Dept") {
		t.Errorf("saved:\n%s", saved)
	}
}

func TestSaveAsksBeforeItReplacesChangesOnDisk(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	e.commit("Delete", e.flow().Remove("Dept"))
	u.saveTo("test.flow")
	e.commit("Delete", e.flow().Remove("Out"))
	theirs := peopleFlow + "# edited elsewhere\n"
	u.write("test.flow", theirs)
	u.shortcut(ctrl(fyne.KeyS))
	u.waitToSee("test.flow has changed on disk")
	u.press(fyne.KeyReturn)
	u.expectFile("test.flow", theirs)
	u.shortcut(ctrl(fyne.KeyS))
	u.waitToSee("has changed on disk")
	u.tap("Replace")
	u.app.WaitFor("the save", func() bool { return !e.doc.Unsaved() })
	u.expectFile("test.flow", string(e.flow().Bytes()))
}

func TestACancelledQuitClosesNothing(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	e.commit("Delete", e.flow().Remove("Dept"))
	u.newSubflow()
	u.current.commit("Delete", u.current.flow().Remove("Input"))
	u.newFlow()
	u.current.editParameters()
	u.quit()
	u.tap("Discard and Quit")
	u.tap("Don't Save")
	u.waitToSee("Save the changes to test.flow?")
	u.tap("Cancel")
	if len(u.editors) != 3 {
		t.Errorf("%d of 3 tabs are left", len(u.editors))
	}
}

func TestTheGalleryIsSearched(t *testing.T) {
	u := newUser(t)
	t.Setenv("HOME", u.folder)
	t.Setenv("USERPROFILE", u.folder)
	u.tap("Search the examples")
	u.typeText("no such thing")
	u.waitToSee("No example matches")
	u.start.search.SetText("regional summ")
	u.tap("Regional summary")
	u.waitToSee("11 objects · no problems")
}
