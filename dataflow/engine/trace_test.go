package engine_test

import (
	"slices"
	"testing"

	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// TestTraces follows rows of random plans both ways, and compares with the sources that plain_test.go carries along.
func TestTraces(t *testing.T) {
	var traced int
	for seed := range uint64(400) {
		g := newGenerator(t, seed)
		scans := slices.Clone(g.ports)
		for range 1 + g.IntN(7) {
			g.addOperation()
		}
		end := g.ports[len(g.ports)-1]
		ends := []*plan.Node{plan.New(plan.Write{Target: new(recorder), Columns: g.columns(end, 3, anyType)}, end)}
		result, err := engine.Run(t.Context(), ends, engine.Options{Trace: true, BlockSize: []int{0, 5, 700}[seed%3]})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		} else if difference := g.compare(ends, result); difference != "" {
			t.Fatalf("seed %d: tracing changes the result: %s", seed, difference)
		}
		for _, scan := range scans {
			for at := range g.results[scan] {
				if _, ran := result.Counts[scan]; !ran {
					break
				}
				reached := result.Trace.Forward(scan, at).At(end)
				for i, r := range g.results[end] {
					if want := slices.Contains(r.sources, place{scan, at}); reached.Has(i) != want {
						t.Fatalf("seed %d: whether row %d of %s goes into row %d is not %t", seed, at, scan.Node.Object, i, want)
					}
				}
			}
		}
		for i, r := range g.results[end] {
			path := result.Trace.Back(end, i)
			for _, scan := range scans {
				var want []int
				for _, source := range r.sources {
					if source.port == scan {
						want = append(want, source.row)
					}
				}
				slices.Sort(want)
				if got := slices.Collect(path.At(scan).All()); !slices.Equal(got, slices.Compact(want)) {
					t.Fatalf("seed %d: row %d comes from the rows %v of %s, want %v", seed, i, got, scan.Node.Object, want)
				}
				traced += len(want)
			}
		}
	}
	if traced < 5000 {
		t.Errorf("only %d source rows were traced", traced)
	}
}
