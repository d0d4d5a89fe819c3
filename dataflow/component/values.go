package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A namedValue is a field that is yet to be computed. Its type is that of Value.
type namedValue struct {
	column.Field
	Value *expr.Expr
}

// plain drops what says how the field was read, which says nothing of how to write it.
func (n namedValue) plain() namedValue {
	n.Type = n.Value.Type
	n.Field = n.Plain()
	n.Value = expr.Convert(n.Value, column.Conversion{To: n.Type})
	return n
}

// values are the fields of a record, a member or an item.
type values []namedValue

func valuesIn(member *expr.Expr) values {
	out := make(values, len(member.Type.Fields()))
	for i, field := range member.Type.Fields() {
		out[i] = namedValue{field, expr.FieldOf(member, i)}
	}
	return out
}

func (v values) index(name string) int {
	return slices.IndexFunc(v, func(f namedValue) bool { return f.Name == name })
}

func (v values) plus(name string, value *expr.Expr) values {
	return append(v, namedValue{column.Field{Name: name}, value})
}

// with replaces the field of that name, or adds one.
func (v values) with(name string, value *expr.Expr) values {
	i := v.index(name)
	if i < 0 {
		return v.plus(name, value)
	}
	v[i].Value, v[i].Empty = value, false
	return v
}

func (v values) layout() column.Layout {
	layout := make(column.Layout, len(v))
	for i, field := range v {
		layout[i] = field.Field
		layout[i].Type = field.Value.Type
	}
	return layout
}

func (v values) scope() []expr.Field {
	fields := make([]expr.Field, len(v))
	for i, field := range v {
		fields[i] = expr.Field{Name: field.Name, Value: field.Value}
	}
	return fields
}

func (v values) member(b *Builder) *expr.Expr {
	b.distinctNames(fieldsFrom(0, v.layout()))
	parts := make([]*expr.Expr, len(v))
	for i, field := range v {
		parts[i] = field.Value
	}
	return expr.Member(v.layout(), parts)
}

// projectValues returns a stream of exactly those fields.
func (b *Builder) projectValues(s Stream, v values) Stream {
	formulas := make([]plan.Formula, len(v))
	for i, field := range v {
		formulas[i] = plan.Formula{Field: field.Name, Value: field.Value}
	}
	s = b.project(s, formulas...)
	for i, field := range v.layout() {
		s.Fields[i].Field = field
	}
	return s
}

// values lists the stream's fields.
func (s Stream) values() values {
	out := make(values, len(s.Fields))
	for i, field := range s.Fields {
		out[i] = namedValue{field.Field, field.Value()}
	}
	return out
}
