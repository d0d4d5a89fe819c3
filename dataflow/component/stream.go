package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A Stream is records as the user sees them: names for some columns of a plan's port.
type Stream struct {
	Port   plan.Port
	Fields []Field
	// within has the fields of members that a setting may name; see WithMembers.
	within []Field
}

// A Field is a named column of a stream.
type Field struct {
	column.Field
	Column int
}

// Value is the field as an expression.
func (f Field) Value() *expr.Expr { return expr.Column(f.Column, f.Type) }

// Named returns the field under another name.
func (f Field) Named(name string) Field {
	f.Name = name
	return f
}

// Known reports whether the stream could be worked out.
func (s Stream) Known() bool { return s.Port.Node != nil }

// Layout lists the fields without their columns.
func (s Stream) Layout() column.Layout {
	layout := make(column.Layout, len(s.Fields))
	for i, field := range s.Fields {
		layout[i] = field.Field
	}
	return layout
}

// Columns lists the fields' columns.
func (s Stream) Columns() []int { return columnsOf(s.Fields) }

// Find returns the field of that name.
func (s Stream) Find(name string) (Field, bool) {
	if i := s.index(name); i >= 0 {
		return s.Fields[i], true
	}
	if i := slices.IndexFunc(s.within, func(f Field) bool { return f.Name == name }); i >= 0 {
		return s.within[i], true
	}
	return Field{}, false
}

// Field returns the field that a setting names, which was checked when it was decoded.
func (s Stream) Field(name FieldName) Field {
	field, _ := s.Find(string(name))
	return field
}

// Chosen returns the fields that a setting names, or all of them if it names none.
func (s Stream) Chosen(names []FieldName) []Field {
	if len(names) == 0 {
		return s.Fields
	}
	return s.Named(names)
}

// Named returns the fields that a setting names.
func (s Stream) Named(names []FieldName) []Field {
	fields := make([]Field, len(names))
	for i, name := range names {
		fields[i] = s.Field(name)
	}
	return fields
}

// With replaces the fields of the same names in place, and adds the others at the end.
func (s Stream) With(fields ...Field) Stream {
	s.Fields = slices.Clone(s.Fields)
	for _, field := range fields {
		if i := s.index(field.Name); i >= 0 {
			s.Fields[i] = field
		} else {
			s.Fields = append(s.Fields, field)
		}
	}
	return s
}

// Adding adds fields at the end, with _2 behind a name that is taken.
func (s Stream) Adding(fields ...Field) Stream {
	for _, field := range fields {
		s = s.With(field.Named(s.Layout().UnusedName(field.Name)))
	}
	return s
}

// Without returns the fields other than the given ones.
func (s Stream) Without(names ...FieldName) []Field {
	return slices.DeleteFunc(slices.Clone(s.Fields), func(f Field) bool { return slices.Contains(names, FieldName(f.Name)) })
}

// At returns the same fields at a later port that has kept their columns.
func (s Stream) At(port plan.Port) Stream {
	s.Port = port
	return s
}

func (s Stream) index(name string) int {
	return slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
}

// fieldsFrom gives a layout's fields the columns from first on.
func fieldsFrom(first int, layout column.Layout) []Field {
	fields := make([]Field, len(layout))
	for i, field := range layout {
		fields[i] = Field{field, first + i}
	}
	return fields
}

func columnsOf(fields []Field) []int {
	columns := make([]int, len(fields))
	for i, field := range fields {
		columns[i] = field.Column
	}
	return columns
}
