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
