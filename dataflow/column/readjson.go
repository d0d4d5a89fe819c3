package column

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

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
	switch {
	case text[0] != '"':
		if field.Type.Kind.IsNumber() { // a JSON number has its plain meaning
			field.Format = ""
		}
	case json.Unmarshal(text, &value) != nil:
		return nil, errSpelling
	case strings.ContainsRune(value, utf8.RuneError) && bytes.Contains(wholeEscapes.ReplaceAll(text, nil), []byte(`\u`)):
		return nil, errors.New("the string has half of a surrogate pair, which is no character")
	}
	c, _ := FieldConversion(Text.Type(), field)
	return c.Read(value)
}

// wholeEscapes are those that stand for a character.
var wholeEscapes = regexp.MustCompile(`\\(?:[^u]|u(?i:d[89ab]..\\ud[c-f]..|d[0-7]..|[^d]...))`)

func readJSONObject(a *Arena, t Type, text []byte) (*Vector, error) {
	if text[0] != '{' || !json.Valid(text) {
		return nil, errors.New(Quote(string(text)) + " is not a JSON object")
	}
	layout, entries := t.Fields(), json.NewDecoder(bytes.NewReader(text))
	values := make([]json.RawMessage, len(layout))
	for _, _ = entries.Token(); entries.More(); { // it has been checked
		token, _ := entries.Token()
		key, _ := token.(string)
		i := layout.Index(key)
		if i < 0 {
			i = slices.IndexFunc(layout, func(f Field) bool { return strings.EqualFold(f.Name, key) })
		}
		if i < 0 {
			return nil, fmt.Errorf("the layout has no field %s", Quote(key))
		} else if values[i] != nil {
			return nil, fmt.Errorf("the key %s stands twice in one object", Quote(key))
		}
		_ = entries.Decode(&values[i])
	}
	fields := make([]*Vector, len(layout))
	for i, field := range layout {
		var err error
		if fields[i], err = readJSON(a, field, values[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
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
