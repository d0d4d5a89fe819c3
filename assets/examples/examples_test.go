package examples

import (
	"os"
	"path/filepath"
	"testing"

	"sluice/dataflow"
)

func TestWriteKeepsChangedFilesAndRestoresMissingOnes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	paths, err := Write(dir)
	if err != nil || len(paths) != len(All()) {
		t.Fatalf("Write = %v, %v", paths, err)
	}
	for _, path := range paths {
		flow, err := dataflow.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if len(flow.Canvas) != len(flow.Objects) {
			t.Errorf("%s places %d of its %d objects", path, len(flow.Canvas), len(flow.Objects))
		}
	}

	data := filepath.Join(filepath.Dir(paths[0]), "transactions.txt")
	if err := os.Remove(data); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(paths[0], []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(dir); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(paths[0]); string(got) != "mine" {
		t.Errorf("a changed flow was overwritten with %q", got)
	}
	if _, err := os.Stat(data); err != nil {
		t.Errorf("a missing file was not restored: %v", err)
	}
}
