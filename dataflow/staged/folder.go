package staged

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Folder is a private, temporary one, for files that must have names. It is locked while it is in use.
type Folder struct {
	Path string
	lock *flock.Flock
}

const (
	folderPattern = "sluice-scratch-*"
	lockName      = "lock"
	// inUse is made once the lock is held, so that no folder is swept before that.
	inUse = "in use"
)

// NewFolder makes one.
func NewFolder() (*Folder, error) {
	path, err := os.MkdirTemp("", folderPattern)
	if err != nil {
		return nil, ScratchError(err)
	}
	f := &Folder{path, flock.New(filepath.Join(path, lockName))}
	if err = f.lock.Lock(); err == nil {
		err = os.Mkdir(filepath.Join(path, inUse), 0o700)
	}
	if err != nil {
		f.Remove()
	}
	return f, ScratchError(err)
}

// Remove drops it with all that it holds.
func (f *Folder) Remove() {
	_ = f.lock.Unlock() // it ends with the program anyway
	os.RemoveAll(f.Path)
}

// Sweep removes the folders that killed programs have left.
func Sweep() {
	names, _ := fs.Glob(os.DirFS(os.TempDir()), folderPattern+"/"+inUse)
	for _, name := range names {
		path := filepath.Join(os.TempDir(), filepath.Dir(name))
		if info, err := os.Lstat(path); err != nil || !info.IsDir() {
			continue
		}
		left := Folder{path, flock.New(filepath.Join(path, lockName))}
		if free, _ := left.lock.TryLock(); free {
			left.Remove()
		}
	}
}
