package database

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// A Cache is a copy of a selection in a SQLite file, which is asked in its place.
type Cache struct {
	Selection
	// File keeps it from run to run. Without one it is temporary.
	File    string
	Rebuild bool
	// Keys are the fields by which it is asked. Of the rows that are equal in Unique, it has only the first.
	Keys, Unique []int
	// Chunk is about how many rows are copied at a time.
	Chunk int
}

const (
	cacheTable = "cache"
	// cacheMark starts the file's one view, whose name tells what was copied. The number is the format's version.
	cacheMark    = anyCacheMark + "1 "
	anyCacheMark = "sluice cache "
)

// mark is spelled as part of the format, or else a new build would take every file for that of another query.
func (c Cache) mark() string {
	sum := sha256.New()
	fmt.Fprintln(sum, c.System(), c.Table, c.Keys, c.Unique)
	for _, by := range c.Order {
		fmt.Fprintf(sum, "by %q %t\n", by.Column, by.Descending)
	}
	for _, field := range c.Layout {
		fmt.Fprintf(sum, "field %q %v %q\n", field.Name, field.Type, field.Format)
	}
	for _, sql := range []SQL{c.Where, c.Statement} {
		fmt.Fprintf(sum, "%q", sql.text)
		for _, a := range sql.args {
			fmt.Fprintf(sum, "%t%q", a.IsNull(a.row), a.String(a.row))
		}
	}
	return fmt.Sprintf("%s%x", cacheMark, sum.Sum(nil)[:16])
}

func cacheAt(path string) Query { return Query{DB: sqliteAt(path), Table: cacheTable} }

// Made tells when the file was filled, if it will be used as it is. It refuses a file that is no cache.
func (c Cache) Made(ctx context.Context) (made time.Time, err error) {
	info, missing := os.Stat(c.File)
	if missing != nil {
		return made, nil //nolint:nilerr // a run makes it
	}
	names, _ := cacheAt(c.File).Tables(ctx)
	switch {
	case len(names) != 2 || names[0] != cacheTable || !strings.HasPrefix(names[1], anyCacheMark):
		return made, fmt.Errorf("%s is no lookup cache, so it is not replaced; choose another file", filepath.Base(c.File))
	case !strings.HasPrefix(names[1], cacheMark):
		return made, fmt.Errorf("%s is a lookup cache of a newer Sluice, so it is not replaced; delete it, or choose another file", filepath.Base(c.File))
	case names[1] == c.mark() && !c.Rebuild:
		made = info.ModTime()
	}
	return made, nil
}

// Open is an Opener. Only a run replaces the file, and only once its phase has succeeded.
func (c Cache) Open(ctx context.Context) (Query, func(), error) {
	if made, err := c.Made(ctx); err != nil || !made.IsZero() {
		return cacheAt(c.File), func() {}, err
	}
	folder, err := staged.NewFolder()
	if err != nil {
		return Query{}, nil, err
	}
	q, done := cacheAt(filepath.Join(folder.Path, "cache.db")), folder.Remove
	if err = c.fill(ctx, q.DB); err == nil && c.File != "" && staged.WorkOf(ctx) != nil {
		err = c.keep(staged.WorkOf(ctx), q.Path)
	}
	if err != nil {
		done()
	}
	return q, done, err
}

func (c Cache) fill(outer context.Context, copy DB) error {
	const bytesInRow = 64
	r, err := c.Selection.Open(outer, c.Chunk*bytesInRow)
	if err != nil {
		return err
	}
	defer r.Close()
	ctx, work := staged.Begin(outer)
	defer work.Close()
	into, err := Load{DB: copy, Table: cacheTable, Layout: c.Layout, Action: Insert, Create: true}.Start(ctx, false)
	for a := new(column.Arena); err == nil; a.Release(column.Level{}) {
		var block format.Block
		if block, err = r.Next(a); err == nil {
			err = c.add(a, into, block)
		}
	}
	if err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
		return err
	}
	x := into.(*loader)
	names := func(fields []int) string { return copy.names(picked(x.target.columns, fields), "") }
	steps := []string{"CREATE VIEW " + copy.quote(c.mark()) + " AS SELECT 1"}
	if len(c.Unique) > 0 {
		steps = append(steps, "DELETE FROM cache WHERE _rowid_ NOT IN (SELECT min(_rowid_) FROM cache GROUP BY "+names(c.Unique)+")")
	}
	if len(c.Keys) > 0 {
		steps = append(steps, "CREATE INDEX keys ON cache ("+names(c.Keys)+")")
	}
	if err := x.tx.do(ctx, steps...); err != nil {
		return err
	}
	return work.Commit(ctx)
}

func (c Cache) add(a *column.Arena, into format.Session, block format.Block) error {
	records, _ := block()
	if len(records.Faults) > 0 {
		fault := slices.MinFunc(records.Faults, func(a, b format.Fault) int { return a.Row - b.Row })
		return column.Message{File: records.File, Line: records.Batch.Origins.Values[fault.Row], InTable: true, Field: fault.Field, Text: fault.Text, Cause: fault.Cause}
	} else if records.Batch.Len == 0 {
		return nil
	}
	answer, err := into.Prepare(a, &records.Batch)()
	if len(answer.Faults) > 0 {
		return fmt.Errorf("the cache cannot hold a value: %s", answer.Faults[0].Cause)
	}
	return err
}

// A keptCache is a cache's file on its way into place.
type keptCache struct{ *staged.File }

func (k keptCache) Prepare(context.Context) error { return k.Seal() }
func (k keptCache) Commit(context.Context) error  { return staged.Commit(k.File) }

func (k keptCache) Close() error {
	k.Discard()
	return nil
}

func (c Cache) keep(work *staged.Work, filled string) error {
	_, err := staged.Hold(work, staged.Claim{System: c.File, Object: filepath.Base(c.File), Turn: staged.Messages}, func() (keptCache, error) {
		file, err := staged.Create(c.File)
		if err != nil {
			return keptCache{}, fmt.Errorf("cannot write %s: %w", c.File, err)
		}
		from, err := os.Open(filled)
		if err == nil {
			_, err = io.Copy(file, from)
			err = cmp.Or(err, from.Close())
		}
		if err != nil {
			file.Discard()
		}
		return keptCache{file}, err
	})
	return err
}

// Whole reads all the rows that an Opener has.
func Whole(open Opener, layout column.Layout) format.SourceFunc {
	return func(ctx context.Context, blockSize int) (format.Reader, error) {
		q, done, err := open(ctx)
		if err != nil {
			return nil, err
		}
		r, err := q.Source(layout).Open(ctx, blockSize)
		if err != nil {
			done()
			return nil, err
		}
		return doneAfter{r, done}, nil
	}
}

type doneAfter struct {
	format.Reader
	done func()
}

func (r doneAfter) Close() error {
	defer r.done()
	return r.Reader.Close()
}
