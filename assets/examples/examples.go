// Package examples holds the flows that come with Sluice, each with its data.
//
// To add one, give it a folder below files/, and start its flow with
//
//	# Title: Regional summary
//	# Category: Start here
//	# About: One line on what it does
//
// A flow without a title, such as a subflow, comes along with its folder. A
// script NAME.db.sql makes the SQLite file NAME.db. What
// the example writes goes into testdata/FOLDER.txtar, worked out apart from
// the engine.
package examples

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sluice/dataflow/connect/database"
	"sluice/dataflow/staged"
)

//go:embed files
var files embed.FS

// categories are in the order in which they are shown.
var categories = []string{
	"Start here", "Everyday jobs", "Clean and compute", "Look up", "Join and compare",
	"Split and combine", "Reshape and sum up", "Check and control", "Nested records", "Databases", "Workflows",
}

// An Example is a flow with its data, in a folder of its own.
type Example struct {
	Title    string
	Category string
	About    string // one line
	flow     string // below files/
}

// All lists the examples, category by category.
func All() []Example { return slices.Clone(all()) }

var all = sync.OnceValue(func() []Example {
	var list []Example
	flows, _ := fs.Glob(files, "files/*/*.flow") // only a bad pattern fails
	for _, flow := range flows {
		text, _ := files.ReadFile(flow) // it is embedded
		example := Example{
			Title:    heading(text, "Title"),
			Category: heading(text, "Category"),
			About:    heading(text, "About"),
			flow:     strings.TrimPrefix(flow, "files/"),
		}
		if example.Title != "" {
			list = append(list, example)
		}
	}
	slices.SortFunc(list, func(a, b Example) int {
		return cmp.Or(
			cmp.Compare(slices.Index(categories, a.Category), slices.Index(categories, b.Category)),
			cmp.Compare(a.Title, b.Title),
		)
	})
	return list
})

// heading finds the line "# name: value" in a flow's head comment.
func heading(flow []byte, name string) string {
	for line := range strings.Lines(string(flow)) {
		if !strings.HasPrefix(line, "#") {
			break
		}
		if value, found := strings.CutPrefix(line, "# "+name+":"); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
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
	err = fs.WalkDir(files, path.Join("files", path.Dir(e.flow)), func(source string, entry fs.DirEntry, err error) error {
		target := filepath.Join(dir, filepath.FromSlash(strings.TrimPrefix(source, "files/")))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		return writeIfMissing(source, target)
	})
	if err != nil {
		return "", err
	}
	flowPath = filepath.Join(dir, filepath.FromSlash(e.flow))
	return flowPath, makeDatabases(filepath.Dir(flowPath))
}

// makeDatabases makes a SQLite file, where that is missing, from each script that is named like it.
func makeDatabases(folder string) error {
	scripts, _ := fs.Glob(os.DirFS(folder), "*.db.sql")
	for _, name := range scripts {
		path := filepath.Join(folder, strings.TrimSuffix(name, ".sql"))
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		script, err := os.ReadFile(filepath.Join(folder, name))
		if err == nil {
			err = database.Make(context.Background(), path, string(script))
		}
		if err != nil {
			return err
		}
	}
	return nil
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
