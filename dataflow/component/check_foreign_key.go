package component

import (
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[checkForeignKey](Kind{
	Name: "check-foreign-key", Title: "Check Foreign Key", Group: Transformations, Page: "Keys",
	Help:    "Passes every record on, with a default in place of a key that the table does not have. Such a record also goes to rejected, as it was.",
	Aliases: []string{"referential integrity", "orphans", "CheckForeignKey", "CHECK_FOREIGN_KEY"},
	Inputs:  []string{"records", "table"}, Outputs: []string{"rejected"},
	Example: Example{
		Inputs:   []string{"sale,shop\n1,7\n2,9\n", "id\n7\n8\n"},
		Settings: "keys:\n  - {field: shop, table_field: id, default: -1}",
		Result:   "sale,shop\n1,7\n2,-1\n",
	},
})

type checkForeignKey struct {
	Keys       []foreignKey `key:"keys" label:"Keys" required:"true" help:"The fields that must be in the table."`
	AllowNulls bool         `key:"allow_nulls" label:"A null key is valid" help:"Otherwise it counts as unknown."`
	matching
}

type foreignKey struct {
	Field      FieldName `key:"field" label:"Field" required:"true" help:"A field of the record."`
	TableField FieldName `key:"table_field" label:"Table field" input:"table" required:"true" help:"The table's field that must equal it."`
	Default    *string   `key:"default" label:"Default" help:"What an unknown key becomes. Left out, null."`
}

func (c checkForeignKey) summary() string {
	return listed(c.Keys, func(key foreignKey) string { return string(key.Field) })
}

func (c checkForeignKey) lower(b *Builder) {
	in, table := b.Input("records"), b.Input("table")
	var own, theirs []Field
	for _, key := range c.Keys {
		own, theirs = append(own, in.Field(key.Field)), append(theirs, table.Field(key.TableField))
	}
	p := c.pair(b, in, b.unmarked(Stream{Port: table.Port}), own, theirs)
	p.KeepLeft, p.Pick = true, plan.FirstMatch
	j := b.join(p)
	known := []*expr.Expr{j.matched}
	for _, field := range own {
		if c.AllowNulls {
			known = append(known, call("IsNull", field.Value()))
		}
	}
	s, valid := b.value(j.left, "", anyOf(known...))
	formulas := make([]plan.Formula, len(own))
	for i, field := range own {
		fallback := expr.Null(field.Type)
		if text := c.Keys[i].Default; text != nil {
			fallback = b.literal("keys", field.Type, *text)
		}
		formulas[i] = plan.Formula{Field: field.Name, Value: choose(valid.Value(), field.Value(), fallback)}
	}
	_, rejected := b.Split(s, valid.Value())
	out, keys := b.Compute(s, formulas...)
	b.Output("", out.With(keys...))
	b.Output("rejected", rejected)
}
