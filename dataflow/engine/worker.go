package engine

import (
	"fmt"
	"io"
	"runtime/debug"

	"sluice/dataflow/column"
)

// A worker takes one block at a time through a task.
type worker struct {
	run      *run
	task     *task
	block    int64
	arena    column.Arena
	locals   []any // what each step keeps for this worker
	noted    int   // messages in a row, in the order of their records
	memos    int   // that its expressions have
	numbered int64 // turn numbers of this block
}

// local returns the worker's own state for a step.
func local[T any](w *worker, s *step, create func() T) T {
	if w.locals[s.index] == nil {
		w.locals[s.index] = create()
	}
	return w.locals[s.index].(T)
}

// work does one block, and reports whether there may be more.
func (w *worker) work() bool {
	w.arena.Release(column.Level{})
	w.noted, w.numbered = 0, 0
	err := func() (err error) {
		defer recoverAs(&err)
		work, err := w.task.take(w)
		if err != nil {
			return err
		}
		return work()
	}()
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a damaged file
		w.task.fail(w.block, err)
	}
	return err == nil
}

// recoverAs turns a fault in Sluice itself into a failed run, so that the
// window and the old outputs survive it.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
}

// emit counts a chunk, and hands it to all that read an outlet.
func (w *worker) emit(out *outlet, c chunk) error {
	if c.late != nil {
		c = w.catchUp(c, out)
	}
	if out.count.Add(int64(c.Len)); w.run.Weigh {
		out.bytes.Add(weigh(c, out.need))
	}
	if out.traced != nil {
		c = out.traced.note(&w.arena, c)
	}
	var first error
	for _, l := range out.links {
		level := w.arena.Level()
		var err error
		c := c
		if l.touches == nil {
			c.late = nil
		}
		if l.held != nil {
			err = l.held.add(w, c)
		} else {
			err = l.to.operator.push(w, l.input, c)
		}
		w.arena.Release(level)
		first = earlier(first, err)
	}
	return first
}

// weigh is the size of the values that are read later: text by its length, and eight bytes for any other.
func weigh(c chunk, n need) (size int64) {
	for i, v := range c.Columns {
		if !n.columns[i] {
			continue
		} else if !v.Type.Kind.HasBytes() {
			size += 8 * int64(c.Len)
			continue
		}
		size += int64(column.SizeOf(v.Values))
	}
	return size
}

// emitRows emits some rows of a chunk, in order.
func (w *worker) emitRows(out *outlet, c chunk, rows []int32) error {
	switch {
	case len(out.links) == 0:
		out.count.Add(int64(len(rows)))
		return nil
	case len(rows) == c.Len:
		return w.emit(out, c)
	}
	return w.emit(out, w.narrow(c, rows, out))
}

// gather returns what is needed of some rows of a chunk.
func (w *worker) gather(c chunk, rows []int32, n need) chunk {
	a := &w.arena
	out := chunk{Batch: column.Batch{Len: len(rows), Columns: make([]*column.Vector, len(c.Columns)), Marks: a.Gather(c.Marks, rows)}, last: c.last}
	for i, v := range c.Columns {
		if n.columns[i] {
			out.Columns[i] = a.Gather(v, rows)
		}
	}
	if n.origins {
		out.Origins = a.Gather(c.Origins, rows)
	}
	return out
}

// rowsFrom lists the rows from one up to another.
func rowsFrom(a *column.Arena, from, to int) []int32 {
	rows := a.Rows(to - from)
	for i := range rows {
		rows[i] = int32(from + i)
	}
	return rows
}

// stopped says why a block that multiplies its records should not go on.
func (w *worker) stopped() error {
	if w.block > w.task.stopAt.Load() {
		return errOvertaken
	}
	return w.run.ctx.Err()
}

// empty returns n records of nulls.
func (w *worker) empty(types []column.Type, n int) column.Batch {
	b := column.Batch{Len: n, Columns: make([]*column.Vector, len(types))}
	for i, t := range types {
		b.Columns[i] = w.arena.Nulls(t, n)
	}
	return b
}
