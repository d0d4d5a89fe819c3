package database

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	sqlitedriver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/staged"
)

var sqlite = dialect{
	dial: dialSQLite, explain: explainSQLite,
	opaque:        regexp.MustCompile("^(`[^`]*`|\\[[^\\]]*\\])"),
	mark:          func(int, column.Type) string { return "?" },
	mostArguments: 32766,
	types: map[string]Column{
		"tinyint": anInteger(64), "mediumint": anInteger(64), "int2": anInteger(64), "int8": anInteger(64), "ntext": aText, "varchar2": aText,
	},
	creates: map[column.Kind]string{column.Integer: "INTEGER", column.Float: "REAL", column.Time: "TIME", column.DateTime: "DATETIME", column.Instant: "TIMESTAMPTZ"},
	loose:   true, locks: true,
	begin: []string{"BEGIN IMMEDIATE"}, beginReading: []string{"BEGIN"},
	savepoint: "SAVEPOINT sluice", backToPoint: "ROLLBACK TO sluice", endPoint: "RELEASE sluice",
	alone: regexp.MustCompile(`^(VACUUM|ATTACH|DETACH|PRAGMA)\b`),
	stage: []string{"CREATE TEMP TABLE {stage} AS {select}"}, restage: []string{"DELETE FROM {stage}"},
	binary: "CAST(%s AS BLOB)", same: "%s IS %s", joinsByIndex: true,
	catalog: catalogQueries{
		tables: `SELECT 'main', name, type, 1 FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`,
		columns: `SELECT 'main' AS s, t.name AS t, c.cid + 1 AS n, c.name, c.type, NOT c."notnull", c.dflt_value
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
	return newSQLLink(ctx, db.dialect, connector, habits{bind: bindSQLite, rowsAtOnce: 100})
}

// bindSQLite keeps a decimal of more than 15 digits as a blob of them, which alone a numeric column does not round.
func bindSQLite(_ *Column, v *column.Vector, i int) any {
	if v.Type.Kind != column.Decimal {
		return nil
	}
	d := v.Dec(i).Trim()
	if whole, fits := d.Int64(); fits && d.Scale() == 0 {
		return whole
	} else if d.Digits() <= 15 {
		return d.Float()
	}
	return d.Append(nil)
}

func explainSQLite(err error) (string, verdict) {
	e, is := errors.AsType[*sqlitedriver.Error](err)
	if !is {
		return "", unanswered
	}
	cause := sqliteNoise.ReplaceAllString(e.Error(), "")
	if code := e.Code() & 0xff; code == codes.SQLITE_CONSTRAINT || code == codes.SQLITE_MISMATCH || code == codes.SQLITE_TOOBIG {
		return cause, badRecord
	}
	return cause, failed
}

var sqliteNoise = regexp.MustCompile(`^(SQL logic error|constraint failed): | \(\d+\)( \(SQLITE_BUSY\))?$`)

// settleTypes gives a type to the columns that declare none that is known, by the values that they hold.
func (s *session) settleTypes(ctx context.Context, r *relation) error {
	var open []int
	var counts []string
	for i, c := range r.columns {
		if c.Type.Kind == column.Text && !c.exact {
			open, counts = append(open, i), append(counts, fmt.Sprintf("group_concat(DISTINCT typeof(%s))", s.quote(c.Name)))
		}
	}
	if len(open) == 0 {
		return nil
	}
	found, err := s.texts(ctx, around("SELECT %s FROM %s", statement(strings.Join(counts, ", ")), r.filtered()))
	for n := 0; err == nil && n < len(open); n++ {
		has := func(class string) bool { return strings.Contains(textOf(found[0][n]), class) }
		switch t := &r.columns[open[n]].Type; {
		case has("text"), has("blob") && (has("real") || has("integer")):
		case has("blob"):
			*t = column.Binary.Type()
		case has("real") && has("integer"):
			*t = column.Decimal.Type()
		case has("real"):
			*t = column.Float.Type()
		case has("integer"):
			*t = column.Integer.Type()
		}
	}
	return err
}
