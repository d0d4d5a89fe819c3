package column

import (
	"bytes"
	"encoding/binary"
	"time"
)

// Times are counted in microseconds.
const (
	Second = int64(1_000_000)
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// The dates that exist, as days since 1970: the years 1 to 9999.
const (
	FirstDay = -719162
	LastDay  = 2932896
)

// Days returns a date as days since 1970, if there is such a date.
func Days(year, month, day int) (int64, bool) {
	if uint(year-1) >= 9999 || uint(month-1) >= 12 || uint(day-1) >= uint(DaysInMonth(year, month)) {
		return 0, false
	}
	// Years are counted from March, so that a leap day is the last of its year.
	early := uint32(Bool(month <= 2))
	y, m := uint32(year)-early, uint32(month)+12*early-3
	return int64(y*365+y/4-y/100+y/400+(153*m+2)/5+uint32(day)) - 719469, true
}

// DaysInMonth is the length of a month, which is 1 to 12.
func DaysInMonth(year, month int) int {
	if month == 2 {
		return 28 + int(Bool(year%4 == 0 && (year%100 != 0 || year%400 == 0)))
	}
	return 30 + (month+month>>3)&1
}

// Civil is the reverse of Days.
func Civil(days int64) (year, month, day int) {
	y, inYear := fromMarch(days)
	m := (5*inYear + 2) / 153
	late := uint32(Bool(m >= 10))
	return int(y + late), int(m + 3 - 12*late), int(inYear - (153*m+2)/5 + 1)
}

// fromMarch gives a date's year and its day in that, from 0, where years start in March.
func fromMarch(days int64) (year, day uint32) {
	n := 4*uint32(days+719468) + 3
	century := n / 146097
	inCentury := (n - century*146097) | 3
	years := inCentury / 1461
	return 100*century + years, (inCentury - 1461*years) / 4
}

// SplitMoment takes a datetime or an instant apart into its date and time.
func SplitMoment(moment int64) (days, micros int64) {
	days, micros = moment/Day, moment%Day
	if micros < 0 {
		return days - 1, micros + Day
	}
	return days, micros
}

// GoTime returns a temporal value as a time in UTC.
func GoTime(kind Kind, value int64) time.Time {
	if kind == Date {
		value *= Day
	}
	return time.UnixMicro(value).UTC()
}

// A moment is the parts of a date and time, as some text gave them.
type moment struct {
	year, month, day             int
	hour, minute, second, micros int
	offset                       int64
	hasDate, hasZone             bool
	finer                        bool // there were digits past the microseconds
}

func (m moment) value(kind Kind, round bool) (int64, error) {
	days, exists := Days(m.year, m.month, m.day)
	clock := int64(m.hour)*Hour + int64(m.minute)*Minute + int64(m.second)*Second + int64(m.micros)
	switch {
	case m.hasDate != (kind != Time), m.hasDate && !exists, m.hasZone != (kind == Instant),
		m.hour > 23, m.minute > 59, m.second > 59:
		return 0, errSpelling
	case !round && (m.finer || kind == Date && clock != 0):
		return 0, errInexact
	case kind == Date:
		return days, nil
	}
	value := days*Day + clock - m.offset
	if value < FirstDay*Day || value >= (LastDay+1)*Day {
		return 0, errTooLarge
	}
	return value, nil
}

// A cursor reads text from the left. After a mismatch it stays failed.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) done() bool { return !c.failed && len(c.rest) == 0 }

func (c *cursor) accept(chars string) bool {
	if len(c.rest) == 0 || bytes.IndexByte([]byte(chars), c.rest[0]) < 0 {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

func (c *cursor) expect(chars string) { c.failed = !c.accept(chars) || c.failed }

func (c *cursor) number(fewest, most int) int {
	value, n := 0, 0
	for ; n < most && n < len(c.rest) && isDigit(c.rest[n]); n++ {
		value = value*10 + int(c.rest[n]-'0')
	}
	c.rest, c.failed = c.rest[n:], c.failed || n < fewest
	return value
}

func (c *cursor) fraction(m *moment) {
	before := len(c.rest)
	m.micros = c.number(1, 6)
	m.micros *= int(powers[6-before+len(c.rest)].lo)
	m.finer = c.number(0, 12) != 0
}

func (c *cursor) zone(m *moment) {
	m.hasZone = true
	if rest, named := bytes.CutPrefix(c.rest, []byte("UTC")); named {
		c.rest = rest
		return
	} else if c.accept("Zz") {
		return
	}
	west := c.accept("-")
	if !west {
		c.expect("+")
	}
	hours, minutes := c.number(2, 2), 0
	if c.accept(":") || len(c.rest) > 0 && isDigit(c.rest[0]) {
		minutes = c.number(2, 2)
	}
	c.failed = c.failed || hours > 18 || minutes > 59
	if m.offset = int64(hours)*Hour + int64(minutes)*Minute; west {
		m.offset = -m.offset
	}
}

// parseISO reads 2024-01-31, 08:05:00.25, or both, with a zone or without.
func parseISO(text []byte) (m moment, ok bool) {
	c := cursor{rest: text}
	if m.hasDate = len(text) > 4 && text[4] == '-'; m.hasDate {
		m.year = c.number(4, 4)
		c.expect("-")
		m.month = c.number(1, 2)
		c.expect("-")
		m.day = c.number(1, 2)
		if !c.accept("T ") {
			return m, c.done()
		}
	}
	m.hour = c.number(1, 2)
	c.expect(":")
	m.minute = c.number(2, 2)
	if c.accept(":") {
		if m.second = c.number(2, 2); c.accept(".") {
			c.fraction(&m)
		}
	}
	if len(c.rest) > 0 {
		c.accept(" ")
		c.zone(&m)
	}
	return m, c.done()
}

func appendTime(dst []byte, micros int64) []byte {
	digits := eightDigits(uint64(micros/Hour*1_000_000+micros%Hour/Minute*1000+micros%Minute/Second)) | zeroChars
	dst = binary.LittleEndian.AppendUint64(dst, digits|':'<<16|':'<<40)
	if fraction := micros % Second; fraction != 0 {
		dst = bytes.TrimRight(appendPadded(append(dst, '.'), uint64(fraction), 6), "0")
	}
	return dst
}

func appendISO(dst []byte, kind Kind, value int64) []byte {
	switch kind {
	case Date:
		return appendDate(dst, value)
	case Time:
		return appendTime(dst, value)
	}
	days, micros := SplitMoment(value)
	if dst = appendDate(dst, days); kind == Instant {
		return append(appendTime(append(dst, 'T'), micros), 'Z')
	}
	return appendTime(append(dst, ' '), micros)
}
