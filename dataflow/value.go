package dataflow

import "slices"

// A Value is a setting as it was written: text, a list, or named entries.
// Numbers and booleans are text too, so 007 and ${limit} stay what they are
// until a component decodes them. Values are never changed in place.
type Value struct {
	Shape   Shape
	Text    string
	Items   []Value
	Entries []Entry
	Line    int
	// Was is the place, from 1, that a table's row had when an edit began, or 0 for a new row. It is not saved.
	Was int
}

// Shape tells which part of a Value is in use.
type Shape uint8

// The zero Value is Absent: a setting that was left out.
const (
	Absent Shape = iota
	Scalar
	List
	Record
)

// An Entry is one named value of a record.
type Entry struct {
	Key   string
	Value Value
	Line  int // of the key
}

// Text makes a scalar.
func Text(text string) Value { return Value{Shape: Scalar, Text: text} }

// ListOf makes a list.
func ListOf(items ...Value) Value { return Value{Shape: List, Items: items} }

// IsAbsent reports whether the value was left out.
func (v Value) IsAbsent() bool { return v.Shape == Absent }

// Get returns an entry's value, or an absent one.
func (v Value) Get(key string) Value {
	if i := v.index(key); i >= 0 {
		return v.Entries[i].Value
	}
	return Value{}
}

// With returns a record in which key has the value. An absent value removes the key.
func (v Value) With(key string, value Value) Value {
	v.Shape, v.Entries = Record, slices.Clone(v.Entries)
	switch i := v.index(key); {
	case i >= 0 && value.IsAbsent():
		v.Entries = slices.Delete(v.Entries, i, i+1)
	case i >= 0:
		v.Entries[i].Value = value
	case !value.IsAbsent():
		v.Entries = append(v.Entries, Entry{Key: key, Value: value})
	}
	return v
}

// Equal compares two values, wherever they were written. A record without
// entries equals an absent value.
func (v Value) Equal(other Value) bool {
	if v.isEmpty() && other.isEmpty() {
		return true
	}
	return v.Shape == other.Shape && v.Text == other.Text &&
		slices.EqualFunc(v.Items, other.Items, Value.Equal) &&
		slices.EqualFunc(v.Entries, other.Entries, func(a, b Entry) bool { return a.Key == b.Key && a.Value.Equal(b.Value) })
}

func (v Value) isEmpty() bool { return v.IsAbsent() || v.Shape == Record && len(v.Entries) == 0 }

func (v Value) index(key string) int {
	return slices.IndexFunc(v.Entries, func(e Entry) bool { return e.Key == key })
}

// Numbered returns a record in which each row of a table knows its place; see Was.
func (v Value) Numbered() Value {
	for _, entry := range v.Entries {
		table := entry.Value
		table.Items = slices.Clone(table.Items)
		for i := range table.Items {
			table.Items[i].Was = i + 1
		}
		if len(table.Items) > 0 {
			v = v.With(entry.Key, table)
		}
	}
	return v
}
