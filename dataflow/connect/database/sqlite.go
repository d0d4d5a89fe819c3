package database

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"modernc.org/libc"
	sqlitedriver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/lazy"
	"sluice/dataflow/staged"
)

// wideDecimal is the type of the columns that Sluice makes, which alone may hold a decimal as a blob; see bindSQLite.
const wideDecimal = "WIDE DECIMAL"

var sqlite = dialect{
	dial: dialSQLite, explain: explainSQLite,
	opaque: lazy.Regexp("^(`[^`]*`|\\[[^\\]]*\\])"),
	mark:   func(int, arg) string { return "?" }, among: "(%s) IN (SELECT * FROM (VALUES %s))",
	mostArguments: 32766,
	types: map[string]Column{
		"tinyint": anInteger(64), "mediumint": anInteger(64), "int2": anInteger(64), "int8": anInteger(64), "ntext": aText, strings.ToLower(wideDecimal): aDecimal,
		"decimal": aDecimal.refusing(isBeyondFloat), "numeric": aDecimal.refusing(isBeyondFloat), "varchar2": aText,
	},
	creates: map[column.Kind]string{column.Decimal: wideDecimal, column.Integer: "INTEGER", column.Float: "REAL", column.Time: "TIME", column.DateTime: "DATETIME", column.Instant: "TIMESTAMPTZ"},
	untyped: true, settle: (*session).settleTypes, adjust: withoutLimits, taking: takingLoosely, vetKey: (*session).vetSpelling,
	selected: "+%s", // which hides the type from the driver, as that would respell dates
	locks:    true,
	begin:    []string{"BEGIN IMMEDIATE"}, beginReading: []string{"BEGIN"}, lastCheck: deferredViolation,
	savepoint: "SAVEPOINT sluice", backToPoint: "ROLLBACK TO sluice", endPoint: "RELEASE sluice",
	alone: lazy.Regexp(`^(VACUUM|ATTACH|DETACH|PRAGMA)\b`),
	stage: []string{"CREATE TEMP TABLE {stage} AS {select}"}, restage: []string{"DELETE FROM {stage}"},
	binary: "CAST(%s AS BLOB)", same: "%s IS %s", joinsByIndex: true, rowOrder: "_rowid_",
	catalog: catalogQueries{
		tables: `SELECT 'main', name, type, 1 FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`,
		columns: `SELECT 'main' AS s, t.name AS t, c.cid + 1 AS n, c.name, c.type, NOT (c."notnull" OR c.pk), c.dflt_value, c.hidden > 1
			FROM sqlite_schema t, pragma_table_xinfo(t.name) c WHERE t.type IN ('table', 'view') AND c.hidden <> 1 AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\'`,
		keys: `SELECT 'main' AS s, t.name AS t, c.pk AS n, 'primary key' AS k, 'primary', c.name, NULL, NULL FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.pk > 0
			UNION ALL SELECT 'main', t.name, c.seqno + 1, i.name, 'unique', c.name, NULL, NULL FROM sqlite_schema t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE t.type = 'table' AND i.origin = 'u'
			UNION ALL SELECT 'main', t.name, f.seq + 1, 'foreign key ' || (f.id + 1), 'foreign', f."from", f."table", coalesce(f."to", (SELECT name FROM pragma_table_info(f."table") WHERE pk = f.seq + 1))
			FROM sqlite_schema t, pragma_foreign_key_list(t.name) f WHERE t.type = 'table'`,
	},
	version: "SELECT 'SQLite ' || sqlite_version()",
}

// ErrNoFile says that a database's file is not there.
var ErrNoFile = errors.New("there is no such file")

func (db DB) lacksFile() bool {
	_, err := os.Stat(db.Path)
	return db.IsLocal() && errors.Is(err, os.ErrNotExist)
}

func sqliteAt(path string) DB {
	c, _ := connect.Parse("sqlite:-")
	c.Path, _ = filepath.Abs(path)
	return At(c)
}

// Make runs a script in a SQLite file, which is made if it is missing.
func Make(ctx context.Context, path, script string) error {
	ctx, work := staged.Begin(ctx)
	defer work.Close()
	db := sqliteAt(path)
	statements, err := db.Script(script, Scope{})
	if err != nil {
		return err
	}
	tx, err := db.transaction(ctx, work, "", creating)
	if err != nil {
		return err
	} else if err := (Execution{DB: db, Statements: statements}).once(ctx, tx); err != nil {
		return err
	}
	return work.Commit(ctx)
}

func dialSQLite(ctx context.Context, db DB, _ string, mode mode) (link, error) {
	options := url.Values{
		"mode":    {[]string{reading: "ro", changing: "rw", creating: "rwc"}[mode]},
		"_dqs":    {"0"}, // or a misspelt name in double quotes would be a text
		"_pragma": {"foreign_keys(1)", fmt.Sprintf("busy_timeout(%d)", db.Limit().Milliseconds()+1000)},
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(db.Path), "/"), RawQuery: options.Encode()}
	connector, err := sqlitedriver.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	l, err := newSQLLink(ctx, db.dialect, connector, habits{bind: bindSQLite, rowsAtOnce: 100})
	if err != nil {
		return nil, err
	}
	err = l.conn.Raw(func(conn any) (err error) {
		l.interrupt, err = interrupter(conn)
		return err
	})
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// interrupter reaches past the driver, which watches a query's context only up to the first row, and does not export its handle.
func interrupter(conn any) (func(), error) {
	handle := reflect.Indirect(reflect.ValueOf(conn)).FieldByName("db")
	if handle.Kind() != reflect.Uintptr {
		return nil, errors.New("this version of the SQLite driver cannot be interrupted")
	}
	db := uintptr(handle.Uint())
	return func() {
		thread := libc.NewTLS() // the connection's own is in use
		defer thread.Close()
		codes.Xsqlite3_interrupt(thread, db)
	}, nil
}

func explainSQLite(err error) (string, verdict) {
	e, is := errors.AsType[*sqlitedriver.Error](err)
	if !is {
		return "", unanswered
	}
	cause := sqliteNoise().ReplaceAllString(e.Error(), "")
	if code := e.Code() & 0xff; code == codes.SQLITE_CONSTRAINT || code == codes.SQLITE_MISMATCH || code == codes.SQLITE_TOOBIG {
		return cause, badRecord
	}
	return cause, failed
}

var sqliteNoise = lazy.Regexp(`^(SQL logic error|constraint failed): | \(\d+\)( \(SQLITE_BUSY\))?$`)
