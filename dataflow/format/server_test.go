package format_test

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/format"
)

func TestAFileIsReadInOneStateOrNotAtAll(t *testing.T) {
	first := strings.Repeat("1,first\n", format.SampleSize)
	other := strings.Repeat("2,other\n", format.SampleSize)
	for name, change := range map[string]func(path string) error{
		"grown":     func(path string) error { return os.WriteFile(path, []byte(first+"3,"), 0o666) },
		"truncated": func(path string) error { return os.Truncate(path, 2*format.SampleSize) },
		"rewritten": func(path string) error { return os.WriteFile(path, []byte(other), 0o666) },
		"replaced": func(path string) error {
			return cmp.Or(os.WriteFile(path+"2", []byte(other), 0o666), os.Rename(path+"2", path))
		},
	} {
		path := filepath.Join(t.TempDir(), "a.csv")
		made := cmp.Or(os.WriteFile(path, []byte(first), 0o666), os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
		files, _, err := format.Selection{Path: path}.List()
		if cmp.Or(made, err) != nil {
			t.Fatal(made, err)
		}
		content, err := files[0].Open()
		if err = cmp.Or(err, change(path)); err != nil {
			t.Fatal(err)
		}
		read, err := io.ReadAll(content)
		content.Close()
		const want = "a.csv: the file changed while it was being read"
		if name == "replaced" && (err != nil || string(read) != first) || name != "replaced" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %d bytes are read, and then %v", name, len(read), err)
		}
		if content, err = files[0].Open(); err == nil {
			_, err = io.ReadAll(content)
			content.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: to read it as it was listed gives %v", name, err)
		}
	}
}
