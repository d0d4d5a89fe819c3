package job_test

// These benchmarks run on the data that make bench leaves: set SLUICE_BENCH to its folder.

import (
	"os"
	"path/filepath"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

func benchFlow(b *testing.B, name string) (*dataflow.Flow, job.Options) {
	folder := os.Getenv("SLUICE_BENCH")
	if folder == "" {
		b.Skip("SLUICE_BENCH names no folder")
	}
	flow, err := dataflow.Load(filepath.Join(folder, name+dataflow.Extension))
	require(b, err)
	return flow, job.Options{Folder: folder, Parameters: map[string]string{"out": filepath.Join(b.TempDir(), "out.csv")}, Proposals: new(component.Proposals)}
}

func require(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func tableOf(b *testing.B, flow *dataflow.Flow, options job.Options, object string) *job.Table {
	options.Only = object
	table, _, err := job.Check(b.Context(), flow, options).Table(b.Context(), dataflow.Port{Object: object}, job.TableOptions{})
	require(b, err)
	return table
}

func BenchmarkEnrich(b *testing.B) {
	flow, options := benchFlow(b, "enrich")
	table := tableOf(b, flow, options, "Joined")
	scroll := func(from int) func() error {
		return func() error { // a screen at a time, so far that no page of records is remembered
			for screen := range 100 {
				for row := range 30 {
					table.Record(from + screen*table.Len()/1000 + row)
				}
			}
			return nil
		}
	}
	for _, c := range []struct {
		name string
		do   func() error
	}{
		{"run", func() error {
			_, err := job.Check(b.Context(), flow, options).Run(b.Context(), job.RunOptions{})
			return err
		}},
		{"preview", func() error { tableOf(b, flow, options, "Joined"); return nil }},
		{"profiles", func() error { _, err := table.Profiles(b.Context()); return err }},
		{"join check", func() error {
			_, err := job.Check(b.Context(), flow, options).CheckJoin(b.Context(), "Joined")
			return err
		}},
		{"100 screens at the start", scroll(0)},
		{"100 screens at the end", scroll(table.Len() - table.Len()/10)},
		{"search", func() error { _, err := table.Arranged(b.Context(), job.Arrangement{Search: "müller 77"}); return err }},
		{"trace", func() error {
			_, err := job.Check(b.Context(), flow, options).TraceBack(b.Context(), dataflow.Port{Object: "Joined"}, table.Len()-1)
			return err
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				require(b, c.do())
			}
		})
	}
}

func BenchmarkRegional(b *testing.B) {
	flow, options := benchFlow(b, "regional")
	b.Run("first preview", func(b *testing.B) {
		for b.Loop() {
			options.Results = new(job.Results)
			tableOf(b, flow, options, "Final")
		}
	})
	b.Run("after an edit to Ranked", func(b *testing.B) {
		byRegion := dataflow.ListOf(dataflow.Value{}.With("field", dataflow.Text("region")))
		edited := flow.WithSettings("Ranked", flow.Object("Ranked").Settings.With("keys", byRegion))
		for b.Loop() {
			b.StopTimer()
			options.Results = new(job.Results)
			tableOf(b, flow, options, "Final")
			b.StartTimer()
			tableOf(b, edited, options, "Final")
		}
	})
}
