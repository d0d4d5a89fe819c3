package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// jsonTarget writes records as an array of objects, one on each line. Numbers keep their exact digits.
type jsonTarget column.Layout

type jsonWriter struct {
	layout  column.Layout
	keys    [][]byte
	out     io.Writer
	started bool
}

func (t jsonTarget) Create(w io.Writer, _ *io.SectionReader) (format.Writer, error) {
	writer := &jsonWriter{layout: column.Layout(t), out: w}
	for _, field := range t {
		writer.keys = append(writer.keys, append(appendString(nil, []byte(field.Name)), ": "...))
	}
	return writer, nil
}

func (w *jsonWriter) Encode(a *column.Arena, b *column.Batch) func() error {
	texts := make([]*column.Vector, len(b.Columns))
	for i, v := range b.Columns {
		texts[i] = column.Spelling{}.Write(a, v)
	}
	buffer := a.Buffer()
	data := *buffer
	for row := range b.Len {
		data = append(data, ",\n  {"...)
		for i, text := range texts {
			if i > 0 {
				data = append(data, ", "...)
			}
			data = append(data, w.keys[i]...)
			switch kind := w.layout[i].Type.Kind; {
			case text.IsNull(row):
				data = append(data, "null"...)
			case kind.IsNumber() || kind == column.Boolean:
				data = append(data, text.Text(row)...)
			default:
				data = appendString(data, text.Text(row))
			}
		}
		data = append(data, '}')
	}
	*buffer = data
	return func() error {
		if len(data) > 0 && !w.started {
			data[0], w.started = '[', true
		}
		_, err := w.out.Write(data)
		return err
	}
}

func appendString(data, text []byte) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }) {
		return append(append(append(data, '"'), text...), '"')
	}
	buffer := bytes.NewBuffer(data)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(string(text)) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func (w *jsonWriter) Finish() error {
	end := "\n]\n"
	if !w.started {
		end = "[]\n"
	}
	_, err := io.WriteString(w.out, end)
	return err
}

func (*jsonWriter) Close() error { return nil }
