package component

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// Lowered is an object as plan operations.
type Lowered struct {
	// Outputs lacks those that could not be worked out. With a problem, the others only show fields.
	Outputs map[string]Stream
	// Collections are further outputs, which are among Outputs too.
	Collections []Collection
	// Unshaped is the fields that the object would hand on without its layout.
	Unshaped column.Layout
	// File is a source's Scan, a destination's Write, or the Call that changes a system.
	File *plan.Node
	// Checks are nodes that must run whenever the object does, though nothing reads them.
	Checks []*plan.Node
	// Spares are the scans of inputs whose rows it gets in another way. They, and its outputs other than the main one, run only if they are read.
	Spares []*plan.Node
	// Tables are what the object reads by itself, by the name that its settings' input gives.
	Tables map[string]Stream
	// Repeats says that a record-level object may repeat a record.
	Repeats bool
	// Awaits says that what it reads is written in an earlier phase.
	Awaits bool
	// ForCaller has the records that were left out under the rule of a calling subflow object.
	ForCaller []Stream
	// Archive, if set, moves a source's files after a run.
	Archive *format.Mover
	// Companions are the extensions of the files that a source reads beside each of its own.
	Companions []string
	// Reads is the file that the object would read, even if it could not.
	Reads string
	// Caught are the ports that together make up the errors output.
	Caught   []plan.Port
	Problems []Problem
	// Proposed holds what settings that were left out come to, or should be.
	Proposed dataflow.Value
	// Offers lists the values that some text settings can have.
	Offers map[string][]string
	// Connections are the names of those that it uses, or that a flow which it runs may.
	Connections []string
	// Databases are the files of those that it uses.
	Databases []string
	// Acts are what it needs trust for.
	Acts []string
	// FailsRun says that a record at its FailureOutput makes the run end as failed.
	FailsRun bool
	// Partial says that it leaves rows in a database which Environment.Whole would fetch.
	Partial bool
	// Bound are the columns by which a query finds each record's rows. The last key of its join only stands for them.
	Bound []int
	// Clock says that an expression reads the time.
	Clock bool
	// Pins have their files' whole paths.
	Pins []Pin
	// Sampled says that the layout was proposed from the start of the file alone.
	Sampled bool
}

// Failed reports whether a problem keeps the object from running.
func (l *Lowered) Failed() bool {
	return slices.ContainsFunc(l.Problems, func(p Problem) bool { return p.Level > Notice })
}
