package engine_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var settings = []engine.Options{
	{Threads: 1, Weigh: true}, // which does each node in its place
	{Threads: 4}, {Threads: 1, BlockSize: 3}, {Threads: 4, BlockSize: 5}, {Threads: 4, BlockSize: 700},
	// With these, every operation spills: all of its records, and some.
	{Threads: 2, BlockSize: 100, Memory: 1}, {Threads: 4, BlockSize: 300, Memory: 30_000},
}

// TestRandomPlans compares the engine with plain_test.go on plans that split and rejoin at random.
func TestRandomPlans(t *testing.T) {
	used, spilled := map[string]bool{}, map[int64]int64{}
	for seed := range uint64(600) {
		g := newGenerator(t, seed)
		g.phased = g.chance()
		for range 1 + g.IntN(7) {
			g.addOperation()
		}
		ends := g.checks
		for _, port := range []plan.Port{g.ports[len(g.ports)-1], g.port(), g.port()} {
			// Some columns only, so that the others are left out upstream.
			ends = append(ends, plan.New(plan.Write{Target: new(recorder), Columns: g.columns(port, g.IntN(6), anyType)}, port))
		}
		for _, node := range plan.Order(ends...) {
			used[fmt.Sprintf("%T", node.Op)] = true
		}
		var told []string
		for _, options := range settings {
			result, err := engine.Run(context.Background(), ends, options)
			if err != nil {
				t.Fatalf("seed %d, %+v: %v", seed, options, err)
			}
			if difference := g.compare(ends, result); difference != "" {
				t.Fatalf("seed %d, %+v: %s", seed, options, difference)
			}
			if told = append(told, messagesOf(result)); told[0] != told[len(told)-1] {
				t.Fatalf("seed %d, %+v: the messages are\n%s\nand not\n%s", seed, options, told[len(told)-1], told[0])
			}
			spilled[options.Memory] += column.Bool(result.Spilled > 0)
		}
	}
	if len(used) != 19 {
		t.Errorf("the plans used only %v", used)
	}
	if spilled[0] > 0 || spilled[1] < 400 || spilled[30_000] < 100 {
		t.Errorf("by their memory, so many runs spilled: %v", spilled)
	}
}

// TestRearrangedPlans is TestRandomPlans for long rows of formulas and filters, some behind a sort.
func TestRearrangedPlans(t *testing.T) {
	var all engine.Rearranged
	for seed := range uint64(400) {
		g := newGenerator(t, seed)
		port := g.ports[0]
		if g.chance() {
			port = g.add(plan.Sort{Ordering: g.ordering(port)}, port).Port(0)
		}
		for range 1 + g.IntN(8) {
			switch g.IntN(5) {
			case 0:
				port = g.compute(port).Port(0)
			case 1, 2:
				port = g.comparisons(port).Port(0)
			default:
				port = g.add(plan.Filter{Column: g.columns(port, 1, ofType(column.Boolean.Type()))[0]}, port).Port(0)
			}
		}
		ends := []*plan.Node{plan.New(plan.Write{Target: new(recorder), Columns: g.columns(port, g.IntN(30), anyType)}, port)}
		var told []string
		for _, options := range settings {
			result, err := engine.Run(t.Context(), ends, options)
			if err != nil {
				t.Fatalf("seed %d, %+v: %v", seed, options, err)
			}
			if told = append(told, messagesOf(result)); g.compare(ends, result) != "" || told[0] != told[len(told)-1] {
				t.Fatalf("seed %d, %+v: %s\nwith the messages\n%s", seed, options, g.compare(ends, result), told)
			}
		}
		all.Count(plan.Order(ends...))
	}
	if min(all.Sorts, all.Formulas, all.Shared) < 50 {
		t.Errorf("too little was rearranged: %+v", all)
	}
}

