package preview

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/plan"
	"sluice/ui/kit/kittest"
)

// BenchmarkScroll times our own work for a new screen of rows, at each end of the last object of the flow in $SLUICE_FLOW.
func BenchmarkScroll(b *testing.B) {
	path := os.Getenv("SLUICE_FLOW")
	text, err := os.ReadFile(path)
	if err != nil {
		b.Skip("SLUICE_FLOW names no flow")
	}
	flow, err := dataflow.Parse(text)
	if err != nil {
		b.Fatal(err)
	}
	last := dataflow.Port{Object: flow.Objects[len(flow.Objects)-1].Name}
	table, _, err := job.Check(b.Context(), flow, job.Options{Folder: filepath.Dir(path)}).Table(b.Context(), last, job.TableOptions{})
	if err != nil {
		b.Fatal(err)
	}
	sorted, err := table.Arranged(b.Context(), job.Arrangement{Sort: []plan.SortKey{{Column: 1}}})
	if err != nil {
		b.Fatal(err)
	}
	kittest.NewApp(b)
	const stretch = 100_000 // rows, so that no screen comes twice in a row
	for i, shown := range []*job.Table{table, sorted} {
		for _, first := range []int{0, max(0, shown.Len()-stretch)} {
			b.Run(fmt.Sprintf("%s/from-%d", [...]string{"as-it-is", "sorted"}[i], first), func(b *testing.B) {
				grid := NewGrid()
				grid.Resize(fyne.NewSize(1200, 400))
				grid.SetTable(shown)
				for n := 0; b.Loop(); n += grid.page() {
					grid.top = first + n%stretch
					grid.Refresh()
				}
			})
		}
	}
}
