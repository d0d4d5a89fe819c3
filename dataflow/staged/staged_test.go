package staged_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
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

func TestALinkToNothingStaysALink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "short"), os.Symlink("../second", "a/b/link"), os.Symlink("real", "a/second"),
		os.Symlink("no/where", "astray"), os.Symlink("loop", "loop"), staged.WriteFile("short/link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile("a/real"))); got != "new" || must(os.Readlink("a/b/link")) != "../second" {
		t.Errorf("the file holds %q", got)
	}
	for _, link := range []string{"astray", "loop"} {
		if staged.WriteFile(link, nil) == nil || must(os.Readlink(link)) == "" {
			t.Errorf("%s is written", link)
		}
	}
}

func TestOnlyWhatAKilledProgramLeftIsSwept(t *testing.T) {
	t.Chdir(t.TempDir())
	live := must(staged.Create("live"))
	// A copy is what a killed program leaves: all the files, and no lock.
	if err := errors.Join(live.Seal(), os.CopyFS(".sluice-left.tmp", os.DirFS(must(filepath.Glob(".sluice-*"))[0])), os.Mkdir(".sluice-begun.tmp", 0o700)); err != nil {
		t.Fatal(err)
	}
	staged.Sweep()
	if err := errors.Join(staged.WriteFile("other", nil), staged.Commit(live)); err != nil {
		t.Fatal(err)
	}
	if live.Discard(); len(must(filepath.Glob("*"))) != 2 {
		t.Errorf("the folder holds %v, want live and other", must(filepath.Glob("*")))
	}
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tally")
	var writers sync.WaitGroup
	for range 10 {
		writers.Go(func() {
			if err := staged.Update(path, func(old []byte) ([]byte, error) { return append(old, '|'), nil }); err != nil {
				t.Error(err)
			}
		})
	}
	if writers.Wait(); len(must(os.ReadFile(path))) != 10 {
		t.Errorf("the file holds %s", must(os.ReadFile(path)))
	}
}
