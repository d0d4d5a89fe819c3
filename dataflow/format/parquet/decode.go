package parquet

// This file turns Parquet's values into Sluice's, and says why where one does not fit.

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
	"github.com/segmentio/asm/utf8"

	"sluice/dataflow/column"
)

// A leaf is one column of values in a file.
type leaf struct {
	source *parquet.Column
	t      column.Type
	slot   slot
	decode decoder // nil for a column that only has nulls
}

// A decoder sets the values of a vector from one on to those of a page from one on.
// It does not make a value null; fail does that later.
type decoder func(to *column.Vector, at int, page encoding.Values, from int, fail column.Fail)

func (s schema) leafOf(c *parquet.Column, at slot) *leaf {
	l := &leaf{source: c, slot: at}
	physical := c.Type().Kind()
	switch annotation := logicalType(c).(type) {
	case *format.NullType:
		l.t = column.Text.Type()
	case *format.StringType, *format.EnumType, *format.JsonType:
		l.t, l.decode = column.Text.Type(), texts
	case *format.UUIDType:
		l.t, l.decode = column.Text.Type(), uuids
	case *format.Float16Type:
		l.t, l.decode = column.Float.Type(), floats
	case *format.DecimalType:
		if l.t, l.decode = column.DecimalType(int(annotation.Scale)), decimals(int(annotation.Scale)); s.notes[noteKey(c.Path())].AnyScale || annotation.Scale > column.MaxDigits {
			l.t = column.Decimal.Type()
		}
	case *format.DateType:
		l.t, l.decode = column.Date.Type(), s.moments(1, 1)
	case *format.TimeType:
		l.t, l.decode = column.Time.Type(), s.inUnit(annotation.Unit)
	case *format.TimestampType:
		if l.t, l.decode = column.DateTime.Type(), s.inUnit(annotation.Unit); annotation.IsAdjustedToUTC {
			l.t = column.Instant.Type()
		}
	case *format.IntType:
		if l.t, l.decode = column.Integer.Type(), integers; !annotation.IsSigned && physical == parquet.Int64 {
			l.t, l.decode = column.DecimalType(0), unsigned
		} else if !annotation.IsSigned {
			l.decode = unsigned
		}
	default:
		l.t, l.decode = s.plain(physical)
	}
	return l
}

func (o Options) plain(physical parquet.Kind) (column.Type, decoder) {
	switch physical {
	case parquet.Boolean:
		return column.Boolean.Type(), booleans
	case parquet.Int32, parquet.Int64:
		return column.Integer.Type(), integers
	case parquet.Int96:
		return column.Instant.Type(), o.moments(1, 1000)
	case parquet.Float, parquet.Double:
		return column.Float.Type(), floats
	}
	if o.BinaryAsText {
		return column.Text.Type(), texts
	}
	return column.Binary.Type(), binaries
}

func booleans(to *column.Vector, at int, page encoding.Values, from int, _ column.Fail) {
	bits := page.Boolean()
	for i := range to.Values[at:] {
		to.Values[at+i] = int64(bits[(from+i)/8] >> ((from + i) % 8) & 1)
	}
}

func integers(to *column.Vector, at int, page encoding.Values, from int, _ column.Fail) {
	values := to.Values[at:]
	if page.Kind() == encoding.Int64 {
		copy(values, page.Int64()[from:from+len(values)])
		return
	}
	for i, value := range page.Int32()[from : from+len(values)] {
		values[i] = int64(value)
	}
}

func unsigned(to *column.Vector, at int, page encoding.Values, from int, _ column.Fail) {
	for i := at; i < to.Len(); i, from = i+1, from+1 {
		if page.Kind() == encoding.Int32 {
			to.Values[i] = int64(page.Uint32()[from])
		} else {
			d, _ := column.DecOf(0, page.Uint64()[from], 0)
			to.SetDec(i, d)
		}
	}
}

// floats reads a single-precision number as the digits that it is written with: 0.1, and not 0.10000000149.
func floats(to *column.Vector, at int, page encoding.Values, from int, fail column.Fail) {
	var digits []byte
	for i := at; i < to.Len(); i, from = i+1, from+1 {
		var f float64
		switch page.Kind() {
		case encoding.Double:
			f = page.Double()[from]
		case encoding.FixedLenByteArray:
			f = halfFloat(binary.LittleEndian.Uint16(bytesAt(&page, from)))
		default:
			digits = strconv.AppendFloat(digits[:0], float64(page.Float()[from]), 'g', -1, 32)
			f, _ = strconv.ParseFloat(string(digits), 64)
		}
		if to.SetFloat(i, f); math.IsNaN(f) || math.IsInf(f, 0) {
			fail(i, fmt.Sprint(f), fmt.Sprint(f)+" is no number that a float holds; if NaN means no value, set nan_as_null: true")
		}
	}
}

// halfFloat reads a sign, five bits of exponent and ten of fraction.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*int(bits>>15), int(bits>>10&31), int(bits&1023)
	switch {
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		return math.Inf(sign)
	case exponent == 0:
		return math.Ldexp(float64(sign*fraction), -24)
	}
	return math.Ldexp(float64(sign*(1024+fraction)), exponent-25)
}

func (o Options) inUnit(unit format.TimeUnit) decoder {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return o.moments(1000, 1)
	case *format.NanoSeconds:
		return o.moments(1, 1000)
	}
	return o.moments(1, 1)
}

