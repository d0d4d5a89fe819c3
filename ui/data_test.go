package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/ui/kit/kittest"
)

const shortFlow = `sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Later, kind: filter, from: People, condition: id > 1}
  - {name: Out, kind: delimited-destination, from: Later, path: out.csv}
`

// look selects an object, and waits for its rows and their profiles.
func (u *user) look(object, rows string) {
	u.Helper()
	u.current.reveal(object)
	u.waitToSee(object + " · " + rows)
	u.waitToSee("distinct")
}

// onCell chooses from the menu of a cell.
func (u *user) onCell(text string, commands ...string) {
	u.Helper()
	u.RightClick(u.at(text))
	for _, command := range commands {
		u.tap(command)
	}
}

func (u *user) choose(menu, label string) {
	u.Helper()
	for _, m := range u.window.MainMenu().Items {
		if i := slices.IndexFunc(m.Items, func(item *fyne.MenuItem) bool { return strings.HasPrefix(item.Label, label) && !item.Disabled }); i >= 0 && m.Label == menu {
			m.Items[i].Action()
			return
		}
	}
	u.Fatalf("%s > %s cannot be chosen", menu, label)
}

func (u *user) expectLit(objects ...string) {
	u.Helper()
	if got := u.current.view.Board.Highlighted(); !slices.Equal(got, objects) {
		u.Errorf("%v are lit, want %v", got, objects)
	}
}

func TestThePreviewFollowsTheSelectionUnlessItIsHeld(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.Click(u.header("People"))
	u.waitToSee("People · 3 rows")
	if u.Click(u.header("Out")); u.sees("Al") {
		t.Error("the rows of another object still show")
	}
	u.waitToSee("Out · 2 rows")
	u.shortcut(ctrlShift(fyne.KeyH))
	u.Click(u.header("People"))
	e.commit("Properties", e.flow().WithSettings("Later", dataflow.Value{}.With("condition", dataflow.Text("id > 2"))))
	u.waitToSee("Out · 1 row")
	u.shortcut(ctrlShift(fyne.KeyH))
	u.waitToSee("People · 3 rows")
}

func TestAPreviewThatEndsClosesNoMenu(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.Click(u.header("People"))
	bar := u.window.MainMenu()
	u.choose("Data", "Export Rows…")
	u.waitToSee("That needs a preview that has read all its rows")
	if u.waitToSee("distinct"); u.window.MainMenu() != bar {
		t.Error("the menu bar was replaced")
	}
}

func TestAChangedFileEndsItsRowsCountsAndTrace(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.look("Out", "2 rows")
	u.onCell("Cy", "Where Did This Row Come From?")
	u.waitToSee("comes from")
	u.write("people.csv", "id,name\n7,Di\n")
	u.waitToSee("Out · 1 row")
	if u.expectLit(); u.sees("Cy") || u.sees("Row Trace") || e.view.Counts[canvas.Anchor{Object: "People"}] != "1" {
		t.Errorf("there is still %q", kittest.Texts(u.Canvas))
	}
}

func TestNothingThatLooksAtRowsWritesTheDestination(t *testing.T) {
	u := newUser(t)
	u.write("out.csv", "mine")
	u.openFlow(shortFlow)
	u.look("Out", "2 rows")
	u.onCell("Cy", "Where Did This Row Go?")
	u.waitToSee("Row 2 of Out")
	u.tap("Close")
	u.onCell("Cy", "Filter on This Value")
	u.waitToSee("Out · 1 row")
	u.choose("Test", "Pin as Expected Result")
	u.waitToSee("pinned Out")
	u.press(fyne.KeyF9)
	u.waitToSee("Passed")
	u.expectFile("out.csv", "mine")
}

