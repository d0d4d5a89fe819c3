// Package examples holds the flows that come with Sluice, each with its data.
package examples

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"sluice/dataflow/staged"
)

//go:embed files
var files embed.FS

// An Example is a flow with its data, in a folder of its own.
type Example struct {
	Title string
	About string
	flow  string // below files/
}

// All lists the examples.
func All() []Example {
	return []Example{{
		Title: "Regional summary",
		About: "Clean, join, filter and sum a text file and a workbook",
		flow:  "regional-summary/regional.flow",
	}}
}

// Write writes every example below dir, and returns the paths of their flows.
func Write(dir string) (flowPaths []string, err error) {
	for _, example := range All() {
		flowPath, err := example.Write(dir)
		if err != nil {
			return nil, err
		}
		flowPaths = append(flowPaths, flowPath)
	}
	return flowPaths, nil
}

// Write writes the example's folder below dir, and returns the path of its
// flow. A file that is already there stays, since it may hold the user's changes.
func (e Example) Write(dir string) (flowPath string, err error) {
	source := path.Join("files", path.Dir(e.flow))
	entries, err := files.ReadDir(source)
	if err != nil {
		return "", err
	}
	flowPath = filepath.Join(dir, filepath.FromSlash(e.flow))
	folder := filepath.Dir(flowPath)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	for _, entry := range entries {
		if err := writeIfMissing(path.Join(source, entry.Name()), filepath.Join(folder, entry.Name())); err != nil {
			return "", err
		}
	}
	return flowPath, nil
}

func writeIfMissing(source, target string) error {
	if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := files.ReadFile(source)
	if err != nil {
		return err
	}
	return staged.WriteFile(target, data)
}
