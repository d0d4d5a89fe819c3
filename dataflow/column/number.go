package column

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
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
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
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

// The kernels below treat eight characters as one word.
const (
	eachByte  = 0x0101010101010101
	zeroChars = '0' * eachByte
)

// readShortNumbers reads the everyday numbers of from, starting at a row: at
// most eight characters after the sign, and no more places than the scale. It
// returns the first row that is anything else.
func readShortNumbers(to []int64, from *Vector, row, scale int) int {
	data, spans := from.Bytes[:cap(from.Bytes)], from.Values[:len(to)]
	for ; row < len(spans); row++ {
		start, length := Unspan(spans[row])
		if start+9 > len(data) {
			break
		}
		sign := int(Bool(data[start] == '-'))
		start, length = start+sign, length-sign
		if uint(length-1) >= 8 {
			break
		}
		// The digits' values, with the last in the top byte and zeros before the first.
		word := (binary.LittleEndian.Uint64(data[start:]) ^ zeroChars) << (uint(64-8*length) & 63)
		missing := scale
		if other := (word | (word + 0x76*eachByte)) & (0x80 * eachByte); other != 0 {
			point := uint(bits.TrailingZeros64(other)-7) & 63
			missing -= int(7 - point/8)
			if other&(other-1) != 0 || byte(word>>point) != '.'^'0' || missing < 0 || point == 56 {
				break
			}
			before := uint64(1)<<point - 1
			word = word&before<<8 | word&^(before<<8|0xFF)
		}
		word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
		word = (word * (100<<16 + 1) >> 16) & 0x0000FFFF0000FFFF
		word = word * (10000<<32 + 1) >> 32
		to[row] = (int64(word*powers[missing].lo) ^ -int64(sign)) + int64(sign)
	}
	return row
}

// shortScale is the largest scale at which eight digits cannot overflow.
const shortScale = 10

// eightDigits spreads n, which is below 10^8, over eight bytes, the first digit lowest.
func eightDigits(n uint64) uint64 {
	word := n/10000 | n%10000<<32
	hundreds := (word * 10486 >> 20) & 0x0000007F0000007F
	word = (word-100*hundreds)<<16 | hundreds
	tens := (word * 103 >> 10) & 0x000F000F000F000F
	return (word-10*tens)<<8 | tens
}

// writeNumbers writes integers, or decimals that are not wide, with all their places.
func writeNumbers(to, from *Vector) {
	const longest = MaxDigits + 3 + 8 // with room to write whole words
	scale := from.Type.Scale
	data, at := to.Bytes[:cap(to.Bytes)], 0
	for i, value := range from.Values {
		if at+longest > len(data) {
			data = grown(data, at+longest)
		}
		start, magnitude := at, uint64(max(value, -value))
		if magnitude >= 1e8 || scale > 7 {
			at = len(NewDec(value, scale).Append(data[:at]))
			to.Values[i] = Span(start, at)
			continue
		}
		data[at] = '-'
		at += int(uint64(value) >> 63)
		digits := eightDigits(magnitude)
		zeros := min(bits.TrailingZeros64(digits)/8, 7-scale)
		digits |= zeroChars
		binary.LittleEndian.PutUint64(data[at:], digits>>(uint(8*zeros)&63))
		at += 8 - zeros
		if scale > 0 {
			binary.LittleEndian.PutUint64(data[at-scale:], digits>>(uint(64-8*scale)&63)<<8|'.')
			at++
		}
		to.Values[i] = Span(start, at)
	}
	to.Bytes = data[:at]
}

// grown returns data with room for at least size bytes, all of it in reach.
func grown(data []byte, size int) []byte {
	data = append(data, make([]byte, max(size, 4096))...)
	return data[:cap(data)]
}