func TestEachActionOnAColumnIsOneStepOfUndo(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	before := e.flow()
	for _, c := range []struct {
		cell     string
		commands []string
		want     string
	}{
		{"Cy", []string{"Filter on This Value"}, "id,name\n3,Cy\n"},
		{"Cy", []string{"Leave This Value Out"}, "id,name\n2,Bo\n"},
		{"Cy", []string{"Sort Descending"}, "id,name\n3,Cy\n2,Bo\n"},
		{"Cy", []string{"Remove Field"}, "id\n2\n3\n"},
		{"Cy", []string{"Even Out the Spelling"}, "id,name\n2,Bo\n3,Cy\n"},
		{"id", []string{"Change Type", "Float"}, "id,name\n2,Bo\n3,Cy\n"},
		{"id", []string{"Rename Field…"}, "key,name\n2,Bo\n3,Cy\n"},
	} {
		u.look("People", "3 rows")
		if u.onCell(c.cell, c.commands...); u.sees("Rename id") {
			u.typeText("key")
			u.press(fyne.KeyReturn)
		}
		u.waitToSee("added ")
		if added := e.flow().Objects[1].Name; e.previewed.Object != added || e.selected() != added || e.view.Board.Bounds(added).Overlaps(e.view.Board.Bounds("Later")) {
			t.Errorf("after %s, %s is previewed of\n%s", c.commands, e.previewed, e.flow().Bytes())
		}
		u.run("Finished")
		u.expectFile("out.csv", c.want)
		u.shortcut(ctrl(fyne.Key1))
		if u.shortcut(&fyne.ShortcutUndo{}); e.flow() != before {
			t.Fatalf("Undo of %s leaves\n%s", c.commands, e.flow().Bytes())
		}
		u.waitToSee("People · 3 rows")
	}
}

func TestTracesLightTheWayAndNameFileLineAndReason(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.look("Later", "2 rows")
	u.shortcut(ctrl(fyne.Key1))
	u.press(fyne.KeyDown)
	u.press(fyne.KeyDown)
	u.shortcut(ctrl(fyne.KeyT))
	u.waitToSee("Row 2 of Later comes from 1 source row")
	u.waitToSee("people.csv 4 People 3 Cy")
	u.expectLit("People", "Later")

	u.Click(kittest.FindAll(u.Canvas, "row 3")[1])
	u.waitToSee("People · 3 rows")
	if s, _ := u.current.panels.preview.Selection(); s.Row != 2 {
		t.Errorf("the step leads to row %d", s.Row+1)
	}
	u.tap("Al")
	u.press(desktop.KeyMenu)
	u.tap("Where Did This Row Go?")
	u.waitToSee("Row 1 of People is dropped by Later: it does not pass (id > 1): id is 1")
	u.expectLit("People", "Later")
	u.tap("Close")
	u.expectLit()
	u.onCell("Bo", "Where Did This Row Go?")
	u.waitToSee("Row 2 of People reaches Out")
	u.expectLit("People", "Later", "Out")
}

func TestATraceTellsOfARowThatWouldStopARun(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.Replace(shortFlow, "id > 1", "6 / (id - 1) > 1", 1))
	u.look("People", "3 rows")
	u.onCell("Al", "Where Did This Row Go?")
	u.waitToSee("Row 1 of People would stop a run at Later")
}

func TestATraceCanBeCancelled(t *testing.T) {
	u := newUser(t)
	u.write("many.csv", "n\n7\n"+strings.Repeat("1\n", 100_000))
	e := u.openFlow(`sluice: 1
objects:
  - {name: Many, kind: delimited-source, path: many.csv}
  - {name: Pairs, kind: join, type: cross, from: {left: Many, right: Many}}
`)
	u.look("Many", "100,001 rows")
	u.shortcut(ctrl(fyne.Key1))
	u.press(fyne.KeyDown)
	u.shortcut(ctrlShift(fyne.KeyT))
	u.waitToSee("Tracing row 1 of Many…")
	if u.tap("Cancel"); e.panels.trace.Busy() || !u.sees("Many · 100,001 rows") {
		t.Errorf("there is %q", kittest.Texts(u.Canvas))
	}
}

func TestRowsAreExportedButNeverOverASource(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.look("Later", "2 rows")
	for _, c := range [][2]string{{"people.csv", "Cannot export people.csv"}, {"rows.jsonl", "exported 2 rows to rows.jsonl"}} {
		u.choose("Data", "Export Rows…")
		u.waitToSee("All files")
		u.shortcut(&fyne.ShortcutSelectAll{})
		u.typeText(filepath.Join(u.folder, c[0]))
		u.press(fyne.KeyReturn)
		u.waitToSee(c[1])
		u.press(fyne.KeyEscape)
	}
	u.expectFile("rows.jsonl", `{"id":2,"name":"Bo"}`+"\n"+`{"id":3,"name":"Cy"}`+"\n")
}

