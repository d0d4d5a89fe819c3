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
			visit(Below(parent.Name, field.Name), field.Value())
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

// Below is the path of a field within a member or a collection.
func Below(path, name string) string { return strings.TrimPrefix(path+"/", "/") + name }

// offerNested lets settings name a stream's members and collections by their paths, with the
// input "nested", and the fields that are seen from within each, with its path as the input.
func (b *Builder) offerNested(s Stream) {
	nested := Stream{Port: s.Port}
	var visit func(path string, own column.Layout, above []Field)
	visit = func(path string, own column.Layout, above []Field) {
		seen := Stream{Port: s.Port, Fields: fieldsFrom(0, own)}
		for _, field := range above {
			if own.Index(field.Name) < 0 {
				seen.Fields = append(seen.Fields, field)
			}
		}
		if path != "" && !slices.Contains(b.ports.Inputs, path) {
			b.result.Tables[path] = seen
		}
		for _, field := range own {
			if field.Type.Kind.IsNested() {
				nested.Fields = append(nested.Fields, Field{Field: column.Field{Name: Below(path, field.Name), Type: field.Type}})
				visit(Below(path, field.Name), field.Type.Fields(), seen.Fields)
			}
		}
	}
	visit("", s.Layout(), nil)
	b.result.Tables["nested"] = nested
}
