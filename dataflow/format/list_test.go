package format

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeZip makes an archive of empty files.
func writeZip(t *testing.T, path string, names ...string) {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range names {
		if _, err := w.Create(name); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// listed is the titles of a selection's files, or its error.
func listed(s Selection) string {
	files, _, err := s.List()
	if err != nil {
		return err.Error()
	}
	var titles []string
	for _, file := range files {
		titles = append(titles, file.Title())
	}
	return strings.Join(titles, " ")
}

func TestANameTwiceInAnArchive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "z.zip")
	writeZip(t, path, "a.csv", "b.csv", "a.csv")
	const refusal = `several files called "a.csv"`
	for inner, want := range map[string]string{"": refusal, "*.csv": refusal, "a.csv": refusal, "b.csv": "z.zip/b.csv"} {
		if got := listed(Selection{Path: filepath.Join(path, inner)}); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", inner, got, want)
		}
	}
}

func TestNamedMembers(t *testing.T) {
	path, listings := filepath.Join(t.TempDir(), "z.zip"), new(Listings)
	check := func(inner, want string) {
		t.Helper()
		if got := listed(Selection{Path: filepath.Join(path, inner), Literal: true, Listings: listings}); !strings.HasSuffix(got, want) {
			t.Errorf("%q gives %s, want %s", inner, got, want)
		}
	}
	writeZip(t, path, "a.csv")
	check("a.csv", "z.zip/a.csv")
	check("A.CSV", "z.zip/a.csv")
	check("*.csv", `it has "a.csv"`) // a name, and no wildcard
	writeZip(t, path, "a.csv", "b.csv")
	check("b.csv", "z.zip/b.csv")
}

func TestCompanions(t *testing.T) {
	top, names := t.TempDir(), []string{"a.dbf", "A.FPT.gz", "b.dbf", "sub/b.fpt"}
	writeZip(t, filepath.Join(top, "z.zip"), names...)
	for _, name := range names[:3] {
		writeZip(t, filepath.Join(top, name))
	}
	for _, pattern := range []string{"*.dbf", "z.zip/*.dbf"} {
		files, _, err := Selection{Path: filepath.Join(top, pattern)}.List()
		if err != nil || len(files) != 2 {
			t.Fatalf("%s gives %v, %v", pattern, files, err)
		}
		if memo, found := files[0].Beside(".fpt"); !found || !strings.HasSuffix(memo.Title(), "A.FPT.gz") {
			t.Errorf("%s has the memo %s", files[0].Title(), memo.Title())
		}
		if memo, found := files[1].Beside(".fpt"); found {
			t.Errorf("%s has the memo %s", files[1].Title(), memo.Title())
		}
	}
}
