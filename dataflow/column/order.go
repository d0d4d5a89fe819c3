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
}

func (o *Order) dictionary() *collate.Collator {
	if o.collator == nil {
		o.collator, o.buffer = collate.New(language.Und), new(collate.Buffer)
	}
	return o.collator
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
	if byCodePoint == 0 || o.ByCodePoint || a.Type.Kind == Binary {
		return byCodePoint
	}
	// Compared by key, so that < and Sort can never disagree.
	dictionary := o.dictionary()
	o.buffer.Reset()
	return cmp.Or(bytes.Compare(dictionary.Key(o.buffer, x), dictionary.Key(o.buffer, y)), byCodePoint)
}

// AppendKey writes bytes that order as value i of v does, which is not null.
// No key is the start of another, so keys can be joined and inverted.
func (o *Order) AppendKey(dst []byte, v *Vector, i int) []byte {
	switch v.Type.Kind {
	case Decimal:
		if v.Type.Scale == AnyScale {
			return v.Dec(i).AppendKey(dst)
		}
		d := v.Dec(i)
		if d.negative {
			d.digits = uint128{}.sub(d.digits)
		}
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, d.digits.hi^1<<63), d.digits.lo)
	case Float:
		if f := v.Float(i); f < 0 {
			return binary.BigEndian.AppendUint64(dst, ^math.Float64bits(f))
		}
		return binary.BigEndian.AppendUint64(dst, uint64(v.Values[i])|1<<63)
	case Text:
		if !o.ByCodePoint {
			dictionary := o.dictionary()
			o.buffer.Reset()
			dst = appendTerminated(dst, dictionary.Key(o.buffer, v.Text(i)))
		}
		fallthrough
	case Binary:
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
