package format

import (
	"io"
	"io/fs"
	"os"
	"runtime"
)

// A Server has files that are on another machine. Its paths are whole addresses, such as sftp://host/in/a.csv.
type Server interface {
	// Stat follows links.
	Stat(path string) (fs.FileInfo, error)
	// ReadDir lists a folder by name.
	ReadDir(path string) ([]fs.DirEntry, error)
	// Open gives the bytes of a file as it is stored.
	Open(File) (Section, error)
}

// A Hider is a server that leaves some names out of ReadDir.
type Hider interface {
	// Hidden is an error if a folder has such a name that may fit a pattern.
	Hidden(folder, pattern string) error
}

// serverOr returns the server or, for nil, this machine.
func serverOr(s Server) Server {
	if s == nil {
		return thisMachine{}
	}
	return s
}

type thisMachine struct{}

func (thisMachine) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (thisMachine) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

func (thisMachine) Open(f File) (Section, error) {
	// The file is held to what List saw, unless that may lag, as on Windows, or leaves nothing to read.
	if !f.listed || f.Size == 0 || runtime.GOOS == "windows" {
		info, err := os.Stat(f.Path)
		if err = f.Unfit(info, err); err != nil {
			return Section{}, err
		} else if f.listed && runtime.GOOS != "windows" && info.Size() > 0 {
			return Section{}, f.changed()
		}
		f.Size, f.Changed = info.Size(), info.ModTime()
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return Section{}, f.Unfit(nil, err)
	}
	return Section{io.NewSectionReader(steadyFile{f, file}, 0, f.Size), file}, nil
}

// A steadyFile gives only bytes of the file with that size and time, and never a mix of two states.
type steadyFile struct {
	File
	open *os.File
}

func (s steadyFile) ReadAt(data []byte, at int64) (int, error) {
	n, err := s.open.ReadAt(data, at)
	if now, failed := s.open.Stat(); failed != nil {
		return 0, failed
	} else if !s.IsAs(now.Size(), now.ModTime()) {
		return 0, s.changed()
	}
	return n, err
}
