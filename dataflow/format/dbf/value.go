package dbf

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A speller appends a field's value as plain text, or nothing for a null.
type speller func(d *decoder, dst, raw []byte) ([]byte, error)

// reading returns the type that a field declares, and how to spell its values. What is not known is binary.
func (h *header) reading(f field) (column.Type, speller) {
	kind, spell := column.Binary, speller(spellBytes)
	switch is := func(letter byte, size int) bool { return f.kind == letter && f.size == size }; {
	case f.kind == 'C', f.kind == 'V':
		kind, spell = column.Text, spellText
	case f.kind == 'M':
		kind, spell = column.Text, inMemo((*decoder).appendText)
	case h.isMemo(f):
		spell = inMemo(spellBytes)
	case f.kind == 'N' && f.decimals == 0 && f.size <= 19:
		kind, spell = column.Integer, spellNumber
	case f.kind == 'N', f.kind == 'F':
		return column.Type{Kind: column.Decimal, Scale: min(f.decimals, 30)}, spellNumber
	case f.kind == 'D':
		kind, spell = column.Date, spellDate
	case f.kind == 'L':
		kind, spell = column.Boolean, spellLogical
	case h.isLevel7() && (is('I', 4) || is('+', 4)):
		kind, spell = column.Integer, spellOrderedInteger
	case is('I', 4), is('+', 4):
		kind, spell = column.Integer, spellInteger
	case is('Y', 8):
		return column.Type{Kind: column.Decimal, Scale: 4}, spellCurrency
	case is('B', 8):
		kind, spell = column.Float, spellDouble
	case is('O', 8):
		kind, spell = column.Float, spellOrderedDouble
	case is('T', 8), is('@', 8) && !h.isLevel7():
		kind, spell = column.DateTime, spellMoment
	}
	return kind.Type(), spell
}

var errManyMemos = fmt.Errorf("the memos of a few records come to more than %d MiB, which is the most that is read at once", format.MaxBlockText>>20)

func inMemo(spell speller) speller {
	return func(d *decoder, dst, raw []byte) ([]byte, error) {
		if d.memoBytes > format.MaxBlockText {
			return dst, errManyMemos
		}
		value, err := d.memos.read(raw, d.memo)
		if len(value) == 0 {
			return dst, err
		}
		d.memo, d.memoBytes = value, d.memoBytes+len(value)
		return spell(d, dst, value)
	}
}

// unpadded takes the spaces and zero bytes off the end.
func unpadded(raw []byte) []byte {
	const spaces = 0x2020202020202020
	for len(raw) >= 8 && little.Uint64(raw[len(raw)-8:])|spaces == spaces {
		raw = raw[:len(raw)-8]
	}
	for len(raw) > 0 && raw[len(raw)-1]|' ' == ' ' {
		raw = raw[:len(raw)-1]
	}
	return raw
}

// written returns what stands between a value's padding.
func written(raw []byte) []byte {
	for raw = unpadded(raw); len(raw) > 0 && raw[0]|' ' == ' '; {
		raw = raw[1:]
	}
	return raw
}

func spellText(d *decoder, dst, raw []byte) ([]byte, error) { return d.appendText(dst, unpadded(raw)) }

func spellBytes(_ *decoder, dst, raw []byte) ([]byte, error) { return hex.AppendEncode(dst, raw), nil }

// spellNumber takes a field of stars for a null, as shapefiles have it.
func spellNumber(_ *decoder, dst, raw []byte) ([]byte, error) {
	if raw = written(raw); len(raw) == 0 || raw[0] < '0' && len(bytes.Trim(raw, "*.")) == 0 {
		return dst, nil
	}
	for _, c := range raw {
		if c == ',' {
			c = '.'
		} else if c > '~' {
			return dst, errors.New("it is not a number")
		}
		dst = append(dst, c)
	}
	return dst, nil
}

func spellDate(d *decoder, dst, raw []byte) ([]byte, error) {
	switch raw = written(raw); {
	case len(raw) == 0 || raw[0] == '0' && len(bytes.Trim(raw, "0")) == 0:
		return dst, nil
	case len(raw) != 8 || slices.Max(raw) > '9':
		return d.appendText(dst, raw)
	}
	return d.appendText(dst, append(d.date[:0], raw[0], raw[1], raw[2], raw[3], '-', raw[4]|'0', raw[5], '-', raw[6]|'0', raw[7]))
}

func spellLogical(d *decoder, dst, raw []byte) ([]byte, error) {
	switch raw = written(raw); string(raw) {
	case "", "?":
		return dst, nil
	case "T", "t", "Y", "y", "1":
		return append(dst, "true"...), nil
	case "F", "f", "N", "n", "0":
		return append(dst, "false"...), nil
	}
	return d.appendText(dst, raw)
}

func spellInteger(_ *decoder, dst, raw []byte) ([]byte, error) {
	return strconv.AppendInt(dst, int64(int32(little.Uint32(raw))), 10), nil
}

// spellOrderedInteger reads the form of dBase 7, which sorts as bytes do.
func spellOrderedInteger(_ *decoder, dst, raw []byte) ([]byte, error) {
	if bits := binary.BigEndian.Uint32(raw); bits != 0 {
		dst = strconv.AppendInt(dst, int64(bits)-1<<31, 10)
	}
	return dst, nil
}

func spellDouble(_ *decoder, dst, raw []byte) ([]byte, error) {
	return column.AppendFloat(dst, math.Float64frombits(little.Uint64(raw))), nil
}

func spellOrderedDouble(_ *decoder, dst, raw []byte) ([]byte, error) {
	switch bits := binary.BigEndian.Uint64(raw); {
	case bits>>63 != 0:
		dst = column.AppendFloat(dst, math.Float64frombits(bits&^(1<<63)))
	case bits != 0:
		dst = column.AppendFloat(dst, math.Float64frombits(^bits))
	}
	return dst, nil
}

func spellCurrency(d *decoder, dst, raw []byte) ([]byte, error) {
	return d.appendValue(dst, column.Type{Kind: column.Decimal, Scale: 4}, int64(little.Uint64(raw))), nil
}

// spellMoment reads a Julian day and its milliseconds.
func spellMoment(d *decoder, dst, raw []byte) ([]byte, error) {
	const day1970, millisecond = 2440588, column.Second / 1000
	day, clock := int64(little.Uint32(raw)), int64(little.Uint32(raw[4:]))*millisecond
	if day == 0 || len(written(raw)) == 0 {
		return dst, nil
	} else if day -= day1970; day < column.FirstDay || day > column.LastDay || clock >= column.Day {
		return dst, errors.New("it is not a date and time")
	}
	return d.appendValue(dst, column.DateTime.Type(), day*column.Day+clock), nil
}

func (d *decoder) appendValue(dst []byte, t column.Type, value int64) []byte {
	d.one.Type, d.one.Values = t, append(d.one.Values[:0], value)
	return column.Spelling{}.Append(dst, &d.one, 0)
}
