package column

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
)

// MaxDigits is the most digits, and the most places, that a decimal has.
const MaxDigits = 38

// QuotientPlaces is where division and averages round.
const QuotientPlaces = 12

// A Dec is an exact decimal: up to 38 digits, Scale of them after the point.
// Operations report false where their exact result has more.
type Dec struct {
	digits   uint128
	scale    uint8
	negative bool // never for zero
}

// NewDec returns digits / 10^scale.
func NewDec(digits int64, scale int) Dec {
	magnitude := uint64(digits)
	if digits < 0 {
		magnitude = -magnitude
	}
	return Dec{uint128{0, magnitude}, uint8(scale), digits < 0}
}

func makeDec(digits uint128, scale int, negative bool) (Dec, bool) {
	return Dec{digits, uint8(scale), negative && !digits.isZero()}, digits.less(powers[MaxDigits]) && scale <= MaxDigits
}

// Scale is the number of places.
func (d Dec) Scale() int { return int(d.scale) }

// Digits is the number of digits, leading zeros aside.
func (d Dec) Digits() int {
	n := 0
	for n < MaxDigits && !d.digits.less(powers[n]) {
		n++
	}
	return n
}

// Sign is -1, 0 or 1.
func (d Dec) Sign() int {
	if d.negative {
		return -1
	}
	return int(Bool(!d.digits.isZero()))
}

// Int64 returns the digits with their sign, whatever the scale, if they fit.
func (d Dec) Int64() (int64, bool) {
	if d.negative {
		return -int64(d.digits.lo), d.digits.hi == 0 && d.digits.lo <= 1<<63
	}
	return int64(d.digits.lo), d.digits.hi == 0 && d.digits.lo <= math.MaxInt64
}

// Float returns the nearest float.
func (d Dec) Float() float64 {
	if small, ok := d.Int64(); ok && d.digits.lo < 1<<53 && d.scale <= 22 {
		return float64(small) / math.Pow10(d.Scale()) // both are exact, so this rounds once
	}
	f, _ := strconv.ParseFloat(d.String(), 64)
	return f
}

// Neg returns -d.
func (d Dec) Neg() Dec {
	d.negative = d.Sign() > 0
	return d
}

// Add returns d + e, at the larger scale.
func (d Dec) Add(e Dec) (Dec, bool) {
	if d.scale < e.scale {
		d, e = e, d
	}
	other, ok := e.digits.shift(d.Scale() - e.Scale())
	switch {
	case !ok:
		return Dec{}, false
	case d.negative == e.negative:
		sum, carry := d.digits.add(other)
		result, fits := makeDec(sum, d.Scale(), d.negative)
		return result, fits && !carry
	case d.digits.less(other):
		return makeDec(other.sub(d.digits), d.Scale(), e.negative)
	}
	return makeDec(d.digits.sub(other), d.Scale(), d.negative)
}

// Mul returns d × e, at the sum of the scales.
func (d Dec) Mul(e Dec) (Dec, bool) {
	product, ok := d.digits.mul(e.digits)
	result, fits := makeDec(product, d.Scale()+e.Scale(), d.negative != e.negative)
	return result, ok && fits
}

// Quo returns d / e without trailing zeros, rounded half away from zero to
// QuotientPlaces. e must not be zero.
func (d Dec) Quo(e Dec) (Dec, bool) {
	if shift := QuotientPlaces + e.Scale() - d.Scale(); shift >= 0 && shift <= MaxDigits && e.digits.hi == 0 {
		if dividend, ok := d.digits.shift(shift); ok {
			quotient, rest := dividend.div(e.digits.lo)
			if rest >= e.digits.lo-rest {
				quotient, _ = quotient.add(uint128{0, 1})
			}
			result, _ := makeDec(quotient, QuotientPlaces, d.negative != e.negative)
			result = result.Trim()
			return result, result.digits.less(powers[MaxDigits])
		}
	}
	return DecOfRat(new(big.Rat).Quo(d.Rat(), e.Rat()), QuotientPlaces)
}

// Rem returns what is left of d after taking e from it a whole number of
// times. It has d's sign and the larger scale. e must not be zero.
func (d Dec) Rem(e Dec) (Dec, bool) {
	scale := max(d.Scale(), e.Scale())
	x, xFits := d.digits.shift(scale - d.Scale())
	y, yFits := e.digits.shift(scale - e.Scale())
	if xFits && yFits && y.hi == 0 {
		_, rest := x.div(y.lo)
		return makeDec(uint128{0, rest}, scale, d.negative)
	}
	times := new(big.Rat).Quo(d.Rat(), e.Rat())
	times.SetInt(new(big.Int).Quo(times.Num(), times.Denom()))
	rest, ok := DecOfRat(times.Sub(d.Rat(), times.Mul(times, e.Rat())), scale)
	rest, _, fits := rest.Rescale(scale)
	return rest, ok && fits
}

