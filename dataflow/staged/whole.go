package staged

// This file writes what is small enough to be at hand as a whole.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the content of path, all or nothing.
func WriteFile(path string, data []byte) error {
	f, err := Create(path)
	if err == nil {
		defer f.Discard()
		err = f.put(data)
	}
	return writeError(path, err)
}

func (f *File) put(data []byte) error {
	if _, err := f.Write(data); err != nil {
		return err
	}
	return Commit(f)
}

func writeError(path string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Update replaces the content of path, which is nil if there is none, by what change makes of it.
// It starts again if another program was quicker.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	for {
		if err := update(path, change); !errors.Is(err, ErrChanged) {
			return err
		}
	}
}

func update(path string, change func(old []byte) ([]byte, error)) error {
	f, err := Create(path)
	if err != nil {
		return writeError(path, err)
	}
	defer f.Discard()
	f.Guard()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if data, err = change(data); err != nil {
		return err
	}
	return writeError(path, f.put(data))
}

// WriteFolder makes a folder with some files, all or nothing. It fails if one with files is there.
func WriteFolder(path string, files map[string][]byte) error {
	parent := filepath.Dir(Resolve(path))
	s, err := stageIn(parent)
	if err != nil {
		return err
	}
	defer s.release()
	next := s.newPath()
	if err := os.Mkdir(next, 0o777); err != nil {
		return cause(err)
	}
	for name, data := range files {
		file, err := os.Create(filepath.Join(next, name))
		if err != nil {
			return cause(err)
		}
		f := File{file: file}
		if _, err = f.Write(data); cmp.Or(err, f.Seal()) != nil {
			return cmp.Or(err, f.Seal())
		}
	}
	if err := syncFolder(next); err != nil {
		return err
	} else if err := os.Rename(next, path); err != nil {
		return cause(err)
	} else if err := cmp.Or(syncFolder(parent), syncFolder(filepath.Dir(parent))); err != nil { // the parent may be new too
		return errors.Join(err, os.Rename(path, next))
	}
	return nil
}
