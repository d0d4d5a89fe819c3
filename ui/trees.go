package ui

// This file has the collections that an object hands on as outputs.

import (
	"sluice/dataflow"
)

// collections lists the outputs of an object that have a record for each item of a collection, as last checked.
func (e *editor) collections(object string) []string {
	if e.job == nil || e.job.Object(object) == nil {
		return nil
	}
	found := e.job.Object(object)
	return found.OutputNames()[len(found.Ports.Outputs):]
}

// isAbove reports whether a port is an ancestor of a collection, whose links may then map its fields.
func (e *editor) isAbove(port, collection dataflow.Port) bool {
	return port.Object == collection.Object && e.job != nil && len(e.collections(port.Object)) > 0 && e.job.Object(port.Object).IsAbove(port.Output, collection.Output)
}

// collectionCommands are those of a right click in a collection.
func (e *editor) collectionCommands(port dataflow.Port) []*command {
	return []*command{
		{label: "Preview " + port.Output, run: func() { e.preview(port) }},
		{label: "Write " + port.Output + " To", children: func() []*command { return e.destinationCommands(port) }},
		nil,
	}
}
