package published_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sluice/dataflow/published"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The sample is of format version 1, and is never made anew.
func TestTheFrozenSampleOpens(t *testing.T) {
	v, err := published.Open("testdata/nightly.flow", published.Latest)
	must(t, err)
	if v.Number != 1 || v.Note != `Für "März": 100%` || v.Published.Year() != 2027 || v.Root().Object("Pinned") == nil {
		t.Errorf("it is read as %+v", v)
	}
	draft, err := v.Flow("testdata/lib/nightly.flow")
	must(t, err)
	child, err := v.Open("testdata/child.flow", published.Latest)
	must(t, err)
	if a, b := draft.Objects[0].Settings.Get("records").Text, child.Root().Objects[0].Settings.Get("records").Text; a != "3" || b != "2" {
		t.Errorf("its flows make %s and %s records", a, b)
	}
}

func TestChangesByHand(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"version.yaml", "\n", "\r\n", ""},
		{"nightly.flow.frozen", "\n", "\r\n", ""},
		{"nightly.flow.2.frozen", "records: 3", "records: 4", "nightly.flow.2.frozen is changed"},
		{"version.yaml", "100%", "99%", "version.yaml is changed"},
		{"version.yaml", "    version: 1", "    version: 2", "version.yaml is changed"},
		{"version.yaml", "lib/nightly", "other", "version.yaml is changed"},
		{"version.yaml", "files:", "<<<<<<< HEAD\nfiles:", "version.yaml is changed"},
		{"version.yaml", "sluice: 1", "sluice: 2", "needs a newer Sluice"},
	} {
		folder := t.TempDir()
		must(t, os.CopyFS(folder, os.DirFS("testdata")))
		path := filepath.Join(folder, "nightly.versions", "1", c.file)
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(c.old), []byte(c.new)), 0o600))
		if _, err := published.Open(filepath.Join(folder, "nightly.flow"), "1"); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with %q in %s: %v", c.new, c.file, err)
		}
	}
}

func TestARenumberedVersionIsRefused(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "child.versions", "2"), os.DirFS("testdata/child.versions/1")))
	if _, err := published.Open(filepath.Join(folder, "child.flow"), "2"); err == nil {
		t.Error("it opens")
	}
}

// storeAtOnce publishes some texts of one flow, and returns the numbers that they get.
func storeAtOnce(t *testing.T, flow string, texts []string) []int {
	versions, numbers := make([]*published.Version, len(texts)), make([]int, len(texts))
	for i, text := range texts {
		must(t, os.WriteFile(flow, []byte("sluice: 1\nparameters: [{name: "+text+"}]\n"), 0o600))
		var err error
		versions[i], err = published.New(flow)
		must(t, err)
	}
	var storing sync.WaitGroup
	for i, v := range versions {
		storing.Go(func() {
			if stored, _, err := v.Store(""); err != nil {
				t.Error(err)
			} else {
				numbers[i] = stored.Number
			}
		})
	}
	storing.Wait()
	return numbers
}

func TestPublishingAtOnce(t *testing.T) {
	flow, texts := filepath.Join(t.TempDir(), "a.flow"), strings.Fields("a b c d e f g h i j k l")
	for i, number := range storeAtOnce(t, flow, texts) {
		v, err := published.Open(flow, fmt.Sprint(number))
		must(t, err)
		if got := v.Root().Parameters[0].Name; got != texts[i] {
			t.Errorf("version %d has %s, and not %s", number, got, texts[i])
		}
	}
	if got := storeAtOnce(t, flow, slices.Repeat([]string{"same"}, 8)); !slices.Equal(got, slices.Repeat([]int{13}, 8)) {
		t.Errorf("one text gets the numbers %v", got)
	}
	if entries, _ := os.ReadDir(published.Folder(flow)); len(entries) != 13 {
		t.Errorf("the folder has %v", entries)
	}
}
