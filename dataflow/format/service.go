package format

import (
	"context"
	"io"

	"sluice/dataflow/column"
)

// A Service is something outside the plan that is handed records, and answers
// for each: a table that takes them, a lookup, a model. It changes nothing
// unless its context has a staged.Work. Its errors stop a run, as a source's do.
type Service interface {
	// Start is called once, before the first records or, if there are none, before Finish.
	// goOn says that the run goes on after a fault. Otherwise no record after one matters.
	Start(ctx context.Context, goOn bool) (Session, error)
}

// A Session takes batches in two steps, so that only the second takes turns.
type Session interface {
	// Prepare readies a batch that is not empty, on any worker and in any order. The batch and the arena stay
	// as they are until call, which is called in order, returns. The answer may be kept in the arena.
	Prepare(a *column.Arena, b *column.Batch) (call func() (Answer, error))
	// Finish is called after the last records.
	Finish() error
	// Close frees what the session holds. It is always called, at the end of the phase.
	io.Closer
}

// An Answer is what a service says to a batch.
type Answer struct {
	// Columns each have a value for every record.
	Columns []*column.Vector
	// Faults are the errors of single records, and Warnings their warnings, each in any order.
	Faults, Warnings []Fault
}

// A ServiceFunc is a service that is only its Start.
type ServiceFunc func(ctx context.Context, goOn bool) (Session, error)

// Start calls the function.
func (start ServiceFunc) Start(ctx context.Context, goOn bool) (Session, error) {
	return start(ctx, goOn)
}

// InTurn is a session that does all its work in order. Done and Free, if set, are its Finish and Close.
type InTurn struct {
	Call       func(*column.Arena, *column.Batch) (Answer, error)
	Done, Free func() error
}

// Prepare leaves the batch for its turn.
func (s InTurn) Prepare(a *column.Arena, b *column.Batch) func() (Answer, error) {
	return func() (Answer, error) { return s.Call(a, b) }
}

// Finish calls Done.
func (s InTurn) Finish() error { return callIfSet(s.Done) }

// Close calls Free.
func (s InTurn) Close() error { return callIfSet(s.Free) }

func callIfSet(f func() error) error {
	if f == nil {
		return nil
	}
	return f()
}
