package preview

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

type rig struct {
	*testing.T
	*Panel
	app     *kittest.App
	surface fyne.Canvas
	pointer kittest.Pointer
	folder  string
	results job.Results
}

func newRig(t *testing.T, csv string) *rig {
	r := &rig{T: t, app: kittest.NewApp(t), folder: t.TempDir()}
	r.write("in.csv", csv)
	r.Panel = NewPanel()
	window := r.app.NewWindow("")
	window.SetContent(kit.Column(0, kit.Sized(0, 30, r.Status()), kit.Grow(r.Panel)))
	window.Resize(fyne.NewSize(1100, 400))
	r.surface, r.pointer = window.Canvas(), kittest.Pointer{Canvas: window.Canvas()}
	t.Cleanup(window.Close)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) write(name, content string) {
	if err := os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

// start previews the last of some objects.
func (r *rig) start(objects ...string) {
	flow, err := dataflow.Parse([]byte("sluice: 1\nobjects:\n  - {" + strings.Join(objects, "}\n  - {") + "}\n"))
	if err != nil {
		r.Fatal(err)
	}
	r.Preview(flow, job.Options{Folder: r.folder, Results: &r.results}, dataflow.Port{Object: flow.Objects[len(objects)-1].Name})
}

func (r *rig) see(texts ...string) {
	r.Helper()
	r.app.WaitFor("the preview", func() bool { return !r.Busy() })
	for _, text := range texts {
		if all := kittest.Texts(r.surface); !strings.Contains(strings.Join(all, "|"), text) {
			r.Fatalf("there is no %q among %q", text, all)
		}
	}
}

func (r *rig) at(text string) fyne.Position {
	r.Helper()
	at, found := kittest.Find(r.surface, text)
	if !found {
		r.Fatalf("there is no %q among %q", text, kittest.Texts(r.surface))
	}
	return at
}

func (r *rig) expectCopy(want string) {
	r.Helper()
	r.surface.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutCopy{})
	if got := r.app.Clipboard().Content(); got != want {
		r.Errorf("copied %q, want %q", got, want)
	}
}

const source = "name: In, kind: delimited-source, path: in.csv"

func TestPanelShowsValuesAndMessages(t *testing.T) {
	r := newRig(t, "id,name,amount,extra\n1, Ann ,12.5,x\n2,\"\",oops,y\n3,,4,z\n")
	var counted int64
	r.OnReport = func(report *job.Report) { counted, _ = report.Count(dataflow.Port{Object: "In"}) }
	r.start(source + ", layout: [{name: id, type: integer}, {name: name}, {name: amount, type: decimal, scale: 2}]")
	r.see("In  ·  3 rows", "amount|decimal", "1|•|Ann|•|12.50", `2|empty|null|In: in.csv line 3, field amount: "oops" is not a decimal`, "3|null|4.00", `the column "extra"`)
	if counted != 3 {
		t.Errorf("the report counts %d records", counted)
	}
	r.pointer.Click(r.at("1 error: show"))
	r.see("Showing 1 of 3 rows")
	if got, _ := r.Selection(); got.Row != 1 || got.Field.Name != "amount" {
		t.Errorf("the chip selects %+v", got)
	}
	r.pointer.Click(r.at("1 error: show all rows"))
	r.see("3|null|4.00")
	r.pointer.Click(r.at("Errors"))
	r.see("In/errors  ·  1 row", "oops")
}

func TestMessagesOutOfSightShowBelowTheGrid(t *testing.T) {
	r := newRig(t, "n,a,b,c,d\nx"+strings.Repeat(","+strings.Repeat("wide ", 20), 4)+"\n")
	r.start(source + ", header: true, layout: [{name: n, type: integer}, {name: a}, {name: b}, {name: c}, {name: d}]")
	r.see()
	r.pointer.Click(r.at("1 error: show"))
	r.see(`"x" is not an integer`)
}

func TestPanelHasATabForEachOutput(t *testing.T) {
	r := newRig(t, "n,word\n1,one\n2,two\n3,three\n")
	r.start(source, "name: Big, kind: filter, from: In, condition: n > 1")
	r.see("2|two|3|three", "Output|2")
	r.pointer.Click(r.at("Rejected"))
	r.see("Big/rejected  ·  1 row", "1|one")
}

func TestPanelNamesTheCauseOfAFailure(t *testing.T) {
	r := newRig(t, "n\n1\n")
	r.start(source, "name: Big, kind: filter, from: In, condition: m > 1")
	r.see("Big  ·  failed", "there is no field m")
	r.start("name: In, kind: delimited-source, path: gone.csv")
	r.see("gone.csv")
}

// A stop of Tab must show that it has the keys, which a button does and selectable text does not.
func TestAMessageIsCopiedByAButton(t *testing.T) {
	r := newRig(t, "n\n1\n")
	r.start(source, "name: Big, kind: filter, from: In, condition: m > 1")
	r.see("there is no field m")
	for range 20 {
		r.surface.FocusNext()
		switch stop := r.surface.Focused().(type) {
		case *kit.Button:
			if stop.Icon == "copy" {
				stop.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
			}
		case *Grid, *kit.Tabs, interface{ SetPlaceHolder(string) }:
		default:
			t.Fatalf("Tab stops at a %T", stop)
		}
	}
	if got := r.app.Clipboard().Content(); !strings.Contains(got, "Big: condition: ") {
		t.Errorf("copied %q", got)
	}
}

