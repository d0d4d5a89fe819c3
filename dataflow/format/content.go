package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"sluice/dataflow/column"
	"sluice/dataflow/staged"
)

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

// A SharedSection is open for as long as it has a user.
type SharedSection struct {
	Section
	mutex sync.Mutex
	users int
}

// Use adds a user, who must call Close. The first one opens the file.
func (s *SharedSection) Use(open func() (Section, error)) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.users == 0 {
		if s.Section, err = open(); err != nil {
			return err
		}
	}
	s.users++
	return nil
}

// Close ends one use.
func (s *SharedSection) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.users--; s.users > 0 {
		return nil
	}
	return s.Section.Close()
}
