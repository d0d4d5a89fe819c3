package component

import "sluice/dataflow/plan"

var _ = declare[constant](Kind{
	Name: "constant", Title: "Constant Value", Group: Transformations, Page: "Value",
	Help:    "Gives every record one value, as the field Value. It works in line, or beside a link, where a map picks the field.",
	Aliases: []string{"literal", "fixed value"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"item\nbolt\nnut\n"},
		Settings: "value: Hardware",
		Result:   "item,Value\nbolt,Hardware\nnut,Hardware\n",
	},
})

type constant struct {
	Value *string `key:"value" label:"Value" help:"The value. Without one it is null."`
	fieldType
}

func (c constant) summary() string {
	if c.Value == nil {
		return "null"
	}
	return *c.Value
}

func (c constant) lower(b *Builder) {
	value, err := c.literal(c.Value)
	b.refuse("value", err)
	out, fields := b.Compute(b.Input(""), plan.Formula{Field: "Value", Value: value})
	b.Output("", out.Adding(fields...))
}
