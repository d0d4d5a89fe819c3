package json

import (
	"io"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Style is how records are laid out in a file.
type Style uint8

// The styles.
const (
	// Array has one record on each line of an array.
	Array Style = iota
	// Spaced is Array with a space after each comma and colon.
	Spaced
	// Indented is an array with a line for each value.
	Indented
	// Lines is JSON Lines.
	Lines
)

// A Target is a JSON file to write.
type Target struct {
	// Layout gives the keys and types, and the formats to write values in.
	Layout column.Layout
	Style  Style
}

type writer struct {
	Target
	out     io.Writer
	started bool
}

// Create writes nothing yet.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	return &writer{Target: t, out: out}, nil
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	before, after := ",\n  ", ""
	if w.Style == Lines {
		before, after = "", "\n"
	}
	data := column.JSONRecords(a, w.Layout, b.Columns, b.Len, before, after).Bytes
	if w.Style == Spaced || w.Style == Indented {
		buffer := a.Buffer()
		*buffer = spread(*buffer, data, w.Style == Indented)
		data = *buffer
	}
	return func() error {
		if len(data) > 0 && !w.started && w.Style != Lines {
			data[0], w.started = '[', true
		}
		_, err := w.out.Write(data)
		return err
	}
}

// spread puts spaces, or with indent lines, between the entries of an array's records.
func spread(to, records []byte, indent bool) []byte {
	s, depth := scanner{data: records}, 0
	newLine := func() {
		if indent {
			to = append(to, '\n')
			for range depth + 1 {
				to = append(to, "  "...)
			}
		}
	}
	for i := 0; i < len(records); i++ {
		switch c := records[i]; {
		case c == '"':
			end, _ := s.text(i)
			to, i = append(to, records[i:end]...), end-1
		case (c == '{' || c == '[') && records[i+1] == c+']'-'[':
			to, i = append(to, c, records[i+1]), i+1
		case c == '{' || c == '[':
			to, depth = append(to, c), depth+1
			newLine()
		case c == '}' || c == ']':
			depth--
			newLine()
			to = append(to, c)
		case c == ':' || c == ',' && depth > 0 && !indent:
			to = append(to, c, ' ')
		case c == ',' && depth > 0:
			to = append(to, c)
			newLine()
		default:
			to = append(to, c)
		}
	}
	return to
}

func (w *writer) Finish() (err error) {
	if w.started {
		_, err = io.WriteString(w.out, "\n]\n")
	} else if w.Style != Lines {
		_, err = io.WriteString(w.out, "[]\n")
	}
	return err
}

func (*writer) Close() error { return nil }
