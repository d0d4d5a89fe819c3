package excel

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"sluice/dataflow/column"
)

// sheetDigits is how many digits of a number a sheet keeps.
const sheetDigits = 15

// A date is stored as days since one of these, which are days since 1970.
const (
	epoch1900 = -25569 // but a day later before March 1900, as spreadsheets count a 29 February
	epoch1904 = -24107
	falseLeap = 60
)

var errNoNumber = errors.New("the cell holds no valid number")

// appendNumber spells a number plainly, to the digits that a spreadsheet shows.
func appendNumber(dst, raw []byte, s style) ([]byte, error) {
	start, point := len(dst), false
	plain := len(raw) <= sheetDigits
	for _, c := range raw {
		point, plain = point || c == '.', plain && c <= '9' && c > ','
	}
	switch {
	case !plain:
		f, err := parseNumber(raw)
		if err != nil {
			return dst, err
		}
		dst = column.AppendFloat(dst, shown(f))
	case point && raw[len(raw)-1] == '0':
		dst = append(dst, bytes.TrimSuffix(bytes.TrimRight(raw, "0"), []byte("."))...)
	default:
		dst = append(dst, raw...)
	}
	if digits := dst[start:]; len(digits) < s.zeros && !bytes.ContainsAny(digits, "-.E") {
		dst = append(dst[:start], fmt.Sprintf("%0*s", s.zeros, digits)...)
	}
	return dst, nil
}

// shown rounds a number to the digits that a sheet keeps.
func shown(f float64) float64 {
	var buffer [32]byte
	if rounded, err := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], f, 'e', sheetDigits-1, 64)), 64); err == nil {
		return rounded
	}
	return f
}

func parseNumber(raw []byte) (float64, error) {
	if n, ok := natural(raw); ok {
		return float64(n), nil
	}
	f, err := strconv.ParseFloat(string(bytes.TrimSpace(raw)), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, errNoNumber
	}
	return f, nil
}

// natural reads up to nine digits.
func natural(digits []byte) (n int, ok bool) {
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, len(digits) > 0 && len(digits) <= 9
}

// A calendar spells the dates and times of one workbook.
type calendar struct {
	date1904 bool
	one      column.Vector
}

func (c *calendar) append(dst []byte, kind column.Kind, value int64) []byte {
	c.one.Type, c.one.Values = kind.Type(), append(c.one.Values[:0], value)
	return column.Spelling{}.Append(dst, &c.one, 0)
}

// appendSerial spells a count of days as ISO, to the millisecond. A format that
// hides the date or the time of day loses neither.
func (c *calendar) appendSerial(dst, raw []byte, s style) ([]byte, error) {
	serial, err := parseNumber(raw)
	if err != nil {
		return dst, err
	}
	const millisecond = column.Second / 1000
	micros := int64(math.Round(max(min(serial, 1e7), -1e7)*float64(column.Day/millisecond))) * millisecond
	days, clock := column.SplitMoment(micros)
	switch {
	case s.elapsed && days != 0 && math.Abs(serial) < 1e7:
		if micros < 0 {
			dst, micros = append(dst, '-'), -micros
		}
		dst = strconv.AppendInt(dst, micros/column.Hour, 10)
		return append(dst, c.append(nil, column.Time, micros%column.Hour)[len("00"):]...), nil
	case days == 0 && (!s.date || !c.date1904):
		return c.append(dst, column.Time, clock), nil
	case c.date1904:
		days += epoch1904
	case days == falseLeap:
		return dst, errors.New("the cell shows 29 February 1900, a day that never was")
	default:
		days += epoch1900 + column.Bool(days > 0 && days < falseLeap)
	}
	if days < column.FirstDay || days > column.LastDay {
		return dst, fmt.Errorf("the cell is formatted as a date, but %s is none", raw)
	}
	return c.appendMoment(dst, days*column.Day+clock, s), nil
}

func (c *calendar) appendMoment(dst []byte, moment int64, s style) []byte {
	if days, clock := column.SplitMoment(moment); clock == 0 && !s.clock {
		return c.append(dst, column.Date, days)
	}
	return c.append(dst, column.DateTime, moment)
}

// appendISO spells a cell that is stored as ISO in the same way as the others.
func (c *calendar) appendISO(dst, raw []byte, s style) []byte {
	text := string(bytes.TrimSuffix(raw, []byte("Z")))
	if t, err := time.Parse("2006-01-02T15:04:05", text); err == nil {
		moment := t.Round(time.Millisecond).UnixMicro()
		if days, clock := column.SplitMoment(moment); !s.date && s.clock && days <= epoch1900+1 {
			return c.append(dst, column.Time, clock)
		}
		return c.appendMoment(dst, moment, s)
	}
	if t, err := time.Parse("15:04:05", text); err == nil {
		_, clock := column.SplitMoment(t.Round(time.Millisecond).UnixMicro())
		return c.append(dst, column.Time, clock)
	}
	return append(dst, raw...)
}

// appendExact spells a number as a sheet's XML does.
func appendExact(dst []byte, f float64) []byte {
	if f == math.Trunc(f) && math.Abs(f) < 1e15 {
		return strconv.AppendInt(dst, int64(f), 10)
	}
	return strconv.AppendFloat(dst, f, 'G', -1, 64)
}
