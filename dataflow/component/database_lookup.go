package component

var _ = declare[databaseLookup](Kind{
	Name: "database-lookup", Title: "Database Lookup", Group: Transformations, Page: "Lookup Table",
	Help:    "Adds fields to each record from the matching row of a database table. Keys match as in any lookup, whatever the database's collation and whatever the cache.",
	Aliases: []string{"vlookup", "DBJoin", "DBLookup", "DBJOIN"}, RecordLevel: true,
	Example: Example{
		Database: shopScript, Inputs: []string{"item,count\nnut,40\nnail,7\n"},
		Settings: "connection: sqlite:shop.db\ntable: items\nkeys:\n  - {field: item, table_field: name}\noutputs:\n  - {field: price}",
		Result:   "item,count,price\nnut,40,0.10\nnail,7,\n",
	},
})

type databaseLookup struct {
	onDatabase
	tableRows
	tableLookup
	lookupOptions
	lookupCache
}

func (d databaseLookup) summary() string { return d.Table }

func (d databaseLookup) prepare(b *Builder) {
	b.result.Tables["table"] = Stream{}
	if d.offerTables(b); d.Table == "" {
		return
	}
	if db, ok := d.database(b); ok {
		d.prepareTable(b, d.query(b, db))
	}
}

func (d databaseLookup) lower(b *Builder) {
	d.lookUp(b, d.rows(b, d.Keys, d.lookupOptions), d.tableLookup)
}
