package column

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// Why a text is not a value. Convert words these for the user.
var (
	errSpelling = errors.New("not spelled as its type")
	errTooLarge = errors.New("too large")
	errInexact  = errors.New("needs rounding")
)

// ParseDec reads a plain number such as -12.50 or 1.5E3, keeping its places.
func ParseDec(text []byte) (Dec, error) {
	mantissa, exponent, negative, ok := splitNumber(text)
	if !ok {
		return Dec{}, errSpelling
	}
	var digits uint128
	scale, zeros, afterPoint := -exponent, 0, false
	for _, c := range mantissa {
		if c == '.' {
			afterPoint = true
			continue
		}
		scale += int(Bool(afterPoint))
		if c == '0' { // held back, so that trailing zeros never overflow
			zeros++
			continue
		}
		if digits, ok = digits.shift(zeros + 1); !ok || !digits.less(powers[MaxDigits]) {
			return Dec{}, errTooLarge
		}
		digits, _ = digits.add(uint128{0, uint64(c - '0')})
		zeros = 0
	}
	// Keep the trailing zeros if they fit, and otherwise only those before the point.
	for _, kept := range [...]int{max(scale, 0), max(scale-zeros, 0)} {
		shifted, ok := digits.shift(zeros + kept - scale)
		if d, fits := makeDec(shifted, kept, negative); ok && fits {
			return d, nil
		}
	}
	return Dec{}, errTooLarge
}

// splitNumber checks a plain number, and takes it apart.
func splitNumber(text []byte) (mantissa []byte, exponent int, negative, ok bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		negative, text = text[0] == '-', text[1:]
	}
	points := 0
	for i, c := range text {
		switch {
		case isDigit(c):
		case c == '.':
			points++
		case c == 'e' || c == 'E':
			power, err := strconv.ParseInt(string(text[i+1:]), 10, 16)
			return text[:i], int(power), negative, err == nil && points <= 1 && i > points
		default:
			return nil, 0, false, false
		}
	}
	return text, 0, negative, points <= 1 && len(text) > points
}

func parseFloat(text []byte) (float64, error) {
	mantissa, _, _, ok := splitNumber(text)
	if !ok {
		return 0, errSpelling
	}
	f, err := strconv.ParseFloat(string(text), 64)
	switch {
	case err != nil, f == 0 && bytes.ContainsAny(mantissa, "123456789"):
		return 0, errTooLarge
	case f == 0: // never -0, whose bits would make it another key
		return 0, nil
	}
	return f, nil
}

// AppendFloat writes the shortest text that reads back as f.
func AppendFloat(dst []byte, f float64) []byte {
	var slot floatSlot
	slot.fill(f)
	if start, end := slot.spell(); end > 0 {
		return append(dst, slot[start:end]...)
	} else if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'E', -1, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

func parseBoolean(text []byte) (int64, error) {
	for i, word := range [...]string{"false", "true", "0", "1", "no", "yes", "n", "y", "f", "t"} {
		if bytes.EqualFold(text, []byte(word)) {
			return int64(i % 2), nil
		}
	}
	return 0, errSpelling
}

func isDigit(c byte) bool { return c-'0' <= 9 }
