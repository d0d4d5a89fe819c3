package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[expression](Kind{
	Name: "expression", Title: "Expression", Group: Transformations, Page: "Expressions",
	Help:    "Computes fields from each record. A field named like an incoming one replaces it in place, and the others come last. Variables are computed first, and are not handed on. Each expression can use the rows above it.",
	Aliases: []string{"formula", "calculate", "compute", "Reformat"}, RecordLevel: true,
	Example: Example{
		Inputs: []string{"item,price,quantity\nbolt,0.25,40\nnut,0.10,7\n"},
		Settings: `fields:
  - {name: net, expression: price * quantity, variable: true}
  - {name: item, expression: Upper(item)}
  - {name: gross, expression: "Round(net * 1.19, 2)"}`,
		Result: "item,price,quantity,gross\nBOLT,0.25,40,11.90\nNUT,0.10,7,0.83\n",
	},
})

type expression struct {
	Fields []formula `key:"fields" label:"Fields to compute" required:"true" help:"One row for each field or variable."`
	textOrder
}

type formula struct {
	Name       string     `key:"name" label:"Name" required:"true" defines:"true" help:"The name of the field or variable."`
	Expression Expression `key:"expression" label:"Expression" required:"true" help:"Its value."`
	Variable   bool       `key:"variable" label:"Variable" help:"Computed first, for the other expressions to use, and not handed on."`
}

func (e expression) summary() string {
	return listed(e.Fields, func(f formula) string { return f.Name })
}

func (e expression) lower(b *Builder) {
	in := b.Input("")
	scope := e.scope(b, in)
	var formulas []plan.Formula
	position := map[string]int{}
	next := len(in.Port.Types())
	for _, variables := range []bool{true, false} {
		for _, row := range e.Fields {
			if row.Variable != variables {
				continue
			}
			if _, twice := position[row.Name]; twice {
				b.Problem("fields", "two rows are named %s", column.Quote(row.Name))
			}
			value := b.Compile(row.Expression, scope)
			if !b.Failed() {
				value = typed(value)
			}
			position[row.Name] = len(formulas)
			formulas = append(formulas, plan.Formula{Field: row.Name, Value: value})
			if _, isColumn := value.AsColumn(); !isColumn {
				value = expr.Column(next, value.Type)
				next++
			}
			scope.Fields = append(scope.Fields, expr.Field{Name: row.Name, Value: value})
		}
	}
	out, computed := b.Compute(in, formulas...)
	for _, row := range e.Fields {
		if !row.Variable {
			out = out.With(computed[position[row.Name]])
		}
	}
	b.Output("", out)
}
