package json

import (
	"bytes"
	"context"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/nest"
)

// What a shape has seen.
const (
	sawString = 1 << iota
	sawNumber
	sawBoolean
	sawObject
	sawArray
	sawExponent
	sawLong  // a whole number past 64 bits
	sawDate  // a string that starts like one
	sawBlank // a string of nothing but spaces

	sawAny = sawExponent - 1
)

// The measures of a shape's numbers.
const (
	mostWhole = iota
	mostPlaces
	mostDigits
)

// itemKey is that of an array's items. No file can have it, as it is not UTF-8.
var itemKey = []byte{0xFF}

// Propose finds a layout for the file, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	root, err := r.Explore(ctx, extent, s.NullWords)
	if err != nil {
		return format.Proposal{}, err
	}
	p := proposer{nest.Doubts{File: s.File}}
	if s.Records == "" && r.path != nil {
		p.Add("", "the records are those at "+column.Quote(r.records())+"; "+keepAll)
	}
	layout := p.recordFields(root)
	s.proposed = new(r.form)
	return format.Proposal{Layout: layout, Doubts: p.Messages, Sampled: !r.Done, Source: func(layout column.Layout) format.Source {
		pinned := s
		pinned.Layout = layout
		return pinned
	}}, nil
}

type surveyor struct {
	scanner
	*nest.Survey
	content []byte
}

func (b *block) Survey(survey *nest.Survey) error {
	s := surveyor{Survey: survey}
	return b.each(&s.scanner, func(_ int64, start int) int { return s.value(&s.Root, start) }, func([]byte, string, bool) {})
}

func (s *surveyor) value(h *nest.Shape, i int) int {
	if h == nil {
		return s.skip(i)
	}
	var more bool
	switch s.at(i) {
	case '{':
		h.Seen |= sawObject
		for i, more = s.open(i, '}'); more; i, more = s.next(i, '}') {
			var key []byte
			if key, i = s.name(i); i != failed {
				i = s.value(s.Child(h, key), i)
			}
		}
		return i
	case '[':
		h.Seen |= sawArray
		for i, more = s.open(i, ']'); more; {
			i, more = s.next(s.value(s.Child(h, itemKey), i), ']')
		}
		return i
	}
	end := s.skip(i)
	switch c := s.at(i); {
	case end == failed || c == 'n':
	case c == '"':
		s.content, _ = unescape(s.content[:0], s.data[i+1:end-1])
		s.string(h, s.content)
	case s.IsNull(s.data[i:end]):
	case c == 't' || c == 'f':
		h.Seen |= sawBoolean
	default:
		measure(h, bytes.TrimPrefix(s.data[i:end], []byte("-")))
	}
	return end
}

func (s *surveyor) string(h *nest.Shape, text []byte) {
	switch {
	case s.IsNull(text):
		return
	case len(bytes.TrimSpace(text)) == 0:
		h.Seen |= sawBlank
	case len(text) >= len("2024-01-31") && text[4] == '-' && text[7] == '-' && isDigit(text[0]):
		h.Seen |= sawDate
	}
	h.Seen |= sawString
	s.Add(h, text)
}

// measure takes in a number without its sign.
func measure(h *nest.Shape, number []byte) {
	const largest = "9223372036854775807"
	power := 0
	for i, c := range number {
		if c|' ' == 'e' {
			power, _ = strconv.Atoi(string(number[i+1:]))
			number, power = number[:i], max(min(power, 1000), -1000)
			h.Seen |= sawExponent
			break
		}
	}
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	digits := len(whole) + len(fraction)
	if whole[0] == '0' {
		whole, digits = nil, len(bytes.TrimLeft(fraction, "0"))
	}
	if h.Seen |= sawNumber; len(whole) > len(largest) || len(whole) == len(largest) && string(whole) > largest {
		h.Seen |= sawLong
	}
	if digits > 15 && !isFloat(number, power) {
		digits = column.MaxDigits
	}
	most := &h.Most
	most[mostWhole], most[mostPlaces], most[mostDigits] = max(most[mostWhole], len(whole)+power), max(most[mostPlaces], len(fraction)-power), max(most[mostDigits], digits)
}

