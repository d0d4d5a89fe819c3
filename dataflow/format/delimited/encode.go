package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"unicode/utf8"

	"sluice/dataflow/column"
)

// A strip is one column's cells, as they will stand in the file.
type strip struct {
	spans      []int64
	data       []byte // to its capacity
	after      []byte // the separator, or the line end
	shortAfter int    // for joinWide: the bytes of after, with their count above the second
	own        bool   // spans and data are copies
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	return w.encode(a, b, w.NoHeader)
}

// encode is told whether the batch may hold the file's first row.
func (w *writer) encode(a *column.Arena, b *column.Batch, first bool) func() error {
	strips := make([]strip, len(w.Layout))
	lineEnd := []byte(cmp.Or(w.LineEnd, "\n"))
	for c := range strips {
		text, err := w.cells(a, c, b.Columns[c])
		if err != nil {
			return func() error { return err }
		}
		strips[c] = strip{spans: text.Values[:b.Len], data: text.Bytes[:cap(text.Bytes)], after: w.syntax.separator}
		if c == len(strips)-1 {
			strips[c].after = lineEnd
		}
	}
	if err := w.quoteSpaces(strips, b, first); err != nil {
		return func() error { return err }
	}
	buffer := a.Buffer()
	*buffer = join(*buffer, strips, b.Len)
	data, err := w.charset.Encode(*buffer)
	return func() error {
		if err == nil {
			_, err = w.out.Write(data)
		}
		return err
	}
}

// quoteSpaces quotes spaces that a reader would drop: those of a record that has
// nothing else, and in a first row those that could belong to the separator.
func (w *writer) quoteSpaces(strips []strip, b *column.Batch, first bool) error {
	if !first && slices.ContainsFunc(b.Columns, func(v *column.Vector) bool { return v.Nulls == nil && v.Type.Kind.IsNumber() }) {
		return nil
	}
	for row := 0; row < b.Len && len(strips) > 1; row++ {
		blank := true
		for c := 0; c < len(strips) && blank; c++ {
			cell := strips[c].cell(row)
			blank = len(cell) == 0 || cell[0] <= ' ' && len(bytes.Trim(cell, " \t")) == 0
		}
		for c := 0; c < len(strips) && (blank || first); c++ {
			switch cell := strips[c].cell(row); {
			case len(cell) == 0 || !blank && (c == 0 || cell[0] != ' ') || b.Columns[c].IsNull(row):
			case w.syntax.quote >= 0:
				strips[c].quote(row, byte(w.syntax.quote))
			case blank:
				return errors.New("a record of only spaces would read back as a blank line, so it cannot be written with quote: none")
			}
		}
	}
	return nil
}

func (s *strip) cell(row int) []byte {
	start, length := column.Unspan(s.spans[row])
	return s.data[start : start+length]
}

// quote puts quotes around a cell that holds none.
func (s *strip) quote(row int, quote byte) {
	if !s.own {
		s.spans, s.data, s.own = slices.Clone(s.spans), slices.Clone(s.data), true
	}
	start := len(s.data)
	s.data = append(append(append(s.data, quote), s.cell(row)...), quote)
	s.spans[row] = column.Span(start, len(s.data))
}

// join writes the strips side by side.
func join(out []byte, strips []strip, rows int) []byte {
	size := column.Slack
	for _, s := range strips {
		size += rows*len(s.after) + column.SizeOf(s.spans)
	}
	out = slices.Grow(out, size)[:size]
	at := 0
	for row := 0; row < rows; row++ {
		if row, at = joinWide(out, at, strips, row, rows); row == rows {
			break
		}
		for c := range strips {
			s := &strips[c]
			at = put(out, at, s.data, s.spans[row])
			if len(s.after) == 1 {
				out[at] = s.after[0]
				at++
			} else {
				at += copy(out[at:], s.after)
			}
		}
	}
	return out[:at]
}

// hasEmptyText reports whether a cell is empty without being null.
func hasEmptyText(text *column.Vector) bool {
	if text.Nulls == nil {
		return slices.ContainsFunc(text.Values, func(span int64) bool { return uint32(span) == 0 })
	}
	for i, null := range text.Nulls[:text.Len()] {
		if uint32(text.Values[i])|uint32(column.Bool(null)) == 0 {
			return true
		}
	}
	return false
}

// put copies a span of data to out[at:], which has room for a short move, and returns its end.
func put(out []byte, at int, data []byte, span int64) int {
	start, length := int(span>>32), int(uint32(span))
	if length > column.Slack || start+column.Slack > cap(data) {
		return at + copy(out[at:], data[start:start+length])
	}
	column.Move(out[at:at+column.Slack], data[start:start+column.Slack])
	return at + length
}

// cells spells a column, with quotes where they are needed.
func (w *writer) cells(a *column.Arena, c int, v *column.Vector) (*column.Vector, error) {
	text := w.spellings[c].Write(a, v)
	const neverInPlainValues = ",;|\t"
	if text != v && w.Layout[c].Format == "" && w.NullWord == "" && !v.Type.Kind.HasBytes() &&
		bytes.ContainsAny(w.syntax.separator[:1], neverInPlainValues) && (w.syntax.quote == '"' || w.syntax.quote < 0) {
		return text, nil
	}
	text = a.WithSlack(text)
	findings := a.Rows(text.Len())
	if examine(text, w.syntax.specials(), findings) == 0 && !hasEmptyText(text) && w.NullWord == "" {
		return text, nil
	}
	return w.quoted(a, text, findings)
}

// quoted copies the cells, and quotes those that need it.
func (w *writer) quoted(a *column.Arena, text *column.Vector, findings []int32) (*column.Vector, error) {
	to := a.Vector(text.Type, text.Len())
	size := 2*column.SizeOf(text.Values) + text.Len()*max(2, len(w.NullWord)) + 2*column.Slack
	out, data, at := slices.Grow(to.Bytes, size)[:size], text.Bytes[:cap(text.Bytes)], 0
	quote, exact := byte(w.syntax.quote), len(w.syntax.separator) == 1
	for i, span := range text.Values {
		start := at
		needs := findings[i] != 0 && (exact || w.needsQuotes(text.Text(i)))
		switch {
		case text.IsNull(i):
			at += copy(out[at:], w.NullWord)
		case w.syntax.quote < 0 && needs:
			return nil, unquotable(text.Text(i))
		case w.syntax.quote < 0 || !needs && uint32(span) != 0 && string(text.Text(i)) != w.NullWord:
			at = put(out, at, data, span)
		case findings[i]&hasFirst == 0:
			out[at] = quote
			at = put(out, at+1, data, span) + 1
			out[at-1] = quote
		default:
			out[at] = quote
			at += 2 + double(out[at+1:], text.Text(i), quote)
			out[at-1] = quote
		}
		to.Values[i] = column.Span(start, at)
	}
	to.Bytes = out[:at]
	return to, nil
}

// needsQuotes reports whether a cell could be misread without quotes. Its end
// and the separator after it may together hold the separator too early.
func (w *writer) needsQuotes(cell []byte) bool {
	separator := w.syntax.separator
	if bytes.ContainsAny(cell, "\r\n") || w.syntax.quote >= 0 && bytes.IndexByte(cell, byte(w.syntax.quote)) >= 0 || bytes.Contains(cell, separator) {
		return true
	}
	if utf8.RuneCount(separator) == 1 {
		return false
	}
	tail := cell[max(len(cell)-len(separator), 0):]
	return bytes.Index(slices.Concat(tail, separator), separator) < len(tail)
}
