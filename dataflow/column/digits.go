package column

// This file reads and writes the everyday numbers of whole vectors. It treats eight characters as one word.

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// stride is how many values a slower loop takes before the quickest kernel tries again.
const stride = 16

// leadingDigits returns the value and the count of the digits, up to eight and to most, that a word starts with.
func leadingDigits(word uint64, most int) (value uint64, count int) {
	count = min(CountDigits(word), most)
	word = (word ^ zeroChars) << uint(64-8*count)
	word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
	word = (word * (100<<16 + 1) >> 16) & 0x0000FFFF0000FFFF
	return word * (10000<<32 + 1) >> 32, count
}

// A plainNumber is spelled as -12.50 is, with at most 19 digits. Any other text is the zero plainNumber.
type plainNumber struct {
	digits        uint64
	count, places int
	negative      bool
}

// readPlains reads some spans from a row on.
func readPlains(room *[stride]plainNumber, from *Vector, row int, point byte) []plainNumber {
	data, spans := from.Bytes[:cap(from.Bytes)], from.Values[row:min(row+stride, from.Len())]
	for i := readPlainsWide(room, data, spans, point); i < len(spans); i++ {
		n, ok := readPlain(data, spans[i], point)
		if room[i] = n; !ok {
			room[i] = plainNumber{}
		}
	}
	return room[:len(spans)]
}

// readPlain reads a span of data, if it is such a number and not at the very end of data.
func readPlain(data []byte, span int64, pointByte byte) (n plainNumber, ok bool) {
	const longest = len("-.") + 19
	at, length := Unspan(span)
	end := at + length
	if length > longest || end+8 > len(data) {
		return n, false
	}
	n.negative = data[at] == '-' && length > 0
	at += int(Bool(n.negative))
	for point := -1; ; {
		value, count := leadingDigits(binary.LittleEndian.Uint64(data[at:]), end-at)
		n.digits, n.count, at = n.digits*powers[count].lo+value, n.count+count, at+count
		switch {
		case at == end:
			n.places = (n.count - point) * int(Bool(point >= 0))
			return n, n.count > max(point, 0) && n.count <= 19
		case data[at] == pointByte && point < 0:
			point, at = n.count, at+1
		case count < 8:
			return n, false
		}
	}
}

// readNumbers reads integers or decimals from a row on, and returns the first row that needs more
// care. It leaves zero for an empty text if the vector has nulls, as their texts are empty.
func readNumbers(to []int64, from *Vector, row, scale int, point byte) int {
	data, spans := from.Bytes[:cap(from.Bytes)], from.Values[:len(to)]
	var room [stride]plainNumber
	for row < len(to) {
		row += readNumbersWide(to[row:], spans[row:], data, scale, point, from.Nulls != nil)
		for _, n := range readPlains(&room, from, row, point) {
			switch missing := scale - n.places; {
			case n.count > 0 && missing >= 0 && n.count+missing <= 18:
				to[row] = (int64(n.digits*powers[missing].lo) ^ -Bool(n.negative)) + Bool(n.negative)
			case from.IsNull(row):
				to[row] = 0
			default:
				return row
			}
			row++
		}
	}
	return row
}

// eightDigits spreads n, which is below 10^8, over eight bytes, the first digit lowest.
func eightDigits(n uint64) uint64 {
	word := n/10000 | n%10000<<32
	hundreds := (word * 10486 >> 20) & 0x0000007F0000007F
	word = (word-100*hundreds)<<16 | hundreds
	tens := (word * 103 >> 10) & 0x000F000F000F000F
	return (word-10*tens)<<8 | tens
}

// appendPadded writes n with zeros before it, up to a width of one or more.
func appendPadded(dst []byte, n uint64, width int) []byte {
	if n < 1e8 && width <= 8 {
		return appendWord(dst, eightDigits(n), width)
	} else if n >= 1e16 || width > 16 {
		dst, n, width = appendPadded(dst, n/1e16, max(width-16, 1)), n%1e16, 16
	}
	first, second := eightDigits(n/1e8), eightDigits(n%1e8) // which the processor works out side by side
	return binary.LittleEndian.AppendUint64(appendWord(dst, first, max(width-8, 1)), second|zeroChars)
}

func appendWord(dst []byte, digits uint64, width int) []byte {
	zeros := min(bits.TrailingZeros64(digits)/8, 8-width)
	return binary.LittleEndian.AppendUint64(dst, (digits|zeroChars)>>(uint(8*zeros)&63))[:len(dst)+8-zeros]
}

// writeNumbers writes integers, or decimals that are not wide, with all their places.
func writeNumbers(to, from *Vector) {
	values, scale := from.Values, from.Type.Scale
	to.Bytes = slices.Grow(to.Bytes, 8*len(values)+Slack)[:8*len(values)] // a word for each short one
	for row := 0; row < len(values); {
		row = writeNumbersWide(to.Values, values, to.Bytes, row, scale)
		for end := min(row+stride, len(values)); row < end; row++ {
			to.SetAppended(row, appendScaled(to.Bytes, values[row], scale))
		}
	}
}

func appendScaled(dst []byte, value int64, scale int) []byte {
	magnitude := uint64(max(value, -value))
	unit, fits := Pow10(scale)
	if dst = append(dst, '-')[:len(dst)+int(Bool(value < 0))]; scale == 0 {
		return appendPadded(dst, magnitude, 1)
	} else if !fits {
		return appendPadded(append(dst, "0."...), magnitude, scale)
	}
	return appendPadded(append(appendPadded(dst, magnitude/uint64(unit), 1), '.'), magnitude%uint64(unit), scale)
}
