package preview

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit/kittest"
)

// numbers has a row for each of 1 to n, of which every fourth is in Köln or KOLN.
func numbers(n int) string {
	var csv strings.Builder
	csv.WriteString("n,city\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&csv, "%d,%s\n", i, [...]string{"Köln", "Bonn", "Bonn", "", "KOLN", "Bonn", "Bonn", "Bonn"}[i%8])
	}
	return csv.String()
}

func (r *rig) waitToSee(text string) {
	r.Helper()
	r.app.WaitFor(text, func() bool { return strings.Contains(strings.Join(kittest.Texts(r.surface), "|"), text) })
}

func (r *rig) export() (string, error) {
	path, ended := filepath.Join(r.folder, "out.csv"), false
	var failure error
	r.Export(path, func(_ int, err error) { ended, failure = true, err })
	r.app.WaitFor("the export", func() bool { return ended })
	data, _ := os.ReadFile(path)
	return string(data), failure
}

func TestSortingSearchingAndExportingTakeAllRows(t *testing.T) {
	r := newRig(t, numbers(50_000))
	r.start(source)
	r.see("50,000 rows")
	for range 2 {
		r.pointer.Click(r.at("n"))
		r.see()
	}
	r.see(" ↓", "50000|Köln|49999|Bonn")
	test.Type(r.search, "4321")
	r.see("Showing 15 of 50,000 rows", "44321|Bonn|43219|null")
	r.pointer.Click(r.at("43219"))
	if s, _ := r.Selection(); s.Row != 43218 || s.Cell.Text != "43219" {
		t.Errorf("selected %+v", s)
	}
	test.Type(r.search, "0")
	r.see("Showing 1 of")
	if got, err := r.export(); got != "n,city\n43210,Bonn\n" {
		t.Errorf("exported %q, %v", got, err)
	}
	r.search.SetText("KÖLN!")
	r.see(`No row holds "KÖLN!"`)

	r.search.SetText("")
	r.start(source + ", layout: [{name: city}, {name: n, type: integer}]") // the order stays with its field
	r.see("Köln|50000|Bonn|49999")
	r.pointer.Click(r.at("n"))
	r.see("Bonn|1|Bonn|2")
}

func TestACutTableSaysSoAndIsNotExported(t *testing.T) {
	r := newRig(t, numbers(200_000))
	r.results.Budget = job.Budget{Memory: 1 << 20, Disk: 1 << 20}
	r.start(source)
	r.see("There is room for only the first", "of 200,000 rows")
	if got, err := r.export(); got != "" || err == nil {
		t.Errorf("exported %d bytes of a part", len(got))
	}
}

func TestTheHeaderProfilesAllRows(t *testing.T) {
	r := newRig(t, numbers(40_000))
	r.OnProfile = func() {
		s, _ := r.Selection()
		ShowProfile(r.app.Driver().AllWindows()[len(r.app.Driver().AllWindows())-1], s, func() { r.write("asked", "") })
	}
	r.start(source)
	r.waitToSee("≈ lookalikes")
	r.see("|1|40000|40,000 distinct", "Bonn|62%", "5,000 null")
	r.pointer.Click(r.at("≈ lookalikes"))
	r.see("Distinct|3", `"KOLN" (5,000)`, `"Bonn"|25,000`)
	r.pointer.Click(r.at("Even Out the Spelling"))
	if _, err := os.Stat(filepath.Join(r.folder, "asked")); err != nil {
		t.Error("the button does nothing")
	}
	if r.ShowProfiles(false); strings.Contains(fmt.Sprint(kittest.Texts(r.surface)), "distinct") {
		t.Error("hidden profiles still show")
	}
}

