package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"sluice/dataflow/column"
	"sluice/dataflow/staged"
)

// SequenceTable is the table in which a database keeps its counters.
const SequenceTable = "sluice_sequences"

// A Counter is a sequence that is a row of SequenceTable.
type Counter struct {
	Name       string
	Next, Step int64
}

func integerArg(n int64) arg {
	return arg{Vector: &column.Vector{Type: column.Integer.Type(), Values: []int64{n}}}
}

// counting returns a statement about the counters, with {table}, {name}, {next} and {step} filled in and a slot for each ?.
func (d *dialect) counting(template string, args ...arg) SQL {
	return statement(fill(template, "{table}", d.quote(SequenceTable), "{name}", d.quote("name"), "{next}", d.quote("next_value"), "{step}", d.quote("step"), "?", slot), args...)
}

func (s *session) counters(ctx context.Context) (all []Counter, err error) {
	tables, err := s.tables(ctx)
	if err != nil || !slices.Contains(tables.names(), SequenceTable) {
		return nil, err
	}
	return s.countersWhere(ctx, s.counting("1 = 1"))
}

func (s *session) countersWhere(ctx context.Context, condition SQL) (all []Counter, err error) {
	rows, err := s.texts(ctx, around("%s %s %s", s.counting("SELECT {name}, {next}, {step} FROM {table} WHERE"), condition, s.counting("ORDER BY {name}")))
	for _, row := range rows {
		next, noNext := strconv.ParseInt(textOf(row[1]), 10, 64)
		step, noStep := strconv.ParseInt(textOf(row[2]), 10, 64)
		if all = append(all, Counter{textOf(row[0]), next, step}); noNext != nil || noStep != nil || step == 0 {
			return nil, fmt.Errorf("the sequence %s has run out, or its row in %s is damaged", textOf(row[0]), SequenceTable)
		}
	}
	return all, err
}

// Counters lists those of the database, by name.
func (db DB) Counters(ctx context.Context) (all []Counter, err error) {
	if db.lacksFile() {
		return nil, nil
	}
	err = db.read(ctx, func(s *session) (err error) {
		all, err = s.counters(ctx)
		return err
	})
	return all, err
}

// SetCounter adds a counter or changes the one of its name, at once. With a Step of 0 it removes that.
func (db DB) SetCounter(ctx context.Context, c Counter) error {
	if c.Name == "" {
		return errors.New("a sequence needs a name")
	}
	ctx, work := staged.Begin(ctx)
	defer work.Close()
	value := func(a arg) *column.Vector { return a.Vector }
	record := column.Batch{Len: 1, Columns: []*column.Vector{value(textArg(c.Name)), value(integerArg(c.Next)), value(integerArg(c.Step))}}
	layout := column.Layout{{Name: "name", Type: column.Text.Type()}, {Name: "next_value", Type: column.Integer.Type()}, {Name: "step", Type: column.Integer.Type()}}
	load := Load{DB: db, Table: SequenceTable, Layout: layout, Action: Upsert, Keys: []int{0}, Create: true, Missing: AsError}
	if c.Step == 0 {
		load.Action = Delete
	}
	into, err := load.Start(ctx, false)
	if err != nil {
		return err
	}
	answer, err := into.Prepare(new(column.Arena), &record)()
	if err != nil {
		return err
	} else if len(answer.Faults) > 0 {
		return errors.New(answer.Faults[0].Cause)
	}
	return work.Commit(ctx)
}
