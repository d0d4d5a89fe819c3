package dbf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"sluice/dataflow/format"
)

// A memoFile holds a table's long values, each in some blocks.
type memoFile struct {
	format.Section
	name      string
	isFox     bool
	blockSize int64
	missing   error
}

func openMemos(table format.File, h *header) (*memoFile, error) {
	extensions := []string{".dbt", ".fpt"}
	if h.isVisual() || h.version == 0xF5 {
		slices.Reverse(extensions)
	}
	for _, extension := range extensions {
		file, found := table.Beside(extension)
		if !found {
			continue
		}
		section, err := file.OpenSection()
		if err != nil {
			return nil, err
		}
		m := &memoFile{Section: section, name: file.Title(), isFox: extension == ".fpt", blockSize: 512}
		var start [22]byte
		if _, err := m.ReadAt(start[:], 0); format.Failed(err) != nil { // too short a file has no values, and each that is asked for says so
			m.Close()
			return nil, file.ReadError(err)
		}
		if size := little.Uint16(start[20:]); m.isFox {
			m.blockSize = int64(binary.BigEndian.Uint16(start[6:]))
		} else if h.version != 0x83 && size != 0 {
			m.blockSize = int64(size)
		}
		return m, nil
	}
	return &memoFile{missing: fmt.Errorf("its value is in the table's %s memo file, which is missing; put that beside the table, or leave the field out of the layout", extensions[0])}, nil
}

// blockOf reads a field that points into the memo file. Zero is no value.
func blockOf(raw []byte) (int64, error) {
	if digits := bytes.Trim(raw, " \x00"); len(digits) == 0 {
		return 0, nil
	} else if len(raw) == 4 {
		return int64(little.Uint32(raw)), nil
	} else if block, err := strconv.ParseUint(string(digits), 10, 32); err == nil {
		return int64(block), nil
	}
	return 0, errors.New("it names no place in the memo file")
}

// read returns the value that a field points to, in the buffer.
func (m *memoFile) read(raw, buffer []byte) ([]byte, error) {
	block, err := blockOf(raw)
	if block == 0 {
		return nil, err
	} else if m.missing != nil {
		return nil, m.missing
	}
	var start [8]byte
	at := block * m.blockSize
	n, err := m.ReadAt(start[:], at)
	size := int64(binary.BigEndian.Uint32(start[4:]))
	switch {
	case format.Failed(err) != nil:
		return nil, err
	case n == 0 || at == 0:
		return nil, m.lacks()
	case m.isFox:
	case string(start[:4]) == "\xFF\xFF\x08\x00":
		size = int64(little.Uint32(start[4:])) - 8
	default:
		return m.readToMark(at, buffer[:0])
	}
	if size < 0 || at+8+size > m.Size() {
		return nil, m.lacks()
	} else if size > format.MaxRecord {
		return nil, errLongMemo
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	if n, err := m.ReadAt(buffer, at+8); n < len(buffer) {
		return nil, err
	}
	return buffer, nil
}

var errLongMemo = fmt.Errorf("its memo has more than %d MiB, which is the most that one may", format.MaxRecord>>20)

func (m *memoFile) lacks() error {
	return fmt.Errorf("its value is not in %s, which is cut off or belongs to another table", m.name)
}

// readToMark reads a value of dBase III, which has no length.
func (m *memoFile) readToMark(at int64, value []byte) ([]byte, error) {
	for step := 512; step > 0; step = min(2*step, format.MaxRecord+1-len(value)) {
		had := len(value)
		value = slices.Grow(value, step)[:had+step]
		n, err := m.ReadAt(value[had:], at+int64(had))
		if end := bytes.IndexByte(value[had:had+n], endMark); end >= 0 {
			return value[:had+end], nil
		} else if errors.Is(err, io.EOF) {
			return nil, m.lacks()
		} else if err != nil {
			return nil, err
		}
	}
	return nil, errLongMemo
}
