package component

import (
	"fmt"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// This file makes records of the values that settings list.

// table makes a stream of values that settings hold as text, row by row. A nil text is null.
func (b *Builder) table(setting string, layout column.Layout, rows [][]*string) Stream {
	op := plan.Values{Columns: make([]*column.Vector, len(layout))}
	for c, field := range layout {
		a := new(column.Arena)
		texts := a.Vector(column.Text.Type(), len(rows))
		for i, row := range rows {
			if row[c] == nil {
				texts.SetNull(i)
			} else {
				texts.SetText(i, []byte(*row[c]))
			}
		}
		op.Columns[c] = column.Conversion{To: field.Type}.Apply(a, texts, func(row int, _, cause string) {
			b.Problem(setting, "row %d: %s", row+1, cause)
		})
	}
	return Stream{Port: b.Add(op).Port(0), Fields: fieldsFrom(0, layout)}
}

// requireDistinct reports a value that stands twice in the first column of a table.
func (m matching) requireDistinct(b *Builder, setting string, table Stream) {
	values := table.Port.Node.Op.(plan.Values).Columns[0]
	folded := m.folded(table.Fields[0].Value()).Evaluator().Eval(new(column.Arena), &column.Batch{Len: values.Len(), Columns: []*column.Vector{values}}, nil)
	seen := map[string]bool{}
	for i := range values.Len() {
		key := fmt.Sprint(folded.IsNull(i), folded.String(i))
		if seen[key] && !b.Failed() {
			b.Problem(setting, "%s is listed twice", column.Quote(values.String(i)))
		}
		seen[key] = true
	}
}

// positionIn gives each record the number, from 1, of the listed value that a field has, or null.
func (m matching) positionIn(b *Builder, s Stream, field Field, setting string, values []string) (Stream, Field) {
	rows := make([][]*string, len(values))
	for i := range values {
		rows[i] = []*string{&values[i]}
	}
	list := b.table(setting, column.Layout{field.Field}, rows)
	m.requireDistinct(b, setting, list)
	list, position := b.number(list, plan.RowNumber)
	p := m.pair(b, s, Stream{Port: list.Port, Fields: []Field{position}}, []Field{field}, list.Fields)
	p.KeepLeft = true
	j := b.join(p)
	return j.left, j.right.Fields[0]
}
