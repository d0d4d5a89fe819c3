package spark_test

import (
	"path/filepath"
	"strings"
	"testing"

	gallery "sluice/assets/examples"
)

func TestSparkGallery(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for i, example := range gallery.All() {
		path, err := example.Write(t.TempDir())
		must(t, err)
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			if testing.Short() && i%12 != 0 {
				t.Skip("it is not in the quick part")
			}
			there := requireSameRun(t, cluster(t), func(folder string) string {
				path, err := example.Write(folder)
				must(t, err)
				return path
			})
			if strings.Contains(there.Report.Error, "cannot run on Spark") {
				t.Skip(there.Report.Error)
			}
		})
	}
}
