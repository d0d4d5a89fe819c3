package examples

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEachFolderHasOneDescribedExample(t *testing.T) {
	folders, err := files.ReadDir("files")
	if err != nil || len(folders) != len(All()) {
		t.Errorf("%d folders hold %d examples: %v", len(folders), len(All()), err)
	}
	for _, example := range All() {
		if example.About == "" || !slices.Contains(categories, example.Category) {
			t.Errorf("%s needs a line about it, and one of the categories %q", example.flow, categories)
		}
	}
}

func TestWriteKeepsChangedFilesAndRestoresMissingOnes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	paths, err := Write(dir)
	if err != nil || len(paths) != len(All()) {
		t.Fatalf("Write = %v, %v", paths, err)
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
