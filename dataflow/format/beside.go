package format

// This file finds the files that belong to one, and sees to it that no folder or archive is listed for each of its files.

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

func twinKey(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".gz") }

// indexTwins returns the first position of each twinKey.
func indexTwins[T any](all []T, name func(T) string) map[string]int {
	index := make(map[string]int, len(all))
	for i, one := range slices.Backward(all) {
		index[twinKey(name(one))] = i
	}
	return index
}

// A folder is listed when some file first looks for its companions.
type folder struct {
	once    sync.Once
	entries []fs.DirEntry
	twins   map[string]int
}

// Beside returns the file that has this one's name with another extension, in any letter case.
func (f File) Beside(extension string) (File, bool) {
	key := func(own string) string { return strings.TrimSuffix(twinKey(own), path.Ext(twinKey(own))) + extension }
	if f.member != nil {
		i, found := f.archive.twins()[key(f.member.Name)]
		return f.archive.fileOf(f.archive.members[i]), found
	}
	in, where := cmp.Or(f.folder, new(folder)), folderOf(f.Path)
	in.once.Do(func() {
		in.entries, _ = serverOr(f.server).ReadDir(where)
		in.twins = indexTwins(in.entries, fs.DirEntry.Name)
	})
	if i, found := in.twins[key(filepath.Base(f.Path))]; found {
		return File{Path: pathIn(where, in.entries[i].Name()), server: f.server}, true
	}
	return File{}, false
}

// Listings keeps the folders and archives that selections have met, until they
// change. It is safe for concurrent use, and a nil one keeps nothing.
type Listings struct {
	mutex sync.Mutex
	kept  map[listingKey]any
}

type listingKey struct {
	path          string
	size, changed int64
}

// recall returns what list gave for a path, unless that has changed since.
func recall[T any](l *Listings, path string, list func() (T, error)) (T, error) {
	const most = 16
	info, err := os.Stat(path)
	if l == nil || err != nil {
		return list()
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	key := listingKey{path, info.Size(), info.ModTime().UnixNano()}
	listing, known := l.kept[key].(T)
	if !known {
		if listing, err = list(); err != nil {
			return listing, err
		} else if l.kept == nil || len(l.kept) == most {
			l.kept = map[listingKey]any{}
		}
		l.kept[key] = listing
	}
	return listing, nil
}
