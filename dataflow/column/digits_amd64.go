package column

import (
	"math"

	"golang.org/x/sys/cpu"
)

// HasAVX2 says whether this package's kernels, and others, may use those instructions and the ones that came with them.
var HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// A quad is a constant for each of four numbers.
type quad [4]uint64

func quadOf(n uint64) quad { return quad{n, n, n, n} }

type quads struct {
	lowByte, lowHalf, topByte, minus, sign            quad
	zeroChars, ones, nines                            quad
	eight, sixtyFour                                  quad
	timesTen, timesHundred, tenThousand, hundred, ten quad
	byTenThousand, byHundred, byTen                   quad
	rows, four                                        quad
	powers                                            [8]uint32
	// tails, read from byte n on, is a mask of the last n of 32 bytes.
	tails [2]quad
}

const eachPair = 0x0001000100010001

var constants = quads{ //nolint:unused // the kernels read it
	lowByte: quadOf(0xFF), lowHalf: quadOf(math.MaxUint32), topByte: quadOf(0xFF << 56), minus: quadOf('-'), sign: quadOf('0' ^ '-'),
	zeroChars: quadOf(zeroChars), ones: quadOf(eachByte), nines: quadOf(9 * eachByte),
	eight: quadOf(8), sixtyFour: quadOf(64),
	timesTen: quadOf((1<<8 + 10) * eachPair), timesHundred: quadOf((1<<16 + 100) * (1<<32 + 1)),
	tenThousand: quadOf(10000), hundred: quadOf(100 * eachPair), ten: quadOf(10 * eachPair),
	byTenThousand: quadOf(1<<45/10000 + 1), byHundred: quadOf((1<<19/100 + 1) * eachPair), byTen: quadOf((1<<16/10 + 1) * eachPair),
	rows: quad{0, 8 << 32, 16 << 32, 24 << 32}, four: quadOf(32 << 32),
	powers: [8]uint32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
	tails:  [2]quad{1: quadOf(math.MaxUint64)},
}

// readNumbersWide does readNumbers, four at a time, for as long as they have at most eight characters. It returns how many it has read.
func readNumbersWide(to, spans []int64, data []byte, scale int, point byte, mayBeEmpty bool) int {
	if !HasAVX2 || scale >= len(constants.powers) || len(data) < 8 || len(data) > math.MaxInt32 {
		return 0
	}
	return readAVX2(to[:len(spans)&^3], &spans[0], &data[0], Span(len(data)-8, len(data)), int64(scale), Bool(!mayBeEmpty), int64(point^'0'))
}

// A numberShape tells writeAVX2 of a scale.
type numberShape struct {
	limit, negativeLimit uint64 // the largest magnitudes that make eight characters
	units                uint64 // a bit in the last digit that is written even if it is zero
	whole, point         uint64 // the digits before the point, and the point in its place
	pointBits            uint64
}

// writeNumbersWide does writeNumbers from a row on, four at a time, for as long as each fits its word of data. It returns the next row.
func writeNumbersWide(spans, values []int64, data []byte, row, scale int) int {
	if !HasAVX2 || scale > len("-0.12345")-3 {
		return row
	}
	shape := numberShape{limit: 1e8 - 1, negativeLimit: 1e7 - 1, units: 1 << (56 - 8*scale), whole: math.MaxUint64 >> (8 * scale)}
	if scale > 0 {
		shape.limit, shape.negativeLimit, shape.point, shape.pointBits = 1e7-1, 1e6-1, '.'*shape.units, 8
	}
	count := (len(values) - row) &^ 3
	return row + writeAVX2(spans[row:row+count], &values[row], &data[8*row : 8*len(values)][0], Span(8*row, 8*row), &shape)
}

// readPlainsWide does readPlains up to the first span that ends too near the start of data.
func readPlainsWide(room *[stride]plainNumber, data []byte, spans []int64, point byte) int {
	if !HasAVX2 {
		return 0
	}
	return readPlainsAVX2(room, data, spans, point)
}

// spellSlotsWide spells all of some floats' slots, and returns their count.
func spellSlotsWide(spans []int64, slots []byte) int {
	if !HasAVX2 || len(spans) == 0 {
		return 0
	}
	spellSlotsAVX2(spans, &slots[0])
	return len(spans)
}

//go:noescape
func readPlainsAVX2(room *[stride]plainNumber, data []byte, spans []int64, point byte) int

//go:noescape
func spellSlotsAVX2(spans []int64, slots *byte)

//go:noescape
func readAVX2(to []int64, spans *int64, data *byte, lastSpan, scale, leastLength, point int64) int

//go:noescape
func writeAVX2(spans []int64, values *int64, data *byte, firstSpan int64, shape *numberShape) int
