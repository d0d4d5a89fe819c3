// Package staged writes files all or nothing: in a hidden folder beside their target, and
// then renamed over it once they are whole and on disk. It also lends temporary files.
package staged

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A File is the next content of a target. Until Commit the target is untouched.
type File struct {
	target  string      // with links followed, so that a link stays a link
	old     fs.FileInfo // nil if the target was not there
	guarded bool
	stage   *stage
	file    *os.File
	written int64
	flushed int64
	sealed  bool
	err     error // the first of writing or sealing, after which the content is not whole
}

var errFolder = errors.New("it is a folder")

// Probe says why path cannot be written, as far as that shows without trying.
func Probe(path string) error {
	parent := filepath.Dir(followDangling(path))
	if folder, err := os.Stat(parent); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist", parent)
	} else if err == nil && !folder.IsDir() {
		return fmt.Errorf("%s is not a folder", parent)
	}
	switch old, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cause(err)
	case old.IsDir():
		return errFolder
	case !old.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return nil
}

// Create starts the next content of path, to be discarded in the end. It keeps an old file's owner and permissions.
func Create(path string) (*File, error) {
	if err := Probe(path); err != nil {
		return nil, err
	}
	target := Resolve(path)
	old, err := os.Stat(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, cause(err)
	}
	f, err := createLike(target, target, old)
	if err == nil {
		f.old = old
	}
	return f, err
}

// createLike gives the file the access that a model has, unless its info is nil.
func createLike(target, model string, info fs.FileInfo) (*File, error) {
	s, err := stageIn(filepath.Dir(target))
	if err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	if info != nil {
		mode = info.Mode().Perm()
	}
	file, err := os.OpenFile(s.newPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		s.release()
		return nil, cause(err)
	}
	if info != nil {
		if copyAccessList(file, model); !copyOwner(file, info) {
			mode &= 0o707 | mode&0o007<<3 // another group gets no more than everybody had
		}
		_ = file.Chmod(mode) // past the umask; some file systems have no permissions
	}
	return &File{target: target, stage: s, file: file}, nil
}

// Guard says that the content is made from the target's. It is then not put in place if that has changed since Create.
func (f *File) Guard() { f.guarded = true }

// cause drops the temporary file's name, which means nothing to the user.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	// The disk works while the run does, so that little is left for Commit to wait for.
	const flushEvery = 8 << 20
	if f.written += int64(n); f.written-f.flushed >= flushEvery {
		startFlush(f.file, f.flushed, f.written-f.flushed)
		f.flushed = f.written
	}
	f.err = cmp.Or(f.err, cause(err))
	return n, cause(err)
}

// Seal ends the content, and sees it onto the disk. It may be called again.
func (f *File) Seal() error {
	if !f.sealed {
		f.sealed, f.err = true, cmp.Or(f.err, cause(f.file.Sync()), cause(f.file.Close()))
	}
	return f.err
}

// Discard drops the content, unless it is in place. It may be called again.
func (f *File) Discard() {
	if f.stage != nil {
		f.file.Close()
		os.Remove(f.file.Name())
		f.stage.release()
		f.stage = nil
	}
}

// Copy starts the next content of a path as that of a file, with the file's time and permissions.
func Copy(from, to string) (*File, error) {
	source, err := os.Open(from)
	if err != nil {
		return nil, cause(err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return nil, cause(err)
	}
	f, err := createLike(Resolve(to), from, info)
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(f, source); err == nil {
		_ = os.Chtimes(f.file.Name(), time.Time{}, info.ModTime()) // not every file system lets it be set
		err = f.Seal()
	}
	if err != nil {
		f.Discard()
		return nil, cause(err)
	}
	return f, nil
}
