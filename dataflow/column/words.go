package column

// This file has the small moves on eight bytes or more at a time that many kernels share.

import (
	"encoding/binary"
	"math/bits"

	"github.com/segmentio/asm/ascii"
)

// Slack is the room behind a vector's bytes that lets kernels read its last values as whole words. They do without it, but slowly.
const Slack = 32

// Move copies Slack bytes, which is quicker than copying fewer exactly.
func Move(to, from []byte) {
	words := [Slack]byte(from) // by way of a variable, as overlap would take a call
	*(*[Slack]byte)(to) = words
}

// AppendShort is append, by a Move where both sides have the room. It may change data past its end.
func AppendShort(data, text []byte) []byte {
	if at := len(data); len(text) <= Slack && cap(text) >= Slack && cap(data)-at >= Slack {
		Move(data[at:at+Slack], text[:Slack])
		return data[:at+len(text)]
	}
	return append(data, text...)
}

// Word returns up to eight of a text's first bytes, the first one lowest, and zeros after them.
func Word(text []byte) (word uint64) {
	if cap(text) >= 8 {
		return binary.LittleEndian.Uint64(text[:8]) & (1<<(8*uint(len(text))) - 1)
	}
	for i, c := range text {
		word |= uint64(c) << (8 * uint(i))
	}
	return word
}

const (
	eachByte  = 0x0101010101010101
	zeroChars = '0' * eachByte
)

// CountDigits counts the digits that a Word starts with.
func CountDigits(word uint64) int {
	word ^= zeroChars
	return bits.TrailingZeros64((word|(word+0x76*eachByte))&(0x80*eachByte)) / 8
}

// Characters counts those of a text in UTF-8.
func Characters(text []byte) (count int) {
	if len(text) > 2*Slack && ascii.Valid(text) {
		return len(text)
	}
	for ; len(text) > 0; text = text[min(8, len(text)):] {
		count += bits.OnesCount64(starts(text))
	}
	return count
}

// Advance returns the size of up to count of a text's first characters, and how many those are.
func Advance(text []byte, count int) (size, taken int) {
	for ; size < len(text); size += 8 {
		found := starts(text[size:])
		if taken += bits.OnesCount64(found); taken > count {
			for range bits.OnesCount64(found) - (taken - count) {
				found &= found - 1
			}
			return size + bits.TrailingZeros64(found)/8, count
		}
	}
	return len(text), taken
}

// starts has the top bit of each of a text's first eight bytes with which a character starts. The text is not empty.
func starts(text []byte) uint64 {
	word := Word(text)
	return (^word | word<<1) & (uint64(0x80*eachByte) >> (uint(64-8*min(len(text), 8)) & 63))
}

// Zigzag moves the sign to the lowest bit, so that small numbers of either sign have few bytes.
func Zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

// Unzigzag is the reverse of Zigzag.
func Unzigzag(word uint64) int64 { return int64(word>>1) ^ -int64(word&1) }

// Fresh is make for zeros that will be read before they are written. The system would hand out each of their pages twice:
// a shared one to read, and then their own.
func Fresh[T any](n int) []T {
	values := make([]T, n)
	for at := 0; at < n; at += 256 {
		values[at] = *new(T)
	}
	return values
}
