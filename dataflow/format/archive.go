package format

import (
	"archive/zip"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"
)

// An archive is a zip file whose directory has been read. It is open only while some member is.
type archive struct {
	disk    File
	members []*zip.File

	mutex sync.Mutex
	file  *os.File
	users int
}

func (a *archive) ReadAt(data []byte, at int64) (int, error) { return a.file.ReadAt(data, at) }

func (a *archive) open() (err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.users == 0 {
		if a.file, a.disk.Size, err = a.disk.openOnDisk(); err != nil {
			return err
		}
	}
	a.users++
	return nil
}

func (a *archive) Close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.users--; a.users > 0 {
		return nil
	}
	return a.file.Close()
}

func readArchive(disk File) (*archive, error) {
	a := &archive{disk: disk}
	if err := a.open(); err != nil {
		return nil, err
	}
	defer a.Close()
	directory, err := zip.NewReader(a, a.disk.Size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, disk.Errorf(0, "this is no zip archive, or it is cut off")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked under its name
		return nil, disk.damage(err)
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, member := range directory.File {
		if member.NonUTF8 && !utf8.ValidString(member.Name) {
			member.Name, _ = charmap.CodePage437.NewDecoder().String(member.Name)
		}
		if member.Name = strings.ReplaceAll(member.Name, `\`, "/"); !strings.HasSuffix(member.Name, "/") {
			a.members = append(a.members, member)
		}
	}
	slices.SortStableFunc(a.members, func(x, y *zip.File) int { return strings.Compare(x.Name, y.Name) })
	return a, nil
}

func (a *archive) fileOf(member *zip.File) File {
	f := a.disk
	f.Name, f.archive, f.member = f.Label()+"/"+member.Name, a, member
	return f
}

func (f File) openMember() (*Content, error) {
	const encrypted = 1
	if f.member.Flags&encrypted != 0 {
		return nil, f.Errorf(0, "the archive is protected by a password; unpack it first")
	}
	size, packed := int64(f.member.UncompressedSize64), int64(f.member.CompressedSize64)
	if err := CheckRatio(packed, size); err != nil {
		return nil, f.Errorf(0, "%v", err)
	}
	if err := f.archive.open(); err != nil {
		return nil, err
	}
	reader, err := f.member.Open()
	if err != nil {
		f.archive.Close()
		if errors.Is(err, zip.ErrAlgorithm) {
			return nil, f.Errorf(0, "the archive is packed by method %d, and not by deflate; pack it again as a plain zip", f.member.Method)
		}
		return nil, f.damage(err)
	}
	return &Content{Closer: f.archive, size: size, stored: &counter{file: f, reader: reader, packed: func() int64 { return packed }}}, nil
}

// Beside returns the file that has this one's name with another extension, in any letter case.
func (f File) Beside(extension string) (File, bool) {
	twin := func(own, other string) bool {
		own, other = strings.TrimSuffix(strings.ToLower(own), ".gz"), strings.TrimSuffix(strings.ToLower(other), ".gz")
		return other == strings.TrimSuffix(own, path.Ext(own))+extension
	}
	if f.member != nil {
		i := slices.IndexFunc(f.archive.members, func(m *zip.File) bool { return twin(f.member.Name, m.Name) })
		return f.archive.fileOf(f.archive.members[max(i, 0)]), i >= 0
	}
	entries, _ := os.ReadDir(filepath.Dir(f.Path))
	for _, entry := range entries {
		if twin(filepath.Base(f.Path), entry.Name()) {
			return File{Path: filepath.Join(filepath.Dir(f.Path), entry.Name())}, true
		}
	}
	return File{}, false
}
