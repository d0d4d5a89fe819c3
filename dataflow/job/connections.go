package job

import (
	"maps"
	"slices"

	"sluice/dataflow/component"
	"sluice/dataflow/connect"
)

// VetConnections refuses an override whose name means nothing to the flow. A misspelt one would leave it on its usual database.
func (j *Job) VetConnections() error {
	if canRun := j.Err() == nil; !canRun || len(j.options.Connections) == 0 { // a problem may hide a name
		return nil
	}
	known := connect.Shelf{Folders: j.env.Connections.Folders}.Names("")
	for o := range j.all() {
		known = append(known, o.own().Connections...)
	}
	known = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(known))), func(name string) bool { return name == "" })
	for _, name := range slices.Sorted(maps.Keys(j.options.Connections)) {
		if !slices.Contains(known, name) {
			return Problems{{Level: component.Invalid, Cause: "--connection: " + component.Unknown("connection", connect.Hide(name), known)}}
		}
	}
	return nil
}
