package component

// This file has the ways into a stream's members and collections.

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A Collection is an output with a record for each item of a collection in another output.
type Collection struct {
	// Name is the path to it, such as Orders/Details, behind the name of that output.
	Name string
	// Parent names the output, or the collection, that it stands in.
	Parent string
	// Stream has the item's fields. Above has those of the parent at the same port, then of its parent, and so on.
	Stream
	Above [][]Field
}

// collectionsIn lists the collections of an output at any depth, each before those in it.
func (b *Builder) collectionsIn(parent Collection) (all []Collection) {
	var visit func(name string, value *expr.Expr)
	visit = func(name string, value *expr.Expr) {
		switch value.Type.Kind {
		case column.Member:
			for _, field := range expr.FieldsOf(value) {
				visit(name+"/"+field.Name, field.Value)
			}
		case column.Collection:
			s, field := b.value(parent.Stream, "", value)
			items := Stream{Port: b.Add(plan.Unnest{Column: field.Column}, s.Port).Port(0), Fields: fieldsFrom(len(s.Port.Types()), value.Type.Fields())}
			c := Collection{name, parent.Name, items, slices.Concat([][]Field{parent.Fields}, parent.Above)}
			all = append(append(all, c), b.collectionsIn(c)...)
		}
	}
	for _, field := range parent.Fields {
		if field.Type.Kind.IsNested() {
			visit(strings.TrimPrefix(parent.Name+"/", "/")+field.Name, field.Value())
		}
	}
	return all
}

// MemberFields lists the fields within a layout's members, under names such as Address.City.
func MemberFields(layout column.Layout) column.Layout {
	var found column.Layout
	for _, formula := range memberFormulas(fieldsFrom(0, layout)) {
		found = append(found, column.Field{Name: formula.Field, Type: formula.Value.Type})
	}
	return found
}

func memberFormulas(fields []Field) (formulas []plan.Formula) {
	var visit func(name string, value *expr.Expr)
	visit = func(name string, member *expr.Expr) {
		if member.Type.Kind != column.Member {
			return
		}
		for _, field := range expr.FieldsOf(member) {
			formulas = append(formulas, plan.Formula{Field: name + "." + field.Name, Value: field.Value})
			visit(name+"."+field.Name, field.Value)
		}
	}
	for _, field := range fields {
		if field.Type.Kind == column.Member {
			visit(field.Name, field.Value())
		}
	}
	return formulas
}

// WithMembers returns a stream in which Find also finds MemberFields. Only those that are read are computed.
func (s Stream) WithMembers() Stream {
	formulas := memberFormulas(s.Fields)
	if formulas == nil {
		return s
	}
	s.within = make([]Field, len(formulas))
	for i, formula := range formulas {
		s.within[i] = Field{column.Field{Name: formula.Field, Type: formula.Value.Type}, len(s.Port.Types()) + i}
	}
	s.Port = plan.New(plan.Compute{Formulas: formulas}, s.Port).Port(0)
	return s
}

// memberOf makes one value of a stream's fields.
func memberOf(fields []Field) *expr.Expr {
	values := make([]*expr.Expr, len(fields))
	for i, field := range fields {
		values[i] = field.Value()
	}
	return expr.Member(Stream{Fields: fields}.Layout(), values)
}
