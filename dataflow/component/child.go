package component

// This file has what run-flow and publishing need to know of another flow.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
	"sluice/dataflow/published"
)

// StandIn is a file that is not there, for an object whose own is only known at run time. The object may be nil.
func StandIn(folder string, object *dataflow.Object, name string) string {
	var extension string
	if object != nil && !HasParameter(filepath.Ext(object.Settings.Get("path").Text)) {
		extension = filepath.Ext(object.Settings.Get("path").Text)
	}
	return filepath.Join(folder, "the file of "+strings.NewReplacer("*", "", "?", "").Replace(name)+extension)
}

// Children opens, checks and runs the flows that a flow runs.
type Children interface {
	// Open takes a version's number, or published.Latest or published.Draft.
	Open(path, which string) (Child, error)
	// Check adds what the child writes to what was written before it.
	Check(child Child, writes *Writes) Findings
	Run(ctx context.Context, child Child) Outcome
	// IsRead reports whether a port of the flow that runs them is linked.
	IsRead(port dataflow.Port) bool
}

// Findings are those of a child's check.
type Findings struct {
	Problems []Problem
	Acts     []string
}

// An Outcome is how a child's run went.
type Outcome struct {
	Err                                      error
	Read, Written, Skipped, Errors, Warnings int64
	// Lasting says in sentences what it has written or done.
	Lasting string
	// FirstMessage is that of its first error or warning.
	FirstMessage string
}

// A Child is a flow that another runs.
type Child struct {
	Path string
	Flow *dataflow.Flow
	// Number is 0 for a draft. Frozen, unless it is nil, has the flows that it uses.
	Number                            int
	Frozen                            *published.Version
	Parameters, Bindings, Connections map[string]string
}

// Title names the flow and its version.
func (c Child) Title() string {
	if c.Number == 0 {
		return filepath.Base(c.Path)
	}
	return fmt.Sprintf("%s version %d", filepath.Base(c.Path), c.Number)
}

// explain words a problem of the child for the flow that runs it.
func (c Child) explain(p Problem) string {
	switch p.Lacks {
	case LacksValue:
		p.Cause = strings.Replace(p.Cause, errNoValue.Error(), "give it one under parameters", 1)
	case LacksFile:
		p.Setting, p.Cause = "", "it has no file; give it one under bindings"
	}
	if p.Line > 0 {
		return c.Title() + " " + p.Error()
	}
	return c.Title() + ": " + p.Error()
}

// parameters lists the names that can be given values: those to offer, and other spellings.
func (c Child) parameters() (names, others []string) {
	for _, p := range c.Flow.Parameters {
		names = append(names, p.Name)
	}
	for _, object := range c.Flow.Objects {
		for _, name := range VariablesOf(object) {
			names, others = append(names, name), append(others, object.Name+"."+name)
		}
	}
	return names, others
}

func (c Child) unset() (names []string) {
	for _, p := range c.Flow.Parameters {
		if _, given := c.Parameters[p.Name]; !given && p.Default.IsAbsent() && p.Expression == "" {
			names = append(names, p.Name)
		}
	}
	return names
}

func (c Child) files() (objects []string) {
	for _, object := range c.Flow.Objects {
		if HasDataFile(object) {
			objects = append(objects, object.Name)
		}
	}
	return objects
}

// HasDataFile reports whether an object's path is that of data, and so may be left for a run to bind.
func HasDataFile(object *dataflow.Object) bool {
	kind := Find(object.Kind)
	return kind != nil && IndexOf(kind.Settings, "path") >= 0 && kind.Name != Subflow && kind.Name != RunFlow
}

// connections lists those that the flow names, and reports whether it can use no others.
func (c Child) connections() (names []string, all bool) {
	all = true
	for _, object := range c.Flow.Objects {
		name, path := object.Settings.Get("connection").Text, object.Settings.Get("path").Text
		all = all && !HasParameter(name) && !format.IsRemote(path) && object.Kind != Subflow && object.Kind != RunFlow
		if name != "" && !HasParameter(name) && !connect.IsAddress(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, all
}

// A Callee is the flow that an object calls or runs, as far as its settings tell.
type Callee struct {
	// Version is empty for a subflow.
	Path, Version string
	Parameters    map[string]string
}

// CalleeOf returns nil for an object of another kind, or one that will be given a version's number.
func CalleeOf(env *Environment, object *dataflow.Object) (*Callee, error) {
	if object.Kind != Subflow && object.Kind != RunFlow {
		return nil, nil
	}
	path, err := env.Substitute(object.Settings.Get("path").Text)
	if err != nil {
		return nil, fmt.Errorf("to be frozen, its flow must be known: %w", err)
	} else if path == "" {
		return nil, errors.New("not set yet")
	}
	callee := &Callee{Path: env.locate(Path(path)), Parameters: map[string]string{}}
	for _, row := range object.Settings.Get("parameters").Items {
		if value, err := env.Substitute(row.Get("value").Text); err == nil && row.Get("field").IsAbsent() {
			callee.Parameters[row.Get("name").Text] = value
		}
	}
	if object.Kind == Subflow {
		return callee, nil
	} else if callee.Version = Find(RunFlow).skim(env, object.Settings).(runFlow).which(); callee.Version == "" {
		return nil, nil
	}
	return callee, published.Vet(callee.Version)
}