// messagesOf has the counts, and the messages in an order of their own if all are listed.
func messagesOf(result *engine.Result) string {
	var texts []string
	for i := 0; i < len(result.Messages) && len(result.Messages) < engine.MaxMessages; i++ {
		texts = append(texts, result.Messages[i].Error())
	}
	slices.Sort(texts)
	return fmt.Sprintln(result.Tallies) + strings.Join(texts, "\n")
}

// A right key that must not repeat stops the run at the same record, also where the join is cut into parts.
func TestTheFirstRepeatIsRefused(t *testing.T) {
	layout := column.Layout{{Name: "n", Type: column.Integer.Type()}}
	text := "n"
	for i := range 500 {
		text += fmt.Sprint("\n", 299-i%300)
	}
	keys := plan.New(scanOf(t, layout, text)).Port(0)
	end := plan.New(plan.Join{LeftKeys: []int{0}, RightKeys: []int{0}, Repeats: plan.RefuseRepeats, Right: "it"}, keys, keys)
	for _, options := range settings {
		if _, err := engine.Run(t.Context(), []*plan.Node{end}, options); !strings.HasSuffix(fmt.Sprint(err), `line 302: the key "299" occurs more than once in it`) {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

// TestEarliestError stops a chain at the first record that fails anywhere in it.
func TestEarliestError(t *testing.T) {
	failures := 0
	for seed := range uint64(150) {
		g := newGenerator(t, seed)
		port := g.ports[0]
		for range 3 {
			port = g.compute(port).Port(0)
			port = g.add(rank(0), port).Port(0)
		}
		for _, node := range plan.Order(port.Node) {
			node.KeepErrors = false
		}
		var want mark
		for _, r := range slices.Backward(g.results[port]) {
			if m, bad := r.firstError(); bad {
				want = m
			}
		}
		for _, options := range settings {
			_, err := engine.Run(context.Background(), []*plan.Node{port.Node}, options)
			got, _ := err.(column.Message) //nolint:errorlint // it is never wrapped
			if (mark{got.Severity, got.Object, got.Line}) != want {
				t.Fatalf("seed %d, %+v: got %v, want %+v", seed, options, err, want)
			}
		}
		failures += int(column.Bool(want != mark{}))
	}
	if failures < 50 {
		t.Errorf("only %d chains failed", failures)
	}
}

// Blocks behind the one that fails are under way, with far more messages than are listed.
func TestAFailedRunCountsAlikeOnAnyThreads(t *testing.T) {
	layout := column.Layout{{Name: "n", Type: column.Integer.Type()}, {Name: "stops", Type: column.Boolean.Type()}}
	bad := strings.Repeat("oops,false\n", 20_000)
	scan := plan.New(scanOf(t, layout, "n,stops\n"+bad+"1,true\n"+bad))
	scan.KeepErrors = true
	ends := []*plan.Node{plan.New(plan.Mark{Condition: 1, Severity: column.Error, Cause: "stop"}, scan.Port(0))}
	var counts []int64
	for _, threads := range []int{1, 8, 8, 8, 8, 8} {
		result, err := engine.Run(t.Context(), ends, engine.Options{Threads: threads, BlockSize: 40_000})
		if counts = append(counts, result.Errors); err == nil || result.Errors != counts[0] || result.Errors <= 20_000 {
			t.Fatalf("%v, with the counts %v", err, counts)
		}
	}
}

// TestManyKeys takes the hash table and the radix sort past the sizes at which they change their ways.
func TestManyKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	layout := column.Layout{{Name: "n", Type: column.Integer.Type()}, {Name: "t", Type: column.Text.Type()}}
	var rows []row
	text := []string{"n,t"}
	for range 120_000 {
		n, key := random.Int64N(1<<random.IntN(40))-500, strings.Repeat("k", random.IntN(3)*8)+strconv.Itoa(random.IntN(25_000))
		rows, text = append(rows, row{values: []value{big.NewRat(n, 1), key}}), append(text, fmt.Sprint(n, ",", key))
	}
	seen := map[value]int64{}
	for i, r := range rows {
		seen[r.values[1]]++
		rows[i] = r.with(big.NewRat(seen[r.values[1]], 1))
	}
	ordering := plan.Ordering{ByCodePoint: true, Keys: []plan.SortKey{{Column: 2, Descending: true}, {Column: 1}, {Column: 0}}}
	slices.SortStableFunc(rows, func(a, b row) int { return compareRows(ordering, a, b) })

	ranked := plan.New(rank(1), plan.New(scanOf(t, layout, strings.Join(text, "\n"))).Port(0))
	end := plan.New(plan.Write{Target: new(recorder), Columns: []int{0, 1, 2}}, plan.New(plan.Sort{Ordering: ordering}, ranked.Port(0)).Port(0))
	if _, err := engine.Run(context.Background(), []*plan.Node{end}, engine.Options{Threads: 4}); err != nil {
		t.Fatal(err)
	}
	if difference := compareWritten(end, rows); difference != "" {
		t.Fatal(difference)
	}
}

func rank(keys ...int) plan.Running {
	return plan.Running{Keys: keys, Tallies: []plan.Tally{{Function: plan.RowNumber, Column: -1}}}
}

func scanOf(t *testing.T, layout column.Layout, content string) plan.Scan {
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return plan.Scan{Source: sourceOf(path, layout), Layout: layout, Path: path}
}

func sourceOf(path string, layout column.Layout) format.Source {
	return delimited.Source{Table: format.Table{File: format.File{Path: path, Name: path}, Layout: layout}}
}

// A recorder keeps what is written to it.
type recorder struct {
	cells [][]string
	marks [][]mark
}

func (r *recorder) Create(io.Writer, *io.SectionReader) (format.Writer, error) {
	*r = recorder{}
	return r, nil
}
func (*recorder) Finish() error { return nil }
func (*recorder) Close() error  { return nil }

func (r *recorder) Encode(_ *column.Arena, b *column.Batch) func() error {
	return func() error {
		for i := range b.Len {
			var cells []string
			for _, v := range b.Columns {
				if cells = append(cells, v.String(i)); v.IsNull(i) {
					cells[len(cells)-1] = "<null>"
				}
			}
			var marks []mark
			for _, m := range b.Messages(i) {
				marks = append(marks, mark{m.Severity, m.Object, m.Line})
			}
			r.cells, r.marks = append(r.cells, cells), append(r.marks, marks)
		}
		return nil
	}
}

func (g *generator) compare(ends []*plan.Node, result *engine.Result) string {
	for _, end := range ends {
		if difference := compareWritten(end, g.results[end.Inputs[0]]); difference != "" {
			return difference
		}
	}
	for port, count := range result.Counts {
		if want, known := g.results[port]; known && count != int64(len(want)) {
			return fmt.Sprintf("%s counts %d records at output %d, want %d", port.Node.Object, count, port.Output, len(want))
		}
	}
	return ""
}

func compareWritten(end *plan.Node, want []row) string {
	write, from := end.Op.(plan.Write), end.Inputs[0]
	got := write.Target.(*recorder)
	if len(got.cells) != len(want) {
		return fmt.Sprintf("%s gives %d records, want %d", from.Node.Object, len(got.cells), len(want))
	}
	for i, r := range want {
		for j, c := range write.Columns {
			text := got.cells[i][j]
			f, err := strconv.ParseFloat(text, 64)
			if exact, isFloat := r.values[c].(float64); isFloat && err == nil && math.Abs(f-exact) <= 1e-12*max(math.Abs(exact), 1) {
				continue
			}
			if wanted := show(r.values[c], from.Types()[c]); text != wanted {
				return fmt.Sprintf("%s %+v, record %d, column %d: got %q, want %q", from.Node.Object, from.Node.Op, i, c, text, wanted)
			}
		}
		if !slices.Equal(got.marks[i], r.marks) {
			return fmt.Sprintf("%s, record %d: got the messages %v, want %v", from.Node.Object, i, got.marks[i], r.marks)
		}
	}
	return ""
}