func TestPanelConfirmsASampleAndCountsAllRows(t *testing.T) {
	r := newRig(t, "id,n\n"+strings.Repeat("1,22222222\n", 400_000)+"A7,2\n")
	r.start(source)
	r.see("400,001 rows", "id|text")

	r.start(source + ", layout: [{name: id, type: integer}, {name: n}]")
	r.see()
	r.pointer.Click(r.at("1 error: show"))
	r.see("|400,001|", "line 400002")
}

func TestOnlyTheLastPreviewCounts(t *testing.T) {
	r := newRig(t, "n,word\n1,one\n")
	r.start(source)
	r.pointer.Click(r.at("Cancel"))
	r.see("In  ·  cancelled")
	r.start(source)
	r.start("name: Other, kind: constant, value: last")
	r.see("Other  ·  1 row", "last")
	r.Clear()
	r.see("Select an object")
}

func TestSelectingAndCopying(t *testing.T) {
	r := newRig(t, "code,word,n\n007,plain,-1.5\n=A1,\"a\tb\",2\nx,March 1,\n")
	r.start(source)
	r.see()
	r.pointer.Drag(r.at("007"), r.at("2.0"))
	r.expectCopy("=\"007\"\tplain\t-1.5\n=\"=A1\"\t\"a\tb\"\t2.0")
	grid := r.result.Grid
	grid.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	grid.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	grid.TypedKey(&fyne.KeyEvent{Name: fyne.KeyHome})
	r.expectCopy("x\t=\"March 1\"\t")
	r.pointer.Click(r.at("n"))
	r.see()
	r.expectCopy("-1.5\n2.0\n")
}

func TestASheetKeepsWhatIsCopied(t *testing.T) {
	for _, c := range []struct {
		text string
		kind column.Kind
		want string
	}{
		{"Émile", column.Text, "Émile"},
		{"TRUE", column.Text, `="TRUE"`},
		{`"&evil()&"`, column.Text, `="""&evil()&"""`},
		{"@a\nb", column.Text, "\"=\"\"@a\nb\"\"\""},
		{strings.Repeat("1", 121), column.Text, `="` + strings.Repeat("1", 120) + `"&"1"`},
		{"1234567890123456789", column.Integer, `="1234567890123456789"`},
		{"123456789012.500000", column.Decimal, "123456789012.500000"},
		{"2024-01-31", column.Date, "2024-01-31"},
	} {
		if got := forSheet(c.text, c.kind); got != c.want {
			t.Errorf("%q is copied as %q, want %q", c.text, got, c.want)
		}
	}
}

// counting is a table far larger than memory.
type counting struct{}

func (counting) Layout() column.Layout { return column.Layout{{Name: "n"}, {Name: "other"}} }
func (counting) Len() int              { return 100_000_000 }
func (counting) Marked() bool          { return false }

func (counting) Record(row int) job.Record {
	return job.Record{Cells: []job.Cell{{Text: fmt.Sprint("row ", row+1)}, {Null: true}}}
}

func TestGridScrollsExactlyThroughAnyNumberOfRows(t *testing.T) {
	r := newRig(t, "")
	grid := r.result.Grid
	grid.SetTable(counting{})
	grid.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -24)})
	if texts := kittest.Texts(r.surface); slices.Contains(texts, "row 3") || !slices.Contains(texts, "row 4") {
		t.Errorf("after a turn of the wheel: %q", texts)
	}
	right := kit.PlaceOf(grid).AddXY(grid.Size().Width-4, 0)
	r.pointer.Drag(right.AddXY(0, grid.header()+8), right.AddXY(0, 2000))
	r.pointer.Click(r.at("row 99999999"))
	r.expectCopy("row 99999999")

	before := r.at("other")
	border := fyne.NewPos(right.X+4-grid.Size().Width+grid.gutter()+grid.width(0), before.Y)
	r.pointer.Drag(border, border.AddXY(60, 0))
	if moved := r.at("other").X - before.X; moved < 59.9 || moved > 60.1 {
		t.Errorf("the next column moved by %v", moved)
	}
}

func TestAColumnFitsItsWidestValue(t *testing.T) {
	r := newRig(t, "k\nillicit little lilies\nWOMMAW MOWWAM WOMMAW\n")
	r.start("name: In, kind: delimited-source, path: in.csv, header: true")
	r.see("WOMMAW MOWWAM WOMMAW")
}

func TestNewRowsLeaveNoColumnHalfHidden(t *testing.T) {
	kittest.NewApp(t)
	table := func(first string) Table {
		rows := job.Rows{Records: make([]job.Record, 1)}
		for i, text := range []string{first, strings.Repeat("x", 20), strings.Repeat("y", 20)} {
			rows.Layout = append(rows.Layout, column.Field{Name: fmt.Sprint(i), Type: column.Text.Type()})
			rows.Records[0].Cells = append(rows.Records[0].Cells, job.Cell{Text: text})
		}
		return TableOf(rows)
	}
	g := NewGrid()
	g.Resize(fyne.NewSize(440, 200))
	g.SetTable(table("narrow"))
	g.RevealColumn(2)
	if g.left != g.edge(1) {
		t.Fatalf("the view starts at %v, and the second column at %v", g.left, g.edge(1))
	}
	if g.SetTable(table("a good deal wider")); g.left != g.edge(1) {
		t.Errorf("with new rows the view starts at %v, and the second column at %v", g.left, g.edge(1))
	}
}
