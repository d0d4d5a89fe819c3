package component

import (
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[union](Kind{
	Name: "union", Title: "Union", Group: Transformations, Page: "Inputs",
	Help:      "Hands on all records of its first input, then of the second, and so on. Fields are matched by name, and one that an input lacks is null, or its default in the layout.",
	Aliases:   []string{"append", "stack", "Concatenate", "SimpleGather", "SIMPLE_GATHER"},
	MorePorts: severalInputsHelp, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"name,city\nAna,Lyon\n", "name,phone\nBo,555-0100\n"},
		Settings: "source_field: list",
		Result:   "name,city,phone,list\nAna,Lyon,,input-1\nBo,,555-0100,input-2\n",
	},
})

type union struct {
	severalInputs
	SourceField string `key:"source_field" label:"Add the input's name as" help:"The name of a last field that tells which input a record came from."`
}

func (u union) summary() string { return "all records, fields by name" }

func (u union) lower(b *Builder) {
	streams := make([]Stream, len(b.ports.Inputs))
	for i, name := range b.ports.Inputs {
		streams[i] = b.Input(name)
	}
	out := b.unite(streams, u.SourceField)
	b.noticeNearNames(out.Layout())
	b.Output("", out)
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
