package biff

import (
	"encoding/binary"
	"math"
	"unicode/utf16"
	"unicode/utf8"
)

// The kinds of records that matter. Before Excel 5, some had the version in their high byte.
const (
	integer2     = 0x0002
	number2      = 0x0003
	label2       = 0x0004
	boolErr2     = 0x0005
	formula      = 0x0006
	string2      = 0x0007
	endOfPart    = 0x000A
	externSheet  = 0x0017
	definedName  = 0x0018
	format2      = 0x001E
	dateMode     = 0x0022
	filePass     = 0x002F
	continuation = 0x003C
	codePage     = 0x0042
	boundSheet   = 0x0085
	multipleRK   = 0x00BD
	richLabel    = 0x00D6
	cellFormat   = 0x00E0
	sharedTexts  = 0x00FC
	sharedLabel  = 0x00FD
	otherBook    = 0x01AE
	number       = 0x0203
	label        = 0x0204
	boolErr      = 0x0205
	formula3     = 0x0206
	stringResult = 0x0207
	cellFormat3  = 0x0243
	rk           = 0x027E
	formula4     = 0x0406
	numberFormat = 0x041E
	cellFormat4  = 0x0443
)

// startsPart reports whether a record begins the workbook, a sheet or a chart.
func startsPart(kind int) bool {
	return kind == 0x0809 || kind == 0x0409 || kind == 0x0209 || kind == 0x0009
}

// A record is read field by field, on through those that continue it.
type record struct {
	kind  int
	data  []byte // what is left of the present piece
	after []byte // the stream behind that
	short bool   // a field was missing, and was read as zeros
}

// piece takes the next record from the stream, if a whole one is left.
func (r *record) piece() (kind int, ok bool) {
	if len(r.after) < 4 {
		return 0, false
	}
	kind, end := int(binary.LittleEndian.Uint16(r.after)), 4+int(binary.LittleEndian.Uint16(r.after[2:]))
	if end > len(r.after) {
		return 0, false
	}
	r.data, r.after = r.after[4:end], r.after[end:]
	return kind, true
}

func (r *record) next() (ok bool) {
	r.kind, ok = r.piece()
	return ok
}

// more reports whether the record has more bytes, and goes to the piece that has them.
func (r *record) more() bool {
	for len(r.data) == 0 {
		if len(r.after) < 4 || binary.LittleEndian.Uint16(r.after) != continuation {
			return false
		} else if _, ok := r.piece(); !ok {
			return false
		}
	}
	return true
}

// some takes up to n bytes of one piece.
func (r *record) some(n int) (taken []byte) {
	if !r.more() {
		r.short = true
		return nil
	}
	n = min(n, len(r.data))
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

func (r *record) skip(n int) {
	for n > 0 && !r.short {
		n -= len(r.some(n))
	}
}

// bits reads a field of that many bytes.
func (r *record) bits(size int) (value uint64) {
	for at := 0; at < size && !r.short; {
		for _, b := range r.some(size - at) {
			value, at = value|uint64(b)<<(8*at), at+1
		}
	}
	return value
}

func (r *record) int(size int) int { return int(r.bits(size)) }

// appendUnicode reads n characters of Excel 97 and later. Each piece says anew how wide they are.
func (r *record) appendUnicode(dst []byte, n int) []byte {
	const wide, phonetic, rich = 1, 4, 8
	if n == 0 && len(r.data) == 0 {
		return dst
	}
	flags, extra := r.int(1), 0
	if flags&rich != 0 {
		extra = 4 * r.int(2)
	}
	if flags&phonetic != 0 {
		extra += r.int(4)
	}
	for high := rune(0); n > 0 && !r.short; n-- {
		if len(r.data) == 0 {
			flags = r.int(1)
		}
		unit := rune(r.int(1 + flags&wide))
		switch {
		case unit >= 0xD800 && unit < 0xDC00 && n > 1:
			high = unit
		case high != 0:
			dst, high = utf8.AppendRune(dst, utf16.DecodeRune(high, unit)), 0
		default:
			dst = utf8.AppendRune(dst, unit)
		}
	}
	r.skip(extra)
	return dst
}

// unpackRK reads a number that was stored in 30 bits.
func unpackRK(packed uint64) float64 {
	const hundredths, whole = 1, 2
	value := math.Float64frombits(packed &^ 3 << 32)
	if packed&whole != 0 {
		value = float64(int32(packed) >> 2)
	}
	if packed&hundredths != 0 {
		value /= 100
	}
	return value
}
