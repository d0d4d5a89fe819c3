package template

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a text file to write. Each of its templates is whole lines, in which {{name}} or
// {{name:format}} stands for a field: in the header that of the first record, and in the footer that of the last.
type Target struct {
	Layout                 column.Layout
	Header, Record, Footer string
	// Separator ends every record but the last, before its line end.
	Separator string
	Escape    Escape
	// Guessed says that only the file's name gives the Escape.
	Guessed  bool
	Encoding string
	LineEnd  string
}

// A SettingError is a fault in the template of that name.
type SettingError struct {
	Setting string
	error
}

type writer struct {
	Target
	header, record, footer []piece
	charset                format.Charset

	out   io.Writer
	count int64
	end   passage // the footer, with the values of the last record so far
}

// A passage is text with holes for numbers, which are known only when its turn comes.
type passage struct {
	text  []byte
	holes []hole
}

type hole struct{ at, row int }

// Check reports what keeps any record from being written, or returns nil.
func (t Target) Check() *SettingError {
	_, err := t.writer()
	return err
}

func (t Target) writer() (*writer, *SettingError) {
	t.LineEnd = cmp.Or(t.LineEnd, "\n")
	w, before := &writer{Target: t}, ""
	var err error
	if w.charset, err = format.CharsetNamed(t.Encoding); err != nil {
		return nil, &SettingError{"encoding", err}
	}
	for _, part := range []struct {
		setting, source string
		pieces          *[]piece
		counters        []string
	}{{"header", t.Header, &w.header, nil}, {"record", t.Record, &w.record, []string{"#number"}}, {"footer", t.Footer, &w.footer, []string{"#count"}}} {
		if _, err = w.charset.Encode([]byte(placeholder.ReplaceAllString(part.source, ""))); err == nil {
			*part.pieces, before, err = t.parse(part.source, before, part.counters...)
		}
		if err != nil {
			return nil, &SettingError{part.setting, err}
		}
	}
	return w, nil
}

// CheckOf returns the check for a field's values, or nil if all can be written.
func (t Target) CheckOf(field int) format.Check {
	charset, err := format.CharsetNamed(t.Encoding)
	if err != nil || !t.Layout[field].Type.Kind.HasBytes() || charset.Encoding == nil && (t.Escape == None || t.Escape == JSON) || !t.uses(field) {
		return nil
	}
	return func(v *column.Vector, i int) string {
		text := v.Text(i)
		if v.Type.Kind != column.Text {
			text = []byte(v.String(i))
		}
		if _, err := charset.Encode(text); err != nil {
			return err.Error()
		} else if t.Guessed && t.Escape == SQL && slices.Contains(text, '\\') {
			return column.Quote(string(text)) + " has a backslash, which MySQL and MariaDB would take for code; set escape to mysql for those, or to sql for any other database"
		}
		return t.Escape.refuse(text)
	}
}

// Create starts the file.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	w, fault := t.writer()
	if fault != nil {
		return nil, fmt.Errorf("%s: %w", fault.Setting, fault.error)
	}
	w.out, w.end = out, w.fill(nil, w.footer, nil, 0)
	_, err := io.WriteString(out, w.charset.Mark)
	return w, err
}

// fill appends a template with the values of a row, which are null without a batch.
func (p *passage) fill(pieces []piece, b *column.Batch, row int, scratch *[]byte) {
	for i := range pieces {
		piece := &pieces[i]
		switch p.text = append(p.text, piece.text...); {
		case piece.field == nothing:
		case piece.field == counter:
			p.holes = append(p.holes, hole{len(p.text), row})
		case b == nil || b.Columns[piece.field].IsNull(row):
			p.text = append(p.text, piece.null...)
		default:
			*scratch = piece.spelling.Append((*scratch)[:0], b.Columns[piece.field], row)
			p.text = piece.escape(p.text, *scratch)
		}
	}
}

// fill returns the header or the footer with its line end, unless it is empty.
func (w *writer) fill(dst []byte, pieces []piece, b *column.Batch, row int) passage {
	p := passage{text: dst}
	if p.fill(pieces, b, row, new([]byte)); len(pieces) > 1 || pieces[0].text != "" {
		p.text = append(p.text, w.LineEnd...)
	}
	return p
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	if b.Len == 0 {
		return func() error { return nil }
	}
	buffer, scratch, between := a.Buffer(), a.Buffer(), w.Separator+w.LineEnd
	p := passage{text: *buffer}
	for row := range b.Len {
		if row > 0 {
			p.text = append(p.text, between...)
		}
		p.fill(w.record, b, row, scratch)
	}
	*buffer = p.text
	return func() error {
		start := passage{text: []byte(between)}
		if w.count == 0 {
			start = w.fill(nil, w.header, b, 0)
		}
		before := w.count
		w.count, w.end = w.count+int64(b.Len), w.fill(w.end.text[:0], w.footer, b, b.Len-1)
		if err := w.write(start, nil); err != nil {
			return err
		}
		return w.write(p, func(row int) int64 { return before + int64(row) + 1 })
	}
}

func (w *writer) write(p passage, number func(row int) int64) error {
	text := p.text
	if p.holes != nil {
		text = make([]byte, 0, len(p.text)+8*len(p.holes))
		at := 0
		for _, h := range p.holes {
			text, at = strconv.AppendInt(append(text, p.text[at:h.at]...), number(h.row), 10), h.at
		}
		text = append(text, p.text[at:]...)
	}
	data, err := w.charset.Encode(text)
	if err == nil {
		_, err = w.out.Write(data)
	}
	return err
}

func (w *writer) Finish() error {
	start := passage{text: []byte(w.LineEnd)}
	if w.count == 0 {
		start = w.fill(nil, w.header, nil, 0)
	}
	if err := w.write(start, nil); err != nil {
		return err
	}
	return w.write(w.end, func(int) int64 { return w.count })
}

func (w *writer) Close() error { return nil }
