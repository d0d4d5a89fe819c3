package column

// As text, a nested value is JSON.

import (
	"bytes"
	"fmt"
)

// JSON returns each value as JSON, in which numbers keep their digits and a null is null.
// A value with a format is a string.
func JSON(a *Arena, v *Vector, format string) *Vector {
	values, out := newJSONColumn(a, v, format), a.Vector(Text.Type(), v.Len())
	for row := range out.Values {
		out.SetAppended(row, values.append(out.Bytes, row))
	}
	return out
}

// JSONObjects returns each of n records as a JSON object.
func JSONObjects(a *Arena, layout Layout, fields []*Vector, n int) *Vector {
	return JSONRecords(a, layout, fields, n, "", "")
}

// JSONRecords is JSONObjects with a text before and after each. Its Bytes are all of them in order.
func JSONRecords(a *Arena, layout Layout, fields []*Vector, n int, before, after string) *Vector {
	objects, out := jsonColumn{fields: jsonFields(a, layout, fields)}, a.Vector(Text.Type(), n)
	for row := range n {
		out.SetAppended(row, append(objects.appendObject(append(out.Bytes, before...), row), after...))
	}
	return out
}

// A jsonColumn is a vector taken apart to any depth, so that each value is written once, where it belongs.
type jsonColumn struct {
	key   []byte // with the comma before it and its colon
	nulls []bool
	// A flat value has a text, which may need quotes, and then escapes too.
	text            *Vector
	quoted, escaped bool
	// A collection has items, and a member fields.
	items  *jsonColumn
	ends   []int32
	fields []jsonColumn
}

func newJSONColumn(a *Arena, v *Vector, format string) jsonColumn {
	c := jsonColumn{nulls: v.Nulls}
	switch kind := v.Type.Kind; kind {
	case Member:
		c.fields = jsonFields(a, v.Type.Fields(), Fields(a, v))
	case Collection:
		var items *Vector
		items, c.ends = Items(a, v)
		if fields := items.Type.Fields(); fields.IsBare() {
			items, format = FieldOf(a, items, 0), fields[0].Format
		}
		c.items = new(newJSONColumn(a, items, format))
	default:
		spelling, _ := NewSpelling(kind, format)
		c.text, c.quoted, c.escaped = spelling.Write(a, v), format != "" || !kind.IsNumber() && kind != Boolean, format != "" || kind == Text
	}
	return c
}

func jsonFields(a *Arena, layout Layout, fields []*Vector) []jsonColumn {
	columns := make([]jsonColumn, len(layout))
	for i, field := range layout {
		c := newJSONColumn(a, fields[i], field.Format)
		if c.key = make([]byte, 0, Slack); i > 0 {
			c.key = append(c.key, ',')
		}
		c.key = append(AppendJSONString(c.key, []byte(field.Name)), ':')
		columns[i] = c
	}
	return columns
}

func (c *jsonColumn) append(data []byte, row int) []byte {
	switch {
	case c.nulls != nil && c.nulls[row]:
		return append(data, "null"...)
	case c.escaped:
		return AppendJSONString(data, c.text.Text(row))
	case c.quoted:
		return append(AppendShort(append(data, '"'), c.text.Text(row)), '"')
	case c.text != nil:
		return AppendShort(data, c.text.Text(row))
	case c.items == nil:
		return c.appendObject(data, row)
	}
	first := 0
	if row > 0 {
		first = int(c.ends[row-1])
	}
	data = append(data, '[')
	for item := first; item < int(c.ends[row]); item++ {
		if item > first {
			data = append(data, ',')
		}
		data = c.items.append(data, item)
	}
	return append(data, ']')
}

func (c *jsonColumn) appendObject(data []byte, row int) []byte {
	data = append(data, '{')
	for i := range c.fields {
		data = c.fields[i].append(AppendShort(data, c.fields[i].key), row)
	}
	return append(data, '}')
}

// needsEscape marks the bytes that cannot stand in a JSON string.
var needsEscape = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = c < ' ' || c == '"' || c == '\\'
	}
	return marks
}()

// AppendJSONString writes a text in quotes, with the escapes that JSON needs.
func AppendJSONString(data, text []byte) []byte {
	data = append(data, '"')
	done := 0
	for i, c := range text {
		if !needsEscape[c] {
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
