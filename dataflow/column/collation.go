package column

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A collator makes keys that order as those of the Unicode root collation do, in a third of the bytes. It serves one goroutine.
type collator struct {
	library *collate.Collator
	buffer  *collate.Buffer
	// recent has the keys of the first short texts that needed the library, as most columns repeat theirs.
	recent map[string][]byte
	levels levels
}

// levels are a text's weights: of its letters, their accents, and their case. Neither of the last two has a zero.
type levels [3][]byte

func (c *collator) appendCollated(dst, text []byte) []byte {
	if alphabet().weigh(&c.levels, text) {
		return c.levels.appendKey(dst)
	} else if key, known := c.recent[string(text)]; known {
		return append(dst, key...)
	}
	alphabet().shorten(&c.levels, c.libraryKey(text))
	key := c.levels.appendKey(dst)
	if len(c.recent) < 1<<13 && len(text) <= 64 {
		c.recent[string(text)] = bytes.Clone(key[len(dst):])
	}
	return key
}

// libraryKey holds until the next call.
func (c *collator) libraryKey(text []byte) []byte {
	if c.library == nil {
		c.library, c.buffer, c.recent = collate.New(language.Und), new(collate.Buffer), map[string][]byte{}
	}
	c.buffer.Reset()
	return c.library.Key(c.buffer, text)
}

// appendKey writes a count in place of the usual weights at the end of a level, which are the lowest.
func (l *levels) appendKey(dst []byte) []byte {
	dst = append(AppendShort(dst, l[0]), 0)
	for i, usual := range [...]byte{0x20, 0x02} {
		weights := l[i+1]
		end := len(weights)
		for end > 0 && weights[end-1] == usual {
			end--
		}
		dst = appendIntegerKey(append(AppendShort(dst, weights[:end]), 0), int64(len(weights)))
	}
	return dst
}

// letters has the weights of the Latin, Greek and Cyrillic characters that weigh the same beside any other of them.
type letters struct {
	ascii   []int // the first level's weights of ASCII, in order, from the zero of those that have none
	weights [0x530]struct {
		words [3]uint64
		sizes [3]uint8
		known bool
	}
}

var alphabet = sync.OnceValue(func() *letters {
	a, c := new(letters), new(collator)
	for r := range utf8.RuneSelf {
		a.ascii = append(a.ascii, int(binary.BigEndian.Uint16(c.libraryKey([]byte{byte(r)}))))
	}
	slices.Sort(a.ascii)
	a.ascii = slices.Compact(a.ascii)
	for r := range rune(len(a.weights)) {
		a.shorten(&c.levels, c.libraryKey([]byte(string(r))))
		w := &a.weights[r]
		w.known = !unicode.IsMark(r) && r != '\u00B7' && r != '\u0387' // those dots join an L before them
		for i, level := range c.levels {
			var word [8]byte
			w.sizes[i], w.known = uint8(copy(word[:], level)), w.known && len(level) <= len(word)
			w.words[i] = binary.LittleEndian.Uint64(word[:])
		}
	}
	return a
})

// weigh sets the levels of a text, if it has only these characters.
func (a *letters) weigh(l *levels, text []byte) bool {
	size := 8*len(text) + 8
	if size > 1<<20 {
		return false
	}
	first, second, third := slices.Grow(l[0][:0], size)[:size], slices.Grow(l[1][:0], size)[:size], slices.Grow(l[2][:0], size)[:size]
	var x, y, z int
	for _, r := range string(text) {
		if int(r) >= len(a.weights) || !a.weights[r].known {
			return false
		}
		w := &a.weights[r]
		binary.LittleEndian.PutUint64(first[x:x+8], w.words[0])
		binary.LittleEndian.PutUint64(second[y:y+8], w.words[1])
		binary.LittleEndian.PutUint64(third[z:z+8], w.words[2])
		x, y, z = x+int(w.sizes[0]), y+int(w.sizes[1]), z+int(w.sizes[2])
	}
	l[0], l[1], l[2] = first[:x], second[:y], third[:z]
	return true
}

// shorten sets the levels from the library's key, in which two zeros end a level. An ASCII character's
// weight becomes one even byte, and any other follows the odd byte between its neighbours among those.
func (a *letters) shorten(l *levels, key []byte) {
	l[0], l[1] = l[0][:0], l[1][:0]
	for binary.BigEndian.Uint16(key) != 0 {
		size := 2 + int(key[0]>>7)
		rank, isASCII := slices.BinarySearch(a.ascii, int(binary.BigEndian.Uint16(key)))
		if l[0] = append(l[0], byte(2*rank+int(Bool(isASCII))-1)); !isASCII {
			l[0] = append(l[0], key[:size]...)
		}
		key = key[size:]
	}
	for key = key[2:]; binary.BigEndian.Uint16(key) != 0; key = key[2:] {
		if weight := binary.BigEndian.Uint16(key); weight < 0xC0 {
			l[1] = append(l[1], byte(weight))
		} else {
			l[1] = append(l[1], 0xC0|byte(weight>>6), 0x40|byte(weight&63))
		}
	}
	l[2] = append(l[2][:0], key[2:]...)
}
