package component

var _ = declare[lookup](Kind{
	Name: "lookup", Title: "Lookup", Group: Transformations, Page: "Lookup",
	Help:    "Adds fields to each record from the row of a table that matches its keys. The table is the second input, and a key may be a range.",
	Aliases: []string{"vlookup", "xlookup", "LookupJoin", "RangeLookup", "LookupTableReaderWriter", "LOOKUP_JOIN", "LOOKUP_TABLE_READER_WRITER"},
	Inputs:  []string{"records", "table"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"parcel,weight\nA,0.5\nB,2\nC,40\n", "from,below,price\n0,2,4.50\n2,30,9.00\n"},
		Settings: "keys:\n  - {field: weight, table_field: from, to: below, bounds: from}\noutputs:\n  - {field: price}",
		Result:   "parcel,weight,price\nA,0.5,4.50\nB,2.0,9.00\nC,40.0,\n",
	},
})

type lookup struct {
	tableLookup
	lookupOptions
}

func (l lookup) lower(b *Builder) { l.lookUp(b, b.Input("table"), l.tableLookup) }
