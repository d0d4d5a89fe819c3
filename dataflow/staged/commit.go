package staged

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// An Error tells which of the files given to Commit could not be put in place.
type Error struct {
	Index int
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// ErrChanged is the cause where a guarded file is not put in place.
var ErrChanged = errors.New("something else has changed it in the meantime, and that change would be lost; run again")

// Commit puts all the files in place or, with an *Error, leaves every target as it was.
func Commit(files ...*File) error { return new(Work).Commit(context.Background(), files...) }

// A placing is files on their way into place. No other program places any in their folders until it ends.
type placing struct {
	files []*File
	// folders has the index of the first file in each.
	folders map[string]int
	locks   []*flock.Flock
	// kept has, for each target, another name of its old content, if it has one.
	kept []string
}

const (
	turnName = ".sluice-turn"
	// patience is how long to wait for another program's turn in a folder.
	patience = 10 * time.Minute
)

// prepare does all that can be done while the targets stay as they are.
func (p *placing) prepare(ctx context.Context) error {
	p.folders, p.kept = map[string]int{}, make([]string, len(p.files))
	for i, f := range slices.Backward(p.files) {
		p.folders[filepath.Dir(f.target)] = i
	}
	for _, folder := range slices.Sorted(maps.Keys(p.folders)) { // in one order, so that no two wait for each other
		if err := p.awaitTurn(ctx, folder); err != nil {
			return err
		}
	}
	for i, f := range p.files {
		var err error
		if p.kept[i], err = f.keepOld(len(p.files) == 1); err != nil {
			return &Error{i, err}
		}
	}
	return nil
}

func (p *placing) awaitTurn(ctx context.Context, folder string) error {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(filepath.Join(folder, turnName), flock.SetPermissions(0o644))
	if slices.ContainsFunc(p.locks, func(held *flock.Flock) bool { return isSame(held.Path(), lock.Path()) }) { // the folder has two names
		return nil
	}
	for {
		switch taken, _ := lock.TryLockContext(limited, 5*time.Millisecond); {
		case taken && isInPlace(lock): // whoever had it last removes it
			p.locks = append(p.locks, lock)
			return nil
		case taken:
			_ = lock.Unlock()
		case ctx.Err() != nil:
			return ctx.Err()
		case limited.Err() != nil:
			return &Error{p.folders[folder], fmt.Errorf("another run has been putting its files in that folder for %v; let it go on, or end it", patience)}
		default: // not every file system has locks
			os.Remove(lock.Path())
			return nil
		}
	}
}

// isInPlace reports whether a lock's file still has its name.
func isInPlace(lock *flock.Flock) bool {
	held, _ := lock.Stat()
	named, _ := os.Stat(lock.Path())
	return os.SameFile(held, named)
}

func isSame(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

func (p *placing) end() {
	for _, lock := range p.locks {
		drop(lock)
	}
	for i, kept := range p.kept {
		if kept != "" && kept != unkept && !p.files[i].stage.precious.Load() {
			os.Remove(kept)
		}
	}
	p.locks, p.kept = nil, nil
}

// unkept stands for an old content that has no other name.
const unkept = "-"

// keepOld gives the target's content another name, from which it can be put back. The target is never without one.
func (f *File) keepOld(alone bool) (kept string, err error) {
	now, err := os.Stat(f.target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", cause(err)
	case f.guarded && !isAsItWas(now, f.old):
		return "", ErrChanged
	case now == nil:
		return "", nil
	case now.IsDir():
		return "", errFolder
	}
	if kept = f.stage.newPath(); os.Link(f.target, kept) == nil { // not every file system has links
		return kept, nil
	} else if alone { // one rename is all or nothing by itself
		return unkept, nil
	}
	copied, err := Copy(f.target, f.target)
	if err != nil {
		return "", err
	}
	defer copied.Discard()
	return kept, cause(os.Rename(copied.file.Name(), kept))
}

// isAsItWas takes nil for a file that is not there.
func isAsItWas(now, old fs.FileInfo) bool {
	return now == nil && old == nil || os.SameFile(now, old) && now.Size() == old.Size() && now.ModTime().Equal(old.ModTime())
}

// place renames the files, and sees their names onto the disk.
func (p *placing) place() error {
	defer p.end()
	for i, f := range p.files {
		if err := os.Rename(f.file.Name(), f.target); err != nil {
			return &Error{i, p.undo(i, cause(err))}
		}
	}
	for folder, i := range p.folders {
		if err := syncFolder(folder); err != nil {
			return &Error{i, p.undo(len(p.files), err)}
		}
	}
	return nil
}

// undo takes back the first n renames, and adds those that it cannot to the error.
func (p *placing) undo(n int, err error) error {
	for i, f := range slices.Backward(p.files[:n]) {
		switch kept := p.kept[i]; {
		case kept == "" && os.Remove(f.target) == nil:
		case kept == "" || kept == unkept:
			err = fmt.Errorf("%w; %s has its new content all the same", err, f.target)
		case os.Rename(kept, f.target) != nil:
			f.stage.spare()
			err = fmt.Errorf("%w; %s has its new content all the same, and its old one is in %s", err, f.target, kept)
		}
	}
	return err
}

// syncFolder sees a folder's names onto the disk, where the system has a way to.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		defer folder.Close()
		err = folder.Sync()
	}
	if runtime.GOOS == "windows" || errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return cause(err)
}
