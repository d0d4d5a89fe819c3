package format

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// XMLReference reads what stands between & and ; unless that is a declared entity.
func XMLReference(name []byte) (rune, bool) {
	switch string(name) {
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "amp":
		return '&', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numbered := strings.CutPrefix(string(name), "#")
	base := 10
	if hexadecimal, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hexadecimal, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), numbered && err == nil && utf8.ValidRune(rune(code))
}
