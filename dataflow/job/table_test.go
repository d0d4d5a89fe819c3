package job_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/plan"
)

// A desk previews flows on the file in.csv, and keeps their results.
type desk struct {
	*testing.T
	folder  string
	results job.Results
}

func newDesk(t *testing.T, content string) *desk {
	d := &desk{T: t, folder: t.TempDir()}
	writeOld(t, d.path(), content)
	return d
}

func (d *desk) path() string { return filepath.Join(d.folder, "in.csv") }

func (d *desk) flow(objects ...string) *dataflow.Flow {
	d.Helper()
	text := "sluice: 1\nobjects:\n"
	for _, object := range append([]string{"name: In, kind: delimited-source, path: in.csv"}, objects...) {
		text += "  - {" + object + "}\n"
	}
	flow, err := dataflow.Parse([]byte(text))
	if err != nil {
		d.Fatal(err)
	}
	return flow
}

func (d *desk) table(object string, objects ...string) *job.Table {
	d.Helper()
	j := job.Check(d.Context(), d.flow(objects...), job.Options{Folder: d.folder, Results: &d.results, BlockSize: 1000})
	table, _, err := j.Table(d.Context(), dataflow.Port{Object: object}, job.TableOptions{})
	if err != nil {
		d.Fatal(err)
	}
	return table
}

func (d *desk) want(table *job.Table, want string) {
	d.Helper()
	var rows []string
	for _, record := range recordsOf(table) {
		var cells []string
		for _, cell := range record.Cells {
			cells = append(cells, cell.Text)
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	if got := strings.Join(rows, " "); got != want {
		d.Errorf("got %s, want %s", got, want)
	}
}

// forge changes the file so that nothing shows it, by which a test can tell whether it is read again.
func (d *desk) forge(content string) {
	info, _ := os.Stat(d.path())
	writeOld(d.T, d.path(), content)
	if err := os.Chtimes(d.path(), info.ModTime(), info.ModTime()); err != nil {
		d.Fatal(err)
	}
}

func TestAnEditReadsNoSourceAgain(t *testing.T) {
	const totals = "name: Totals, kind: aggregate, from: In, fields: [{field: k, function: group-by}, {field: n, function: sum}]"
	d := newDesk(t, "k,n\na,1\nb,5\na,2\n")
	d.want(d.table("Ranked", totals, "name: Ranked, kind: sort, from: Totals, keys: [{field: n}]"), "a,3 b,5")
	d.forge("k,n\na,7\nb,7\na,7\n")
	const edited = "name: Ranked, kind: sort, from: Totals, keys: [{field: n, order: descending}]"
	d.want(d.table("Ranked", totals, edited), "b,5 a,3")
	writeOld(t, d.path(), "k,n\na,7\nb,7\na,7\n")
	d.want(d.table("Ranked", totals, edited), "a,14 b,7")
}

func TestNothingIsKeptOfANewFileOrOfTheClock(t *testing.T) {
	d := newDesk(t, "n\n1\n")
	if err := os.Chtimes(d.path(), time.Now(), time.Now()); err != nil {
		t.Fatal(err)
	}
	d.want(d.table("In"), "1")
	d.forge("n\n2\n")
	d.want(d.table("In"), "2")

	writeOld(t, d.path(), "n\n3\n")
	const stamped = `name: At, kind: expression, from: In, fields: [{name: at, expression: "Now()"}]`
	if first, second := d.table("At", stamped), d.table("At", stamped); first.Record(0).Cells[1] == second.Record(0).Cells[1] {
		t.Errorf("both previews are of %s", first.Record(0).Cells[1].Text)
	}
}

func numbers(n int) string {
	var content strings.Builder
	content.WriteString("n,t\n")
	for i := range n {
		fmt.Fprintf(&content, "%d,text number %d\n", i, i%100)
	}
	return content.String()
}

func TestResultsStayWithinTheirBudget(t *testing.T) {
	d := newDesk(t, numbers(20_000))
	d.results.Budget = job.Budget{Memory: 100_000, Disk: 1_200_000}
	for least := range 8 {
		table := d.table("Some", fmt.Sprintf("name: Some, kind: filter, from: In, condition: n >= %d", least))
		if last := table.Record(table.Len() - 1).Cells[0].Text; table.Len() != 20_000-least || last != "19999" || table.Cut() {
			t.Errorf("it has %d records, up to %s", table.Len(), last)
		}
		if size := d.results.Size(); size.Memory > 100_000 || size.Disk > 1_200_000 || size.Disk == 0 {
			t.Errorf("the results take %+v", size)
		}
	}
	d.results.Budget.Disk = 100_000
	table := d.table("In")
	if !table.Cut() || table.Len() == 0 || table.Export(t.Context(), filepath.Join(d.folder, "out.csv")) == nil {
		t.Errorf("a table without room has %d records, and does not say that it lacks some", table.Len())
	}
}

func TestSortSearchAndExport(t *testing.T) {
	d := newDesk(t, "name,n\nZoe,10\némile,\napple,2.5\nEMIL,-1\n")
	table := d.table("In")
	arranged := func(a job.Arrangement) *job.Table {
		arranged, err := table.Arranged(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		return arranged
	}
	d.want(arranged(job.Arrangement{Sort: []plan.SortKey{{Column: 0}}}), "apple,2.5 EMIL,-1.0 émile, Zoe,10.0")
	d.want(arranged(job.Arrangement{Search: "2.5"}), "apple,2.5")
	d.want(arranged(job.Arrangement{Search: "nothing"}), "")
	some := arranged(job.Arrangement{Search: "mIl", Sort: []plan.SortKey{{Column: 1, Descending: true}}})
	if rows := []int{some.Row(0), some.Row(1)}; some.Len() != 2 || !slices.Equal(rows, []int{3, 1}) {
		t.Errorf("it shows the rows %v", rows)
	}
	for name, want := range map[string]string{"out.csv": "name,n\nEMIL,-1.0\némile,\n", "out.jsonl": `{"name":"EMIL","n":-1.0}` + "\n" + `{"name":"émile","n":null}` + "\n"} {
		err := some.Export(t.Context(), filepath.Join(d.folder, name))
		if got, _ := os.ReadFile(filepath.Join(d.folder, name)); string(got) != want {
			t.Errorf("%s is %q (%v), want %q", name, got, err, want)
		}
	}
	table = d.table("Whole", "name: Whole, kind: convert, from: In, fields: [{field: n, type: integer}]")
	d.want(arranged(job.Arrangement{Marked: true}), "apple,")
}
