package component

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// This file puts together streams and groups whose fields are matched by name.

// union hands on the records of several streams, with their fields matched by
// name. Fields of one name but another type stay apart.
func (b *Builder) union(streams []Stream) Stream {
	if len(streams) == 1 {
		return streams[0]
	}
	var layout column.Layout
	var op plan.Union
	var ports []plan.Port
	targets := make([][]int, len(streams))
	for i, s := range streams {
		for _, field := range s.Fields {
			at := layout.Index(field.Name)
			if at < 0 || layout[at].Type != field.Type || slices.Contains(targets[i], at) {
				at = len(layout)
				layout = append(layout, column.Field{Name: layout.UnusedName(field.Name), Type: field.Type})
				op.Types = append(op.Types, field.Type)
			}
			targets[i] = append(targets[i], at)
		}
	}
	for i, s := range streams {
		columns := slices.Repeat([]int{-1}, len(layout))
		for j, field := range s.Fields {
			columns[targets[i][j]] = field.Column
		}
		op.Columns, ports = append(op.Columns, columns), append(ports, s.Port)
	}
	return Stream{Port: b.Add(op, ports...).Port(0), Fields: fieldsFrom(0, layout)}
}

// commonLayout returns the fields of several named lists, matched by name, each in the type that holds them all.
func (b *Builder) commonLayout(setting string, names []string, lists [][]Field) column.Layout {
	var layout column.Layout
	var firstIn []string
	for i, fields := range lists {
		for _, field := range fields {
			at := layout.Index(field.Name)
			own := column.Field{Name: field.Name, Type: field.Type, Empty: field.Empty}
			switch {
			case at < 0:
				layout, firstIn = append(layout, own), append(firstIn, names[i])
			case own.Empty:
			case layout[at].Empty:
				layout[at], firstIn[at] = own, names[i]
			default:
				common, ok := column.ExactCommon(layout[at].Type, own.Type)
				if !ok && own.Type.Kind == layout[at].Type.Kind {
					b.Problem(setting, "%s is %s in %s, but %[2]s in %[4]s whose fields have other types; give one of them a layout", own.Name, own.Type.Kind.Phrase(), firstIn[at], names[i])
					continue
				} else if !ok {
					b.Problem(setting, "%s is %s in %s, but %s in %s; convert one of them first", own.Name, layout[at].Type.Kind.Phrase(), firstIn[at], own.Type.Kind.Phrase(), names[i])
					continue
				}
				layout[at].Type = common
			}
		}
	}
	return layout
}

// noticeNearNames tells of fields that are matched by name, and only just miss each other.
func (b *Builder) noticeNearNames(layout column.Layout) {
	for i, field := range layout {
		for _, other := range layout[:i] {
			if field.Name != other.Name && strings.EqualFold(strings.TrimSpace(field.Name), strings.TrimSpace(other.Name)) {
				b.Notice("", "%s and %s stay two fields; rename one if they are the same", column.Quote(other.Name), column.Quote(field.Name))
			}
		}
	}
}

// unite joins a stream for each input, with their fields in common types.
func (b *Builder) unite(streams []Stream, sourceField string) Stream {
	lists := make([][]Field, len(streams))
	for i, s := range streams {
		lists[i] = s.Fields
	}
	layout := b.commonLayout("from", b.ports.Inputs, lists)
	if layout.Index(sourceField) >= 0 {
		b.Problem("source_field", "an input has a field %s already", column.Quote(sourceField))
	}
	if b.Failed() {
		return streams[0]
	}
	for i, s := range streams {
		var formulas []plan.Formula
		for _, wanted := range layout {
			formula := plan.Formula{Field: wanted.Name, Value: expr.Null(wanted.Type)}
			if field, ok := s.Find(wanted.Name); ok {
				formula = as(field, wanted.Type)
			}
			formulas = append(formulas, formula)
		}
		if sourceField != "" {
			formulas = append(formulas, plan.Formula{Field: sourceField, Value: expr.Text(b.ports.Inputs[i])})
		}
		streams[i] = b.project(s, formulas...)
	}
	return b.union(streams)
}

// stack repeats each record once for each named group of its fields. It returns those fields, matched by name.
func (b *Builder) stack(s Stream, setting string, names []string, groups [][]Field) (Stream, []Field) {
	layout := b.commonLayout(setting, names, groups)
	if b.Failed() {
		return s, nil
	}
	var formulas []plan.Formula
	for _, field := range slices.Concat(groups...) {
		formulas = append(formulas, as(field, layout[layout.Index(field.Name)].Type))
	}
	s, converted := b.Compute(s, formulas...)
	op := plan.Stack{Types: layout.Types()}
	for _, group := range groups {
		columns := slices.Repeat([]int{-1}, len(layout))
		for _, field := range converted[:len(group)] {
			columns[layout.Index(field.Name)] = field.Column
		}
		op.Groups, converted = append(op.Groups, columns), converted[len(group):]
	}
	return b.appended(s, op, layout.Names()...)
}
