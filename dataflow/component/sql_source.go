package component

import "sluice/dataflow/connect/database"

var _ = declare[sqlSource](Kind{
	Name: "sql-source", Title: "SQL Query Source", Group: Sources, Page: "Query",
	Help:    "Reads the result of a query or of a stored procedure. The rows stream from a transaction that can change nothing.",
	Aliases: []string{"select", "stored procedure", "database query"},
	Example: Example{
		Database: shopScript,
		Settings: "connection: sqlite:shop.db\nquery: SELECT count(*) AS items, max(name) AS last FROM items",
		Result:   "items,last\n3,nut\n",
	},
})

type sqlSource struct {
	onDatabase
	Query Code `key:"query" label:"Query" required:"true" help:"A SELECT or a CALL in the database's SQL. A parameter in it is bound as a value: country = ${country}. Without ORDER BY the database chooses the order."`
}

func (s sqlSource) summary() string { return firstLine(s.Query) }

func (s sqlSource) lower(b *Builder) {
	if db, ok := s.database(b); ok {
		b.readQuery(database.Query{DB: db, Statement: sql(b, "query", s.Query, false, db.Select)})
	}
}
