package column

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CurrencyCodes are those that are seldom anything else before or after a number, as alternatives of a regular expression.
const CurrencyCodes = `USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RON|ZAR|SGD|HKD|KRW|RUB|AED|ILS`

var currency = regexp.MustCompile(`^([A-Z]{0,2}\p{Sc}|` + CurrencyCodes + `|kr\.?|zł|Kč|Ft|lei|Rs\.?|Fr\.|円|元)$`)

// IsCurrency reports whether a text is the sign or the code of one.
func IsCurrency(text []byte) bool { return currency.Match(text) }

// CutLoneDash finds the currency before or after a dash, which is how accountants write zero.
func CutLoneDash(text []byte) (prefix, suffix []byte, found bool) {
	prefix, suffix, found = bytes.Cut(text, []byte("-"))
	if !found || bytes.ContainsAny(text, "0123456789") {
		return nil, nil, false
	}
	prefix, suffix = bytes.TrimSpace(prefix), bytes.TrimSpace(suffix)
	return prefix, suffix, len(suffix) == 0 && IsCurrency(prefix) || len(prefix) == 0 && IsCurrency(suffix)
}

// A numberPattern spells numbers, as in #,##0.00 or 0,00 € or 0.0%.
type numberPattern struct {
	prefix, suffix string
	point, group   rune // group is zero where digits are not grouped
	whole, places  int  // the fewest digits before and after the point
	percent        bool
}

func compileNumberPattern(pattern string) (*numberPattern, error) {
	first, last := strings.IndexAny(pattern, "#0"), strings.LastIndexAny(pattern, "#0")
	invalid := fmt.Errorf("%q is not a number format; one looks like #,##0.00 or #.##0,00 or 0,00", pattern)
	if first < 0 {
		return nil, invalid
	}
	p := &numberPattern{prefix: pattern[:first], suffix: pattern[last+1:], point: '.'}
	p.percent = strings.Contains(p.prefix+p.suffix, "%")
	body := pattern[first : last+1]
	whole, fraction := body, ""
	if at := strings.LastIndexAny(body, ".,"); at >= 0 {
		// A last separator groups thousands only in the shape #,##0.
		after := body[at+1:]
		if body[at-1] != '#' || after != "##0" && after != "###" {
			whole, fraction, p.point = body[:at], after, rune(body[at])
		} else if body[at] == '.' {
			p.point = ','
		}
	}
	for _, r := range whole {
		switch {
		case r == '#' || r == '0':
		case r == p.point, p.group != 0 && r != p.group, !strings.ContainsRune(".,'’", r) && !unicode.IsSpace(r):
			return nil, invalid
		default:
			p.group = r
		}
	}
	if strings.Trim(fraction, "#0") != "" {
		return nil, invalid
	}
	p.whole, p.places = strings.Count(whole, "0"), strings.Count(fraction, "0")
	return p, nil
}

// plain appends the plain spelling of a number. The prefix and suffix may be
// left out, and a negative number may stand in brackets or end in its sign.
func (p *numberPattern) plain(dst, text []byte) ([]byte, bool) {
	if prefix, suffix, found := CutLoneDash(text); found {
		return append(dst, '0'), string(prefix) == strings.TrimSpace(p.prefix) && string(suffix) == strings.TrimSpace(p.suffix)
	}
	signs := 0
	cut := func(prefix, suffix string) bool {
		prefix, suffix = strings.TrimSpace(prefix), strings.TrimSpace(suffix)
		if len(text) < len(prefix)+len(suffix) || !bytes.HasPrefix(text, []byte(prefix)) || !bytes.HasSuffix(text, []byte(suffix)) {
			return false
		}
		text = bytes.TrimSpace(text[len(prefix) : len(text)-len(suffix)])
		return true
	}
	cutSign := func() {
		if cut("(", ")") || cut("-", "") || cut("−", "") || cut("", "-") {
			signs++
		} else {
			cut("+", "")
		}
	}
	cutSign()
	affixed := cut(p.prefix, p.suffix)
	cutSign()
	if signs > 1 || p.percent && !affixed {
		return dst, false
	}
	if signs == 1 {
		dst = append(dst, '-')
	}
	// run counts the digits since the last separator; the last group has three.
	run, grouped, inWhole := 0, false, true
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case r == p.point && inWhole:
			if grouped && run != 3 {
				return dst, false
			}
			dst, inWhole = append(dst, '.'), false
		case inWhole && p.group != 0 && (r == p.group || unicode.IsSpace(r) && unicode.IsSpace(p.group)):
			if run == 0 || run > 3 || grouped && run < 2 || !grouped && dst[len(dst)-run] == '0' { // 0,123 is a fraction
				return dst, false
			}
			run, grouped = 0, true
		case r == '.' || r >= utf8.RuneSelf:
			return dst, false
		default:
			dst, run = append(dst, byte(r)), run+1
		}
	}
	if p.percent {
		dst = append(dst, "E-2"...)
	}
	return dst, !inWhole || !grouped || run == 3
}

// append spells a number that is written plainly, without an exponent. It adds
// zeros up to the pattern's places, and never takes a digit away.
func (p *numberPattern) append(dst []byte, plain string) []byte {
	plain, negative := strings.CutPrefix(plain, "-")
	whole, fraction, _ := strings.Cut(plain, ".")
	if p.percent {
		fraction += "00"
		whole, fraction = whole+fraction[:2], fraction[2:]
	}
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	whole = strings.Repeat("0", max(max(p.whole, 1)-len(whole), 0)) + whole
	fraction += strings.Repeat("0", max(p.places-len(fraction), 0))

	if negative {
		dst = append(dst, '-')
	}
	dst = append(dst, p.prefix...)
	for i := range len(whole) {
		if p.group != 0 && i > 0 && (len(whole)-i)%3 == 0 {
			dst = utf8.AppendRune(dst, p.group)
		}
		dst = append(dst, whole[i])
	}
	if fraction != "" {
		dst = append(utf8.AppendRune(dst, p.point), fraction...)
	}
	return append(dst, p.suffix...)
}
