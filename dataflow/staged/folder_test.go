package staged_test

import (
	"os"
	"path/filepath"
	"testing"

	"sluice/dataflow/staged"
)

func TestSweepTakesOnlyFoldersThatNobodyHolds(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	own, err := staged.NewFolder()
	if err != nil {
		t.Fatal(err)
	}
	// A copy is what a killed program leaves: all the files, and no lock.
	if err := os.CopyFS(own.Path+"0", os.DirFS(own.Path)); err != nil {
		t.Fatal(err)
	}
	staged.Sweep()
	left, _ := filepath.Glob(filepath.Join(temporary, "*"))
	if info, _ := os.Stat(own.Path); len(left) != 1 || info == nil || info.Mode().Perm() != 0o700 {
		t.Errorf("there are %v", left)
	}
}
