package engine

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"sluice/dataflow/column"
)

// A packed row is its cells, one after another. A cell is a head byte and then
// that many bytes: text, or a number without its leading zero bytes. Equal
// values pack to equal bytes, except floats and decimals without a scale.
const (
	longCell = 253 + iota // four bytes of length, and the text
	wideCell              // a byte of length, and a decimal that needs more than 64 bits
	nullCell
)

// slack is the room behind a buffer that lets short cells move as whole words.
const slack = 32

// move copies slack bytes.
func move(to, from []byte) {
	words := [slack]byte(from) // by way of a variable, as overlap would take a call
	*(*[slack]byte)(to) = words
}

// pack returns the rows of some vectors as one binary vector. A nil vector is all zeros.
func pack(a *column.Arena, vectors []*column.Vector, n int) *column.Vector {
	type source struct {
		values       []int64
		nulls        []bool
		bytes        []byte
		text, narrow bool
	}
	size := slack
	sources := make([]source, len(vectors))
	for i, v := range vectors {
		if size += 9 * n; v == nil {
			continue
		}
		sources[i] = source{v.Values, v.Nulls, v.Bytes[:cap(v.Bytes)], v.HasSpans() && !v.Wide, !v.HasSpans()}
		if v.HasSpans() {
			for _, span := range v.Values {
				size += int(uint32(span))
			}
		}
	}
	rows := a.Vector(column.Binary.Type(), n)
	data, at := slices.Grow(rows.Bytes, size)[:size], 0
	for row := range n {
		start := at
		for i := range sources {
			switch s := &sources[i]; {
			case s.nulls != nil && s.nulls[row]:
				data[at] = nullCell
				at++
			case s.narrow:
				at = packNumber(data, at, s.values[row])
			case s.text:
				from, length := column.Unspan(s.values[row])
				if length <= slack && from+slack <= len(s.bytes) {
					data[at] = byte(length)
					move(data[at+1:], s.bytes[from:])
					at += 1 + length
				} else {
					at = packText(data, at, s.bytes[from:from+length])
				}
			case vectors[i] == nil:
				at = packNumber(data, at, 0)
			default:
				at = packWide(data, at, vectors[i], row)
			}
		}
		rows.Values[row] = column.Span(start, at)
	}
	rows.Bytes = data[:at]
	return rows
}

func packNumber(data []byte, at int, value int64) int {
	zigzag := uint64(value<<1 ^ value>>63)
	length := (bits.Len64(zigzag) + 7) / 8
	cell := (*[9]byte)(data[at:])
	cell[0] = byte(length)
	binary.LittleEndian.PutUint64(cell[1:], zigzag)
	return at + 1 + length
}

func packText(data []byte, at int, text []byte) int {
	if data[at] = byte(min(len(text), longCell)); len(text) >= longCell {
		binary.LittleEndian.PutUint32(data[at+1:], uint32(len(text)))
		at += 4
	}
	return at + 1 + copy(data[at+1:], text)
}

func packWide(data []byte, at int, v *column.Vector, row int) int {
	if small, fits := v.Dec(row).Int64(); fits && v.Type.Scale != column.AnyScale {
		return packNumber(data, at, small)
	}
	data[at] = wideCell
	return packText(data, at+1, v.Text(row))
}

// lowBytes[n] keeps the first n bytes of a word.
var lowBytes = func() (masks [256]uint64) {
	for n := range masks {
		masks[n] = 1<<(8*min(n, 8)) - 1
	}
	return masks
}()

// unpack reads the cell at each cursor into a vector, and moves the cursors past them.
func unpack(a *column.Arena, t column.Type, pages [][]byte, cursors []ref) *column.Vector {
	v := a.Vector(t, len(cursors))
	if t.Kind.HasBytes() {
		unpackTexts(v, pages, cursors)
		return v
	}
	clear(v.Values) // in case it widens
	for i, cursor := range cursors {
		cell := pages[cursor.page()][cursor.offset():]
		switch head := cell[0]; head {
		case nullCell:
			v.SetNull(i)
			cursors[i]++
		case wideCell:
			length := int(cell[1])
			one := column.Vector{Wide: true, Values: []int64{column.Span(2, 2+length)}, Bytes: cell}
			v.SetDec(i, one.Dec(0))
			cursors[i] += ref(2 + length)
		default:
			zigzag := binary.LittleEndian.Uint64(cell[1:]) & lowBytes[head]
			if v.Values[i] = int64(zigzag>>1) ^ -int64(zigzag&1); v.Wide {
				v.SetDec(i, column.NewDec(v.Values[i], t.Scale))
			}
			cursors[i] += ref(1 + int(head))
		}
	}
	return v
}

func unpackTexts(v *column.Vector, pages [][]byte, cursors []ref) {
	data, at := v.Bytes[:cap(v.Bytes)], 0
	for i, cursor := range cursors {
		cell := pages[cursor.page()][cursor.offset():]
		head, length := 1, int(cell[0])
		switch {
		case length <= slack && at+slack <= len(data):
			move(data[at:], cell[1:])
		case length == nullCell:
			v.SetNull(i)
			length = 0
		default:
			if length == longCell {
				head, length = 5, int(binary.LittleEndian.Uint32(cell[1:]))
			}
			data = append(slices.Grow(data[:at], length+slack), cell[head:head+length]...)
			data = data[:cap(data)]
		}
		if length > 0 || !v.IsNull(i) {
			v.Values[i] = column.Span(at, at+length)
		}
		at += length
		cursors[i] += ref(head + length)
	}
	v.Bytes = data[:at]
}
