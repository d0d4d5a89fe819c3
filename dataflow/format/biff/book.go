// Package biff reads the records of .xls workbooks, from Excel 2 to 2003. What their cells mean is left to package excel.
package biff

import (
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"sluice/dataflow/format"
	"sluice/dataflow/format/codepage"
)

var (
	errCutShort = errors.New("it may be cut short")
	errRecord   = errors.New("a record is shorter than its content")
)

// A Book is all of a workbook but its cells.
type Book struct {
	Sheets   []Sheet
	Names    []Name
	Date1904 bool
	// Formats has the codes of the number formats that are not built in.
	Formats map[int]string

	stream   []byte
	version  int
	charset  format.Charset
	badPage  error
	shared   Texts
	formatOf []int // for each cell format
	ownBooks []bool
	sheetOf  []int // for each reference to a sheet, or -1
}

// Texts holds some texts one after another, and where each ends, after a zero.
type Texts struct {
	Bytes []byte
	Ends  []uint32
}

// A Sheet is a tab of any kind.
type Sheet struct {
	Name             string
	Hidden, HasCells bool
	offset           int
}

// A Name stands for some cells, or for something else if Sheet is -1. Rows and columns count from 0.
type Name struct {
	Name string
	// Scope is the sheet that alone knows the name, or -1.
	Scope, Sheet             int
	Left, Top, Right, Bottom int
}

// Open reads a workbook's sheets, names, formats and shared texts.
func Open(file io.ReaderAt, size int64) (*Book, error) {
	stream, err := streamOf(file, size)
	if err != nil {
		return nil, err
	}
	b := &Book{stream: stream, Formats: map[int]string{}, shared: Texts{Ends: []uint32{0}}}
	r := &record{after: stream}
	if !r.next() || !startsPart(r.kind) {
		return nil, errors.New("it does not start as a workbook does")
	}
	const worksheet = 0x10
	version, part := r.int(2), r.int(2)
	if b.version = r.kind>>9 + 2; r.kind == 0x0809 {
		b.version = 5
	}
	if b.version == 5 && version == 0x0600 {
		b.version = 8
	}
	if part == worksheet {
		b.Sheets = []Sheet{{Name: "Sheet1", HasCells: true}}
	}
	if err := b.walk(0, b.readGlobal); err != nil {
		return nil, err
	}
	return b, b.badPage
}

// walk visits the records of the part at an offset, less those of the charts in it.
func (b *Book) walk(offset int, visit func(*record) error) error {
	r := &record{after: b.stream[min(offset, len(b.stream)):]}
	if !r.next() || !startsPart(r.kind) {
		return errCutShort
	}
	for depth := 1; r.next(); {
		switch {
		case startsPart(r.kind):
			depth++
		case r.kind == endOfPart:
			if depth--; depth == 0 {
				return nil
			}
		case depth == 1:
			if err := visit(r); err != nil {
				return err
			} else if r.short {
				return errRecord
			}
		}
	}
	return errCutShort
}

func (b *Book) readGlobal(r *record) error {
	switch r.kind {
	case filePass:
		return ErrEncrypted
	case codePage:
		const unicode = 1200
		if page := r.int(2); b.version < 8 && page != unicode {
			b.charset, b.badPage = codepage.Charset(page)
		}
	case dateMode:
		b.Date1904 = r.int(2) == 1
	case boundSheet:
		offset, state, kind := r.int(4), r.int(1), r.int(1)
		b.Sheets = append(b.Sheets, Sheet{b.text(r, 1), state&3 != 0, kind == 0, offset})
	case format2, numberFormat:
		b.readFormat(r)
	case cellFormat:
		b.formatOf = append(b.formatOf, r.int(4)>>16)
	case cellFormat3, cellFormat4:
		b.formatOf = append(b.formatOf, r.int(2)>>8)
	case sharedTexts:
		r.skip(4)
		for range r.int(4) {
			if r.short || !r.more() { // some writers count too many
				break
			}
			b.addText(&b.shared, r, 2)
		}
	case otherBook:
		b.ownBooks = append(b.ownBooks, len(r.data) == 4 && r.data[2] == 1 && r.data[3] == 4)
	case externSheet:
		b.readReferences(r)
	case definedName:
		b.readName(r)
	}
	return nil
}

