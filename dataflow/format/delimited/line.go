package delimited

import (
	"fmt"

	"sluice/dataflow/column"
)

// A LineCutter splits single lines, for formats that find their records by other means. It serves one goroutine.
type LineCutter struct {
	syntax *syntax
	record record
}

// LineCutter returns one for the dialect.
func (d Dialect) LineCutter() *LineCutter { return &LineCutter{syntax: d.syntax()} }

// Cut sets a span for each field of data[start:end] but the first few, or says why it cannot. It may change the bytes.
func (c *LineCutter) Cut(data []byte, start, end, skip int, spans []int64) (cause string) {
	r := &c.record
	c.syntax.split(data[:end], start, r)
	want := skip + len(spans)
	if last := r.fields[len(r.fields)-1]; last.quoted && last.end == end {
		return "a quote opens and is not closed on its line"
	} else if r.stray > 0 {
		return strayCause(r)
	} else if len(r.fields) == want+1 && !last.quoted && last.start == last.end && r.fields[want-1].end > r.fields[want-1].start {
		r.fields = r.fields[:want] // a separator ends the line
	}
	if len(r.fields) != want {
		return fmt.Sprintf("the line has %d fields in place of %d", len(r.fields)+r.excess, want)
	}
	for i, f := range r.fields[skip:] {
		if f.doubled {
			f.end = f.start + c.syntax.undouble(data[f.start:f.end])
		}
		spans[i] = column.Span(f.start, f.end) * column.Bool(f.quoted || f.end > f.start)
	}
	return ""
}

func strayCause(r *record) string {
	return fmt.Sprintf("field %d has text after its closing quote; a quote inside quotes is written twice", r.stray)
}
