package staged

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A Folder is a private, temporary one, for files that must have names. It is locked while it is in use,
// so one whose lock can be taken was left by a killed program.
type Folder struct {
	Path string
	lock *flock.Flock
}

const (
	// A * stands for a folder's own part of its name.
	scratchPattern = "sluice-scratch-*"
	lockName       = "lock"
)

// NewFolder makes one among the system's temporary files.
func NewFolder() (*Folder, error) {
	f, err := newFolder(os.TempDir(), scratchPattern)
	return f, ScratchError(err)
}

func newFolder(parent, pattern string) (*Folder, error) {
	for {
		path := filepath.Join(parent, strings.Replace(pattern, "*", rand.Text(), 1))
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, err
		}
		f := &Folder{path, flock.New(filepath.Join(path, lockName))}
		// Until it is locked, another program may sweep it. Where there are no locks, none does.
		taken, err := f.lock.TryLock()
		if _, gone := os.Stat(f.lock.Path()); taken && !errors.Is(gone, fs.ErrNotExist) || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return f, nil
		}
		f.Remove()
	}
}

// drop ends a lock and removes its file.
func drop(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	if _ = lock.Unlock(); err != nil && !errors.Is(err, fs.ErrNotExist) { // Windows removes no file that is open
		os.Remove(lock.Path())
	}
}

// Remove drops it with all that it holds. The lock goes last, so that a sweep can finish what this does not.
func (f *Folder) Remove() {
	entries, err := os.ReadDir(f.Path)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(f.Path, entry.Name())))
		}
	}
	if err != nil {
		_ = f.lock.Unlock() // it ends with the program anyway
		return
	}
	drop(f.lock)
	os.Remove(f.Path)
}

// Sweep removes the temporary folders that killed programs have left. Those beside targets go when a file there is next written.
func Sweep() {
	swept.Clear()
	sweep(os.TempDir(), scratchPattern)
}

func sweep(parent, pattern string) {
	folder, err := os.Open(parent)
	if err != nil {
		return
	}
	defer folder.Close()
	prefix, suffix, _ := strings.Cut(pattern, "*")
	names, _ := folder.Readdirnames(0) // which, unlike ReadDir, sorts nothing
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			removeIfLeft(filepath.Join(parent, name))
		}
	}
}

func removeIfLeft(path string) {
	left := Folder{path, flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDWR))}
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return
	} else if free, err := left.lock.TryLock(); free {
		left.Remove()
	} else if errors.Is(err, fs.ErrNotExist) {
		os.Remove(path) // only if it is empty
	}
}