func TestAJoinsFixesAreOneStepWithRoomOnTheCanvas(t *testing.T) {
	u := newUser(t)
	u.write("codes.csv", "name,code\nAl ,1\nBo,2\nBo,3\n")
	e := u.openFlow(`sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Codes, kind: delimited-source, path: codes.csv}
  - {name: Both, kind: join, from: {left: People, right: Codes}, keys: [{left: name, right: name}]}
`)
	before := e.flow()
	e.editProperties("Both")
	for _, step := range [][2]string{{"1 of 3 match", "Insert Cleanse"}, {"3 of 3 match", "Insert Distinct"}, {"2 of 2 match", "OK"}} {
		u.waitToSee(step[0])
		u.tap(step[1])
	}
	u.look("Both", "2 rows")
	x := func(object string) int { return e.flow().Canvas[object].X }
	if x("Codes")+canvas.BoxWidth > x("Clean Keys") || x("Clean Keys")+canvas.BoxWidth > x("Distinct Keys") || x("Distinct Keys")+canvas.BoxWidth > x("Both") {
		t.Errorf("the places are %v", e.flow().Canvas)
	}
	if u.shortcut(&fyne.ShortcutUndo{}); e.flow() != before {
		t.Errorf("Undo leaves\n%s", e.flow().Bytes())
	}
}

func TestARunShowsItsAccountsAndStandsBesideTheLast(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.NewReplacer("objects:", "parameters:\n  - {name: least, type: integer, default: 1}\nobjects:", "id > 1", `"id > ${least}"`).Replace(shortFlow))
	u.run("Finished")
	u.tap("Row Accounting")
	u.waitToSee("IN FILTERED UNMATCHED MERGED MULTIPLIED SKIPPED OUT People 3 0 0 0 0 0 3 Later 3 1 0 0 0 0 2")
	u.write("people.csv", "id,name\n1,Al\n1,Bo\n3,Cy\n")
	u.run("Later has 1 record, and had 2 in the last run.")
	u.waitToSee("People 3 3 same Later 1 2 -50.0%")
	u.choose("Flow", "Run History…")
	u.waitToSee("stands out")
	u.waitToSee("Parameter least 1 Input People people.csv · 3 records")
	u.press(fyne.KeyDown)
	u.waitToSee("Later 2 new")
}

func TestAPinnedResultIsTestedRowByRow(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.RightClick(u.header("Later"))
	u.tap("Pin as Expected Result")
	u.waitToSee("Output (pinned)")
	u.expectFile("test.expected/Later.csv", "id,name\n2,Bo\n3,Cy\n")
	if !diagramOf(e.flow(), nil).Boxes[1].Pinned {
		t.Error("the box has no mark")
	}
	u.press(fyne.KeyF9)
	u.waitToSee("Passed: 1 pinned result")
	u.write("people.csv", "id,name\n2,Bob\n3,Cy\n")
	u.waitToSee("Bob") // and the verdict is gone
	u.press(fyne.KeyF9)
	if u.waitToSee("Failed: 1 of 1"); !u.sees("Row 1") || !u.sees("Bob") {
		t.Errorf("there is %q", kittest.Texts(u.Canvas))
	}
	u.choose("Test", "Update Pinned Result…")
	u.tap("Replace")
	u.waitToSee("Output (pinned)")
	u.expectFile("test.expected/Later.csv", "id,name\n2,Bob\n3,Cy\n")
	u.choose("Test", "Unpin Result")
	if e.hasPins() {
		t.Errorf("after Unpin there is\n%s", e.flow().Bytes())
	}

	if err := os.Remove(filepath.Join(u.folder, "people.csv")); err != nil {
		t.Fatal(err)
	}
	u.choose("Test", "Pin as Expected Result")
	if u.waitToSee("was not pinned"); e.hasPins() {
		t.Error("a result that cannot be had is pinned")
	}
}

func TestStopGivesUpAnActionOnAColumn(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.look("People", "3 rows")
	u.onCell("Bo", "Sort Descending")
	u.shortcut(ctrl(fyne.KeyPeriod))
	u.waitToSee("stopped")
	u.onCell("Bo", "Filter on This Value")
	if u.waitToSee("Filter · 1 row"); e.flow().Object("Sort") != nil {
		t.Error("the sort was added all the same")
	}
}
