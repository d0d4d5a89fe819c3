package spark_test

import (
	"path/filepath"
	"strings"
	"testing"

	gallery "sluice/assets/examples"
)

// galleryGaps has the examples that are refused, each with a part of the reason.
var galleryGaps = map[string]string{
	"match-by-meaning": "a model", "database-lookup": "an outside system", "run-a-command": "an outside system",
	"folder-of-workbooks": "reading a file or a table for each record", "changed-orders": "comparing collections by a key",
}

func TestSparkGallery(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for i, example := range gallery.All() {
		path, err := example.Write(t.TempDir())
		must(t, err)
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			c := cluster(t)
			c.Large = 1
			fill := func(folder string) string {
				path, err := example.Write(folder)
				must(t, err)
				return path
			}
			if gap, isRefused := galleryGaps[name]; isRefused {
				if cause := runFlow(t.Context(), t, path, c).Report.Error; !strings.Contains(cause, "cannot run on Spark") || !strings.Contains(cause, gap) {
					t.Errorf("the run ended with %q, want the gap %q", cause, gap)
				}
			} else if testing.Short() && i%12 != 0 {
				t.Skip("it is not in the quick part")
			} else {
				requireSameRun(t, c, fill)
			}
		})
	}
}
