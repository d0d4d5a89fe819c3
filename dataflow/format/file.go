package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"

	"sluice/dataflow/column"
	"sluice/dataflow/staged"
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

// SampleSize is how many of a file's first bytes can be looked at before it is read.
const SampleSize = 64 << 10

// A Content reads a file's bytes in order, unpacked. Its errors are messages.
type Content struct {
	*bufio.Reader
	io.Closer
	stored *counter
	size   int64
	plain  io.ReaderAt // if nothing is unpacked
}

// Progress is the share of the file that has been read.
func (c *Content) Progress() float64 {
	return min(float64(c.stored.count.Load())/float64(max(c.size, 1)), 1)
}

// Open starts reading. A file is gzip by its content, whatever its name.
func (f File) Open() (*Content, error) {
	c, err := f.openStored()
	if err != nil {
		return nil, err
	}
	const least = 4 << 10
	c.Reader = bufio.NewReaderSize(c.stored, int(min(max(c.size, least), SampleSize)))
	if start, _ := c.Peek(3); bytes.Equal(start, []byte("\x1F\x8B\x08")) {
		inflated, err := gzip.NewReader(c.Reader)
		if err != nil {
			c.Close()
			return nil, f.damage(err)
		}
		var unpacked io.Reader = &counter{file: f, reader: inflated, packed: c.packed(f)}
		if c.size > BlockSize {
			ahead := Inflate(unpacked, c.Closer)
			unpacked, c.Closer = ahead, ahead
		}
		c.Reader, c.plain = bufio.NewReaderSize(unpacked, SampleSize), nil
	}
	return c, nil
}

// packed tells how many bytes on disk stand for what has been read.
func (c *Content) packed(f File) func() int64 {
	if f.member != nil {
		return func() int64 { return int64(f.member.CompressedSize64) }
	}
	return c.stored.count.Load
}

func (f File) openStored() (*Content, error) {
	if f.member != nil {
		return f.openMember()
	}
	file, err := f.openOnDisk()
	if err != nil {
		return nil, err
	}
	return &Content{Closer: file, stored: &counter{file: f, reader: file}, size: file.Size(), plain: file}, nil
}

// A Section reads a file's bytes in any order, unpacked.
type Section struct {
	*io.SectionReader
	io.Closer
}

// OpenSection is Open for formats that jump about. It unpacks into a temporary file.
func (f File) OpenSection() (Section, error) {
	c, err := f.Open()
	if err != nil {
		return Section{}, err
	} else if c.plain != nil {
		return Section{io.NewSectionReader(c.plain, 0, c.size), c}, nil
	}
	defer c.Close()
	file, err := staged.NewScratch()
	if err != nil {
		return Section{}, f.ReadError(err)
	}
	size, err := io.Copy(file, c.Reader)
	if err != nil {
		file.Close()
		return Section{}, f.ReadError(err)
	}
	return Section{io.NewSectionReader(file, 0, size), file}, nil
}

// MaxRatio is how many times its size a packed file may unpack to, once that is more than freeBytes.
const (
	MaxRatio  = 500
	freeBytes = 256 << 20
)

// CheckRatio refuses a file, or a part of one, that unpacks to too much.
func CheckRatio(packed, unpacked int64) error {
	if unpacked > freeBytes && unpacked/MaxRatio > packed {
		return fmt.Errorf("it unpacks to more than %d times its size, which is the most that is read; unpack it yourself if it is meant to", MaxRatio)
	}
	return nil
}

// A counter counts what it reads, and words the errors. No damage passes for the end of the file.
type counter struct {
	file   File
	reader io.Reader
	count  atomic.Int64
	packed func() int64 // nil if reader unpacks nothing
	err    error
}

func (c *counter) Read(data []byte) (n int, _ error) {
	if c.err != nil {
		return 0, c.err
	}
	n, c.err = c.reader.Read(data)
	switch count := c.count.Add(int64(n)); {
	case c.err == io.EOF: //nolint:errorlint // a wrapped EOF is a damaged file
	case c.err != nil && c.packed == nil:
		c.err = c.file.ReadError(c.err)
	case c.err != nil:
		c.err = c.file.damage(c.err)
	case c.packed != nil:
		if err := CheckRatio(c.packed(), count); err != nil {
			c.err = c.file.Errorf(0, "%v", err)
		}
	}
	return n, c.err
}

func (f File) damage(err error) error {
	switch {
	case errors.As(err, new(column.Message)), errors.As(err, new(*fs.PathError)):
		return f.ReadError(err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return f.Errorf(0, "the archive is cut off; copy it again")
	}
	return f.Errorf(0, "the archive is damaged: %v", err)
}
