package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
)

// One small block becomes 8,000 million records here, so the join itself must notice.
func TestCancelInsideOneBlock(t *testing.T) {
	layout := column.Layout{{Name: "n", Type: column.Integer.Type()}}
	numbers := plan.New(scanOf(t, layout, "n\n"+strings.Repeat("1\n", 2000))).Port(0)
	crossed := plan.New(plan.Join{Carried: []int{0}}, plan.New(plan.Join{Carried: []int{0}}, numbers, numbers).Port(0), numbers).Port(0)
	folder := t.TempDir()
	path := filepath.Join(folder, "out.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	write := plan.New(plan.Write{Target: delimited.Target{Layout: layout}, Columns: []int{2}, Path: path}, crossed)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	result, err := engine.Run(ctx, []*plan.Node{write}, engine.Options{Progress: func(r *engine.Result) {
		if r.Counts[write.Port(0)] > 0 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || result.Complete {
		t.Fatalf("got %v, want the run cancelled", err)
	}
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(folder); string(content) != "old" || len(left) != 1 {
		t.Errorf("the target holds %.20q, beside %d other files", content, len(left)-1)
	}
}
