package component

var _ = declare[databaseSource](Kind{
	Name: "database-source", Title: "Database Table Source", Group: Sources, Page: "Table",
	Help:    "Reads a table or a view, in the order of its primary key. The rows stream from a transaction that can change nothing.",
	Aliases: []string{"table", "sqlite", "postgresql", "mysql", "mariadb", "sql server", "oracle", "DBInputTable", "DBUnload", "DB_INPUT_TABLE", "MYSQL_DATA_READER", "ORACLE_DATA_READER"},
	Example: Example{
		Database: shopScript,
		Settings: "connection: sqlite:shop.db\ntable: items\nwhere: price < 1",
		Result:   "id,name,price\n1,bolt,0.30\n2,nut,0.10\n",
	},
})

type databaseSource struct {
	onDatabase
	tableRows
}

func (d databaseSource) summary() string    { return d.Table }
func (d databaseSource) prepare(b *Builder) { d.offerTables(b) }

func (d databaseSource) lower(b *Builder) {
	if db, ok := d.database(b); ok {
		b.readQuery(d.query(b, db))
	}
}
