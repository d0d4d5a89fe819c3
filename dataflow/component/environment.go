package component

import (
	"context"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
)

// An Environment is what all the objects of one check share.
type Environment struct {
	Context context.Context
	// Folder is where the flow's relative paths start.
	Folder string
	// Parameters holds one value for each parameter, or nil for one that has none yet.
	Parameters map[string]*column.Vector
	// Bindings replaces the path of an object, by its name.
	Bindings map[string]string
	Now      time.Time
	// Sample proposes layouts from the start of a file, unless Proposals has the whole file's.
	Sample    bool
	Proposals *Proposals
	// Edited is the object, if any, whose wizard may be open. Only for it are choices fetched from afar.
	Edited string
	// Whole has all of a database's table read and joined here, so that a trace or a join check can see each row. The records are the same.
	Whole bool
	// Variables replaces the values of variables, by "Object.name".
	Variables map[string]string
	*Writes
	Connections connect.Shelf
	// Cluster, if the flow runs on one, shows the files at its addresses.
	Cluster func(context.Context) format.Server
	// Trusts, if set, says whether the flow may do something outside, in words such as "connect to ...".
	Trusts func(act string) bool

	Subflows Subflows
	Children Children
	// Prefix is the path of the objects that called this flow, for messages: "Outer > Inner > ".
	Prefix string
	// Rule is the calling object's rule for errors, for the objects that have none.
	Rule Rule
	// Arrivals has the caller's records for each subflow-input. It is nil without a caller.
	Arrivals map[string]Stream
}

// A Rule says that records with errors are left out, or pass. Otherwise they stop a run.
type Rule struct{ Divert, Keep bool }

// Writes is what a flow and its subflows write.
type Writes struct {
	// Targets are known before any object is lowered, and Written once its destination is.
	Targets []Target
	Written []Written
	Changed []Changed
	Steps   []Step
	// Executes are the systems in which statements may make or alter tables. They are known as Targets are.
	Executes []string
}

// A Target is the file, or the files, of a destination.
type Target struct {
	Object string
	Writes func(resolved string) bool
	Phase  int
}

// Written is what a destination will write, for a source that reads it in a later phase.
type Written struct {
	Path   string // by staged.Resolve
	Phase  int
	Sheet  string
	Layout column.Layout
}

// Scope is what an expression can use besides fields.
func (e *Environment) Scope() expr.Scope {
	scope := expr.Scope{Parameters: map[string]*expr.Expr{}, Now: e.Now}
	for name, value := range e.Parameters {
		if value == nil {
			scope.Parameters[name] = expr.Null(column.Null.Type())
		} else {
			scope.Parameters[name] = expr.Literal(value)
		}
	}
	return scope
}
