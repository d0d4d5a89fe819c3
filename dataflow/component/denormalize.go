package component

import (
	"sluice/dataflow"
	"sluice/dataflow/plan"
)

var _ = declare[denormalize](Kind{
	Name: "denormalize", Title: "Denormalize", Group: Transformations, Page: "Many to One",
	Help:      "Makes one record of all that have the same keys. The value of a driver field says which output fields each record fills. A second record for the same fields is a record error, and so is a driver value that is not listed.",
	Aliases:   []string{"many to one", "rows to columns", "Denormalizer"},
	MorePorts: "Each driver value is a mapping group, which a `map` entry names as its `port`.",
	Example: Example{
		Inputs:   []string{"payer,tax,amount\nAna,city,10\nAna,state,20\nBo,state,5\n"},
		Settings: "keys: [payer]\ndriver: tax\nvalues: [city, state]\nmap:\n  - {port: state, to: state_tax, field: amount}",
		Result:   "payer,city,state_tax\nAna,10,20\nBo,,5\n",
	},
})

type denormalize struct {
	Keys   []FieldName `key:"keys" label:"Key fields" required:"true" help:"Records with equal values in these fields become one."`
	Driver FieldName   `key:"driver" label:"Driver field" required:"true" help:"Its value picks a record's mapping group."`
	Values []string    `key:"values" label:"Driver values" required:"true" fill:"driver" help:"Each is a mapping group. One that nothing is mapped to takes all other fields, named after the value, or value_field if there are several."`
	grouping
}

func (d denormalize) summary() string { return string(d.Driver) + " by " + names(d.Keys) }

func (d denormalize) ports(p *Ports, _ *dataflow.Object, _ *Environment) {
	for _, value := range d.Values {
		if value != "" {
			p.Groups = append(p.Groups, value)
		}
	}
}

func (d denormalize) lower(b *Builder) {
	in := b.Input("")
	keyFields, driver := in.Named(d.Keys), in.Field(d.Driver)
	s, keys := d.group(b, in, keyFields)
	s, position := d.positionIn(b, s, driver, "values", d.Values)
	s = b.mark(s, call("IsNull", position.Value()), fault, driver.Name, "%s is not among the driver values", []Field{driver})
	s, rank := b.rank(s, append([]int{position.Column}, keys...))
	s = b.mark(s, allOf(isNotNull(position.Value()), call(">", rank, integer(1))), fault, driver.Name,
		"%s occurs again for the key %s; sum the records up first, or use a pivot", []Field{driver}, keyFields)

	op := plan.Aggregate{Keys: keys, Measures: firsts(keyFields)}
	others := in.Without(append([]FieldName{d.Driver}, d.Keys...)...)
	for i, value := range d.Values {
		fields := b.Input(value).Fields
		if value == "" || len(fields) == 0 {
			fields = spreadNames(others, value)
		}
		for _, measure := range firsts(fields) {
			measure.Where = plan.Selector{Column: position.Column, Is: i + 1}
			op.Measures = append(op.Measures, measure)
		}
	}
	b.Output("", b.aggregate(s, op))
}

// spreadNames names the columns that some fields make for one value.
func spreadNames(fields []Field, value string) []Field {
	named := make([]Field, len(fields))
	for i, field := range fields {
		if named[i] = field.Named(value + "_" + field.Name); len(fields) == 1 && value != "" {
			named[i].Name = value
		}
	}
	return named
}
