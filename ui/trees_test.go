package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/canvas"
)

const shop = `{"name": "Ana", "home": {"city": "Oslo"}, "orders": [{"id": 10, "lines": [{"n": 2}, {"n": 7}]}, {"id": 11, "lines": []}]}` + "\n"

func TestCollectionsAreOutputsWithTheirAncestors(t *testing.T) {
	u := newUser(t)
	u.write("shop.jsonl", shop)
	u.openFlow(`sluice: 1
objects:
  - {name: Shop, kind: json-source, path: shop.jsonl}
  - {name: Out, kind: delimited-destination, path: out.csv}
canvas:
  Shop: {x: 20, y: 20, expanded: true}
  Out: {x: 400, y: 20, expanded: true}
`)
	u.waitForCheck()
	for _, from := range []canvas.Anchor{{Field: "home.city"}, {Port: "orders/lines", Field: "n"}, {Port: "orders", Field: "id"}} {
		from.Object = "Shop"
		u.Drag(u.port(from, true), u.input("Out", ""))
		u.waitForCheck()
	}
	u.run("Finished")
	if got, want := u.read("out.csv"), "home.city,n,id\nOslo,2,10\nOslo,7,10\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	u.RightClick(u.port(canvas.Anchor{Object: "Shop", Port: "orders", Field: "id"}, true).SubtractXY(60, 0))
	u.tap("Write orders To")
	u.tap("More Destinations")
	u.tap("Parquet File")
	u.tap("Cancel")
	u.expectText("from: Shop/orders")
}

func TestPreviewOpensCollections(t *testing.T) {
	u := newUser(t)
	u.write("shop.jsonl", shop)
	u.openFlow("sluice: 1\nobjects:\n  - {name: Shop, kind: json-source, path: shop.jsonl}\n")
	u.Click(u.header("Shop"))
	u.press(fyne.KeyF6)
	u.waitToSee("1 row")
	u.tap("2 items")
	u.waitToSee("0 items")
	u.press(fyne.KeyDown)
	u.press(fyne.KeyDown)
	u.press(fyne.KeyLeft)
	if u.press(fyne.KeySpace); !u.sees("7") {
		t.Error("the lines of the first order do not show")
	}
}

func TestSourceBecomesATransformation(t *testing.T) {
	u := newUser(t)
	u.write("a.txt", "n\n1\n")
	u.write("b.txt", "n\n2\n")
	e := u.openFlow(`sluice: 1
objects:
  - {name: Folder, kind: file-system-source, path: ., pattern: "*.txt"}
  - {name: Read, kind: delimited-source, path: a.txt}
  - {name: Out, kind: delimited-destination, from: Read, path: out.csv}
`)
	u.RightClick(u.header("Read"))
	u.tap("Transformation")
	if box := diagramOf(e.flow(), nil).Boxes[1]; box.Tone != assets.Transformation {
		t.Errorf("its header has the tone %v", box.Tone)
	}
	u.Drag(u.output("Folder", ""), u.input("Read", ""))
	u.run("Finished")
	if got := u.read("out.csv"); got != "n\n1\n2\n" {
		t.Errorf("got %q", got)
	}
	u.RightClick(u.header("Read"))
	u.tap("Transformation")
	u.expectText("{name: Read, kind: delimited-source, path: a.txt}")
}
