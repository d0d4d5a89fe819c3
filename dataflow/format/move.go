package format

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sluice/dataflow/staged"
)

// A Mover moves the files that a run has read to a folder. A nil Mover moves nothing.
type Mover struct {
	Folder string
	// Companions are the extensions of the files that belong to one.
	Companions []string

	mutex sync.Mutex
	read  map[string]File
}

// Note takes files that are about to be read.
func (m *Mover) Note(files []File) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.read == nil {
		m.read = map[string]File{}
	}
	for _, file := range files {
		m.read[staged.Resolve(file.Path)] = File{Path: file.Path, Size: file.Size, Changed: file.Changed, folder: file.folder}
	}
}

// Take returns the files noted so far, and forgets them.
func (m *Mover) Take() []File {
	if m == nil {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer clear(m.read)
	return slices.SortedFunc(maps.Values(m.read), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// Move moves a file and its companions, under a name that nothing has. It leaves
// a file that has changed since it was noted, and then returns "".
func (m *Mover) Move(file File) (to string, err error) {
	if now, err := os.Stat(file.Path); err != nil || !file.IsAs(now.Size(), now.ModTime()) {
		return "", err
	}
	if err := os.MkdirAll(m.Folder, 0o777); err != nil {
		return "", err
	}
	paths := []string{file.Path}
	for _, extension := range m.Companions {
		if companion, found := file.Beside(extension); found && exists(companion.Path) { // or else it went with another file
			paths = append(paths, companion.Path)
		}
	}
	number := 1
	target := func(path string) string {
		name := filepath.Base(path)
		stem := strings.TrimSuffix(name, ".gz")
		if stem = strings.TrimSuffix(stem, filepath.Ext(stem)); number > 1 {
			name = fmt.Sprintf("%s (%d)%s", stem, number, name[len(stem):])
		}
		return filepath.Join(m.Folder, name)
	}
	for slices.ContainsFunc(paths, func(path string) bool { return exists(target(path)) }) {
		number++
	}
	for _, path := range paths {
		if err := move(path, target(path)); err != nil {
			return "", err
		}
	}
	return target(file.Path), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// move copies where it cannot rename, as from one disk to another.
func move(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	copied, err := staged.Copy(from, to)
	if err != nil {
		return err
	}
	defer copied.Discard()
	if err := staged.Commit(copied); err != nil {
		return err
	}
	if err = os.Remove(from); err != nil {
		os.Remove(to)
	}
	return err
}
