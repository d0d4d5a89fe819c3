package column

// As text, a nested value is JSON.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// JSON returns each value as JSON, in which numbers keep their digits and a null is null.
// A value with a format is a string.
func JSON(a *Arena, v *Vector, format string) *Vector {
	kind := v.Type.Kind
	var text *Vector
	switch kind {
	case Member:
		text = JSONObjects(a, v.Type.Fields(), Fields(a, v), v.Len())
	case Collection:
		text = jsonArrays(a, v)
	default:
		spelling, _ := NewSpelling(kind, format)
		text = spelling.Write(a, v)
	}
	quoted := !kind.IsNested() && (format != "" || !kind.IsNumber() && kind != Boolean)
	if !quoted && v.Nulls == nil {
		return text
	}
	out := a.Vector(Text.Type(), v.Len())
	for i := range out.Values {
		switch {
		case v.IsNull(i):
			out.SetAppended(i, append(out.Bytes, "null"...))
		case quoted:
			out.SetAppended(i, AppendJSONString(out.Bytes, text.Text(i)))
		default:
			out.SetText(i, text.Text(i))
		}
	}
	return out
}

// JSONObjects returns each of n records as a JSON object.
func JSONObjects(a *Arena, layout Layout, fields []*Vector, n int) *Vector {
	keys, values := make([][]byte, len(layout)), make([]*Vector, len(layout))
	for i, field := range layout {
		if i > 0 {
			keys[i] = []byte{','}
		}
		keys[i], values[i] = append(AppendJSONString(keys[i], []byte(field.Name)), ':'), JSON(a, fields[i], field.Format)
	}
	out := a.Vector(Text.Type(), n)
	for row := range n {
		data := append(out.Bytes, '{')
		for i, key := range keys {
			data = append(append(data, key...), values[i].Text(row)...)
		}
		out.SetAppended(row, append(data, '}'))
	}
	return out
}

func jsonArrays(a *Arena, collections *Vector) *Vector {
	items, ends := Items(a, collections)
	var format string
	if fields := items.Type.Fields(); fields.IsBare() {
		items, format = FieldOf(a, items, 0), fields[0].Format
	}
	texts, out, item := JSON(a, items, format), a.Vector(Text.Type(), len(ends)), 0
	for row, end := range ends {
		data := append(out.Bytes, '[')
		for first := item; item < int(end); item++ {
			if item > first {
				data = append(data, ',')
			}
			data = append(data, texts.Text(item)...)
		}
		out.SetAppended(row, append(data, ']'))
	}
	return out
}

// AppendJSONString writes a text in quotes, with the escapes that JSON needs.
func AppendJSONString(data, text []byte) []byte {
	data = append(data, '"')
	done := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		data, done = append(data, text[done:i]...), i+1
		if short := bytes.IndexByte([]byte("\"\\\n\r\t"), c); short >= 0 {
			data = append(data, '\\', `"\nrt`[short])
		} else {
			data = fmt.Appendf(data, `\u%04x`, c)
		}
	}
	return append(append(data, text[done:]...), '"')
}

// readJSON reads one value of a field. Nothing, like null, is null.
func readJSON(a *Arena, field Field, text []byte) (*Vector, error) {
	t := field.Type
	switch {
	case len(text) == 0 || string(text) == "null":
		return a.Nulls(t, 1), nil
	case t.Kind == Member:
		return readJSONObject(a, t, text)
	case t.Kind == Collection:
		return readJSONArray(a, t, text)
	}
	value := string(text)
	if text[0] == '"' && json.Unmarshal(text, &value) != nil {
		return nil, errSpelling
	}
	c, _ := fieldConversion(Text.Type(), field)
	return c.Read(value)
}

func readJSONObject(a *Arena, t Type, text []byte) (*Vector, error) {
	var values map[string]json.RawMessage
	if json.Unmarshal(text, &values) != nil {
		return nil, errors.New(Quote(string(text)) + " is not a JSON object")
	}
	fields := make([]*Vector, len(t.Fields()))
	for i, field := range t.Fields() {
		var err error
		if fields[i], err = readJSON(a, field, values[field.Name]); err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
		delete(values, field.Name)
	}
	if len(values) > 0 {
		return nil, fmt.Errorf("the layout has no field %s", Quote(slices.Min(slices.Collect(maps.Keys(values)))))
	}
	return Pack(a, t, fields, 1), nil
}

func readJSONArray(a *Arena, t Type, text []byte) (*Vector, error) {
	var values []json.RawMessage
	if json.Unmarshal(text, &values) != nil {
		return nil, errors.New(Quote(string(text)) + " is not a JSON array")
	}
	items, field := a.Vector(t.Item(), len(values)), Field{Type: t.Item()}
	if t.Fields().IsBare() {
		field = t.Fields()[0]
	}
	for i, value := range values {
		level := a.Level()
		item, err := readJSON(a, field, value)
		if err != nil {
			return nil, err
		} else if t.Fields().IsBare() {
			item = Pack(a, t.Item(), []*Vector{item}, 1)
		}
		items.Set(i, item, 0)
		a.Release(level)
	}
	return Collect(a, items, []int32{int32(len(values))}), nil
}

// parse reads nested values from their text.
func (c Conversion) parse(a *Arena, from *Vector, fail Fail) *Vector {
	to := a.Vector(c.To, from.Len())
	for i := range from.Values {
		level := a.Level()
		if value, err := readJSON(a, Field{Type: c.To}, bytes.TrimSpace(from.Text(i))); err != nil {
			to.SetNull(i)
			fail(i, from.String(i), err.Error())
		} else {
			to.Set(i, value, 0)
		}
		a.Release(level)
	}
	return to
}
