package component

import (
	"sluice/dataflow"
	"sluice/dataflow/plan"
)

var _ = declare[variables](Kind{
	Name: "variables", Title: "Variables", Group: Transformations, Page: "Variables",
	Help:    "Gives every record some typed, named values. A run sets one as it sets a parameter: -p NAME=VALUE, or -p OBJECT.NAME=VALUE where several have that name.",
	Aliases: []string{"constants", "settings"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"item\nbolt\n"},
		Settings: "variables:\n  - {name: rate, type: decimal, scale: 2, value: 0.2}\n  - {name: list, value: Sales}",
		Result:   "item,rate,list\nbolt,0.20,Sales\n",
	},
})

type variables struct {
	Variables []variable `key:"variables" label:"Variables" required:"true" help:"Each becomes a field, with _2 behind a name that is taken."`
}

type variable struct {
	Name  string  `key:"name" label:"Name" required:"true" help:"The variable's name."`
	Value *string `key:"value" label:"Value" help:"Its value, unless a run sets another. Left out, it is null."`
	fieldType
}

// VariablesOf lists the variables that an object has.
func VariablesOf(object *dataflow.Object) (names []string) {
	if object.Kind == "variables" {
		for _, row := range object.Settings.Get("variables").Items {
			names = append(names, row.Get("name").Text)
		}
	}
	return names
}

func (v variables) summary() string {
	return listed(v.Variables, func(row variable) string { return row.Name })
}

func (v variables) lower(b *Builder) {
	formulas := make([]plan.Formula, len(v.Variables))
	for i, row := range v.Variables {
		if given, ok := b.env.Variables[b.object.Name+"."+row.Name]; ok {
			row.Value = &given
		}
		value, err := row.literal(row.Value)
		if err != nil {
			b.Problem("variables", "%s: %v", row.Name, err)
		}
		formulas[i] = plan.Formula{Field: row.Name, Value: value}
	}
	out, fields := b.Compute(b.Input(""), formulas...)
	b.distinctNames(fields)
	b.Output("", out.Adding(fields...))
}
