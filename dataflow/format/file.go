package format

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// OpenFile opens the table's file at a path, and tells its size.
func (t Table) OpenFile(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		folder, _ := filepath.Abs(filepath.Dir(path))
		return nil, 0, t.Errorf(0, "there is no such file in %s", folder)
	case err != nil:
		return nil, 0, t.FileError(err)
	case info.IsDir():
		return nil, 0, t.Errorf(0, "this is a folder, and not a file")
	case !info.Mode().IsRegular():
		return nil, 0, t.Errorf(0, "this is a pipe or a device, which cannot be read twice; save it as a file first")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, t.FileError(err)
	}
	return file, info.Size(), nil
}

// FileError words an error of the file system.
func (t Table) FileError(err error) error {
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err
	}
	return t.Errorf(0, "the file cannot be read: %v", err)
}
