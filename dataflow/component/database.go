package component

// This file has what all kinds share that use a database.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

// shopScript makes the database of the examples.
const shopScript = `CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL, price DECIMAL(8,2));
INSERT INTO items VALUES (1, 'bolt', 0.30), (2, 'nut', 0.10), (3, 'hinge', 4.00);
`

type onDatabase struct {
	Connection ConnectionName `key:"connection" label:"Connection" family:"database" required:"true" help:"The name of a connection, or an address such as sqlite:shop.db."`
}

func (o onDatabase) database(b *Builder) (database.DB, bool) {
	c, ok := b.connect(o.Connection, connect.Database)
	if ok && c.IsLocal() {
		b.result.Databases = append(b.result.Databases, c.Path)
	}
	return database.At(c), ok
}

func useOf(db database.DB, part string, effect plan.Effect) plan.Use {
	return plan.Use{System: db.System(), Part: part + " in " + db.String(), Effect: effect, Locks: db.Locks()}
}

// offerTables fills the table picker.
func (o onDatabase) offerTables(b *Builder) {
	if b.env.Edited != b.object.Name {
		return
	}
	if db, ok := o.database(b); ok {
		names, err := inquire(b, db.Connection, "tables", db.Tables)
		if b.Offer("table", names); errors.As(err, new(connect.DialError)) && b.object.Settings.Get("table").IsAbsent() { // otherwise what uses the table tells
			b.unreachable("connection", err)
		}
	}
}

// sql reads a setting by one of a database's methods for that.
func sql[T any](b *Builder, setting string, text Code, record bool, read func(string, database.Scope) (T, error)) T {
	parsed, err := read(string(text), database.Scope{Parameter: b.env.parameter, Record: record})
	b.refuse(setting, err)
	return parsed
}

// bound returns the fields of the first input that some statements use.
func (b *Builder) bound(db database.DB, setting string, statements ...database.SQL) (fields []Field) {
	for _, name := range database.Fields(statements...) {
		field, found := b.Input("").Find(name)
		if fields = append(fields, field); !found {
			b.Problem(setting, "%s", Unknown("field", name, b.Input("").Layout().Names()))
		} else if err := db.Takes(name, &column.Vector{Type: field.Type}); err != nil {
			b.Problem(setting, "%v", err)
		}
	}
	return fields
}

// tableRows are the settings that choose rows of a table.
type tableRows struct {
	Table   string       `key:"table" label:"Table" required:"true" help:"A table or view, with its schema before a dot where it needs one."`
	Where   Code         `key:"where" label:"Where" help:"A condition in the database's SQL. A parameter in it is bound as a value: country = ${country}."`
	OrderBy []tableOrder `key:"order_by" label:"Order by" help:"The database orders the rows by these columns, and then by the primary key."`
}

type tableOrder struct {
	Column     string `key:"column" label:"Column" required:"true" help:"A column of the table."`
	Descending bool   `key:"descending" label:"Descending" help:"From the highest value down."`
}

func (t tableRows) query(b *Builder, db database.DB) database.Query {
	q := database.Query{DB: db, Table: t.Table, Where: sql(b, "where", t.Where, false, db.Condition)}
	for _, order := range t.OrderBy {
		q.Order = append(q.Order, database.Sorted(order))
	}
	return q
}

// A described query has the layout that it is read with and, if the database has it yet, each field's column.
type described struct {
	database.Selection
	columns []database.Column
}

// describeQuery finds a query's columns. Without a saved layout they give one, which is proposed as a setting.
func (b *Builder) describeQuery(q database.Query, saved []layoutField, layoutSetting string, fields ...Field) described {
	d, setting := described{Selection: q.Source(b.layoutOf(saved))}, "table"
	if q.Table == "" {
		setting = "query"
	}
	if b.Failed() {
		return d
	}
	nulls := make([]*column.Vector, len(fields))
	for i, field := range fields {
		nulls[i] = new(column.Arena).Nulls(field.Type, 1)
	}
	awaited := b.changesBefore(q.System())
	columns, err := inquire(b, q.Connection, "describe "+b.setup(), func(ctx context.Context) ([]database.Column, error) {
		return q.Describe(ctx, saved == nil, nulls...)
	})
	if b.Offer("order_by.column", database.LayoutOf(columns).Names()); err == nil && saved == nil {
		d.Layout = database.LayoutOf(columns)
		b.Propose(layoutSetting, LayoutValue(d.Layout))
	}
	if err == nil {
		var places []int
		places, err = database.Places(columns, d.Layout)
		for _, at := range places {
			d.columns = append(d.columns, columns[at])
		}
	}
	made := slices.IndexFunc(awaited, func(c Changed) bool { return strings.EqualFold(c.Part, useOf(q.DB, q.Table, plan.Reads).Part) })
	switch {
	case err == nil:
	case awaited == nil || errors.As(err, new(connect.DialError)):
		b.unreachable(setting, err)
	case d.Layout == nil && made >= 0:
		d.Layout = database.LayoutFor(q.DB, awaited[made].Layout)
	case d.Layout == nil:
		b.unreachable(setting, errors.New(err.Error()+"; if an earlier phase makes that, give this object a "+layoutSetting))
	}
	return d
}

// readQuery makes a query's rows a source's main output.
func (b *Builder) readQuery(q database.Query) {
	d := b.describeQuery(q, b.layout, "layout")
	if d.Layout == nil {
		return
	}
	s := b.fetch(d.Selection, d.Layout, useOf(q.DB, q.Label(), plan.Reads))
	for i, field := range s.Fields {
		s.Fields[i].Field = field.Plain()
	}
	b.shaped = !b.general.KeepDefaults
	b.Output("", s)
}
