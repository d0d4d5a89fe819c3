package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/canvas"
)

const peopleFlow = `sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Later, kind: filter, from: People, condition: id > 1}
  - {name: Dept, kind: constant, value: Sales}
  - {name: Out, kind: delimited-destination, from: Later, path: out.csv}
canvas:
  People: {x: 20, y: 20, expanded: true}
  Later: {x: 280, y: 20, expanded: true}
  Dept: {x: 280, y: 240, expanded: true}
  Out: {x: 560, y: 20, expanded: true}
`

func TestEveryCommandHasItsOwnKeys(t *testing.T) {
	taken := map[string]string{}
	for _, menu := range newUser(t).commands.menus() {
		for _, c := range menu.commands {
			if c == nil || c.shortcut == nil {
				continue
			}
			if other, ok := taken[c.keys()]; ok {
				t.Errorf("%s and %s both have %s", other, c.label, c.keys())
			}
			taken[c.keys()] = c.label
		}
	}
}

func TestDrawingAFlowWithThePointer(t *testing.T) {
	u := newUser(t)
	u.tap("New flow")
	u.Drag(u.at("Convert"), u.onCanvas(canvas.Point{X: 183, Y: 112}))
	u.Drag(u.at("Join"), u.onCanvas(canvas.Point{X: 480, Y: 114}))
	u.Drag(u.at("Sort"), u.at("Data Preview")) // beside the canvas: nothing
	u.Drag(u.output("Convert", ""), u.port(canvas.Anchor{Object: "Join", Port: "right"}, false))
	u.Drag(u.header("Join"), u.header("Join").AddXY(52, 99))
	u.expectText("    kind: join", "    from: {right: Convert}", "canvas:", "  Convert: {x: 100, y: 100}", "  Join: {x: 450, y: 200}")

	u.Drag(u.output("Join", ""), u.input("Convert", ""))
	u.waitToSee("cycle: Convert → Join → Convert")
	u.waitToSee("2 objects · 4 problems")

	for range 4 {
		u.shortcut(&fyne.ShortcutUndo{})
	}
	if e := u.current; e.hasObjects() || e.doc.Unsaved() {
		t.Errorf("four steps of undo left %s", e.flow().Bytes())
	}
	u.shortcut(&fyne.ShortcutRedo{})
	u.expectText("  Convert: {x: 100, y: 100}")
}

func TestBuildingWithTheKeyboard(t *testing.T) {
	u := newUser(t)
	for _, search := range []string{"excel", "vlookup"} {
		u.shortcut(ctrl(fyne.KeyK))
		u.typeText(search)
		u.press(fyne.KeyReturn)
	}
	u.press(fyne.KeyDown)
	u.expectText("    kind: join", "    from: {left: Excel Workbook}", "canvas:", "  Excel Workbook: {x: 20, y: 20}", "  Join: {x: 250, y: 30}")
}

func TestRenamingInPlace(t *testing.T) {
	u := newUser(t)
	u.openFlow(peopleFlow)
	u.Click(u.header("Later"))
	u.Click(u.header("Later"))
	u.typeText("Out")
	u.press(fyne.KeyReturn)
	u.waitToSee(`already an object named "Out"`)
	u.shortcut(&fyne.ShortcutSelectAll{}) // the text, not the objects
	u.typeText("Kept")
	u.press(fyne.KeyReturn)
	u.expectText("from: Kept, path: out.csv}")
	if got := u.current.view.Board.Selected(); !slices.Equal(got, []string{"Kept"}) {
		t.Errorf("selected %q", got)
	}

	u.press(fyne.KeyF2)
	u.typeText("Never")
	u.press(fyne.KeyEscape)
	u.expectText("{name: Kept,")
}

func TestMappingFields(t *testing.T) {
	u := newUser(t)
	u.openFlow(peopleFlow)
	u.Drag(u.output("Dept", "Value"), u.input("Out", ""))
	u.waitForCheck()
	between := func(a, b fyne.Position) fyne.Position { return fyne.NewPos((a.X+b.X)/2, (a.Y+b.Y)/2) }
	u.RightClick(between(u.output("Dept", "Value"), u.input("Out", "Value")))
	u.tap("Rename")
	u.typeText("dept")
	u.press(fyne.KeyReturn)
	u.Click(between(u.output("Later", "id"), u.input("Out", "id")))
	u.press(fyne.KeyDelete)
	u.run("Finished")
	if got, want := u.read("out.csv"), "name,dept\nBo,Sales\nCy,Sales\n"; got != want {
		t.Errorf("wrote %q, want %q", got, want)
	}

	u.Drag(u.output("People", "id"), u.input("Out", "name"))
	u.waitToSee("Out gets its records from Later")
	u.Drag(u.output("Later", "id"), u.input("Out", "name"))
	u.expectText("map: [{to: name, field: id}, {to: dept, from: Dept, field: Value}]")
	u.Drag(u.output("Later", ""), u.input("Out", ""))
	u.expectText("from: Later, path: out.csv}")
}

func TestAConstantMappedFirstEndsUpBesideTheLink(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	e.commit("Delete", e.flow().Unlink("Out", ""))
	u.Drag(u.output("Dept", "Value"), u.input("Out", ""))
	u.Drag(u.output("People", "name"), u.input("Out", ""))
	u.run("Finished")
	if got, want := u.read("out.csv"), "Value,name\nSales,Al\nSales,Bo\nSales,Cy\n"; got != want {
		t.Errorf("wrote %q, want %q", got, want)
	}
}

func TestCopyPasteAndDelete(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.Drag(u.onCanvas(canvas.Point{X: 5, Y: 5}), u.header("Later"))
	u.shortcut(&fyne.ShortcutCopy{})
	u.shortcut(&fyne.ShortcutPaste{})
	u.expectText("  - name: People 2", "    kind: delimited-source", "    path: people.csv", "  - name: Later 2", "    kind: filter", "    from: People 2")
	u.RightClick(u.header("Later 2"))
	u.tap("Delete")
	if got := string(e.flow().Bytes()); got != peopleFlow {
		t.Errorf("after deleting the copies:\n%s", got)
	}

	u.app.Clipboard().SetContent("sluice: 1\nobjects:\n  - {name: A, kind: fliter}\n")
	u.shortcut(&fyne.ShortcutPaste{})
	u.waitToSee("cannot be pasted")
}

func TestALayoutsUnfedFieldIsAPortToMapTo(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.Replace(peopleFlow, "path: out.csv", "path: out.csv, layout: [{name: who}]", 1))
	u.Drag(u.output("Later", "name"), u.input("Out", "who"))
	u.run("Finished")
	u.expectFile("out.csv", "who\nBo\nCy\n")
}

func TestNeitherExpandingNorDuplicatingCoversABox(t *testing.T) {
	u := newUser(t)
	text, _, _ := strings.Cut(peopleFlow, "canvas:")
	e := u.openFlow(text + "canvas:\n  People: {x: 20, y: 20}\n  Later: {x: 40, y: 90}\n  Dept: {x: 20, y: 160}\n  Out: {x: 300, y: 90}\n")
	u.Click(u.header("People"))
	u.shortcut(ctrl(fyne.KeyE))
	u.shortcut(ctrl(fyne.KeyD))
	names := e.names()
	for i, name := range names {
		for _, other := range names[:i] {
			if e.view.Board.Bounds(name).Overlaps(e.view.Board.Bounds(other)) {
				t.Errorf("%s covers %s", name, other)
			}
		}
	}
	u.expectText("  Out: {x: 300, y: 90}")
}
