package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// An Action is what a load does with each record.
type Action string

// The actions. All but Insert find rows by keys.
const (
	Insert Action = "insert"
	Update Action = "update"
	Upsert Action = "upsert"
	Delete Action = "delete"
)

// A Load is the service that writes records to a table. Each field has its column, and other columns are left alone.
type Load struct {
	DB
	Object, Table string
	Layout        column.Layout
	Action        Action
	// Keys are fields. Left out, they are those of the primary key. A new table has them as that.
	Keys []int
	// Create makes the table if it is missing. Clear first deletes its rows, or those that meet Where.
	Create, Clear bool
	Where         SQL
	// Missing says what becomes of a record that finds no row to update or delete.
	Missing func(answer *format.Answer, fault format.Fault)
}

// A target is a table as it takes a load.
type target struct {
	table
	// columns has that of each field, and keys are among them.
	columns []Column
	keys    []int
	isNew   bool
}

func (l Load) resolve(ctx context.Context, s *session) (t target, err error) {
	var all tables
	if s != nil {
		if all, err = s.tables(ctx); err != nil {
			return t, err
		}
	}
	switch t.table, err = all.find("table", l.Table); {
	case errors.Is(err, ErrNoTable) && l.Create:
		if t.table, err = all.named(l.Table); err != nil {
			return t, err
		}
		return l.plan(t.table)
	case errors.Is(err, ErrNoTable):
		return t, fmt.Errorf("%v: %w; to make it, set create: true", l.DB, err)
	case err != nil:
		return t, err
	case t.kind == withoutRollback:
		return t, fmt.Errorf("the storage engine of %s cannot undo a load that fails; change it to InnoDB", t.table)
	}
	columns, err := s.columnsOf(ctx, t.table)
	if err != nil {
		return t, err
	}
	for _, field := range l.Layout {
		at, err := find(columns, field.Name)
		if err != nil {
			return t, fmt.Errorf("%s: %w; rename the field, or leave it out", t.table, err)
		}
		c := columns[at]
		if s.taking != nil {
			c = s.taking(c, field.Type)
		}
		kinds := []column.Kind{field.Type.Kind, c.Type.Kind}
		if isSought := l.Action == Delete || l.Action == Update && slices.Contains(l.Keys, len(t.columns)); c.computed && !isSought {
			return t, fmt.Errorf("the database computes %s itself; leave the field out", c.Name)
		} else if !column.CanConvert(kinds[0], kinds[1]) || slices.Contains(kinds, column.Instant) && kinds[0] != kinds[1] && kinds[0].IsTemporal() && kinds[1].IsTemporal() { // which takes a zone
			return t, fmt.Errorf("%s is %s, but its column is %s; convert it first", field.Name, field.Type.Kind.Phrase(), c.Declared)
		} else if slices.ContainsFunc(t.columns, func(other Column) bool { return other.Name == c.Name }) {
			return t, fmt.Errorf("two fields would go to the column %s", c.Name)
		}
		t.columns = append(t.columns, c)
	}
	if t.keys = l.Keys; l.Action != Insert && len(t.keys) == 0 {
		t.keys, err = t.primaryKey(ctx, s)
	}
	for i := 0; i < len(t.keys) && l.Action != Insert && s.vetKey != nil && err == nil; i++ {
		err = s.vetKey(s, ctx, s.qualified(t.table), t.columns[t.keys[i]])
	}
	return t, cmp.Or(err, l.vetKeys(t))
}

func (t target) primaryKey(ctx context.Context, s *session) (keys []int, err error) {
	names, err := s.primaryKey(ctx, t.table)
	for _, name := range names {
		if keys = append(keys, LayoutOf(t.columns).Index(name)); slices.Contains(keys, -1) {
			return nil, fmt.Errorf("no field goes to %s, which is in the primary key of %s; add one, or choose other keys", name, t.table)
		}
	}
	return keys, err
}

func (l Load) vetKeys(t target) error {
	if l.Action != Insert && len(t.keys) == 0 {
		return fmt.Errorf("%s has no primary key, so choose the keys that find its rows", t.table)
	} else if l.Action == Update && len(t.keys) == len(t.columns) {
		return errors.New("every field is a key, so there is nothing to update")
	}
	return nil
}

// plan returns the table that the load would make.
func (l Load) plan(name table) (target, error) {
	t := target{table: name, keys: l.Keys, isNew: true}
	for i, field := range l.Layout {
		declared := l.declare(field.Type, slices.Contains(l.Keys, i))
		t.columns = append(t.columns, l.columnOf(field.Name, strings.TrimSuffix(declared, exactText)))
		t.columns[i].Declared = declared
	}
	for _, name := range append(l.Layout.Names(), t.name) {
		if l.longestName > 0 && len(name) > l.longestName || strings.Contains(name, slot) {
			return t, fmt.Errorf("%s would not keep the name %s whole; choose a shorter one", l.Title, column.Quote(name))
		}
	}
	return t, l.vetKeys(t)
}

// LayoutFor returns the fields that a table would be read as, if it were made for some others.
func LayoutFor(db DB, layout column.Layout) column.Layout {
	t, _ := Load{DB: db, Layout: layout, Action: Insert}.plan(table{})
	return LayoutOf(t.columns)
}

func (d *dialect) definition(t target) string {
	text := listOf(t.columns, ", ", func(c Column) string { return d.quote(c.Name) + " " + c.Declared })
	if len(t.keys) > 0 {
		text += ", PRIMARY KEY (" + d.names(picked(t.columns, t.keys), "") + ")"
	}
	return text
}

// Check finds what is in the way of the load, and changes nothing.
func (l Load) Check(ctx context.Context) error {
	_, err := l.rehearse(ctx)
	return err
}

func (l Load) rehearse(ctx context.Context) (t target, err error) {
	if l.lacksFile() && l.Create {
		t, err = l.resolve(ctx, nil)
		return t, cmp.Or(err, staged.Probe(l.Path))
	}
	err = l.read(ctx, func(s *session) (err error) {
		if t, err = l.resolve(ctx, s); err == nil && !t.isNew && !l.Where.IsEmpty() {
			_, err = s.texts(ctx, around("SELECT 1 FROM %s WHERE 1 = 0 AND %s", statement(s.qualified(t.table)), l.Where))
		}
		return err
	})
	return t, err
}

// AsError is a Load's Missing.
func AsError(answer *format.Answer, fault format.Fault) { answer.Faults = append(answer.Faults, fault) }
