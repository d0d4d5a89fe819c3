// Package staged writes files all or nothing: beside their target, and then
// renamed over it once they are whole and on disk. It also lends temporary files.
package staged

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is the next content of a target. Until Commit the target is untouched.
type File struct {
	target  string // with links followed, so that a link stays a link
	file    *os.File
	written int64
	flushed int64
	sealed  bool
}

// Probe says why path cannot be written, as far as that shows without trying.
func Probe(path string) error {
	if folder, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist", filepath.Dir(path))
	} else if err == nil && !folder.IsDir() {
		return fmt.Errorf("%s is not a folder", filepath.Dir(path))
	}
	switch old, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cause(err)
	case old.IsDir():
		return errors.New("it is a folder")
	case !old.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return nil
}

// Create starts the next content of path. It keeps an old file's permissions.
func Create(path string) (*File, error) {
	if err := Probe(path); err != nil {
		return nil, err
	}
	target, mode := Resolve(path), fs.FileMode(0o666)
	old, missing := os.Stat(target)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(beside(target), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, cause(err)
	}
	if missing == nil {
		_ = file.Chmod(mode) // past the umask; some file systems have no permissions
	}
	return &File{target: target, file: file}, nil
}

// Resolve returns the file that writing to path would replace.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func beside(target string) string {
	return filepath.Join(filepath.Dir(target), ".sluice-"+rand.Text()+".tmp")
}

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
	return n, cause(err)
}

// Seal ends the content, and sees it onto the disk. It may be called again.
func (f *File) Seal() error {
	if f.sealed {
		return nil
	}
	f.sealed = true
	return errors.Join(cause(f.file.Sync()), cause(f.file.Close()))
}

// Discard drops the content. After Commit it does nothing.
func (f *File) Discard() {
	f.file.Close()
	os.Remove(f.file.Name())
}

// An Error tells which of the files given to Commit could not be put in place.
type Error struct {
	Index int
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Commit puts all the files in place or, with an *Error, leaves every target as it was.
func Commit(files ...*File) error {
	for i, f := range files {
		if err := f.Seal(); err != nil {
			return &Error{i, err}
		}
	}
	return replace(files, 0)
}

// replace renames the files from i on. Each old content is kept under another
// name until all the later ones are in place.
func replace(files []*File, i int) error {
	if i == len(files) {
		return nil
	}
	f, kept := files[i], ""
	if _, err := os.Stat(f.target); err == nil && i < len(files)-1 {
		kept = beside(f.target)
		if os.Link(f.target, kept) != nil { // not every file system has links
			if err := os.Rename(f.target, kept); err != nil {
				return &Error{i, cause(err)}
			}
		}
	}
	var err error
	if failed := os.Rename(f.file.Name(), f.target); failed != nil {
		err = &Error{i, cause(failed)}
	} else if err = replace(files, i+1); err != nil && kept == "" {
		os.Remove(f.target)
	}
	if kept != "" && (err == nil || os.Rename(kept, f.target) == nil) {
		os.Remove(kept)
	}
	return err
}

// WriteFile replaces the content of path, all or nothing.
func WriteFile(path string, data []byte) error {
	f, err := Create(path)
	if err == nil {
		defer f.Discard()
		if _, err = f.Write(data); err == nil {
			err = Commit(f)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