func (b *Book) readFormat(r *record) {
	id, lengthSize := len(b.Formats), 1
	if r.kind == numberFormat {
		if own := r.int(2); b.version >= 5 {
			id = own
		}
	}
	if b.version == 8 {
		lengthSize = 2
	}
	b.Formats[id] = b.text(r, lengthSize)
}

func (b *Book) readReferences(r *record) {
	if b.version < 8 {
		return
	}
	for count := r.int(2); count > 0 && r.more(); count-- {
		book, first, last := r.int(2), r.int(2), r.int(2)
		if book >= len(b.ownBooks) || !b.ownBooks[book] || first != last {
			first = -1
		}
		b.sheetOf = append(b.sheetOf, first)
	}
}

// readName never fails, as the cells can be read without the names.
func (b *Book) readName(r *record) {
	const builtIn, oneCell, someCells = 0x20, 0x1A, 0x1B
	defer func() { r.short = false }()
	flags, length, size := r.int(3), r.int(1), r.int(2)
	r.skip(2)
	name := Name{Scope: r.int(2) - 1, Sheet: -1}
	r.skip(4)
	if name.Name = string(b.appendText(nil, r, length)); flags&builtIn != 0 {
		if name.Name != "\x06" {
			return
		}
		name.Name = "Print_Area"
	}
	token, reference := r.int(1)&0x1F, r.int(2)
	sheet, used, columnSize, rowMask := -1, 3, 2, 0xFFFF
	if b.version < 8 {
		r.skip(8)
		if first, last := r.int(2), r.int(2); first == last && int16(reference) < 0 {
			sheet = first
		}
		used, columnSize, rowMask = 15, 1, 0x3FFF
	} else if reference < len(b.sheetOf) {
		sheet = b.sheetOf[reference]
	}
	switch corner := 2 + columnSize; {
	case token == oneCell && size == used+corner:
		name.Top, name.Left = r.int(2)&rowMask, r.int(columnSize)&0xFF
		name.Bottom, name.Right = name.Top, name.Left
	case token == someCells && size == used+2*corner:
		name.Top, name.Bottom, name.Left, name.Right = r.int(2)&rowMask, r.int(2)&rowMask, r.int(columnSize)&0xFF, r.int(columnSize)&0xFF
	default:
		sheet = -1
	}
	if sheet < len(b.Sheets) && !r.short && name.Top <= name.Bottom && name.Left <= name.Right {
		name.Sheet = sheet
	}
	b.Names = append(b.Names, name)
}

func (b *Book) text(r *record, lengthSize int) string {
	return string(b.appendText(nil, r, r.int(lengthSize)))
}

// addText reads a text, and returns its number.
func (b *Book) addText(to *Texts, r *record, lengthSize int) int {
	to.Bytes = b.appendText(to.Bytes, r, r.int(lengthSize))
	to.Ends = append(to.Ends, uint32(len(to.Bytes)))
	return len(to.Ends) - 2
}

func (b *Book) appendText(dst []byte, r *record, length int) []byte {
	if b.version == 8 {
		return r.appendUnicode(dst, length)
	}
	var raw []byte
	for len(raw) < length && !r.short {
		raw = append(raw, r.some(length-len(raw))...)
	}
	charset := b.charset
	if charset.Encoding == nil { // programs that name no code page write what they have
		if utf8.Valid(raw) {
			return append(dst, raw...)
		}
		charset, _ = codepage.Charset(1252)
	}
	if slices.ContainsFunc(raw, func(c byte) bool { return c >= utf8.RuneSelf }) {
		raw, _ = charset.Encoding.NewDecoder().Bytes(raw)
	}
	return append(dst, raw...)
}
