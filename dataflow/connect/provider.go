package connect

// A Family is the systems that the same kinds of object can use.
type Family string

// The families.
const (
	Database   Family = "database"
	Directory  Family = "directory"
	Queue      Family = "queue"
	FileServer Family = "file server"
)

// A Provider is one kind of system.
type Provider struct {
	Scheme, Title string
	Family        Family
	// Port is the usual one. A provider without one is a file on this machine.
	Port int
	// PathTitle says what follows the host in its addresses.
	PathTitle string
	// Wrapped says that TLS starts before the protocol does, so it cannot be left out.
	Wrapped bool
}

// Providers lists them all.
var Providers = []Provider{
	{Scheme: "sqlite", Title: "SQLite", Family: Database, PathTitle: "File"},
	{Scheme: "postgres", Title: "PostgreSQL", Family: Database, Port: 5432, PathTitle: "Database"},
	{Scheme: "mysql", Title: "MySQL or MariaDB", Family: Database, Port: 3306, PathTitle: "Database"},
	{Scheme: "sqlserver", Title: "SQL Server", Family: Database, Port: 1433, PathTitle: "Database"},
	{Scheme: "oracle", Title: "Oracle", Family: Database, Port: 1521, PathTitle: "Service"},
	{Scheme: "ldap", Title: "LDAP", Family: Directory, Port: 389},
	{Scheme: "ldaps", Title: "LDAP over TLS", Family: Directory, Port: 636, Wrapped: true},
	{Scheme: "amqp", Title: "AMQP", Family: Queue, Port: 5672, PathTitle: "Virtual host"},
	{Scheme: "amqps", Title: "AMQP over TLS", Family: Queue, Port: 5671, PathTitle: "Virtual host", Wrapped: true},
	{Scheme: "sftp", Title: "SFTP", Family: FileServer, Port: 22},
	{Scheme: "ftp", Title: "FTP", Family: FileServer, Port: 21},
}

var otherSchemes = map[string]string{"postgresql": "postgres", "mariadb": "mysql", "mssql": "sqlserver", "sqlite3": "sqlite"}

// IsLocal reports whether the system is a file on this machine.
func (p Provider) IsLocal() bool { return p.Port == 0 }
