package engine

// This file has the rule for errors: a fault stops the run at its record, or marks it.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A failure is an error that stops a run, at a record if it has an origin.
type failure struct {
	column.Message
	origin column.Origin
}

// fail returns an error of a step as a whole.
func (s *step) fail(err error) error {
	var message column.Message
	if !errors.As(err, &message) {
		message.Cause = err.Error()
	}
	message.Object = s.Object
	return &failure{Message: message}
}

// failed is fail for an error from outside, which may be nil, or may only be the echo of a stopped run.
func (s *step) failed(err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(s.run.ctx.Err(), s.fail(err))
}

// earlier picks between the errors of two branches that got the same records.
func earlier(a, b error) error {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	var x, y *failure
	if errors.As(a, &x) && errors.As(b, &y) && y.origin != 0 && y.origin < x.origin {
		return b
	}
	return a
}

func (w *worker) message(s *step, c chunk, fault format.Fault) column.Message {
	origin := c.Origin(fault.Row)
	file, line := "", origin.Line()
	if traced := s.outputs[0].traced; traced != nil && traced.isRead() { // its records have no places yet
		file = w.run.tally.file(origin)
	} else {
		file, line = w.run.place(origin)
	}
	return column.Message{
		Object: s.Object, Field: fault.Field, Text: fault.Text, Cause: fault.Cause,
		File: file, Line: line, InTable: w.run.tally.isTable(file),
	}
}

// emitWithFaults emits a step's main output under the rule for errors.
func (w *worker) emitWithFaults(s *step, c chunk, faults []format.Fault) error {
	if len(faults) == 0 {
		return w.emit(s.outputs[0], c)
	}
	slices.SortStableFunc(faults, byRow)
	if !s.KeepErrors && !w.run.Preview {
		return w.stopAt(s, c, faults[0])
	} else if !s.KeepErrors && w.run.Trace {
		w.run.trace.noteStops(s, faults)
	}
	return w.emit(s.outputs[0], w.mark(s, c, column.Error, faults))
}

func byRow(a, b format.Fault) int { return a.Row - b.Row }

// stopAt fails at a record. Those before it still go on, because an error that
// one of them meets later is the earlier error.
func (w *worker) stopAt(s *step, c chunk, fault format.Fault) error {
	rows := rowsFrom(&w.arena, 0, fault.Row)
	c.last = false // no later block gets a turn
	return cmp.Or(w.emitRows(s.outputs[0], c, rows), w.failure(s, c, fault))
}

func (w *worker) failure(s *step, c chunk, fault format.Fault) error {
	return &failure{w.message(s, c, fault), c.Origin(fault.Row)}
}

// mark adds messages, which are in order of their rows, to a chunk's records.
func (w *worker) mark(s *step, c chunk, severity column.Severity, faults []format.Fault) chunk {
	marks := w.arena.Vector(column.Binary.Type(), c.Len)
	w.noted = 0 // as these may be at earlier lines than those of the steps before
	for row := range c.Len {
		data := marks.Bytes
		if c.Marks != nil {
			data = append(data, c.Marks.Text(row)...)
		}
		for ; len(faults) > 0 && faults[0].Row == row; faults = faults[1:] {
			message := w.message(s, c, faults[0])
			message.Severity = severity
			w.note(s, message)
			data = message.Append(data)
		}
		marks.SetAppended(row, data)
	}
	c.Marks = marks
	return c
}

// note counts a message for the run's summary.
func (w *worker) note(s *step, message column.Message) {
	if s.Quiet {
		return
	}
	w.noted++
	w.run.tally.note(w.block, message, w.noted <= MaxMessages)
}

// describe shows a record's key in a message.
func describe(b *column.Batch, keys []int, row int) string {
	values := make([]string, len(keys))
	for i, key := range keys {
		if values[i] = "null"; !b.Columns[key].IsNull(row) {
			values[i] = column.Quote(b.Columns[key].String(row))
		}
	}
	return strings.Join(values, ", ")
}

func collect(faults *[]format.Fault, field string) column.Fail {
	return func(row int, text, cause string) {
		*faults = append(*faults, format.Fault{Row: row, Field: field, Text: text, Cause: cause})
	}
}
