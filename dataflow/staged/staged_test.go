package staged_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"sluice/dataflow/staged"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLinkAndPermissionsSurvive(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("real", []byte("old"), 0o640), os.Symlink("real", "link"), staged.WriteFile("link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile("real"))); got != "new" || must(os.Readlink("link")) != "real" || must(os.Stat("real")).Mode().Perm() != 0o640 {
		t.Errorf("the file holds %q, with the mode %v", got, must(os.Stat("real")).Mode())
	}
}

func TestOneFailureKeepsAllTargets(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old", []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	var files []*staged.File
	for _, name := range []string{"old", "new", "blocked"} {
		f := must(staged.Create(name))
		must(f.Write([]byte("next")))
		files = append(files, f)
	}
	if err := os.MkdirAll("blocked/inside", 0o755); err != nil {
		t.Fatal(err)
	}
	var failed *staged.Error
	if err := staged.Commit(files...); !errors.As(err, &failed) || failed.Index != 2 {
		t.Fatalf("got %v, want an error of the third file", err)
	}
	for _, f := range files {
		f.Discard()
	}
	if got := string(must(os.ReadFile("old"))); got != "old" {
		t.Errorf("the old file holds %q", got)
	}
	if left := must(filepath.Glob("*")); len(left) != 2 {
		t.Errorf("the folder holds %v, want blocked and old", left)
	}
}
