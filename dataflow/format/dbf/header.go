// Package dbf reads the tables of dBase, FoxPro, Clipper and shapefiles, with their memo files.
package dbf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"sluice/dataflow/format"
)

var little = binary.LittleEndian

// A header says how a table's records are laid out.
type header struct {
	version, mark byte
	count         int64
	size          int // of a record
	fields        []field
	flags         field // Visual FoxPro's, with a bit for each null and each short value
}

type field struct {
	name               []byte
	kind               byte
	at, size, decimals int
	nullBit, shortBit  int // among the flags, or -1
}

func (f field) of(record []byte) []byte { return record[f.at:][:f.size] }

func (h *header) isVisual() bool { return h.version >= 0x30 && h.version <= 0x32 }
func (h *header) isLevel7() bool { return h.version&7 == 4 }

func (h *header) hasFlag(record []byte, bit int) bool {
	return bit >= 0 && bit/8 < h.flags.size && h.flags.of(record)[bit/8]>>(bit%8)&1 != 0
}

// isMemo reports whether the field's values are in the memo file.
func (h *header) isMemo(f field) bool {
	return f.kind == 'M' || f.kind == 'G' || f.kind == 'P' || f.kind == 'W' || f.kind == 'B' && f.size != 8
}

var (
	errNoTable   = errors.New("this is not a dBase table; if it is text such as CSV, read it with a delimited source")
	errCutHeader = errors.New("the file is cut off in its header; copy it again")

	versions = []byte{0x02, 0x03, 0x04, 0x05, 0x07, 0x30, 0x31, 0x32, 0x43, 0x63, 0x7B, 0x83, 0x87, 0x8B, 0x8C, 0x8E, 0xB3, 0xCB, 0xE5, 0xEB, 0xF5, 0xFB}
	// encryptedVersions are those of Clipper's SIx driver.
	encryptedVersions = []byte{0x06, 0x86, 0xE6, 0xF6}
)

// A descriptor is where a version keeps what it says of each field.
type descriptor struct{ first, size, name, length, decimals int }

func readHeader(content *format.Content) (*header, error) {
	start, err := content.Peek(32)
	switch what := format.Recognize(start); {
	case err != nil && err != io.EOF: //nolint:errorlint // a wrapped EOF is a damaged file
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty, and not a dBase table")
	case what != "":
		return nil, fmt.Errorf("this is %s, and not a dBase table", what)
	case !slices.Contains(versions, start[0]) && !slices.Contains(encryptedVersions, start[0]):
		return nil, errNoTable
	case len(start) < 32:
		return nil, errCutHeader
	case start[0] != 0x02 && start[2] > 12: // the month of the last change
		return nil, errNoTable
	case start[0] != 0x02 && start[15] == 1 || slices.Contains(encryptedVersions, start[0]):
		return nil, errors.New("the table is encrypted; save a copy without a password")
	}
	h := &header{version: start[0], mark: start[29], count: int64(little.Uint32(start[4:])), size: int(little.Uint16(start[10:]))}
	length, d := int(little.Uint16(start[8:])), descriptor{32, 32, 11, 16, 17}
	if h.isLevel7() {
		d = descriptor{68, 48, 32, 33, 34}
	} else if h.version == 0x02 && start[8] >= 'A' && start[19] >= 'A' { // dBase II, and not FoxBase
		h.mark, h.count, h.size = 0, int64(little.Uint16(start[1:])), int(little.Uint16(start[6:]))
		length, d = 521, descriptor{8, 16, 11, 12, 15}
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(content, data); err == io.ErrUnexpectedEOF { //nolint:errorlint // as above
		return nil, errCutHeader
	} else if err != nil {
		return nil, err
	}
	return h, h.readFields(data[min(d.first, length):], d)
}

func (h *header) readFields(data []byte, d descriptor) error {
	var all []field
	bits, total := 0, 1
	for ; len(data) >= d.size && data[0] != '\r' && data[0] != 0; data = data[d.size:] {
		name, _, _ := bytes.Cut(data[:d.name], []byte{0})
		f := field{name: name, kind: data[d.name], size: int(data[d.length]), decimals: int(data[d.decimals]), nullBit: -1, shortBit: -1}
		if h.isVisual() && (f.kind == 'V' || f.kind == 'Q') {
			f.shortBit, bits = bits, bits+1
		}
		if h.isVisual() && data[18]&2 != 0 {
			f.nullBit, bits = bits, bits+1
		}
		all, total = append(all, f), total+f.size
	}
	at := 1
	for _, f := range all {
		if f.kind == 'C' && total+f.decimals<<8 <= h.size { // Clipper's long text
			f.size += f.decimals << 8
		}
		if f.at, at = at, at+f.size; f.kind == '0' {
			h.flags = f
		} else {
			h.fields = append(h.fields, f)
		}
	}
	if len(h.fields) == 0 {
		return errors.New("the table's header names no fields; it is damaged, or no dBase table")
	} else if at > h.size {
		return fmt.Errorf("the table is damaged: its fields take %d bytes, and a record has %d", at, h.size)
	}
	return nil
}
