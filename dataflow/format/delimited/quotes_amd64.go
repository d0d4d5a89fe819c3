package delimited

import (
	"sync"

	"sluice/dataflow/column"
)

// passPairsWide passes over text in which all quotes are pairs, for as long as 32 bytes are left.
// It stops between two runs of quotes, unless it has started inside one.
func passPairsWide(data []byte, at int, quote byte) int {
	if !column.HasAVX2 {
		return at
	}
	end := at + passPairsAVX2(data[at:], quote)
	for end > at && data[end-1] == quote {
		end--
	}
	return end
}

// undoubleWide and doubleWide do all the whole words of a text.
func undoubleWide(text []byte, quote byte) (read, written int) {
	if !column.HasAVX2 || len(text) < 8 {
		return 0, 0
	}
	written, open := undoubleAVX2(text[:len(text)&^7], quote, &shuffles().undouble)
	return min(len(text)&^7+open, len(text)), written
}

func doubleWide(out, text []byte, quote byte) (read, written int) {
	if read = len(text) &^ 7; !column.HasAVX2 || read == 0 {
		return 0, 0
	}
	return read, doubleAVX2(&out[:2*read][0], text[:read], quote, &shuffles().double)
}

// quoteShuffles say which bytes of a word to write, by the mask of its quotes. For undouble, a ninth bit says that a pair is open.
type quoteShuffles struct {
	double   [256][16]byte
	undouble [512]undoubling
}

type undoubling struct {
	order [8]byte
	count int
}

var shuffles = sync.OnceValue(func() *quoteShuffles {
	s := new(quoteShuffles)
	for mask := range s.undouble {
		twice, once, open := s.double[mask&255][:0], &s.undouble[mask], mask>>8
		for i := range byte(8) {
			isQuote := mask >> i & 1
			twice = append(twice, []byte{i, i}[:1+isQuote]...)
			if isQuote&open == 0 {
				once.order[once.count], once.count = i, once.count+1
			}
			open ^= isQuote
		}
	}
	return s
})

//go:noescape
func passPairsAVX2(data []byte, quote byte) int

//go:noescape
func undoubleAVX2(text []byte, quote byte, table *[512]undoubling) (written, open int)

//go:noescape
func doubleAVX2(out *byte, text []byte, quote byte, table *[256][16]byte) int
