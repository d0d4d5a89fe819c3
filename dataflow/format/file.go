package format

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"sluice/dataflow/column"
)

// A File is one file to read, which may be packed or stand in a zip archive; see List.
type File struct {
	// Path is where it is on disk, or its archive is.
	Path string
	// Name is what messages call it. Left empty, it is the end of Path.
	Name string
	// Part is the sheet to read, where a source reads several or its records name one.
	Part string

	// Size and Changed are those of the file on disk, when List saw it.
	Size    int64
	Changed time.Time

	listed  bool    // List saw an ordinary file on this machine
	server  Server  // nil for this machine
	folder  *folder // shared by the files in it, if it is set
	archive *archive
	member  *zip.File
}

// Title names the file.
func (f File) Title() string { return cmp.Or(f.Name, filepath.Base(f.Path)) }

// Label names the file and its part.
func (f File) Label() string {
	if f.Part != "" {
		return f.Title() + " [" + f.Part + "]"
	}
	return f.Title()
}

// IsSmall reports whether a listed file is worth opening beside others: that is most of its work, and it takes little memory.
func (f File) IsSmall() bool {
	const small = 256 << 10
	if f.Part != "" { // the sheets of a workbook share what is read of it
		return false
	} else if f.member != nil {
		return f.member.UncompressedSize64 <= small
	}
	return f.Size <= small
}

// IsAs reports whether the file had that size and time of change.
func (f File) IsAs(size int64, changed time.Time) bool {
	return f.Size == size && f.Changed.Equal(changed)
}

func (f File) changed() error {
	return f.Errorf(0, "the file changed while it was being read; run again when it is complete")
}

// Errorf makes a message about the file, at a line unless that is zero.
func (f File) Errorf(line int64, format string, args ...any) column.Message {
	return column.Message{File: f.Label(), Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Warningf is Errorf for a warning.
func (f File) Warningf(line int64, format string, args ...any) column.Message {
	warning := f.Errorf(line, format, args...)
	warning.Severity = column.Warning
	return warning
}

// ReadError words an error of reading, unless it is a message already.
func (f File) ReadError(err error) error {
	if errors.As(err, new(column.Message)) {
		return err
	} else if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err
	}
	return f.Errorf(0, "the file cannot be read: %v", err)
}

// Failed returns the first error of some reads that is more than the end of the file.
func Failed(errs ...error) error {
	for _, err := range errs {
		if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a damaged file
			return err
		}
	}
	return nil
}

// Extension is that of the file as it is once unpacked, in lower case.
func (f File) Extension() string {
	name := f.Path
	if f.member != nil {
		name = f.member.Name
	}
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// Unfit says why the file cannot be read, given what Stat returned for it.
func (f File) Unfit(info fs.FileInfo, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.Errorf(0, "there is no such file in %s", absolute(folderOf(f.Path)))
	case err != nil:
		return f.ReadError(err)
	case info.IsDir():
		return f.Errorf(0, "this is a folder, and not a file; to read the files in it, end the path with a wildcard such as /*.csv")
	case !info.Mode().IsRegular():
		return f.Errorf(0, "this is a pipe or a device, which cannot be read twice; save it as a file first")
	}
	return nil
}

func (f File) openOnDisk() (Section, error) {
	stored, err := serverOr(f.server).Open(f)
	if err != nil {
		return stored, f.ReadError(err)
	}
	return stored, nil
}
