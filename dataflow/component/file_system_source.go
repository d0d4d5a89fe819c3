package component

import (
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

var _ = declare[fileSystemSource](Kind{
	Name: "file-system-source", Title: "File System Source", Group: Sources, Page: "Folder",
	Help:    "Gives a record for each file in a folder, by name: FullPath, Name, Folder, Extension, Size in bytes, and Modified. Link it to a file source to read them.",
	Aliases: []string{"folder", "directory", "list files", "File System Items", "ListFiles"},
	Example: Example{
		Files:    map[string]string{"a.csv": "id\n1\n", "b.txt": "text\n"},
		Settings: "path: .\npattern: \"*.csv\"\nlayout:\n  - {name: Name}\n  - {name: Size, type: integer}",
		Result:   "Name,Size\na.csv,5\n",
	},
})

type fileSystemSource struct {
	Path       Path   `key:"path" label:"Folder" required:"true" folder:"true" help:"The folder to list."`
	Pattern    string `key:"pattern" label:"Files" default:"*" help:"In any letter case, with * for any characters and ? for one. Hidden files, lock files and what the flow itself writes are left out."`
	Subfolders bool   `key:"subfolders" label:"Include subfolders" help:"Also lists the files in the folders below, to any depth."`
}

func (f fileSystemSource) summary() string {
	return commas(fileName(f.Path), f.Pattern)
}

func (f fileSystemSource) lower(b *Builder) {
	folder, pattern := b.Path(f.Path), strings.TrimPrefix(filepath.ToSlash(f.Pattern), "/")
	if f.Subfolders {
		pattern = "**/" + pattern
	}
	targets := b.laterTargets()
	listing := format.Listing{Folder: folder, Pattern: pattern, Except: func(path string) bool {
		return slices.ContainsFunc(targets, func(t Target) bool { return t.Writes(staged.Resolve(path)) })
	}}
	if err := listing.Check(); err != nil {
		b.Unreadable(err)
	}
	b.result.File = b.Add(plan.Scan{Source: listing, Layout: format.ListingLayout, Path: folder})
	b.Output("", Stream{Port: b.result.File.Port(0), Fields: fieldsFrom(0, format.ListingLayout)})
}
