package examples_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/xuri/excelize/v2"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/cli"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
)

// TestGallery checks every flow as it is written out, runs each example, and
// compares all the files that it writes with those in testdata/FOLDER.txtar.
func TestGallery(t *testing.T) { runGallery(t) }

func TestGalleryWithoutMemory(t *testing.T) {
	engine.SetMemory(1)
	defer engine.SetMemory(0)
	runGallery(t)
}

func runGallery(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	flows, err := examples.Write(t.TempDir())
	must(t, err)
	for _, flow := range flows {
		folder := filepath.Dir(flow)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			given := glob(t, folder, "*")
			for _, path := range glob(t, folder, "*.flow") {
				sluice(t, "check", path)
			}
			sluice(t, "run", flow)

			got := map[string]string{}
			for _, path := range glob(t, folder, "*") {
				if !slices.Contains(given, path) {
					read(t, path, got)
				}
			}
			archive, err := txtar.ParseFile(filepath.Join("testdata", filepath.Base(folder)+".txtar"))
			must(t, err)
			want := map[string]string{}
			for _, file := range archive.Files {
				want[file.Name] = string(file.Data)
			}
			if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
				t.Errorf("%d files expected (-want +got):\n%s", len(want), diff)
			}
		})
	}
}

// A new kind may come before its example, but no kind loses one.
func TestGalleryKeepsShowingItsKinds(t *testing.T) {
	const least = 74
	dir := t.TempDir()
	_, err := examples.Write(dir)
	must(t, err)
	shown := map[string]bool{}
	for _, path := range glob(t, dir, "*/*.flow") {
		flow, err := dataflow.Load(path)
		must(t, err)
		for _, object := range flow.Objects {
			shown[object.Kind] = true
		}
	}
	var lacking []string
	for _, kind := range component.Kinds() {
		if !shown[kind.Name] {
			lacking = append(lacking, kind.Name)
		}
	}
	if len(shown) < least {
		t.Errorf("the gallery shows %d kinds, want %d; it lacks %s", len(shown), least, lacking)
	}
}

// read adds a file's text to files, or each sheet of a workbook as CSV under BOOK/SHEET.
func read(t *testing.T, path string, files map[string]string) {
	t.Helper()
	name := filepath.Base(path)
	if filepath.Ext(name) == ".parquet" { // a later phase of its flow reads it
		return
	} else if filepath.Ext(name) != ".xlsx" {
		text, err := os.ReadFile(path)
		must(t, err)
		files[name] = string(text)
		return
	}
	book, err := excelize.OpenFile(path)
	must(t, err)
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		must(t, err)
		for i, row := range rows {
			rows[i] = append(row, make([]string, len(rows[0])-len(row))...) // empty last cells are left out
		}
		var text strings.Builder
		must(t, csv.NewWriter(&text).WriteAll(rows))
		files[name+"/"+sheet] = text.String()
	}
	must(t, book.Close())
}

func sluice(t *testing.T, args ...string) {
	t.Helper()
	if status := cli.Main(args, nil); status != 0 {
		t.Fatalf("sluice %s: exit status %d", strings.Join(args, " "), status)
	}
}

func glob(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	must(t, err)
	return paths
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
