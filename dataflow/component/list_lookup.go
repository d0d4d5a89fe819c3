package component

import (
	"fmt"
	"slices"

	"sluice/dataflow/column"
)

var _ = declare[listLookup](Kind{
	Name: "list-lookup", Title: "List Lookup", Group: Transformations, Page: "Lookup List",
	Help:    "Adds fields to each record from a list that the flow itself holds.",
	Aliases: []string{"recode", "translate", "map values"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"name,country\nAna,Germany\nBo,Chile\n"},
		Settings: "keys: [country]\nlist:\n  - {source: Germany, value: DE}\n  - {source: France, value: FR}\noutputs:\n  - {name: code}\nassign: source",
		Result:   "name,country,code\nAna,Germany,DE\nBo,Chile,Chile\n",
	},
})

type listLookup struct {
	Keys    []FieldName  `key:"keys" label:"Fields to look up" required:"true" help:"Each row has a source value for each of them."`
	List    []listRow    `key:"list" label:"List" required:"true" fill:"keys" help:"One row for each source value."`
	Ranges  bool         `key:"ranges" label:"The last key is a range" help:"A row then matches from its source value up to its end, both included. An end that is left out is open."`
	Outputs []listOutput `key:"outputs" label:"Fields to add" help:"Each row has a destination value for each of them. Left out, there is one, the text Value. One named like an incoming field replaces it."`
	lookupOptions
}

type listRow struct {
	Source []string `key:"source" label:"Source value" help:"The value to find, or a list of one for each key."`
	UpTo   *string  `key:"up_to" label:"Up to" help:"The end of the last key's range."`
	Value  []string `key:"value" label:"Destination value" help:"The value to add, or a list of one for each output. Left out, it is null."`
}

type listOutput struct {
	Name  string   `key:"name" label:"Name" required:"true" help:"The field's name."`
	Type  typeName `key:"type" label:"Type" default:"text" help:"What the field holds."`
	Scale *int     `key:"scale" label:"Scale" when:"type=decimal" help:"The places of a decimal."`
}

func (l listLookup) summary() string { return fmt.Sprintf("%s in %d rows", names(l.Keys), len(l.List)) }

func (l listLookup) lower(b *Builder) {
	in := b.Input("")
	if len(l.Outputs) == 0 {
		l.Outputs = []listOutput{{Name: in.Layout().UnusedName("Value"), Type: "text"}}
	}
	// The table's own names only tie keys and outputs to its columns.
	var layout column.Layout
	var use tableLookup
	add := func(t column.Type) FieldName {
		layout = append(layout, column.Field{Name: fmt.Sprint("column ", len(layout)+1), Type: t})
		return FieldName(layout[len(layout)-1].Name)
	}
	for _, field := range in.Named(l.Keys) {
		t := field.Type
		if t.Kind == column.Decimal || l.Ranges && t.Kind == column.Integer {
			t = column.Decimal.Type()
		}
		use.Keys = append(use.Keys, lookupKey{Field: FieldName(field.Name), TableField: add(t)})
	}
	if end := add(layout[len(layout)-1].Type); l.Ranges {
		use.Keys[len(l.Keys)-1].To = end
	}
	for _, output := range l.Outputs {
		t, err := fieldType{Type: output.Type, Scale: output.Scale}.resolve()
		if err != nil {
			b.Problem("outputs", "%s: %v", output.Name, err)
		}
		use.Outputs = append(use.Outputs, lookupOutput{Field: add(t), As: output.Name})
	}
	if rows := l.rows(b); !b.Failed() {
		l.lookUp(b, b.table("list", layout, rows), use)
	}
}

func (l listLookup) rows(b *Builder) (rows [][]*string) {
	cells := func(row int, what string, values []string, count int) []*string {
		if len(values) > count || len(values) < count && what == "source" && (!l.Ranges || len(values) < count-1) {
			b.Problem("list", "row %d has %d %s values, not %d", row+1, len(values), what, count)
		}
		texts := make([]*string, count)
		for i := range min(count, len(values)) {
			texts[i] = &values[i]
		}
		return texts
	}
	for i, row := range l.List {
		if row.UpTo != nil && !l.Ranges {
			b.Problem("list", "row %d has up_to, which counts only with ranges: true", i+1)
		}
		rows = append(rows, slices.Concat(cells(i, "source", row.Source, len(l.Keys)), []*string{row.UpTo}, cells(i, "destination", row.Value, len(l.Outputs))))
	}
	return rows
}
