package format

import (
	"bytes"
	"cmp"
	"strconv"

	"sluice/dataflow/column"
)

// A numberStyle is one way to write the decimal mark and to group thousands.
type numberStyle struct {
	point  byte
	groups []string
	format string
}

var spaces = []string{" ", "\u00A0", "\u202F"}

// numberStyles has the simpler styles first.
var numberStyles = [...]numberStyle{
	{'.', nil, ""},
	{'.', []string{","}, "#,##0.##"},
	{',', []string{"."}, "#.##0,##"},
	{',', spaces, "# ##0,##"},
	{'.', spaces, "# ##0.##"},
	{'.', []string{"'"}, "#'##0.##"},
	{'.', []string{"’"}, "#’##0.##"},
}

const (
	plainStyle = iota
	commaGroups
	pointGroups
)

// A numberShape is the most that some numbers need.
type numberShape struct {
	whole, places int
	digits        int // that are significant
	exponent      bool
	long          bool // there is a whole number past 64 bits
	modest        bool // there is one too short to be taken for a telephone number
}

func (s *numberShape) cover(other numberShape) {
	s.whole, s.places, s.digits = max(s.whole, other.whole), max(s.places, other.places), max(s.digits, other.digits)
	s.exponent, s.long, s.modest = s.exponent || other.exponent, s.long || other.long, s.modest || other.modest
}

// A numberGuess follows every style that reads all the values so far.
type numberGuess struct {
	out     uint // a bit for each style that does not
	shapes  [len(numberStyles)]numberShape
	typed   numberShape // of a workbook's number cells, which need no style
	words   bool        // some value is no number in any style, or is a code such as 007
	longest int         // of the values that are short runs of digits, which every style reads alike
	dress   dress
}

const allStyles = 1<<len(numberStyles) - 1

func (g *numberGuess) failed() bool        { return g.out == allStyles }
func (g *numberGuess) fits(style int) bool { return g.out&(1<<style) == 0 }

func (g *numberGuess) add(values *column.Vector, typed bool) {
	for i := 0; i < values.Len() && !g.words; i++ {
		text, minus := bytes.CutPrefix(values.Text(i), []byte("-"))
		lead, ok := countDigits(text), true
		switch {
		case typed:
		case len(text) > 0 && (lead > 0 || text[0] == '.' || text[0] == ',') && isDigit(text[len(text)-1]):
			g.dress.bare, g.dress.minus, g.dress.unsigned = true, g.dress.minus || minus, g.dress.unsigned || !minus
		default:
			text, ok = g.dress.undress(values.Text(i))
			lead = countDigits(text)
		}
		switch {
		case !ok, lead > 1 && text[0] == '0':
			g.out, g.words = allStyles, true
		case lead == len(text) && lead > 0 && lead <= 18:
			g.longest = max(g.longest, lead)
		case typed:
			shape, ok := numberStyles[plainStyle].read(text, lead)
			shape.long = false // a number cell is no identifier
			shape.exponent = shape.exponent || shape.whole > 18
			if g.typed.cover(shape); !ok {
				g.out, g.words = allStyles, true
			}
		default:
			if g.addMarked(text, lead); g.failed() {
				g.words = !isNumber(text, lead)
			}
		}
	}
}

// isNumber reports whether some style reads the text.
func isNumber(text []byte, lead int) bool {
	for s := range numberStyles {
		if _, ok := numberStyles[s].read(text, lead); ok {
			return true
		}
	}
	return false
}

func (g *numberGuess) addMarked(text []byte, lead int) {
	// A plain number is the same in every style that has the point.
	plain, isPlain := numberStyles[plainStyle].read(text, lead)
	for s := range numberStyles {
		if !g.fits(s) {
			continue
		}
		shape, ok := plain, isPlain && (s == plainStyle || !plain.exponent)
		if !isPlain || numberStyles[s].point != '.' {
			shape, ok = numberStyles[s].read(text, lead)
		}
		if ok {
			g.shapes[s].cover(shape)
		} else {
			g.out |= 1 << s
		}
	}
}

