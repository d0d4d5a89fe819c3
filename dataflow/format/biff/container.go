package biff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"
)

// MaxSize is the most bytes that a workbook may have, as it is held in memory.
const MaxSize = 1 << 30

// The errors of files that are not damaged.
var (
	ErrEncrypted = errors.New("the workbook is encrypted; save a copy without a password")
	ErrOther     = errors.New("this is an Office document of another kind, such as Word's, and not a workbook")
	ErrTooLarge  = fmt.Errorf("an .xls workbook may have at most %d GiB; save it as .xlsx", MaxSize>>30)
)

const containerMark = "\xD0\xCF\x11\xE0"

// Starts reports whether a file starts as an .xls workbook does, or an encrypted one of any age.
func Starts(start []byte) bool {
	return bytes.HasPrefix(start, []byte(containerMark)) || len(start) > 8 && startsPart(int(start[0])|int(start[1])<<8) && start[2] <= 20 && start[3] == 0
}

// streamOf returns a workbook's records. The oldest files, and those of many programs, have no container.
func streamOf(file io.ReaderAt, size int64) ([]byte, error) {
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	const sector = 512 // some writers do not fill the last
	data := make([]byte, (size+sector-1)/sector*sector)
	if _, err := file.ReadAt(data[:size], 0); err != nil {
		return nil, err
	} else if !bytes.HasPrefix(data, []byte(containerMark)) {
		return data[:size], nil
	}
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, errCutShort
	}
	var found *mscfb.File
	for _, entry := range container.File {
		switch name := strings.ToLower(entry.Name); {
		case len(entry.Path) > 0: // of an embedded object
		case name == "encryptedpackage":
			return nil, ErrEncrypted
		case name == "workbook", name == "book" && found == nil:
			found = entry
		}
	}
	if found == nil {
		return nil, ErrOther
	} else if found.Size < 0 || found.Size > int64(len(data)) {
		return nil, errCutShort
	}
	stream := make([]byte, found.Size)
	if _, err := io.ReadFull(found, stream); err != nil {
		return nil, errCutShort
	}
	return stream, nil
}
