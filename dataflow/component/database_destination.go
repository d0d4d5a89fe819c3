package component

import (
	"errors"
	"slices"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

var _ = declare[databaseDestination](Kind{
	Name: "database-destination", Title: "Database Table Destination", Group: Destinations, Page: "Table",
	Help:    "Inserts, updates or deletes rows of a table, in one transaction with all else that its phase changes in that database. Each field goes to the column of its name, and other columns are left alone. A value that its column would cut or round is a record error, as is a record that the database refuses.",
	Aliases: []string{"table", "load", "insert", "upsert", "bulk", "DBOutputTable", "DBLoad", "DB_OUTPUT_TABLE", "MYSQL_DATA_WRITER", "ORACLE_DATA_WRITER"},
	Example: Example{
		Database: shopScript, Inputs: []string{"id,name,price\n2,nut,0.12\n4,washer,0.05\n"},
		Settings: "connection: sqlite:shop.db\ntable: items\naction: upsert",
		Result:   "id,name,price\n1,bolt,0.30\n2,nut,0.12\n3,hinge,4.00\n4,washer,0.05\n",
	},
})

type databaseDestination struct {
	onDatabase
	Table     string      `key:"table" label:"Table" required:"true" help:"Its name, with its schema before a dot where it needs one."`
	Action    loadAction  `key:"action" label:"Action" default:"insert" help:"Upsert updates the rows that have a record's keys, or inserts one. Replace deletes the rows that meet a condition, and then inserts."`
	Where     Code        `key:"where" label:"Replace the rows where" when:"action=replace" required:"true" help:"A condition in the database's SQL. A parameter in it is bound as a value: month = ${month}."`
	Create    bool        `key:"create" label:"Create the table if it is missing" help:"With a column for each field. For SQLite, also the file."`
	Empty     bool        `key:"empty" label:"Empty the table first" when:"action=insert,upsert" help:"Its old rows stay until the new ones are committed."`
	Keys      []FieldName `key:"keys" label:"Keys" help:"The fields that find a record's rows, as the database compares them. Left out, those of the primary key. A table that is created gets them as its primary key."`
	OnMissing lackChoice  `key:"on_missing" label:"If no row has the keys" when:"action=update,delete" default:"error" help:"The message for a record that changes nothing."`
}

type (
	loadAction string
	lackChoice string
)

func (loadAction) Choices() []Choice {
	return choices("insert", "Insert", "update", "Update", "upsert", "Upsert", "delete", "Delete", "replace", "Replace")
}

func (lackChoice) Choices() []Choice {
	return choices("error", "Record error", "warning", "Warning", "none", "No message")
}

func (d databaseDestination) summary() string {
	if d.Table == "" {
		return ""
	} else if d.Empty {
		return "empty and fill " + d.Table
	}
	return string(d.Action) + " " + d.Table
}

func (d databaseDestination) prepare(b *Builder) { d.offerTables(b) }

func (d databaseDestination) lower(b *Builder) {
	db, ok := d.database(b)
	if !ok {
		return
	}
	in := b.Input("")
	fields := in.Fields
	load := database.Load{
		DB: db, Object: b.fullName(), Table: d.Table, Layout: in.Layout(), Action: database.Action(d.Action),
		Create: d.Create, Clear: d.Empty, Where: sql(b, "where", d.Where, false, db.Condition), Missing: d.missing,
	}
	if d.Action == "replace" {
		if load.Action, load.Clear = database.Insert, true; load.Where.IsEmpty() && !b.Failed() {
			b.Problem("where", "there is no condition; to replace every row, use insert with empty: true")
		}
	}
	for _, key := range d.Keys {
		load.Keys = append(load.Keys, in.index(string(key)))
	}
	if d.Action == "delete" && len(d.Keys) > 0 { // the other fields need no columns
		fields = in.Named(d.Keys)
		load.Layout, load.Keys = Stream{Fields: fields}.Layout(), firstOf(len(d.Keys))
	}
	if len(fields) == 0 {
		b.Problem("", "there are no fields to write")
	}
	if b.Failed() {
		return
	}
	mayChange := slices.Contains(b.env.Executes, db.System()) || slices.ContainsFunc(b.env.Changed, func(c Changed) bool { return c.Use == useOf(db, d.Table, plan.Changes) })
	if err := b.verify(db.Connection, load.Check); err != nil && (!mayChange || errors.As(err, new(connect.DialError))) {
		b.report(Problem{Level: Unwritable, Setting: atFault("table", err), Cause: err.Error()})
		return
	}
	b.deliverSome(in, fields, load, useOf(db, d.Table, plan.Changes))
}

func (d databaseDestination) missing(answer *format.Answer, fault format.Fault) {
	switch d.OnMissing {
	case "error":
		fault.Cause += "; to let that pass, set on_missing"
		answer.Faults = append(answer.Faults, fault)
	case "warning":
		answer.Warnings = append(answer.Warnings, fault)
	}
}

func firstOf(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
