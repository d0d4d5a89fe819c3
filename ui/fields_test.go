package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
)

const doubledFlow = `sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Doubled, kind: expression, from: People, fields: [{name: twice, expression: id * 2}]}
  - {name: Later, kind: filter, from: Doubled, map: [{to: n, field: twice}, {to: name, field: name}], condition: n > 2}
  - {name: Sorted, kind: sort, from: Later, keys: [{field: n}]}
  - {name: Out, kind: delimited-destination, from: Sorted, path: out.csv}
  - {name: Dept, kind: constant, value: Sales}
canvas:
  People: {x: 20, y: 20, expanded: true}
  Doubled: {x: 250, y: 20, expanded: true}
  Later: {x: 480, y: 20, expanded: true}
  Sorted: {x: 710, y: 20, expanded: true}
  Out: {x: 710, y: 220, expanded: true}
  Dept: {x: 20, y: 260}
`

func (u *user) clickField(object, field string) {
	u.Helper()
	u.Click(u.output(object, field).SubtractXY(80, 0))
}

func (u *user) settle() {
	u.Helper()
	u.app.WaitFor("the slow edits", func() bool { return len(u.current.queue) == 0 })
	u.waitForCheck()
}

func TestASelectedFieldShowsItsLineage(t *testing.T) {
	u := newUser(t)
	board := u.openFlow(doubledFlow).view.Board
	u.clickField("Later", "n")
	if got := board.Highlighted(); !slices.Equal(got, []string{"People", "Doubled", "Later", "Sorted", "Out"}) {
		t.Errorf("lit: %q", got)
	}
	if u.press(fyne.KeyDelete); u.current.doc.Unsaved() {
		t.Error("Del on a field deleted its object")
	}
	if u.press(fyne.KeyEscape); len(board.Highlighted()) > 0 {
		t.Error("Escape left the highlight")
	}
	board.Select("People")
	u.shortcut(ctrlShift(fyne.KeyLeftBracket))
	if field, _ := board.SelectedField(); field.Field != "name" {
		t.Errorf("the keys selected %v", field)
	}
}

func TestARenamedFieldBreaksNoLaterStep(t *testing.T) {
	for _, test := range []struct{ object, field, made, header string }{
		{"Doubled", "twice", "{name: neu, expression: id * 2}", "n,name"},
		{"Sorted", "n", "{to: neu, field: twice}", "neu,name"},
		{"Doubled", "id", "{field: id, as: neu}", "n,name"},
		{"People", "name", "{field: name, as: neu}", "n,"},
	} {
		u := newUser(t)
		e := u.openFlow(doubledFlow)
		u.clickField(test.object, test.field)
		u.press(fyne.KeyF2)
		u.typeText("neu")
		u.press(fyne.KeyReturn)
		u.settle()
		u.expectText(test.made)
		u.waitToSee("no problems · renamed " + test.field + " to neu, and updated")
		u.run("Finished")
		if got := u.read("out.csv"); !strings.HasPrefix(got, test.header) || !strings.HasSuffix(got, "\n4,Bo\n6,Cy\n") {
			t.Errorf("after renaming %s, the run wrote %q", test.field, got)
		}
		if e.doc.Undo(); e.doc.Unsaved() {
			t.Errorf("renaming %s is more than one step", test.field)
		}
	}
}

func TestFollowingARenameLosesNoEditMadeMeanwhile(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(doubledFlow)
	e.renameMapped(canvas.Anchor{Object: "Later", Field: "n"})
	u.typeText("m")
	u.press(fyne.KeyReturn)
	// No answer from the background arrives until the test waits.
	e.commit("Properties", e.flow().WithSettings("Sorted", e.flow().Object("Sorted").Settings.With("comments", dataflow.Text("Mine"))))
	u.settle()
	u.expectText("keys: [{field: m}], comments: Mine")
	e.doc.Undo()
	u.expectText("keys: [{field: m}]}")
	if e.doc.Undo(); e.doc.Unsaved() {
		t.Error("the rename is more than one step")
	}
}

func TestAWizardsRenameIsFollowed(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(doubledFlow)
	e.editSetting("Doubled", "fields")
	u.Canvas.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
	u.typeText("double")
	u.tap("OK")
	u.settle()
	u.expectText("{to: n, field: double}")
	u.waitToSee("renamed twice to double, and updated Later")
}

func TestAProblemLeadsToItsSettingAndCancelKeepsNothing(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	e.commit("Properties", e.flow().WithSettings("Later", e.flow().Object("Later").Settings.With("phase", dataflow.Text("x"))))
	u.waitToSee("1 problem")
	broken := e.flow()
	for _, button := range []string{"Cancel", "OK"} {
		if e.flow() != broken {
			t.Fatal("Cancel kept an edit")
		}
		u.press(fyne.KeyF8)
		u.Canvas.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
		u.typeText("0")
		u.tap("Back") // an edit outlives its page
		u.tap(button)
	}
	u.expectText("phase: 0")
	u.waitToSee("no problems")
}
