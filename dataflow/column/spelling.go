package column

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// A Spelling is how the values of a field stand in text. The zero Spelling is
// the plain one: point decimals, ISO dates, true and false, binary in hex, and
// nested values as JSON.
type Spelling struct {
	pattern string
	date    datePattern
	number  *numberPattern
	words   []string // for false and true
}

// NewSpelling compiles a field's format: dd/MM/yyyy HH:mm for dates and times,
// #,##0.00 or 0,00 for numbers, yes/no for booleans, or "" for the plain spelling.
func NewSpelling(kind Kind, pattern string) (s Spelling, err error) {
	s.pattern = pattern
	switch {
	case pattern == "":
	case kind.IsTemporal():
		s.date, err = compileDatePattern(pattern)
	case kind.IsNumber():
		s.number, err = compileNumberPattern(pattern)
	case kind == Boolean:
		yes, no, found := strings.Cut(pattern, "/")
		if s.words = []string{no, yes}; !found || strings.EqualFold(yes, no) {
			err = fmt.Errorf("%q is not a boolean format; one looks like yes/no", pattern)
		}
	default:
		err = fmt.Errorf("%s has no format", kind.Phrase())
	}
	return s, err
}

// plainPoint is the decimal point of a spelling that reads digits around it as they stand, and else zero.
func (s Spelling) plainPoint() byte {
	switch p := s.number; {
	case s.pattern == "":
		return '.'
	case p != nil && !p.percent && p.prefix == "" && p.suffix == "" && (p.point == '.' || p.point == ','):
		return byte(p.point)
	}
	return 0
}

// Append writes value i of v, which is not null.
func (s Spelling) Append(dst []byte, v *Vector, i int) []byte {
	switch kind := v.Type.Kind; {
	case kind == Text:
		return append(dst, v.Text(i)...)
	case kind == Binary:
		return hex.AppendEncode(dst, v.Text(i))
	case kind.IsNested():
		return append(dst, JSON(new(Arena), &Vector{Type: v.Type, Values: v.Values[i : i+1], Bytes: v.Bytes}, "").Text(0)...)
	case s.date != nil:
		return s.date.append(dst, GoTime(kind, v.Values[i]))
	case kind.IsTemporal():
		return appendISO(dst, kind, v.Values[i])
	case s.words != nil:
		return append(dst, s.words[v.Values[i]]...)
	case kind == Boolean:
		return strconv.AppendBool(dst, v.Values[i] != 0)
	case s.number != nil && kind == Float:
		return s.number.append(dst, strconv.FormatFloat(v.Float(i), 'f', -1, 64))
	case s.number != nil:
		return s.number.append(dst, v.Dec(i).String())
	case kind == Float:
		return AppendFloat(dst, v.Float(i))
	case v.Type.Scale == AnyScale:
		return v.Dec(i).Trim().Append(dst)
	}
	return v.Dec(i).Append(dst)
}

// Text is Append to nothing. A text's bytes stay the vector's.
func (s Spelling) Text(v *Vector, i int) []byte {
	if v.Type.Kind == Text {
		return v.Text(i)
	}
	return s.Append(make([]byte, 0, 24), v, i)
}

// Write returns a whole vector as text.
func (s Spelling) Write(a *Arena, v *Vector) *Vector {
	kind := v.Type.Kind
	if kind == Text {
		return v
	}
	text := a.Vector(Text.Type(), v.Len())
	switch plain := s.pattern == ""; {
	case plain && (kind == Integer || kind == Decimal && !v.Wide):
		writeNumbers(text, v)
	case kind.IsNested():
		text = JSON(a, v, "")
	case plain && kind == Date:
		writeDates(text, v)
	case plain && kind == Float:
		writeFloats(text, v)
	default:
		for i := range v.Values {
			if !v.IsNull(i) {
				text.SetAppended(i, s.Append(text.Bytes, v, i))
			}
		}
	}
	text.SetNullsOf(v)
	return text
}

// Pattern is the format that the spelling was made of.
func (s Spelling) Pattern() string { return s.pattern }