// Cmp compares by value, whatever the scales.
func (d Dec) Cmp(e Dec) int {
	if order := cmp.Compare(d.Sign(), e.Sign()); order != 0 {
		return order
	}
	if d.scale < e.scale {
		return -e.Cmp(d)
	}
	other, ok := e.digits.shift(d.Scale() - e.Scale())
	switch {
	case !ok || d.digits.less(other):
		return -d.Sign()
	case d.digits == other:
		return 0
	}
	return d.Sign()
}

// Rescale returns d with that many places, rounded half away from zero.
// exact says that no rounding was needed.
func (d Dec) Rescale(scale int) (result Dec, exact, ok bool) {
	if scale >= d.Scale() {
		digits, ok := d.digits.shift(scale - d.Scale())
		result, fits := makeDec(digits, scale, d.negative)
		return result, true, ok && fits
	}
	digits, dropped := d.digits, uint64(0)
	exact = true
	for range d.Scale() - scale {
		digits, dropped = digits.div(10)
		exact = exact && dropped == 0
	}
	if dropped >= 5 {
		digits, _ = digits.add(uint128{0, 1})
	}
	result, ok = makeDec(digits, scale, d.negative)
	return result, exact, ok
}

// Trim drops trailing zeros after the point.
func (d Dec) Trim() Dec {
	for d.scale > 0 {
		shorter, last := d.digits.div(10)
		if last != 0 {
			break
		}
		d.digits, d.scale = shorter, d.scale-1
	}
	return d
}

// Rat returns d as a fraction.
func (d Dec) Rat() *big.Rat {
	r := new(big.Rat).SetFrac(d.digits.big(), powers[d.scale].big())
	if d.negative {
		r.Neg(r)
	}
	return r
}

// DecOfRat rounds r half away from zero, and drops trailing zeros.
func DecOfRat(r *big.Rat, places int) (Dec, bool) {
	d, err := ParseDec([]byte(r.FloatString(places)))
	return d.Trim(), err == nil
}

// Append writes d with all its places.
func (d Dec) Append(dst []byte) []byte {
	if d.negative {
		dst = append(dst, '-')
	}
	var buffer [MaxDigits + 2]byte
	digits := d.digits.append(buffer[:0])
	if whole := len(digits) - d.Scale(); whole > 0 {
		dst, digits = append(dst, digits[:whole]...), digits[whole:]
	} else {
		dst = append(dst, '0')
	}
	if d.scale > 0 {
		dst = append(dst, '.')
		for range d.Scale() - len(digits) {
			dst = append(dst, '0')
		}
	}
	return append(dst, digits...)
}

func (d Dec) String() string { return string(d.Append(nil)) }

// AppendKey writes bytes that are equal, and order, as the values do.
func (d Dec) AppendKey(dst []byte) []byte {
	if d.Sign() == 0 {
		return append(dst, 1)
	}
	count := d.Digits()
	digits, _ := d.digits.shift(MaxDigits - count)
	sign, exponent := byte(2), byte(128+count-d.Scale())
	if d.negative {
		sign, exponent, digits = 0, ^exponent, uint128{^digits.hi, ^digits.lo}
	}
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(append(dst, sign, exponent), digits.hi), digits.lo)
}

func (d Dec) encode(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, d.digits.hi), d.digits.lo)
	return append(dst, d.scale, byte(Bool(d.negative)))
}

func decodeDec(b []byte) Dec {
	if len(b) == 0 { // a null
		return Dec{}
	}
	return Dec{uint128{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])}, b[16], b[17] != 0}
}

// DecOf returns the decimal whose digits are two words of two's complement.
func DecOf(high int64, low uint64, scale int) (Dec, bool) {
	digits := uint128{uint64(high), low}
	if high < 0 {
		digits = uint128{}.sub(digits)
	}
	return makeDec(digits, scale, high < 0)
}

// Words is the reverse of DecOf.
func (d Dec) Words() (high int64, low uint64) {
	words := d.digits
	if d.negative {
		words = uint128{}.sub(words)
	}
	return int64(words.hi), words.lo
}
