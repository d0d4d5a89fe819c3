package reference_test

import (
	"flag"
	"os"
	"testing"

	"sluice/dataflow/reference"
)

var update = flag.Bool("update", false, "write the pages")

func TestPagesAreCurrent(t *testing.T) {
	for path, want := range map[string]string{
		"../../docs/reference/components.md": reference.Components(),
		"../../docs/reference/functions.md":  reference.Functions(),
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date; run make reference (%v)", path, err)
		}
	}
}
