package spark_test

// The tests named TestSpark* need the server that .ci/spark starts. Each does the same work on both engines.

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/connect/spark"
	"sluice/dataflow/engine"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/job"
	"sluice/dataflow/plan"
)

func cluster(t *testing.T) *spark.Cluster {
	t.Helper()
	c, err := job.ParseCluster(servertest.Address(t, "SPARK"))
	must(t, err)
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// requireSamePort compares some columns of a port, and the counts of messages.
func requireSamePort(t *testing.T, c *spark.Cluster, port plan.Port, columns []int) {
	t.Helper()
	var got [2][]string
	for i, run := range []func(context.Context, []*plan.Node, engine.Options) (*engine.Result, error){engine.Run, c.Run} {
		var out strings.Builder
		var layout column.Layout
		for _, c := range columns {
			layout = append(layout, column.Field{Name: fmt.Sprint(c), Type: port.Types()[c]})
		}
		result, err := run(t.Context(), []*plan.Node{plan.New(plan.Write{Target: delimited.Target{Layout: layout}, Columns: columns, Stream: &out}, port)}, engine.Options{})
		must(t, err)
		got[i] = append(strings.Split(out.String(), "\n"), fmt.Sprintf("%+v", result.Tallies))
	}
	differences := 0
	for i := 0; i < min(len(got[0]), len(got[1])) && differences < 12; i++ {
		if got[0][i] != got[1][i] {
			differences++
			t.Errorf("line %d\n here: %s\nSpark: %s", i+1, got[0][i], got[1][i])
		}
	}
}

// An outcome is all that a user sees of a run.
type outcome struct {
	Files  map[string][]string
	Report *job.Report
}

// weighing marks a context in which runs count bytes, as the window's do.
type weighing struct{}

func reportOf(ctx context.Context, t *testing.T, path string, c *spark.Cluster) *job.Report {
	t.Helper()
	flow, err := dataflow.Load(path)
	must(t, err)
	report, _ := job.Check(ctx, flow, job.Options{Folder: filepath.Dir(path), Engine: c}).Run(ctx, job.RunOptions{Weigh: ctx.Value(weighing{}) != nil})
	return report
}

func runFlow(ctx context.Context, t *testing.T, path string, c *spark.Cluster) outcome {
	t.Helper()
	o, folder := outcome{Files: map[string][]string{}, Report: reportOf(ctx, t, path, c)}, filepath.Dir(path)
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil {
			o.Files[strings.TrimPrefix(path, folder)] = strings.Split(string(data), "\n")
		}
		return err
	}))
	return o
}

// requireSameRun runs a flow twice in one folder, which fill fills anew. It returns what Spark made of it.
func requireSameRun(t *testing.T, c *spark.Cluster, fill func(folder string) (flow string)) outcome {
	t.Helper()
	return requireSameRunIn(t.Context(), t, c, fill)
}

func requireSameRunIn(ctx context.Context, t *testing.T, c *spark.Cluster, fill func(folder string) (flow string)) outcome {
	t.Helper()
	folder := t.TempDir()
	here := runFlow(ctx, t, fill(folder), nil)
	must(t, os.RemoveAll(folder))
	there := runFlow(ctx, t, fill(folder), c)
	if strings.Contains(there.Report.Error, "cannot run on Spark") {
		t.Fatal(there.Report.Error)
	}
	ignored := []string{"Started", "Finished", "Seconds", "CheckSeconds", "Progress", "Phases"}
	if here.Report.Status != job.Succeeded { // how far the other records came is a matter of timing
		ignored = append(ignored, "Ports", "Inputs", "Outputs", "Messages", "Warnings", "Errors", "BlankLines", "SkippedRecords")
	}
	for name, lines := range here.Files { // a long difference takes long to find
		other := there.Files[name]
		if at := slices.IndexFunc(columnsFrom(0, min(len(lines), len(other))), func(i int) bool { return lines[i] != other[i] }); at >= 0 {
			t.Fatalf("%s line %d\n here: %q\nSpark: %q\n%s", name, at+1, lines[at], other[at], there.Report.Error)
		} else if len(lines) != len(other) {
			t.Fatalf("%s has %d lines here, and %d on Spark: %s", name, len(lines), len(other), there.Report.Error)
		}
	}
	diff := cmp.Diff(here.Report, there.Report, cmpopts.IgnoreFields(job.Report{}, ignored...), cmpopts.IgnoreFields(job.Count{}, "RecordsPerSecond", "BytesPerSecond"),
		cmpopts.SortSlices(func(a, b column.Message) bool { return a.Error() < b.Error() }))
	if diff != "" || len(here.Files) != len(there.Files) {
		t.Errorf("%d files here and %d on Spark; the report (-here +Spark):\n%s", len(here.Files), len(there.Files), diff)
	}
	return there
}

// files fills a folder with the flow a.flow and pairs of a name and a content.
func files(t *testing.T, flow string, pairs ...string) func(string) string {
	return func(folder string) string {
		must(t, os.MkdirAll(folder, 0o777))
		for pair := range slices.Chunk(append([]string{"a.flow", "sluice: 1\nobjects:\n" + flow}, pairs...), 2) {
			must(t, os.WriteFile(filepath.Join(folder, pair[0]), []byte(pair[1]), 0o666))
		}
		return filepath.Join(folder, "a.flow")
	}
}

// slow leaves a test out of the quick part.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is not in the quick part")
	}
}
