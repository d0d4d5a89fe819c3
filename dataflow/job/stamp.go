package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// Stamp looks at the files that the flow reads or lists. It returns a text that changes whenever one comes, goes or changes.
func (j *Job) Stamp() string {
	var stamp strings.Builder
	add := func(files []format.File, err error) {
		fmt.Fprintln(&stamp, err)
		for _, file := range files {
			fmt.Fprintln(&stamp, file.Path, file.Size, file.Changed.UnixNano())
		}
	}
	addPath := func(path string) []format.File {
		files, _, err := format.Selection{Path: path}.List()
		add(files, err)
		return files
	}
	for _, path := range slices.Sorted(maps.Keys(j.shared.loaded)) {
		addPath(path)
	}
	for o := range j.all() {
		for _, path := range o.own().Databases {
			addPath(path)
			addPath(path + "-wal")
		}
		if _, hasFile := o.file(); !hasFile {
			continue
		}
		scan, reads := o.own().File.Op.(plan.Scan)
		if listing, lists := scan.Source.(format.Listing); lists {
			add(format.Walk(listing.Folder, listing.Pattern))
		} else if reads {
			for _, file := range addPath(scan.Path) {
				for _, extension := range o.own().Companions {
					if companion, found := file.Beside(extension); found {
						addPath(companion.Path)
					}
				}
			}
		}
	}
	return stamp.String()
}