// isFloat reports whether a float would be written with the same digits.
func isFloat(mantissa []byte, power int) bool {
	f, _ := strconv.ParseFloat(string(mantissa)+"e"+strconv.Itoa(power), 64)
	again, _, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	significant := func(number string) string { return strings.Trim(strings.Replace(number, ".", "", 1), "0") }
	return significant(again) == significant(string(mantissa))
}

type proposer struct{ nest.Doubts }

func (p *proposer) recordFields(root *nest.Shape) column.Layout {
	if root.Seen&sawObject != 0 && len(root.Children) > 0 { // among objects, any other record is an error
		if fields := p.fields(root, ""); fields != nil {
			return fields
		}
	}
	if root.Seen == sawObject {
		root.Seen = sawString
	}
	return p.itemFields(root, "")
}

// itemFields are those of objects, or else one for the bare values.
func (p *proposer) itemFields(h *nest.Shape, prefix string) column.Layout {
	if h.Seen == sawObject && !h.Crowded {
		return p.fields(h, prefix)
	}
	field := p.field(h, column.BareName, prefix)
	field.Path = column.SelfPath
	return column.Layout{field}
}

func (p *proposer) fields(h *nest.Shape, prefix string) (layout column.Layout) {
	for _, child := range h.Children {
		if child.Key != string(itemKey) {
			layout = append(layout, p.field(child, child.Key, prefix))
		}
	}
	if i := layout.Index(""); i >= 0 {
		layout[i].Name, layout[i].Path = layout.UnusedName("field_"+strconv.Itoa(i+1)), "/"
	}
	return layout
}

func (p *proposer) field(h *nest.Shape, name, prefix string) column.Field {
	field, doubt := column.Field{Name: name, Type: column.Text.Type()}, ""
	switch seen := h.Seen & sawAny; {
	case seen == 0:
		field.Empty = true
	case h.Crowded:
		doubt = fmt.Sprintf("stays JSON text, as its objects have more than %d different keys", nest.MaxKeys)
	case bits.OnesCount(seen) > 1 && seen&(sawObject|sawArray) != 0:
		doubt = "stays text, with its objects and arrays as JSON, as its values are of several sorts"
	case seen == sawObject:
		field.Type = column.MemberType(p.fields(h, prefix+name+"."))
	case seen == sawArray:
		item := new(nest.Shape)
		if field.Empty = len(h.Children) == 0; !field.Empty {
			item = h.Children[0]
		}
		field.Type = column.CollectionType(p.itemFields(item, prefix+name+"."))
	case seen == sawBoolean:
		field.Type = column.Boolean.Type()
	case seen == sawNumber:
		field.Type, doubt = numberType(h)
	case seen == sawString:
		field.Type, doubt = stringType(h)
	}
	p.Add(prefix+name, doubt)
	return field
}

func numberType(h *nest.Shape) (_ column.Type, doubt string) {
	whole, places, digits := h.Most[mostWhole], h.Most[mostPlaces], h.Most[mostDigits]
	exact, exponent := whole+places <= column.MaxDigits, h.Seen&sawExponent != 0
	switch {
	case exponent && digits <= 17 && whole <= 309 && places <= 340:
		return column.Float.Type(), ""
	case !exact:
		return column.Text.Type(), fmt.Sprintf("stays text, as its numbers need more than the %d digits of a decimal", column.MaxDigits)
	case exponent:
		return column.Decimal.Type(), ""
	case places > 0 || h.Seen&sawLong != 0:
		return column.DecimalType(places), ""
	}
	return column.Integer.Type(), ""
}

// stringType is text, but for dates and times in ISO's spelling.
func stringType(h *nest.Shape) (_ column.Type, doubt string) {
	guess, doubt := h.Guess("")
	iso := guess.Type.Kind.IsTemporal() && guess.Format == ""
	switch {
	case iso && h.Seen&sawBlank == 0:
		return guess.Type, ""
	case iso:
		doubt = `stays text because of ""; if that means no value, add it to null_words`
	case h.Seen&sawDate == 0:
		doubt = ""
	}
	return column.Text.Type(), doubt
}
