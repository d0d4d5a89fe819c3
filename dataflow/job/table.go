package job

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/kept"
	"sluice/dataflow/plan"
	"sluice/dataflow/profile"
)

// A Table is the records of a port, any of which is as quick to show as the
// first. It never changes, and is safe for concurrent use.
type Table struct {
	layout column.Layout
	kept   *kept.Table
	state  kept.State
	pages  *pages

	arrangement Arrangement
	// order has the rows that an arrangement shows. It is nil without one.
	order []int
}

func newTable(layout column.Layout, records *kept.Table) *Table {
	return &Table{layout: layout, kept: records, state: records.State(), pages: new(pages)}
}

// TableOf makes a table of a few records, whose values are given as they are plainly written. An empty text is null.
func TableOf(layout column.Layout, records [][]string) *Table {
	var a column.Arena
	b, table := column.Batch{Len: len(records)}, kept.New(layout.Types(), math.MaxInt64, 0)
	for c, field := range layout {
		texts := a.Vector(column.Text.Type(), b.Len)
		for row, record := range records {
			if texts.SetText(row, []byte(record[c])); record[c] == "" {
				texts.SetNull(row)
			}
		}
		b.Columns = append(b.Columns, column.Conversion{To: field.Type}.Apply(&a, texts, func(int, string, string) {}))
	}
	writer, _ := table.Create(nil, nil)
	_ = writer.Encode(&a, &b)() // in memory, it cannot fail
	return newTable(layout, table)
}

// TableOptions hear of a preview under way, on other goroutines. Each may be nil.
type TableOptions struct {
	// Early gets the records so far: the first ones at once, and then a few times a second.
	Early    func(*Table)
	Progress func(*Report)
}

// Table previews a port, and keeps all its records that fit the budget of Options.Results.
// After an error the table has those that came before it. It is nil if the preview could not start.
func (j *Job) Table(ctx context.Context, port dataflow.Port, options TableOptions) (*Table, *Report, error) {
	p, err := j.previewOf(ctx, port)
	if err != nil {
		return nil, j.refused(ctx, err), err
	}
	from := newRecall(p, true)
	if old, holds := from.find(p); holds {
		report, err := p.run(ctx, from, nil)
		return newTable(p.Layout(), old.table), report, err
	}
	share := j.options.Results.share()
	share.Memory -= share.Memory / 4 // for the ports on the way
	records, write := from.keep(p, share)
	var shown time.Time
	op := write.Op.(plan.Write)
	op.Target = followed{records, func() {
		if options.Early != nil && time.Since(shown) > 250*time.Millisecond && records.State().Rows > 0 {
			options.Early(newTable(p.Layout(), records))
			shown = time.Now()
		}
	}}
	write.Op = op
	report, err := p.run(ctx, from, options.Progress, write)
	return newTable(p.Layout(), records), report, err
}

// Layout lists the fields.
func (t *Table) Layout() column.Layout { return t.layout }

// Len counts the records that it shows.
func (t *Table) Len() int {
	if t.order != nil {
		return len(t.order)
	}
	return t.state.Rows
}

// Cut reports whether the port has more records than there was room for.
func (t *Table) Cut() bool { return t.state.Full }

// Marked reports whether any record has messages.
func (t *Table) Marked() bool { return t.state.Marked }

// Row is the place, from 0, that the record shown at a row has in its port.
func (t *Table) Row(row int) int {
	if t.order != nil {
		return t.order[row]
	}
	return row
}

// Record returns the one shown at a row. If the temporary file cannot be read, it has only that message.
func (t *Table) Record(row int) Record {
	t.pages.Lock()
	defer t.pages.Unlock()
	p, err := t.pages.around(t.kept, t.Row(row))
	if err != nil {
		return Record{Cells: make([]Cell, len(t.layout)), Messages: []column.Message{{Cause: err.Error()}}}
	}
	return recordOf(&p.Batch, t.Row(row)-p.first)
}

// Profiles sums up each field over all records, however they are arranged.
func (t *Table) Profiles(ctx context.Context) ([]profile.Profile, error) {
	return profile.Of(ctx, t.kept, t.kept.State().Rows)
}

// pages are the last ones read, enough for a screen of rows that each have their own.
type pages struct {
	sync.Mutex
	recent []*page // the last used last
}

type page struct {
	column.Batch
	arena column.Arena
	first int
}

func (c *pages) around(table *kept.Table, row int) (p *page, err error) {
	const most = 64
	i := slices.IndexFunc(c.recent, func(p *page) bool { return p.first <= row && row < p.first+p.Len })
	if i >= 0 {
		p = c.recent[i]
		c.recent = append(slices.Delete(c.recent, i, i+1), p)
		return p, nil
	}
	if p = new(page); len(c.recent) == most {
		p, c.recent = c.recent[0], c.recent[1:]
		p.arena.Release(column.Level{})
	}
	if p.Batch, p.first, err = table.Page(&p.arena, row); err == nil {
		c.recent = append(c.recent, p)
	}
	return p, err
}
