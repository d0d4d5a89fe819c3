package database

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// SequenceObjects lists the database's own sequences.
func (db DB) SequenceObjects(ctx context.Context) (names []string, err error) {
	if db.sequences == "" {
		return nil, fmt.Errorf("%s has no sequence objects; use a table", db.Title)
	}
	err = db.read(ctx, func(s *session) error {
		all, err := s.list(ctx, db.sequences)
		names = all.names()
		return err
	})
	return names, err
}

// A Sequence is the service that gives each record the next number of a counter or of a sequence object.
type Sequence struct {
	DB
	Object, Name string
	IsObject     bool
	// Batch is the fewest numbers that are taken at a time.
	Batch int
	// Rehearsal gives the numbers outside a run, where none is taken.
	Rehearsal Counter
}

// drawn are the numbers that an object has taken in a phase. Where it stands beside several links, all get the same.
type drawn struct {
	sync.Mutex
	runs  []run
	count int64
	// session is the object's own, so that other runs need not wait for this one.
	session *session
}

// A run is numbers in even steps, from the one for record number from.
type run struct{ from, first, step int64 }

func (*drawn) Prepare(context.Context) error { return nil }
func (*drawn) Commit(context.Context) error  { return nil }

func (d *drawn) Close() error {
	if d.session != nil {
		d.session.Close()
	}
	return nil
}

func (d *drawn) add(first, step, count int64) {
	if n := len(d.runs); n == 0 || d.runs[n-1].step != step || d.runs[n-1].first+(d.count-d.runs[n-1].from)*step != first {
		d.runs = append(d.runs, run{d.count, first, step})
	}
	d.count += count
}

// Start is that of a format.Service.
func (q Sequence) Start(ctx context.Context, _ bool) (format.Session, error) {
	d, work := new(drawn), staged.WorkOf(ctx)
	if work != nil {
		d, _ = staged.Hold(work, staged.Claim{System: "the numbers of " + q.Object}, func() (*drawn, error) { return d, nil })
	}
	var at int64
	var current int
	return format.InTurn{Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
		d.Lock()
		defer d.Unlock()
		if lacking := at + int64(b.Len) - d.count; work == nil && lacking > 0 {
			d.add(q.Rehearsal.Next+d.count*q.Rehearsal.Step, q.Rehearsal.Step, lacking)
		} else if lacking > 0 {
			if err := q.draw(ctx, work, d, max(lacking, int64(q.Batch))); err != nil {
				return format.Answer{}, fmt.Errorf("the sequence %s: %w", q.Name, err)
			}
		}
		numbers := a.Vector(column.Integer.Type(), b.Len)
		for i := range numbers.Values {
			for current+1 < len(d.runs) && d.runs[current+1].from <= at {
				current++
			}
			numbers.Values[i], at = d.runs[current].first+(at-d.runs[current].from)*d.runs[current].step, at+1
		}
		return format.Answer{Columns: []*column.Vector{numbers}}, nil
	}}, nil
}

// SharesTransaction reports whether the numbers are taken in the phase's own transaction, as a file has one writer at a time.
func (q Sequence) SharesTransaction() bool { return q.IsLocal() }

func (q Sequence) draw(ctx context.Context, work *staged.Work, d *drawn, count int64) (err error) {
	if q.SharesTransaction() {
		tx, err := q.transaction(ctx, work, q.Object, changing)
		if err != nil {
			return err
		}
		tx.changed = true
		return q.count(ctx, tx.session, d, count)
	}
	if d.session == nil {
		if d.session, err = q.open(ctx, changing); err != nil {
			return err
		}
	}
	take := q.count
	if q.IsObject {
		take = q.ask
	}
	if err := take(ctx, d.session, d, count); err != nil {
		return err
	}
	work.Note(fmt.Sprintf("%s used up numbers of the sequence %s", q.Object, q.Name))
	return d.session.do(ctx, append([]string{"COMMIT"}, q.begin...)...)
}

// count takes numbers from a counter. The update comes first, as that locks its row.
func (q Sequence) count(ctx context.Context, s *session, d *drawn, count int64) error {
	if err := s.exec(ctx, s.counting("UPDATE {table} SET {next} = {next} + {step} * ? WHERE {name} = ?", integerArg(count), textArg(q.Name))); err != nil {
		return err
	}
	found, err := s.countersWhere(ctx, s.counting("{name} = ?", textArg(q.Name)))
	if err == nil && len(found) != 1 {
		err = errors.New("it is gone")
	} else if err == nil {
		d.add(found[0].Next-count*found[0].Step, found[0].Step, count)
	}
	return err
}

// ask takes numbers from a sequence object.
func (q Sequence) ask(ctx context.Context, s *session, d *drawn, count int64) error {
	all, err := s.list(ctx, s.sequences)
	if err != nil {
		return err
	}
	object, err := all.find("sequence", q.Name)
	if err != nil {
		return err
	}
	sql := statement(fill(s.nextValues, "{name}", s.qualified(object), "{name as text}", slot, "{count}", strconv.FormatInt(count, 10)))
	if strings.Contains(sql.text, slot) {
		sql.args = []arg{textArg(s.qualified(object))}
	}
	rows, err := s.texts(ctx, sql)
	numbers := make([]int64, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		numbers[i], err = strconv.ParseInt(textOf(rows[i][0]), 10, 64)
	}
	if err == nil && int64(len(numbers)) != count {
		err = fmt.Errorf("it gave %d numbers in place of %d", len(numbers), count)
	}
	for i := 0; err == nil && i < len(numbers); i++ {
		d.add(numbers[i], numbers[min(1, len(numbers)-1)]-numbers[0], 1)
	}
	return err
}

// AnySequenceObjects is SequenceObjects, with none for a database that cannot have any.
func (db DB) AnySequenceObjects(ctx context.Context) ([]string, error) {
	if db.sequences == "" {
		return nil, nil
	}
	return db.SequenceObjects(ctx)
}
