package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	mysqldriver "github.com/go-sql-driver/mysql"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

const (
	mysqlSchemas = `NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')`
	exactText    = " CHARACTER SET utf8mb4 COLLATE {exact}"
	// TIMESTAMP ends in 2038, so a new table's instants are in a DATETIME that says so.
	utcColumn = "DATETIME(6) COMMENT 'UTC'"
)

var mysql = dialect{
	dial: dialMySQL, explain: explainMySQL,
	quotes:        [2]string{"`", "`"},
	opaque:        lazy.Regexp("^(`[^`]*`|#.*|'(?:[^'\\\\]|\\\\(?s:.))*'|\"(?:[^\"\\\\]|\\\\(?s:.))*\")"),
	mark:          func(_ int, a arg) string { return a.cast("?", 65) },
	mostArguments: 65535,
	types: map[string]Column{
		"tinyint(1)": {Type: column.Boolean.Type(), exact: true, wider: true}, "tinyint": anInteger(8), "mediumint": anInteger(24), "year": anInteger(16).refusing(isNoYear), "float": aSingle,
		"tinytext": aText, "mediumtext": aText, "longtext": aText, "tinyblob": aBinary, "mediumblob": aBinary, "longblob": aBinary, "geometry": aBinary,
		"time": aTime.inStepsOf(column.Second), "datetime": aDateTime.inStepsOf(column.Second), "timestamp": aDateTime.inStepsOf(column.Second),
		"bit": aBinary, "bit(1)": {Type: column.Boolean.Type(), selected: "%s + 0", wider: true}, "bits": {Type: column.Integer.Type(), selected: "%s + 0"},
		strings.ToLower(utcColumn): {Type: column.Instant.Type(), inUTC: true},
	},
	creates: map[column.Kind]string{
		column.Text: "LONGTEXT" + exactText, column.Boolean: "TINYINT(1)", column.DateTime: "DATETIME(6)", column.Instant: utcColumn, column.Binary: "LONGBLOB",
	},
	anyDecimal: "DECIMAL(65,27)", keyText: "VARCHAR(255)" + exactText, lacksInstants: true,
	taking: takingTinyNumbers, fillsNull: func(c Column) bool { return strings.HasPrefix(c.Declared, "timestamp") },
	exactText: "SELECT min(collation_name) FROM information_schema.collations WHERE collation_name IN ('utf8mb4_0900_bin', 'utf8mb4_nopad_bin')",
	// Under REPEATABLE READ it could not see a table that was made after it began.
	begin: []string{"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", "SET autocommit = 0", "BEGIN"},
	// The session's setting also holds after a procedure's COMMIT.
	beginReading: []string{"SET SESSION TRANSACTION READ ONLY", "BEGIN"}, lastCheck: executing("DO 1"),
	shield: []string{"ROLLBACK", "XA START '{id}'"}, showWarnings: "SHOW WARNINGS",
	savepoint: "SAVEPOINT sluice", backToPoint: "ROLLBACK TO SAVEPOINT sluice", endPoint: "RELEASE SAVEPOINT sluice",
	alone: lazy.Regexp(`^(ALTER|ANALYZE|CACHE|CHANGE|CHECK|FLUSH|GRANT|INSTALL|LOAD INDEX|LOCK|OPTIMIZE|RENAME|REPAIR|RESET|REVOKE|SET (PASSWORD|AUTOCOMMIT)|START|STOP|TRUNCATE|UNINSTALL|UNLOCK|CREATE|DROP)\b`),
	// TRUNCATE would commit, and rows that are only deleted slow every later batch.
	restage: []string{"DROP TEMPORARY TABLE IF EXISTS {stage}", "CREATE TEMPORARY TABLE {stage} (INDEX ({index})) AS {select}"},
	update:  "UPDATE {table} t JOIN {stage} s ON {match} SET {t.set}", delete: "DELETE t FROM {table} t JOIN {stage} s ON {match}",
	binary: "CAST(CONVERT(%s USING utf8mb4) AS BINARY)", same: "%s <=> %s", noFullJoin: true, joinsByIndex: true,
	catalog: catalogQueries{
		tables: `SELECT table_schema, table_name, CASE WHEN table_type LIKE '%VIEW' THEN 'view' WHEN e.transactions = 'YES' THEN 'table' ELSE '` + withoutRollback + `' END, table_schema <=> database()
			FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine WHERE table_type <> 'SEQUENCE' AND table_schema ` + mysqlSchemas + `
			UNION ALL SELECT schema_name, NULL, NULL, NULL FROM information_schema.schemata`,
		columns: `SELECT table_schema AS s, table_name AS t, ordinal_position AS n, column_name, 
				CASE WHEN column_type = 'datetime(6)' AND column_comment = 'UTC' THEN 'DATETIME(6) COMMENT ''UTC'''
				WHEN data_type = 'bit' AND numeric_precision > 1 THEN concat('bits(', numeric_precision, ')') ELSE column_type END AS y,
			is_nullable = 'YES' AS e, nullif(column_default, 'NULL') AS d, extra RLIKE '(VIRTUAL|STORED) GENERATED' AS g FROM information_schema.columns WHERE table_schema ` + mysqlSchemas,
		keys: `SELECT table_schema AS s, table_name AS t, ordinal_position AS n, constraint_name AS k,
			CASE WHEN referenced_table_name IS NOT NULL THEN 'foreign' WHEN constraint_name = 'PRIMARY' THEN 'primary' ELSE 'unique' END AS y, column_name, referenced_table_name, referenced_column_name
			FROM information_schema.key_column_usage WHERE table_schema ` + mysqlSchemas,
	},
	nextValues: "SELECT NEXT VALUE FOR {name} FROM seq_1_to_{count}",
	sequences:  `SELECT table_schema, table_name, 'sequence', table_schema <=> database() FROM information_schema.tables WHERE table_type = 'SEQUENCE'`,
	version:    "SELECT concat(IF(version() LIKE '%MariaDB%', '', 'MySQL '), version())",
}

