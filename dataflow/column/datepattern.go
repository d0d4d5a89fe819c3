package column

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A datePattern spells dates and times, as in dd/MM/yyyy HH:mm.
type datePattern []datePart

// A datePart is a run of one pattern letter or, where the letter is zero, literal text.
type datePart struct {
	letter  rune
	count   int
	literal string
}

// LastShortYear is the last year that two digits can mean, as in a spreadsheet.
const LastShortYear = 2029

func compileDatePattern(pattern string) (datePattern, error) {
	var parts datePattern
	quoted := false
	for _, r := range pattern {
		letter := r
		switch {
		case r == '\'':
			quoted = !quoted
			continue
		case quoted || r == 'T' || r > unicode.MaxASCII || !unicode.IsLetter(r):
			parts = append(parts, datePart{literal: string(r)})
			continue
		case r == 'Y' || r == 'D':
			letter = unicode.ToLower(r)
		case r == 'f':
			letter = 'S'
		case r == 't':
			letter = 'a'
		case r == 'Z':
			letter = 'X'
		case !strings.ContainsRune("yMdEHhmsSaX", r):
			return nil, fmt.Errorf("the format %q has the unknown letter %c; a format looks like dd/MM/yyyy HH:mm:ss, with other letters in 'quotes'", pattern, r)
		}
		if last := len(parts) - 1; last >= 0 && parts[last].letter == letter {
			parts[last].count++
		} else {
			parts = append(parts, datePart{letter: letter, count: 1})
		}
	}
	parts.settleLetters()
	return parts, nil
}

// settleLetters reads letters as spreadsheet users mean them: mm is a month
// unless it follows hours or precedes seconds, ddd is a weekday, and hh counts
// to 23 unless there is an AM or PM.
func (p datePattern) settleLetters() {
	var previous rune
	for i := range p {
		part := &p[i]
		beforeSeconds := i+2 < len(p) && p[i+2].letter == 's'
		switch {
		case part.letter == 'm' && previous != 'H' && previous != 'h' && !beforeSeconds:
			part.letter = 'M'
		case part.letter == 'M' && (previous == 'H' || previous == 'h') && p[i-1].literal == ":":
			part.letter = 'm'
		case part.letter == 'd' && part.count > 2:
			part.letter = 'E'
		case part.letter == 'h' && !p.has('a'):
			part.letter = 'H'
		}
		if part.letter != 0 {
			previous = part.letter
		}
	}
}

func (p datePattern) has(letter rune) bool {
	for _, part := range p {
		if part.letter == letter {
			return true
		}
	}
	return false
}

func (p datePattern) parse(text []byte) (moment, bool) {
	m := moment{month: 1, day: 1, hasDate: p.has('y')}
	c := cursor{rest: text}
	weekday, afternoon := -1, -1
	for i, part := range p {
		// Numbers may lack their leading zeros, unless they touch each other.
		fewest := 1
		if i+1 < len(p) && p[i+1].isNumber() || i > 0 && p[i-1].isNumber() {
			fewest = min(part.count, 2)
		}
		switch part.letter {
		case 0:
			c.literal(part.literal)
		case 'y':
			if part.count == 2 {
				m.year = LastShortYear - (LastShortYear-c.number(2, 2))%100
			} else {
				m.year = c.number(4, 4)
			}
		case 'M':
			if part.isNumber() {
				m.month = c.number(fewest, 2)
			} else {
				m.month = c.month(i+1 < len(p) && p[i+1].literal == ".")
			}
		case 'd':
			m.day = c.number(fewest, 2)
		case 'E':
			weekday = c.name(7, func(i int) string { return time.Weekday(i).String() })
		case 'H', 'h':
			m.hour = c.number(fewest, 2)
		case 'm':
			m.minute = c.number(fewest, 2)
		case 's':
			m.second = c.number(fewest, 2)
		case 'S':
			c.fraction(&m)
		case 'a':
			afternoon = c.name(2, func(i int) string { return [...]string{"AM", "PM"}[i] })
		case 'X':
			c.zone(&m)
		}
	}
	if afternoon >= 0 {
		c.failed = c.failed || m.hour > 12
		m.hour = m.hour%12 + 12*afternoon
	}
	if days, _ := Days(m.year, m.month, m.day); weekday >= 0 && int(GoTime(Date, days).Weekday()) != weekday {
		return m, false
	}
	return m, c.done()
}