func countDigits(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// read measures a number without its sign, which starts with lead digits.
func (s *numberStyle) read(text []byte, lead int) (shape numberShape, ok bool) {
	rest, whole, last := text[lead:], lead, 3
	for _, group := range s.groups {
		for lead > 0 && lead <= 3 && text[0] != '0' && bytes.HasPrefix(rest, []byte(group)) {
			// Groups of two stand before the last one in India.
			if last = countDigits(rest[len(group):]); last != 3 && (last != 2 || group != ",") {
				return shape, false
			}
			rest, whole = rest[len(group)+last:], whole+last
		}
	}
	if len(rest) > 1 && rest[0] == s.point && isDigit(rest[1]) {
		shape.places = countDigits(rest[1:])
		rest = rest[1+shape.places:]
	}
	shape.whole, shape.digits, shape.modest = whole, whole+shape.places, whole < 9 || shape.places > 0
	switch {
	case last != 3 || shape.digits == 0:
		return shape, false
	case len(rest) == 0:
		const largest = "9223372036854775807"
		shape.long = shape.places == 0 && (whole > len(largest) || whole == len(largest) && (lead < whole || string(text) > largest))
		return shape, true
	case len(rest) < 2 || rest[0]|' ' != 'e' || whole > lead || shape.places == 0 && isDigit(rest[1]): // 1E5 is a code
		return shape, false
	}
	power, err := strconv.Atoi(string(rest[1:]))
	shape.whole, shape.places, shape.exponent = max(whole+power, 0), max(shape.places-power, 0), true
	return shape, err == nil && power > -300 && power < 300 && shape.whole < 300
}

func (g *numberGuess) merge(other *numberGuess) {
	g.out, g.words, g.longest = g.out|other.out, g.words || other.words, max(g.longest, other.longest)
	g.typed.cover(other.typed)
	g.dress.cover(other.dress)
	for s := range g.shapes {
		g.shapes[s].cover(other.shapes[s])
	}
}

// marks is what a file's columns prove about its commas and points.
type marks struct {
	decimalComma, decimalPoint, groupingComma bool
	pointsUsual                               bool // in its format, whatever some fields have
	shortAmongPoints                          bool // a column has such as 379 beside 2.590, as counts would
	semicolons                                bool // stand between its fields, as they do where the comma marks decimals
}

// styles returns the simplest fitting style with a decimal point, and that with a comma, or -1.
func (g *numberGuess) styles() (point, comma int) {
	point, comma = -1, -1
	for s := len(numberStyles) - 1; s >= 0; s-- {
		switch {
		case !g.fits(s):
		case numberStyles[s].point == '.':
			point = s
		default:
			comma = s
		}
	}
	return point, comma
}

func (g *numberGuess) prove(m *marks) {
	point, comma := g.styles()
	m.decimalComma = m.decimalComma || point < 0 && comma >= 0
	m.decimalPoint = m.decimalPoint || comma < 0 && point >= 0
	m.groupingComma = m.groupingComma || comma < 0 && point == commaGroups
	if point == plainStyle && comma >= 0 && g.shapes[point] != g.shapes[comma] && g.longest > 0 && g.longest <= 3 {
		m.shortAmongPoints = true
	}
}

// field has no type where the column stays text.
func (g *numberGuess) field(elsewhere marks) (field column.Field, doubt string) {
	if g.failed() {
		return field, "stays text, as its numbers mix decimal commas and points; give it a type, and a format such as #,##0.00"
	}
	point, comma := g.styles()
	style := point
	commas := elsewhere.decimalComma && !elsewhere.decimalPoint && !elsewhere.pointsUsual
	switch {
	case point < 0:
		style = comma
	case comma < 0 || g.shapes[point] == g.shapes[comma]:
	case point == plainStyle && commas:
		style, doubt = comma, "has points before three digits, which are read as thousands because the file has decimal commas"
	case point == plainStyle && (elsewhere.decimalComma || elsewhere.semicolons && !elsewhere.decimalPoint && elsewhere.shortAmongPoints):
		return field, "stays text, as in this file a point before three digits (1.234) may mark decimals or thousands; give it a type, and for thousands the format #.##0,##"
	case point == plainStyle && !elsewhere.decimalPoint && g.dress.isContinental():
		return field, "stays text, as in such amounts a point before three digits (1.234) may mark decimals or thousands; give it a type, and for thousands the format " + g.dress.around(numberStyles[pointGroups].format)
	case point == plainStyle, elsewhere.groupingComma && !elsewhere.decimalComma:
	case commas:
		style = comma
	default: // 379 beside 2,590 proves nothing, as quantities are also written so
		return field, "stays text, as a comma before three digits (1,234) may mark thousands or decimals; give it a type, and the format #,##0.## for thousands or #.##0,## for decimals"
	}
	shape := g.shapes[style]
	shape.cover(numberShape{whole: g.longest, digits: g.longest})
	if refusal := g.dress.refusal(shape); refusal != "" {
		return field, refusal
	} else if g.dress.isPercent() {
		shape.places += 2
	}
	shape.cover(g.typed)
	exact := shape.whole+shape.places <= column.MaxDigits
	switch {
	case shape.long:
		return field, ""
	case style >= pointGroups && !shape.modest && g.longest == 0 && !g.dress.formatted:
		return field, "stays text, as its groups of digits may be codes; if they are numbers, give it a type and the format " + numberStyles[style].format
	case shape.exponent && (shape.digits <= 15 || !exact && shape.digits <= 17):
		field.Type = column.Float.Type()
	case !exact:
		return field, "stays text, as its numbers need more than the " + strconv.Itoa(column.MaxDigits) + " digits of a decimal"
	case shape.exponent:
		field.Type = column.Decimal.Type()
	case shape.places > 0:
		field.Type = column.DecimalType(shape.places)
	default:
		field.Type = column.Integer.Type()
	}
	if field.Format = numberStyles[style].format; g.dress.formatted && style == plainStyle {
		field.Format = "0.##"
		if comma < 0 && g.fits(commaGroups) { // a larger amount may come
			field.Format = numberStyles[commaGroups].format
		}
	}
	field.Format = g.dress.around(field.Format)
	return field, cmp.Or(doubt, g.dress.remark())
}
