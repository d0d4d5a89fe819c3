package fixed

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a file of fixed-length records to write.
type Target struct {
	// Layout has a field for each column, with the format to write it in.
	Layout column.Layout
	// Columns have been placed.
	Columns  []Column
	Bytes    bool
	Encoding string
	// LineEnd may be empty.
	LineEnd string
	// Length is that of a record, if it is more than the columns need.
	Length int
	// Header writes the names first, as far as they fit.
	Header bool
}

type writer struct {
	Target
	out       io.Writer
	charset   format.Charset
	spellings []column.Spelling
}

// Check reports what keeps any record from being written.
func (t Target) Check() error {
	_, err := t.writer()
	return err
}

func (t Target) writer() (w *writer, err error) {
	w = &writer{Target: t}
	w.Columns, w.Length = slices.Clone(t.Columns), max(t.Length, Length(t.Columns))
	if w.Length > format.MaxRecord {
		return nil, fmt.Errorf("a record may have at most %d positions", format.MaxRecord)
	} else if w.charset, err = format.CharsetNamed(t.Encoding); err != nil {
		return nil, err
	} else if !NewRuler(t.Bytes, w.charset).plain {
		return nil, fmt.Errorf("widths cannot count the bytes of %s; count characters", w.charset.Name)
	}
	for i, field := range t.Layout {
		spelling, err := column.NewSpelling(field.Type.Kind, field.Format)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		c := &w.Columns[i]
		if c.Align = c.side(); c.Align == "" && field.Type.Kind.IsNumber() {
			c.Align = Right
		}
		if c.Pad >= "0" && c.Pad <= "9" && field.Type.Kind.IsNumber() && (c.Pad != "0" || c.Align == Left) {
			return nil, fmt.Errorf("that padding would change the numbers of %s; pad them with zeros on their left, or with spaces", c.Name)
		}
		w.spellings = append(w.spellings, spelling)
	}
	return w, nil
}

// Create writes the header.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	w, err := t.writer()
	if err != nil {
		return nil, err
	}
	w.out = out
	if _, err := io.WriteString(out, w.charset.Mark); err != nil || !t.Header {
		return w, err
	}
	var a column.Arena
	heading := *w
	heading.Columns = slices.Clone(w.Columns)
	names, ruler := make([]*column.Vector, len(t.Columns)), NewRuler(t.Bytes, w.charset)
	for i, c := range t.Columns {
		name := []rune(c.Name)
		for ruler.Measure([]byte(string(name))) > c.Width {
			name = name[:len(name)-1]
		}
		names[i], heading.Columns[i].Pad = a.Vector(column.Text.Type(), 1), ""
		names[i].SetText(0, []byte(string(name)))
	}
	return w, heading.Encode(&a, &column.Batch{Len: 1, Columns: names})()
}

// CheckOf returns the check for a field's values.
func (t Target) CheckOf(field int) format.Check {
	if field >= len(t.Columns) {
		return nil
	}
	t.Layout, t.Columns = t.Layout[field:field+1], t.Columns[field:field+1]
	w, err := t.writer()
	if err != nil {
		return nil
	}
	c, plain := &w.Columns[0], NewRuler(t.Bytes, w.charset)
	return func(v *column.Vector, i int) string {
		text, ruler := w.spellings[0].Text(v, i), plain
		if !plain.isDirect(text) {
			if err := w.charset.Check(text); err != nil {
				return err.Error()
			}
			ruler = NewRuler(t.Bytes, w.charset)
		}
		return c.refuse(text, ruler.Measure(text), ruler)
	}
}

// refuse says why a column cannot hold a text of that width, if it cannot.
func (c *Column) refuse(text []byte, width int, ruler *Ruler) string {
	switch {
	case width > c.Width:
		return fmt.Sprintf("%s has %d %s, and its column holds %d; widen the column, or shorten the value", column.Quote(string(text)), width, ruler.unit(), c.Width)
	case slices.ContainsFunc(text, func(b byte) bool { return b == '\n' || b == '\r' }):
		return column.Quote(string(text)) + " holds a line end, which would break the record; replace it first"
	case c.Pad == "" || c.Pad == " " || len(text) == 0 || c.Pad == "0" && c.Align == Right:
	case c.Align == Right && text[0] == c.Pad[0], c.Align != Right && text[len(text)-1] == c.Pad[0]:
		return column.Quote(string(text)) + " cannot be told from its padding; choose another"
	}
	return ""
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	texts, ruler, order := make([]*column.Vector, len(w.Columns)), NewRuler(w.Bytes, w.charset), inOrder(w.Columns)
	for i := range texts {
		texts[i] = w.spellings[i].Write(a, b.Columns[i])
	}
	buffer := a.Buffer()
	out := *buffer
	for row := range b.Len {
		position := 0
		for _, i := range order {
			c, text := &w.Columns[i], texts[i].Text(row)
			width := ruler.Measure(text)
			if cause := c.refuse(text, width, ruler); cause != "" {
				return func() error { return errors.New(cause) }
			}
			out, position = c.put(padding(out, ' ', c.Start-1-position), text, c.Width-width), c.End()
		}
		out = append(padding(out, ' ', w.Length-position), w.LineEnd...)
	}
	*buffer = out
	data, err := w.charset.Encode(out)
	return func() error {
		if err == nil {
			_, err = w.out.Write(data)
		}
		return err
	}
}

// put appends a value with its padding. No value is spaces, whatever the padding.
func (c *Column) put(out, text []byte, spare int) []byte {
	pad := byte(' ')
	if c.Pad != "" && len(text) > 0 {
		pad = c.Pad[0]
	}
	if c.Align != Right {
		return padding(append(out, text...), pad, spare)
	} else if pad == '0' && text[0] == '-' {
		out, text = append(out, '-'), text[1:]
	}
	return append(padding(out, pad, spare), text...)
}

func padding(out []byte, pad byte, count int) []byte {
	for range count {
		out = append(out, pad)
	}
	return out
}

func (w *writer) Finish() error { return nil }
func (w *writer) Close() error  { return nil }
