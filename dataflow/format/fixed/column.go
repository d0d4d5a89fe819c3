// Package fixed reads and writes text files whose fields stand at fixed positions.
package fixed

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// An Align is the side of its column that a value stands at.
type Align string

// The sides. Without one, padding is taken off both, numbers are written at the right, and all else at the left.
const (
	Left  Align = "left"
	Right Align = "right"
)

// A Column is where a field stands in its line.
type Column struct {
	Name string
	// Start counts from 1. Zero, before Place, is just after the column before.
	Start, Width int
	Align        Align
	// Pad is one character, or empty for a space.
	Pad string
}

// End is the last position of the column.
func (c Column) End() int { return c.Start + c.Width - 1 }

// Place gives every column its start, after the first few positions, or says what is wrong with them.
func Place(columns []Column, after int) ([]Column, error) {
	columns = slices.Clone(columns)
	names := map[string]bool{}
	for i := range columns {
		c := &columns[i]
		if c.Start == 0 {
			c.Start = after + 1
		}
		switch {
		case c.Width < 1:
			return nil, fmt.Errorf("%s needs a width of 1 or more", c.Name)
		case c.Width > format.MaxRecord || c.Start > format.MaxRecord-c.Width:
			return nil, fmt.Errorf("%s ends past position %d, the most that a record may have", c.Name, format.MaxRecord)
		case names[c.Name]:
			return nil, fmt.Errorf("two columns are named %s", column.Quote(c.Name))
		case c.Pad != "" && (len(c.Pad) > 1 || c.Pad[0] < ' ' || c.Pad[0] > '~'):
			return nil, fmt.Errorf("the padding of %s is not one plain character, such as 0 or *", c.Name)
		}
		names[c.Name], after = true, c.End()
	}
	order := inOrder(columns)
	for i := 1; i < len(order); i++ {
		if before, c := columns[order[i-1]], columns[order[i]]; c.Start <= before.End() {
			return nil, fmt.Errorf("%s starts at %d, inside %s, which ends at %d", c.Name, c.Start, before.Name, before.End())
		}
	}
	return columns, nil
}

// inOrder lists the columns from left to right.
func inOrder(columns []Column) []int {
	order := make([]int, len(columns))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return columns[i].Start - columns[j].Start })
	return order
}

// Length is the last position of any column.
func Length(columns []Column) (length int) {
	for _, c := range columns {
		length = max(length, c.End())
	}
	return length
}

// Names lists the columns' names.
func Names(columns []Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

// A Ruler measures UTF-8 in characters, or in the bytes of an encoding. It serves one goroutine.
type Ruler struct {
	bytes   bool
	charset format.Charset
	widths  map[rune]int
	plain   bool // an ASCII character takes one position
}

// NewRuler returns a ruler for a file in that encoding.
func NewRuler(inBytes bool, charset format.Charset) *Ruler {
	r := &Ruler{bytes: inBytes, charset: charset, widths: map[rune]int{}}
	r.plain = r.width('a') == 1
	return r
}

func (r *Ruler) width(c rune) int {
	if !r.bytes {
		return 1
	} else if r.charset.Encoding == nil {
		return utf8.RuneLen(c)
	}
	width, known := r.widths[c]
	if !known {
		encoded, _ := r.charset.Encode([]byte(string(c)))
		width = max(len(encoded), 1)
		r.widths[c] = width
	}
	return width
}

func (r *Ruler) isDirect(text []byte) bool { return r.plain && ascii.Valid(text) }

// Advance returns the size of the start of text that takes some positions, and those that it does
// take: fewer if the text ends, and more if the last character reaches past them.
func (r *Ruler) Advance(text []byte, positions int) (size, taken int) {
	if !r.bytes {
		return column.Advance(text, positions)
	} else if size = min(positions, len(text)); r.isDirect(text[:size]) {
		return size, size
	}
	for size = 0; taken < positions && size < len(text); {
		c, n := utf8.DecodeRune(text[size:])
		size, taken = size+n, taken+r.width(c)
	}
	return size, taken
}

// Measure returns the positions that a text takes.
func (r *Ruler) Measure(text []byte) int {
	_, taken := r.Advance(text, 4*len(text))
	return taken
}

func (r *Ruler) unit() string {
	if r.bytes {
		return "bytes"
	}
	return "characters"
}

// A Cutter finds placed columns in lines. It serves one goroutine.
type Cutter struct {
	*Ruler
	// Torn, if set, reports whether the bytes on either side of a border are of one value.
	// It is asked at every border, or with Gaps only at those where no other column begins or ends.
	Torn func(before, after byte) bool
	Gaps bool

	columns []Column
	order   []int
}

// NewCutter returns a cutter of the columns.
func NewCutter(columns []Column, ruler *Ruler) *Cutter {
	return &Cutter{Ruler: ruler, columns: columns, order: inOrder(columns)}
}

// Cut sets each column's span in data[start:end], less its padding, or says why it cannot. It may change
// a padding of zeros. Columns past the line's end are empty, and rest is what follows the last.
func (c *Cutter) Cut(data []byte, start, end int, spans []int64) (rest []byte, cause string) {
	direct, at, position := c.isDirect(data[start:end]), start, 0
	move := func(to int) bool {
		size, taken := min(to-position, end-at), 0
		if !direct {
			size, taken = c.Advance(data[at:end], to-position)
		}
		whole := taken <= to-position
		at, position = at+size, to
		return whole
	}
	for k, i := range c.order {
		col := &c.columns[i]
		touches := position == col.Start-1
		whole := touches || move(col.Start-1)
		from := at
		if !whole || !move(col.End()) {
			return nil, fmt.Sprintf("a border of %s falls inside a character; check the encoding, and whether widths count bytes", col.Name)
		}
		if c.Torn != nil {
			touched := k+1 < len(c.order) && c.columns[c.order[k+1]].Start == col.End()+1
			if !touches && from > start && from < end && c.Torn(data[from-1], data[from]) || (!c.Gaps || !touched) && at > start && at < end && c.Torn(data[at-1], data[at]) {
				return nil, fmt.Sprintf("a value runs over a border of %s, which is at %d to %d; set the positions so that they hold it", col.Name, col.Start, col.End())
			}
		}
		spans[i] = col.unpad(data, from, at)
	}
	return data[at:end], ""
}

// side is where the value stands, as far as the column tells.
func (c *Column) side() Align {
	if c.Align == "" && c.Pad == "0" {
		return Right
	}
	return c.Align
}

// unpad returns the span of the value in data[from:to], or zero for none.
func (c *Column) unpad(data []byte, from, to int) int64 {
	pad, side := byte(' '), c.side()
	if c.Pad != "" && c.Pad != " " {
		if pad = c.Pad[0]; len(bytes.TrimLeft(data[from:to], " ")) == 0 {
			return 0
		}
	}
	if pad == '0' && side == Right {
		return unpadZeros(data, from, to)
	}
	for side != Right && to > from && data[to-1] == pad {
		to--
	}
	for side != Left && from < to && data[from] == pad {
		from++
	}
	return column.Span(from, to) * column.Bool(to > from)
}

// unpadZeros keeps a sign, and the zero of 0 and 0.5.
func unpadZeros(data []byte, from, to int) int64 {
	negative := data[from] == '-' && to-from > 1
	if negative {
		from++
	}
	for from+1 < to && data[from] == '0' && data[from+1] != '.' && data[from+1] != ',' {
		from++
	}
	if negative {
		from--
		data[from] = '-'
	}
	return column.Span(from, to)
}
