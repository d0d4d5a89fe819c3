package column

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// An Order compares values. Text is in dictionary order, which is the Unicode
// root collation with ties broken by code point, or with ByCodePoint in that
// order alone. An Order serves one goroutine.
type Order struct {
	ByCodePoint bool

	collator *collate.Collator
	buffer   *collate.Buffer
	// recent has the keys of the first short texts, as most columns repeat theirs.
	recent map[string][]byte
	other  []byte
}

// key returns a text's collation key, which holds until the next call.
func (o *Order) key(text []byte) []byte {
	if key, known := o.recent[string(text)]; known {
		return key
	}
	if o.collator == nil {
		o.collator, o.buffer, o.recent = collate.New(language.Und), new(collate.Buffer), map[string][]byte{}
	}
	o.buffer.Reset()
	key := o.collator.Key(o.buffer, text)
	if len(o.recent) < 1<<13 && len(text) <= 64 {
		o.recent[string(text)] = bytes.Clone(key)
	}
	return key
}

// Compare orders value i of a and value j of b. Neither is null, and they have
// one type, or are both exact numbers.
func (o *Order) Compare(a *Vector, i int, b *Vector, j int) int {
	switch {
	case a.Wide || b.Wide || a.Type.Scale != b.Type.Scale:
		return a.Dec(i).Cmp(b.Dec(j))
	case a.Type.Kind == Float:
		return cmp.Compare(a.Float(i), b.Float(j))
	case !a.HasSpans():
		return cmp.Compare(a.Values[i], b.Values[j])
	}
	x, y := a.Text(i), b.Text(j)
	byCodePoint := bytes.Compare(x, y)
	if byCodePoint == 0 || o.ByCodePoint || a.Type.Kind != Text {
		return byCodePoint
	}
	// Compared by key, so that < and Sort can never disagree.
	o.other = append(o.other[:0], o.key(x)...)
	return cmp.Or(bytes.Compare(o.other, o.key(y)), byCodePoint)
}

// AppendKey writes bytes that order as value i of v does, which is not null.
// No key is the start of another, so keys can be joined and inverted.
func (o *Order) AppendKey(dst []byte, v *Vector, i int) []byte {
	switch v.Type.Kind {
	case Decimal:
		if v.Type.Scale == AnyScale {
			return v.Dec(i).AppendKey(dst)
		}
		high, low := v.Dec(i).Words()
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(high)^1<<63), low)
	case Float:
		if f := v.Float(i); f < 0 {
			return binary.BigEndian.AppendUint64(dst, ^math.Float64bits(f))
		}
		return binary.BigEndian.AppendUint64(dst, uint64(v.Values[i])|1<<63)
	case Text:
		if !o.ByCodePoint {
			dst = appendTerminated(dst, o.key(v.Text(i)))
		}
		fallthrough
	case Binary, Member, Collection:
		return appendTerminated(dst, v.Text(i))
	}
	return binary.BigEndian.AppendUint64(dst, uint64(v.Values[i])^1<<63)
}

// appendTerminated ends text with a zero, and writes the bytes 0 and 1 as 1 1 and 1 2.
func appendTerminated(dst, text []byte) []byte {
	for _, c := range text {
		if c <= 1 {
			dst, c = append(dst, 1), c+1
		}
		dst = append(dst, c)
	}
	return append(dst, 0)
}