// The codes of the warnings that are as bad as errors.
const (
	notRolledBack = "1196"
	takenForZero  = "1292"
)

// takingTinyNumbers lets a TINYINT(1) take any number that fits, and not only a boolean.
func takingTinyNumbers(c Column, t column.Type) Column {
	if c.Declared != "tinyint(1)" || t.Kind == column.Boolean || t.Kind == column.Text {
		return c
	}
	number := anInteger(8)
	number.Name, number.Declared = c.Name, "tinyint"
	return number
}

// isNoYear refuses what YEAR would take for one of two digits.
func isNoYear(v *column.Vector, i int) string {
	if v.Values[i] > 0 && v.Values[i] < 1901 {
		return "is out of range"
	}
	return ""
}

func explainMySQL(err error) (string, verdict) {
	e, is := errors.AsType[*mysqldriver.MySQLError](err)
	switch {
	case !is:
		return "", unanswered
	case slices.Contains([]uint16{1267, 1270, 1271, 3988}, e.Number):
		return e.Message, badText
	case string(e.SQLState[:2]) == "28":
		return e.Message, badPassword
	case slices.Contains([]string{"22", "23", "44", "45"}, string(e.SQLState[:2])), slices.Contains([]uint16{1265, 1364, 1366, 3819}, e.Number):
		return atRow().ReplaceAllString(e.Message, ""), badRecord
	}
	return e.Message, failed
}

var atRow = lazy.Regexp(` at row \d+$`)

func dialMySQL(ctx context.Context, db DB, password string, _ mode) (_ link, err error) {
	config := mysqldriver.NewConfig()
	config.Net, config.Addr, config.User, config.Passwd, config.DBName = "tcp", db.HostPort(), db.User, password, db.Path
	config.Logger, config.MaxAllowedPacket = &mysqldriver.NopLogger{}, 0 // as the server has it
	if config.TLS, err = db.TLSConfig(); err != nil {
		return nil, err
	}
	connector, err := mysqldriver.NewConnector(config)
	if err != nil {
		return nil, err
	}
	l, err := newSQLLink(ctx, db.dialect, connector, habits{
		bind: bindMySQL, rowsAtOnce: 500, noRows: "SET sql_select_limit = 0", allRows: "SET sql_select_limit = DEFAULT",
	}, // Without the first mode values would be cut to fit, and without the second a key of 0 would become the next number.
		"SET net_write_timeout = 86400, sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')")
	if err != nil {
		return nil, err
	}
	var id int64
	if err := l.conn.QueryRowContext(ctx, "SELECT connection_id()").Scan(&id); err != nil {
		l.Close()
		return nil, err
	}
	l.stop = func() { // the driver only hangs up, which a busy server does not notice
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		other := sql.OpenDB(connector)
		defer other.Close()
		_, _ = other.ExecContext(ctx, fmt.Sprint("KILL ", id)) // it may have ended
	}
	return l, nil
}

func bindMySQL(_ *Column, v *column.Vector, i int) any {
	if v.Type.Kind == column.Instant {
		return column.GoTime(column.Instant, v.Values[i]).Format("2006-01-02 15:04:05.999999")
	}
	return nil
}