// moments reads dates and times, whose numbers times one factor and divided by another are Sluice's.
func (o Options) moments(times, over int64) decoder {
	const julian1970 = 2440588
	return func(to *column.Vector, at int, page encoding.Values, from int, fail column.Fail) {
		least, most := int64(column.FirstDay), int64(column.LastDay)
		if to.Type.Kind == column.Time {
			least, most = 0, column.Day-1
		} else if to.Type.Kind != column.Date {
			least, most = least*column.Day, (most+1)*column.Day-1
		}
		old := page.Kind() == encoding.Int96
		if !old {
			integers(to, at, page, from, nil)
		}
		for i := at; i < to.Len(); i++ {
			stored, day := to.Values[i], int64(0)
			if old {
				words := page.Int96()[from+i-at]
				stored, day = int64(words[1])<<32|int64(words[0]), min(max(int64(int32(words[2]))-julian1970, column.FirstDay-2), column.LastDay+2)
			}
			value, finer := stored, int64(0)
			if over > 1 {
				finer = (stored%over + over) % over
				value = (stored-finer)/over + day*column.Day
			} else if times > 1 {
				value = min(max(stored, least/times-1), most/times+1) * times
			}
			if to.Values[i] = value; value < least || value > most {
				fail(i, fmt.Sprint(stored), fmt.Sprintf("the stored number %d is out of range for %s", stored, to.Type.Kind.Phrase()))
			} else if finer != 0 && !o.DropNanoseconds {
				fail(i, to.String(i), fmt.Sprintf("%s has %d nanoseconds more, and times keep microseconds; to drop them, set drop_nanoseconds: true", to.String(i), finer))
			}
		}
	}
}

// bytesAt returns a page's value of any length.
func bytesAt(page *encoding.Values, i int) []byte {
	if page.Kind() == encoding.ByteArray {
		data, offsets := page.ByteArray()
		return data[offsets[i]:offsets[i+1]]
	}
	data, size := page.FixedLenByteArray()
	return data[i*size : (i+1)*size]
}

func binaries(to *column.Vector, at int, page encoding.Values, from int, _ column.Fail) {
	if page.Kind() != encoding.ByteArray {
		for i := at; i < to.Len(); i++ {
			to.SetText(i, bytesAt(&page, from+i-at))
		}
		return
	}
	data, offsets := page.ByteArray()
	offsets = offsets[from : from+to.Len()-at+1]
	shift := len(to.Bytes) - int(offsets[0])
	to.Bytes = append(to.Bytes, data[offsets[0]:offsets[len(offsets)-1]]...)
	for i := range to.Values[at:] {
		to.Values[at+i] = column.Span(shift+int(offsets[i]), shift+int(offsets[i+1]))
	}
}

func texts(to *column.Vector, at int, page encoding.Values, from int, fail column.Fail) {
	start := len(to.Bytes)
	binaries(to, at, page, from, nil)
	all := utf8.Validate(to.Bytes[start:])
	if all.IsASCII() {
		return
	}
	// The values follow each other, so if all their bytes are UTF-8, each is that starts with a character.
	cut := func(span int64) bool {
		first, length := column.Unspan(span)
		return length > 0 && to.Bytes[first]&0xC0 == 0x80
	}
	if all.IsUTF8() && !slices.ContainsFunc(to.Values[at:], cut) {
		return
	}
	for i := at; i < to.Len(); i++ {
		if !utf8.Valid(to.Text(i)) {
			fail(i, fmt.Sprintf("%x", to.Text(i)), column.Quote(string(to.Text(i)))+" is not UTF-8")
		}
	}
}

func uuids(to *column.Vector, at int, page encoding.Values, from int, _ column.Fail) {
	for i := at; i < to.Len(); i++ {
		to.SetText(i, []byte(uuid.UUID(bytesAt(&page, from+i-at)).String()))
	}
}

func decimals(scale int) decoder {
	return func(to *column.Vector, at int, page encoding.Values, from int, fail column.Fail) {
		if kind := page.Kind(); kind == encoding.Int32 || kind == encoding.Int64 {
			integers(to, at, page, from, nil)
			for i := at; to.Wide && i < to.Len(); i++ {
				to.SetDec(i, column.NewDec(to.Values[i], scale).Trim())
			}
			return
		}
		clear(to.Values[at:])
		for i := at; i < to.Len(); i++ {
			stored := bytesAt(&page, from+i-at)
			high, low, fits := signExtended(stored)
			if !to.Wide && fits && high == int64(low)>>63 {
				to.Values[i] = int64(low)
			} else if d, ok := column.DecOf(high, low, scale); !fits || !ok {
				fail(i, fmt.Sprintf("%x", stored), fmt.Sprintf("the number has more than the %d digits of a decimal", column.MaxDigits))
			} else if to.Type.Scale == column.AnyScale {
				to.SetDec(i, d.Trim())
			} else {
				to.SetDec(i, d)
			}
		}
	}
}

// signExtended reads a big-endian number in two's complement, if it fits two words.
func signExtended(stored []byte) (high int64, low uint64, fits bool) {
	if len(stored) != 16 {
		var sign byte
		if len(stored) > 0 {
			sign = byte(int8(stored[0]) >> 7)
		}
		extra := stored[:max(len(stored)-16, 0)]
		words := append(slices.Repeat([]byte{sign}, max(16-len(stored), 0)), stored[len(extra):]...)
		if byte(int8(words[0])>>7) != sign || slices.ContainsFunc(extra, func(b byte) bool { return b != sign }) {
			return 0, 0, false
		}
		stored = words
	}
	return int64(binary.BigEndian.Uint64(stored)), binary.BigEndian.Uint64(stored[8:]), true
}
