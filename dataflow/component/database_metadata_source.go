package component

import (
	"strings"

	"sluice/dataflow/connect/database"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

var _ = declare[databaseMetadataSource](Kind{
	Name: "database-metadata-source", Title: "Database Metadata Source", Group: Sources, Page: "Metadata",
	Help:    "Gives a record for each table, column or key column of a database, by schema and table.",
	Aliases: []string{"catalog", "schema", "data dictionary", "information_schema", "ADO.Net Metadata Collections", "AnalyzeDB"},
	Example: Example{
		Database: shopScript,
		Settings: "connection: sqlite:shop.db\nlayout:\n  - {name: table}\n  - {name: column}\n  - {name: declared_type}\n  - {name: type}",
		Result:   "table,column,declared_type,type\nitems,id,INTEGER,integer\nitems,name,VARCHAR(20),text\nitems,price,\"DECIMAL(8,2)\",decimal(2)\n",
	},
})

type databaseMetadataSource struct {
	onDatabase
	List   listing `key:"list" label:"List" default:"columns" help:"Keys are the primary, unique and foreign ones, with a record for each of their columns."`
	Tables string  `key:"tables" label:"Of the tables" default:"*" help:"In any letter case, with * for any characters and ? for one: sales.*."`
}

type listing database.Listing

func (listing) Choices() []Choice {
	return choices("tables", "Tables and views", "columns", "Columns", "keys", "Keys")
}

func (d databaseMetadataSource) summary() string {
	return string(d.List) + " of " + d.Connection.String()
}

func (d databaseMetadataSource) lower(b *Builder) {
	db, ok := d.database(b)
	if !ok {
		return
	}
	if _, err := inquire(b, db.Connection, "tables", db.Tables); err != nil && b.changesBefore(db.System()) == nil {
		b.unreachable("connection", err)
	}
	flat := strings.NewReplacer("/", "\x00") // a name is no path
	list, matches := database.Listing(d.List), format.Matcher(flat.Replace(d.Tables))
	source := db.Metadata(list, func(schema, table string) bool {
		return matches(flat.Replace(table)) || strings.Contains(d.Tables, ".") && matches(flat.Replace(schema+"."+table))
	})
	b.Output("", b.fetch(source, list.Layout(), useOf(db, "the "+string(list), plan.Reads)))
}
