package column

// This file words why a value does not fit its field.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	thousandLike   = regexp.MustCompile(`^\s*-?[1-9]\d{0,2}\.\d{3}\s*$`)
	localDate      = regexp.MustCompile(`^\s*(\d{1,2}[-/. ]\w{1,9}[-/. ]|\d{4}[/.]|\d{8}\b|[A-Za-z]{3,9},? )`)
	plainSpellings = map[Kind]string{
		Time: "08:05:00", DateTime: "2024-01-31 08:05:00", Instant: "2024-01-31T08:05:00Z",
		Boolean: "true or false", Binary: "pairs of hexadecimal digits",
	}
)

// explain words a fault, with the setting that would fix it where one suggests itself.
func (c Conversion) explain(text string, from Kind, err error) string {
	quoted, kind := Quote(text), c.To.Kind
	isNot := fmt.Sprintf("%s is not %s", quoted, kind.Phrase())
	switch {
	case errors.Is(err, errTooLarge) && kind == Decimal:
		return fmt.Sprintf("%s has more than the %d digits of a decimal", quoted, MaxDigits)
	case errors.Is(err, errTooLarge):
		return fmt.Sprintf("%s is out of range for %s", quoted, kind.Phrase())
	case errors.Is(err, errInexact) && kind == Decimal && from == Text && c.Spelling.pattern == "" && thousandLike.MatchString(text):
		return fmt.Sprintf("%s does not fit scale %d; raise the scale, or convert it with round: true; if its point marks thousands, set the field's format to #.##0,00", quoted, c.To.Scale)
	case errors.Is(err, errInexact) && kind == Decimal:
		return fmt.Sprintf("%s does not fit scale %d; raise the scale, or convert it with round: true", quoted, c.To.Scale)
	case errors.Is(err, errInexact) && kind == Date:
		return isNot + ": it has a time of day"
	case errors.Is(err, errInexact) && kind != Integer:
		return fmt.Sprintf("%s has more digits than %s keeps; convert it with round: true", quoted, kind.Phrase())
	case from != Text:
		return isNot
	case c.Spelling.pattern != "":
		isNot += " in the format " + c.Spelling.pattern
	case kind.IsTemporal() && kind != Time && localDate.MatchString(text):
		return isNot + "; set the field's format, such as dd/MM/yyyy or MM/dd/yyyy"
	case plainSpellings[kind] != "":
		return fmt.Sprintf("%s, which is written as %s", isNot, plainSpellings[kind])
	}
	if kind.IsNumber() {
		return isNot + formatAdvice(strings.TrimSpace(text), errors.Is(err, errInexact))
	}
	return isNot
}

// usualFormats has the one with a decimal point before its twin with a comma.
var usualFormats = []string{"#,##0.00", "#.##0,00", "# ##0.00", "# ##0,00", "#'##0.00"}

// formatAdvice names the format that reads an amount, or the two that read it differently.
// Of a number that was read, but is no integer, it only doubts the separator.
func formatAdvice(text string, wasRead bool) string {
	const signs = "-−+() \u00A0\u202F"
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 {
		return ""
	}
	prefix, suffix := strings.Trim(text[:first], signs), strings.Trim(text[last+1:], signs)
	switch affix := prefix + suffix; {
	case affix != "" && affix != "%" && !IsCurrency([]byte(affix)):
		return ""
	case suffix != "" && suffix != "%":
		suffix = " " + suffix
	}
	var formats, values []string
	for _, digits := range usualFormats {
		pattern, _ := compileNumberPattern(prefix + digits + suffix)
		plain, ok := pattern.plain(nil, []byte(text))
		if _, err := ParseDec(plain); ok && err == nil && !slices.Contains(values, string(plain)) {
			formats, values = append(formats, prefix+digits+suffix), append(values, string(plain))
		}
	}
	switch {
	case len(formats) > 1:
		return fmt.Sprintf("; set the field's format to %s if that is %s, or to %s if it is %s", formats[0], values[0], formats[1], values[1])
	case len(formats) == 0 || wasRead:
		return ""
	case strings.Contains(formats[0], "0,00"):
		return "; for a decimal comma, set the field's format to " + formats[0]
	}
	return "; set the field's format to " + formats[0]
}
