package format

import (
	"errors"
	"io"
	"io/fs"
)

// Held returns a file whose bytes are at hand, such as what a command has written.
func Held(name string, content *io.SectionReader) File {
	return File{Name: name, Size: content.Size(), server: held{content}}
}

type held struct{ content *io.SectionReader }

func (held) Stat(string) (fs.FileInfo, error)      { return nil, errors.ErrUnsupported }
func (held) ReadDir(string) ([]fs.DirEntry, error) { return nil, errors.ErrUnsupported }

func (h held) Open(File) (Section, error) {
	return Section{io.NewSectionReader(h.content, 0, h.content.Size()), io.NopCloser(nil)}, nil
}
