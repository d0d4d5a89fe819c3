package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/format"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
)

// This file finds the source for a file, a wildcard or a folder.

// A reader is an object that reads a path.
type reader struct {
	kind *component.Kind
	path string
}

// tableSource is the kind that reads a SQLite file, which starts with sqliteMark.
const tableSource, sqliteMark = "database-source", "SQLite format 3\x00"

func (r reader) settings() dataflow.Value {
	path := component.Literal(r.path)
	if r.kind.Name == tableSource {
		return dataflow.Value{}.With("connection", dataflow.Text("sqlite:"+path))
	}
	return dataflow.Value{}.With("path", dataflow.Text(path))
}

func (r reader) canRead() bool {
	flow, name := new(dataflow.Flow).Add("Source", r.kind.Name, dataflow.Place{})
	return job.Check(context.Background(), flow.WithSettings(name, r.settings()), job.Options{Sample: true, Trusts: trust.Nothing}).Err() == nil
}

// readersOf returns the source for a file or a wildcard. A folder gets one for each sort of data file in it.
func readersOf(path string) ([]reader, error) {
	switch info, err := os.Stat(path); {
	case format.HasWildcard(path):
	case err != nil:
		return nil, err
	case info.IsDir():
		return readersOfFolder(path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no ordinary file", filepath.Base(path))
	case info.Size() == 0:
		return nil, fmt.Errorf("%s is empty", filepath.Base(path))
	case strings.HasPrefix(string(startOf(path)), sqliteMark):
		return []reader{{component.Find(tableSource), path}}, nil
	}
	kind := component.SourceFor(path)
	if err := checkContent(path, kind); err != nil {
		return nil, err
	}
	return []reader{{kind, path}}, nil
}

func readersOfFolder(folder string) (readers []reader, err error) {
	entries, err := os.ReadDir(folder)
	var seen []string
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".gz")
		ending := filepath.Ext(name) + strings.TrimPrefix(entry.Name(), name)
		isData := slices.ContainsFunc(component.Kinds(), func(k *component.Kind) bool {
			return k.Group == component.Sources && slices.Contains(k.Extensions, strings.ToLower(filepath.Ext(name)))
		})
		if isData && !entry.IsDir() && !format.IsHidden(entry.Name()) && !slices.Contains(seen, strings.ToLower(ending)) {
			found, refusal := readersOf(filepath.Join(folder, "*"+ending))
			seen, readers, err = append(seen, strings.ToLower(ending)), append(readers, found...), errors.Join(err, refusal)
		}
	}
	if seen == nil && err == nil {
		err = fmt.Errorf("the folder %s holds no data files", filepath.Base(folder))
	}
	return readers, err
}

// sniffed is how much of a file is looked at.
const sniffed = 4096

// checkContent refuses a file that a kind would be given only for want of a better one.
func checkContent(path string, kind *component.Kind) error {
	files, _, err := format.Selection{Path: path}.List()
	if err != nil {
		return err
	} else if len(files) == 0 {
		return fmt.Errorf("%s stands for no file", filepath.Base(path))
	}
	unknown, ending := fmt.Errorf("%s is of no kind that Sluice knows", filepath.Base(path)), strings.ToLower(filepath.Ext(path))
	if start := startOf(path); format.Recognize(start) != "" && !slices.Contains(append([]string{".zip", ".gz"}, kind.Extensions...), ending) &&
		(kind.Starts == nil || !kind.Starts().Match(start) || !(reader{kind, path}).canRead()) { // many documents start as a workbook does
		return fmt.Errorf("%w: it looks like %s", unknown, format.Recognize(start))
	} else if kind.Name != "delimited-source" {
		return nil
	}
	text, err := files[0].OpenText("", "a table")
	if err != nil {
		return err
	}
	defer text.Close()
	start, _ := io.ReadAll(io.LimitReader(text, sniffed)) // the preview reports a damaged file
	controls := len(slices.DeleteFunc(slices.Clone(start), func(c byte) bool { return c >= ' ' || strings.IndexByte("\t\n\r\f\x01\x1e\x1f", c) >= 0 }))
	if controls*50 > len(start) {
		return fmt.Errorf("%w: it is not text", unknown)
	}
	return nil
}

// startOf returns the first bytes of a file as they are on disk, or none for a wildcard.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, sniffed))
	return start
}