func TestRowsAreNeverStaleUnmarked(t *testing.T) {
	r := newRig(t, "n\n111\n")
	long := time.Now().Add(-time.Hour) // so that the result is kept
	if err := os.Chtimes(filepath.Join(r.folder, "in.csv"), long, long); err != nil {
		t.Fatal(err)
	}
	r.start(source, "name: It, kind: filter, from: In, condition: n > 0")
	r.see("111")
	r.pointer.Click(kittest.FindAll(r.surface, "111")[0])
	r.start(source, "name: It, kind: filter, from: In, condition: n > 200")
	if _, usable := r.Selection(); usable || !r.Grid().stale || r.CanExport() {
		t.Error("the rows from before the edit pass for current ones")
	}
	r.see("No records")
	r.write("in.csv", "n\n222\n")
	r.waitToSee("It  ·  1 row")
	r.see("222")
	if err := os.Remove(filepath.Join(r.folder, "in.csv")); err != nil {
		t.Fatal(err)
	}
	if r.waitToSee("failed"); r.Grid().Table().Len() > 0 {
		t.Error("the rows of a file that is gone still show")
	}
	r.write("in.csv", "n\n333\n")
	r.waitToSee("333")
}

func TestANewFileOfAWildcardIsSeen(t *testing.T) {
	r := newRig(t, "n\n1\n")
	r.start(`name: In, kind: delimited-source, path: "*.csv"`)
	r.see("1 row")
	r.write("more.csv", "n\n2\n")
	r.waitToSee("In  ·  2 rows")
}

func TestAListingAndTheCompanionsOfATableAreWatched(t *testing.T) {
	r := newRig(t, "n\n1\n")
	r.start(`name: In, kind: file-system-source, path: ., pattern: "*.csv"`)
	r.see("1 row")
	r.write("more.csv", "n\n2\n")
	r.waitToSee("In  ·  2 rows")

	r.write("parts.dbf", strings.Replace(component.Find("dbf-source").Example.Inputs[0], "bolt", "b\xf6lt", 1))
	r.write("parts.cpg", "1252")
	r.start("name: In, kind: dbf-source, path: parts.dbf")
	r.see("bölt")
	r.write("parts.cpg", "windows-1251")
	r.waitToSee("bцlt")
}

func TestARevealedColumnLeavesNoneHalfHidden(t *testing.T) {
	r := newRig(t, "a,b,c,d,e,f,g,h,i,j,k,l,m,n\n1,2,3,4,5,6,7,8,9,10,11,12,13,14\n")
	r.start(source)
	r.waitToSee("1 row")
	g := r.Grid()
	for i := range 14 {
		g.RevealColumn(i)
		if first := g.cellAt(fyne.NewPos(g.gutter(), 0)).column; g.left != g.edge(first) || first > i {
			t.Errorf("for column %d, the view starts at %v, in column %d", i, g.left, first)
		}
	}
	if g.left == 0 {
		t.Error("the grid never scrolled")
	}
}

func TestTheFilesOfALookupAndOfASubflowAreWatched(t *testing.T) {
	r := newRig(t, "n\n1\n")
	r.write("words.csv", "n,word\n1,one\n")
	r.write("inner.flow", `sluice: 1
objects:
  - {name: In, kind: subflow-input}
  - {name: Words, kind: file-lookup, from: In, path: words.csv, keys: [{field: n, table_field: n}]}
  - {name: Out, kind: subflow-output, from: Words}
`)
	r.start(source, "name: It, kind: subflow, from: In, path: inner.flow")
	r.see("1|one")
	r.write("words.csv", "n,word\n1,eins\n")
	r.waitToSee("1|eins")
}

func TestTheAccountStandsBesideThePreview(t *testing.T) {
	r := newRig(t, "a,b\n1,1\n2,1\n3,9\n")
	r.start(source, "name: It, kind: join, from: {left: In, right: In}, keys: [{left: a, right: b}]")
	r.see("6 in|− 3 unmatched|− 2 merged|+ 1 multiplied|= 2 out")
}

func TestALargeCopyIsGatheredInTheBackgroundOrRefused(t *testing.T) {
	r := newRig(t, numbers(4000))
	r.start(source)
	r.see()
	r.Grid().TypedShortcut(&fyne.ShortcutSelectAll{})
	r.Grid().Copy(ForSheet)
	r.app.WaitFor("the copy", func() bool { return strings.HasSuffix(r.app.Clipboard().Content(), "\n4000\tKöln") })
	r.Grid().SetTable(counting{})
	r.Grid().TypedShortcut(&fyne.ShortcutSelectAll{})
	r.Grid().Copy(ForSheet)
	r.see("too much to copy")
}
