package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/lazy"
)

// catalogQueries ask a database what it holds. The first three columns of the last two are named s, t and n.
type catalogQueries struct {
	// tables has schema, name, kind, and 1 where the name needs no schema. A schema may stand alone, with nulls.
	tables string
	// columns has schema, table, position, name, declared type, 1 if it takes nulls, default, and 1 if it is computed.
	columns string
	// keys has schema, table, position, the key's name and kind, column, and the table and column that it refers to.
	keys string
}

// withoutRollback is the kind of a table whose changes cannot be undone.
const withoutRollback = "table without transactions"

// A table is a table, a view or a sequence object.
type table struct {
	schema, name, kind string
	bare               bool
}

// String is the name by which a flow means it.
func (t table) String() string {
	if t.bare {
		return t.name
	}
	return t.schema + "." + t.name
}

func (d *dialect) qualified(t table) string {
	if t.schema == "" {
		return d.quote(t.name)
	}
	return d.quote(t.schema) + "." + d.quote(t.name)
}

type tables []table

func (s *session) tables(ctx context.Context) (tables, error) { return s.list(ctx, s.catalog.tables) }

func (s *session) list(ctx context.Context, query string) (all tables, err error) {
	rows, err := s.texts(ctx, statement(query))
	for _, row := range rows {
		all = append(all, table{textOf(row[0]), textOf(row[1]), textOf(row[2]), textOf(row[3]) == "1"})
	}
	slices.SortFunc(all, func(a, b table) int {
		return cmp.Or(cmp.Compare(column.Bool(b.bare), column.Bool(a.bare)), cmp.Compare(a.String(), b.String()))
	})
	return all, err
}

func (all tables) names() (names []string) {
	for _, t := range all {
		if t.name != "" {
			names = append(names, t.String())
		}
	}
	return names
}

// ErrNoTable is in the error for a table that is not there.
var ErrNoTable = errors.New("there is no table")

type missing struct{ error }

func (missing) Is(target error) bool { return target == ErrNoTable }

// find takes a name with or without its schema and, if only one fits, in any letter case.
func (all tables) find(what, name string) (table, error) {
	parted := partedName(name)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := slices.DeleteFunc(slices.Clone(all), func(t table) bool {
			isParted := same(t.name, parted.name) && (same(t.schema, parted.schema) || t.bare && parted.bare)
			return t.name == "" || !same(t.String(), name) && !same(t.schema+"."+t.name, name) && !isParted
		})
		if len(found) > 1 && found[0].String() != name {
			return table{}, fmt.Errorf("%s could mean %s or %s", column.Quote(name), column.Quote(found[0].String()), column.Quote(found[1].String()))
		} else if len(found) > 0 {
			return found[0], nil
		}
	}
	return table{}, missing{unknownName(what, name, all.names())}
}

const namePart = `(?:"([^"]+)"|` + "`([^`]+)`" + `|\[([^\]]+)\]|([^."\[` + "`" + `]+))`

var partsOfName = lazy.Regexp(`^(?:` + namePart + `\.)?` + namePart + `$`)

// partedName reads a name as SQL has it: with a schema before a dot, and either in quotes. Any other text is a name as it stands.
func partedName(name string) table {
	parts := partsOfName().FindStringSubmatch(name)
	if parts == nil {
		return table{name: name, bare: true}
	}
	schema := cmp.Or(parts[1:5]...)
	return table{schema: schema, name: cmp.Or(parts[5:]...), bare: schema == ""}
}

// named returns a table that is yet to be made.
func (all tables) named(name string) (table, error) {
	t, schemas := partedName(name), []string(nil)
	for _, other := range all {
		if schemas = append(schemas, other.schema); other.schema == t.schema {
			return t, nil
		}
	}
	if i := slices.IndexFunc(schemas, func(schema string) bool { return strings.EqualFold(schema, t.schema) }); i >= 0 {
		t.schema = schemas[i]
	} else if !t.bare {
		slices.Sort(schemas)
		return t, fmt.Errorf("%w; a name with a dot of its own goes in double quotes", unknownName("schema", t.schema, slices.Compact(schemas)))
	}
	return t, nil
}

// referrers counts, for each foreign key to a table from another, the rows that have one. The counts are in order of the names.
func (s *session) referrers(ctx context.Context, to table) (names, counts []string, err error) {
	keys, err := s.texts(ctx, statement(s.catalog.keys))
	slices.SortFunc(keys, OfKeys.compare)
	for _, key := range keys {
		if from := (table{schema: textOf(key[0]), name: textOf(key[1])}); err == nil && textOf(key[2]) == "1" && strings.EqualFold(textOf(key[6]), to.name) && from.name != to.name {
			if err = s.do(ctx, s.savepoint); err != nil {
				break
			}
			count, refused := s.texts(ctx, statement(fmt.Sprintf("SELECT count(%s) FROM %s", s.quote(textOf(key[5])), s.qualified(from))))
			if err = s.do(ctx, s.backToPoint, s.endPoint); refused == nil { // not every user may read them all
				names, counts = append(names, from.name), append(counts, textOf(count[0][0]))
			}
		}
	}
	return names, counts, err
}

func unknownName(what, name string, known []string) error {
	return errors.New(expr.Unknown(what, name, known))
}

// of narrows a catalog query to one table. Some catalogs ignore letter case, so its rows are looked at too.
func (s *session) of(ctx context.Context, query string, t table) ([][]*string, error) {
	rows, err := s.texts(ctx, statement("SELECT * FROM ("+query+") q WHERE s = "+slot+" AND t = "+slot+" ORDER BY n", textArg(t.schema), textArg(t.name)))
	return slices.DeleteFunc(rows, func(row []*string) bool { return textOf(row[0]) != t.schema || textOf(row[1]) != t.name }), err
}

func (s *session) columnsOf(ctx context.Context, t table) (columns []Column, err error) {
	rows, err := s.of(ctx, s.catalog.columns, t)
	for _, row := range rows {
		c := s.columnOf(textOf(row[3]), textOf(row[4]))
		c.computed, c.fillsNull = textOf(row[7]) == "1", textOf(row[5]) == "0" && s.fillsNull != nil && s.fillsNull(c)
		columns = append(columns, c)
	}
	return columns, err
}

func (s *session) primaryKey(ctx context.Context, t table) (names []string, err error) {
	rows, err := s.of(ctx, s.catalog.keys, t)
	for _, row := range rows {
		if textOf(row[4]) == "primary" {
			names = append(names, textOf(row[5]))
		}
	}
	return names, err
}

// Tables lists the tables and views, as a flow names them.
func (db DB) Tables(ctx context.Context) (names []string, err error) {
	err = db.read(ctx, func(s *session) error {
		all, err := s.tables(ctx)
		names = all.names()
		return err
	})
	return names, err
}
