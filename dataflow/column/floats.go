package column

// This file reads and writes the everyday floats of whole vectors.

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// readFloats is readNumbers for floats. It divides exactly, and so rounds only once.
func readFloats(to []int64, from *Vector, row int, point byte) int {
	var room [stride]plainNumber
	for row < len(to) {
		for _, n := range readPlains(&room, from, row, point) {
			if n.count == 0 && !from.IsNull(row) {
				return row
			} else if to[row] = 0; n.digits != 0 {
				up, down := bits.LeadingZeros64(n.digits), bits.LeadingZeros64(powers[n.places].lo)
				digits := n.digits << (up & 63)
				quotient, rest := bits.Div64(digits>>2, digits<<62, powers[n.places].lo<<(down&63))
				rounded := math.Float64bits(float64(int64(quotient) | Bool(rest != 0)))
				to[row] = int64(rounded) + int64(down-up-62)<<52 | Bool(n.negative)<<63
			}
			row++
		}
	}
	return row
}

// A floatSlot first has three words that are each eight of a float's digits, with a zero where the point
// will be. Its next bytes are that place and the sign. The words then become text where they stand.
type floatSlot [32]byte

const slotDigits = 24

func writeFloats(to, from *Vector) {
	const size = len(floatSlot{})
	slots := slices.Grow(to.Bytes, size*from.Len()+Slack)[:size*from.Len()]
	for i, value := range from.Values {
		(*floatSlot)(slots[size*i:]).fill(math.Float64frombits(uint64(value)))
	}
	for i := spellSlotsWide(to.Values, slots); i < from.Len(); i++ {
		start, end := (*floatSlot)(slots[size*i:]).spell()
		to.Values[i] = Span(size*i+start, size*i+end)
	}
	to.Bytes = slots
	for i, span := range to.Values {
		if uint32(span) == 0 {
			to.SetAppended(i, AppendFloat(to.Bytes, from.Float(i)))
		}
	}
}

// fill leaves the place of the point at zero if shortest refuses.
func (s *floatSlot) fill(f float64) {
	size := math.Abs(f)
	digits, places, ok := shortest(size)
	digits += 9 * uint64(int64(size)) * powers[places].lo
	upper := digits / 1e8
	binary.LittleEndian.PutUint64(s[:], upper/1e8)
	binary.LittleEndian.PutUint64(s[8:], upper%1e8)
	binary.LittleEndian.PutUint64(s[16:], digits-upper*1e8)
	s[slotDigits], s[slotDigits+1] = byte(slotDigits-1-places)&-byte(Bool(ok)), byte(Bool(f < 0))
}

// spell returns where the text is, which is empty for a float that was refused.
func (s *floatSlot) spell() (start, end int) {
	point, sign := int(s[slotDigits]), int(s[slotDigits+1])
	if point == 0 {
		return 0, 0
	}
	start, end = point-1, point
	for at := 0; at < slotDigits; at += 8 {
		digits := eightDigits(binary.LittleEndian.Uint64(s[at:]))
		if binary.LittleEndian.PutUint64(s[at:], digits|zeroChars); digits != 0 {
			start, end = min(start, at+bits.TrailingZeros64(digits)/8), max(end, at+8-bits.LeadingZeros64(digits)/8)
		}
	}
	s[start-1], s[point] = '-', '.'
	return start - sign, end
}

// shortest finds the fewest digits that read back as a float from about 1E-5 to 1E15, and pads them to 16 or 17. It refuses
// the few that need more care. At some number of places, the floats next to it are from one to ten units away. The
// nearest unit is then enough, and a multiple of ten is shorter if it is nearer to this float than to those.
func shortest(size float64) (digits uint64, places int, ok bool) {
	mantissa, exponent := math.Float64bits(size)&(1<<52-1), 1075-int(math.Float64bits(size)>>52)
	places = exponent*78913>>18 + 1 // by the logarithm of 2
	if exponent < 2 || places > 21 || mantissa == 0 {
		return 0, 0, false
	}
	// In units of 2^-shift: the float times 10^places, and the gap to the next.
	shift, gap := uint(exponent-places)&63, powers[places].lo>>(places&63)|powers[places].hi<<((64-places)&63)
	high, low := bits.Mul64(mantissa|1<<52, gap)
	digits, rest := high<<((64-shift)&63)|low>>shift, low&(1<<shift-1)
	last := digits % 10
	nearest, below := digits+2*rest>>shift, last<<shift+rest
	down, up := uint64(Bool(2*below < gap)), uint64(Bool(2*(10<<shift-below) < gap))
	return nearest ^ (nearest^(digits-last+10*up))&-(down|up), places, 2*rest != 1<<shift // without a branch, as these come at random
}
