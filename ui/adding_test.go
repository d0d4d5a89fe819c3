package ui

import (
	"archive/zip"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
)

func (u *user) drop(paths ...string) {
	var files []fyne.URI
	for _, path := range paths {
		files = append(files, storage.NewFileURI(path))
	}
	u.dropped(fyne.NewPos(1000, 400), files)
}

func TestDroppedFilesBecomeSourcesInOneStep(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.write("months/01.csv", "n\n1\n")
	u.write("months/02.csv", "n\n2\n")
	u.write("months/notes.pdf", "%PDF-1.4")
	sub := u.write("sub.flow", "sluice: 1\nobjects:\n  - {name: In, kind: subflow-input}\n")
	u.drop(u.write("in/orders.json", `[{"a": 1}]`), sub, filepath.Join(u.folder, "months"))
	u.waitToSee("months · 2 rows")
	u.expectText("  - name: orders", "    kind: json-source", "    path: in/orders.json", "  - name: sub", "    kind: subflow", "    path: sub.flow",
		"  - name: months", "    kind: delimited-source", "    path: months/*.csv")
	if e.doc.Undo(); e.doc.Unsaved() {
		t.Error("a drop is more than one step")
	}
	u.drop(u.write("other.flow", peopleFlow))
	u.app.WaitFor("its tab", func() bool { return u.current.title() == "other.flow" })
}

func TestAFileOfUnknownKindAddsNothing(t *testing.T) {
	u := newUser(t)
	var document strings.Builder
	archive := zip.NewWriter(&document)
	if part, err := archive.Create("word/document.xml"); err != nil {
		t.Fatal(err)
	} else if _, err := part.Write([]byte("<a/>")); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	for _, file := range [][3]string{
		{"scan.csv", "%PDF-1.4\n", "a PDF document"}, {"photo.png", "\x89PNG\r\n", "a picture"}, {"letter.docx", document.String(), "letter.docx is of no kind"},
		{"program", strings.Repeat("\x7fELF\x02\x01\x01\x00\x00\x00\x03\x00", 40), "program"}, {"empty.csv", "", "is empty"}, {"pictures/a.png", "\x89PNG", "holds no data files"},
	} {
		u.drop(strings.TrimSuffix(u.write(file[0], file[1]), string(filepath.Separator)+"a.png"))
		u.waitToSee("Cannot add that as a source")
		if u.waitToSee(file[2]); u.current != nil {
			t.Fatalf("%s was added", file[0])
		}
		u.press(fyne.KeyEscape)
	}
}

func TestADataFileIsAddedByTheKeyboard(t *testing.T) {
	u := newUser(t)
	path := u.write("Städte.tsv", "город\t名前\nМосква\t東京\n")
	u.shortcut(ctrl(fyne.KeyI))
	u.typeText(path)
	u.press(fyne.KeyReturn)
	u.waitToSee("Städte · 1 row")
	u.waitToSee("東京")
}

func TestQuickAdd(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.Click(u.header("People"))
	u.typeText("sor")
	u.press(fyne.KeyReturn)
	u.expectText("  - name: Sort", "    kind: sort", "    from: People")

	u.Drag(u.output("Later", ""), u.onCanvas(canvas.Point{X: 560, Y: 260}))
	u.typeText("dedup")
	u.press(fyne.KeyReturn)
	u.expectText("    kind: distinct", "    from: Later")

	u.shortcut(ctrl(fyne.Key9))
	u.Click(u.header("Later"))
	u.shortcut(ctrl(fyne.KeyBackslash))
	u.typeText("sample")
	u.press(fyne.KeyReturn)
	u.expectText("    kind: sample", "    from: Later")
	u.expectText("from: Sample, path: out.csv")
	for range 3 {
		e.doc.Undo()
	}
	if e.doc.Unsaved() {
		t.Error("three additions are more than three steps")
	}
}

func TestAnObjectDroppedOnALinkKeepsItsMapWorking(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(strings.Replace(peopleFlow, "path: out.csv", "path: out.csv, map: [{to: who, field: name}, {to: dept, from: Dept, field: Value}]", 1))
	middle := u.onCanvas(canvas.Point{X: 500, Y: 63})
	u.Drag(u.at("Aggregate"), middle)
	if u.waitToSee("The link maps name, which Aggregate would not hand on"); e.doc.Unsaved() {
		t.Error("a refused drop changed the flow")
	}
	flow, name := e.withNew(component.Find("filter"), canvas.Point{X: 20, Y: 240})
	e.commit("Add", flow.WithSettings(name, dataflow.Value{}.With("condition", dataflow.Text("id < 3"))))
	u.Drag(u.header(name), middle.SubtractXY(20, 15))
	u.run("Finished")
	u.expectFile("out.csv", "who,dept\nBo,Sales\n")
	if e.view.Board.Bounds(name).Overlaps(e.view.Board.Bounds("Out")) {
		t.Error("the inserted box covers another")
	}
}

func TestADroppedFileMayLookLikeAParameter(t *testing.T) {
	u := newUser(t)
	u.drop(u.write("${day} ${1}.csv", "n\n1\n"))
	u.waitToSee("· 1 row")
}