func (p datePart) isNumber() bool {
	return strings.ContainsRune("ydHhmsS", p.letter) || p.letter == 'M' && p.count <= 2
}

func (c *cursor) literal(text string) {
	rest, found := bytes.CutPrefix(c.rest, []byte(text))
	if text == " " {
		rest = bytes.TrimLeft(rest, " ")
	}
	c.rest, c.failed = rest, c.failed || !found
}

// monthNames has the months in English, German, French, Spanish, Portuguese, Italian and Dutch, whole and short.
var monthNames = func() map[string]int {
	names := map[string]int{}
	for i, spellings := range [...]string{
		"january jan januar jänner jän janvier janv enero ene janeiro gennaio gen januari",
		"february feb februar février fevrier févr fevr fév febrero fevereiro fev febbraio februari",
		"march mar märz maerz mär mrz mars marzo março maart mrt",
		"april apr avril avr abril abr aprile",
		"may mai mayo maio maggio mag mei",
		"june jun juni juin junio junho giugno giu",
		"july jul juli juillet juil julio julho luglio lug",
		"august aug août aout agosto ago augustus",
		"september sep sept septembre septiembre setembro set settembre",
		"october oct oktober okt octobre octubre outubro out ottobre ott",
		"november nov novembre noviembre novembro",
		"december dec dezember dez décembre decembre déc diciembre dic dezembro dicembre", //nolint:misspell // French without its accent
	} {
		for name := range strings.FieldsSeq(spellings) {
			names[name] = i + 1
		}
	}
	return names
}()

// month reads a month's name, and a point after it unless the pattern has one there.
func (c *cursor) month(beforePoint bool) int {
	rest := bytes.TrimLeftFunc(c.rest, unicode.IsLetter)
	var buffer [32]byte
	name := buffer[:0]
	for _, r := range string(c.rest[:len(c.rest)-len(rest)]) {
		name = utf8.AppendRune(name, unicode.ToLower(r))
	}
	month, known := monthNames[string(name)]
	if !known { // other letters may follow it
		return 1 + c.name(12, func(i int) string { return time.Month(i + 1).String() })
	}
	if c.rest = rest; !beforePoint {
		c.accept(".")
	}
	return month
}

// name reads one of count names, whole or as its first three letters, in any case.
func (c *cursor) name(count int, nameOf func(int) string) int {
	for i := range count {
		name := nameOf(i)
		for _, n := range [...]int{len(name), min(len(name), 4), min(len(name), 3)} {
			if n <= len(c.rest) && bytes.EqualFold(c.rest[:n], []byte(name[:n])) {
				c.rest = c.rest[n:]
				return i
			}
		}
	}
	c.failed = true
	return 0
}

func (p datePattern) append(dst []byte, t time.Time) []byte {
	year, month, day := t.Date()
	for _, part := range p {
		number := func(n int) { dst = appendPadded(dst, uint64(n), min(part.count, 2)) }
		name := func(name string) {
			if part.count <= 3 {
				name = name[:3]
			}
			dst = append(dst, name...)
		}
		switch part.letter {
		case 0:
			dst = append(dst, part.literal...)
		case 'y':
			if part.count == 2 {
				number(year % 100)
			} else {
				dst = appendPadded(dst, uint64(year), 4)
			}
		case 'M':
			if part.isNumber() {
				number(int(month))
			} else {
				name(month.String())
			}
		case 'd':
			number(day)
		case 'E':
			name(t.Weekday().String())
		case 'H':
			number(t.Hour())
		case 'h':
			number((t.Hour()+11)%12 + 1)
		case 'm':
			number(t.Minute())
		case 's':
			number(t.Second())
		case 'S':
			dst = appendPadded(dst, uint64(t.Nanosecond()), 9)[:len(dst)+min(part.count, 9)]
		case 'a':
			dst = t.AppendFormat(dst, "PM")
		case 'X':
			dst = append(dst, 'Z')
		}
	}
	return dst
}
