package format

import (
	"archive/zip"
	"errors"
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
	members []*zip.File // by name
	// twins has the number of each member, by twinKey.
	twins func() map[string]int

	SharedSection
}

func (a *archive) open() error { return a.Use(a.disk.openOnDisk) }

func readArchive(disk File) (*archive, error) {
	a := &archive{disk: disk}
	if err := a.open(); err != nil {
		return nil, err
	}
	defer a.Close()
	a.disk.Size = a.Size()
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
	a.twins = sync.OnceValue(func() map[string]int { return indexTwins(a.members, func(m *zip.File) string { return m.Name }) })
	return a, nil
}

// named returns the members with just that name.
func (a *archive) named(name string) []*zip.File {
	first, _ := slices.BinarySearchFunc(a.members, name, func(m *zip.File, name string) int { return strings.Compare(m.Name, name) })
	end := first
	for end < len(a.members) && a.members[end].Name == name {
		end++
	}
	return a.members[first:end]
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
