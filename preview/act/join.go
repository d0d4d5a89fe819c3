package act

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

// CanPrepare reports whether an object can be put before a side of a join. It cannot before a
// table that the object reads by itself, nor before the records of a lookup that stands beside a link.
func CanPrepare(flow *dataflow.Flow, object string, side job.JoinSide, isLeft bool) bool {
	_, linked := flow.Object(object).Link(side.Input)
	isBeside := slices.ContainsFunc(flow.Objects, func(o *dataflow.Object) bool {
		return slices.ContainsFunc(o.Map, func(m dataflow.Mapping) bool { return m.From.Object == object })
	})
	return linked && len(side.Fields) > 0 && (!isLeft || !isBeside)
}

// CleanseKeys puts a cleanse of a side's keys before its input. One that is there for just those keys does the removals too.
func CleanseKeys(flow *dataflow.Flow, object string, side job.JoinSide, removals []string) (*dataflow.Flow, string) {
	reader, fields := flow.Object(object), names(side.Fields)
	link, _ := reader.Link(side.Input)
	isMapped := slices.ContainsFunc(reader.Map, func(m dataflow.Mapping) bool { return m.Input == side.Input })
	if old := flow.Object(link.From.Object); old.Kind == "cleanse" && !isMapped && link.From.Output == "" && len(Readers(flow, link.From)) == 1 {
		if removed := old.Settings.Get("remove"); len(old.Settings.Entries) == 2 && old.Settings.Get("fields").Equal(fields) && removed.Shape == dataflow.List {
			more := slices.DeleteFunc(names(removals).Items, func(v dataflow.Value) bool { return slices.ContainsFunc(removed.Items, v.Equal) })
			return flow.WithSettings(old.Name, old.Settings.With("remove", dataflow.ListOf(slices.Concat(removed.Items, more)...))), old.Name
		}
	}
	flow, name := Before(flow, object, side.Input, "Clean Keys", "cleanse")
	return flow.WithSettings(name, dataflow.Value{}.With("fields", fields).With("remove", names(removals))), name
}

// DistinctKeys lets only the first record of each key into a side. letterCase is the join's case_sensitive.
func DistinctKeys(flow *dataflow.Flow, object string, side job.JoinSide, letterCase dataflow.Value) (*dataflow.Flow, string) {
	flow, name := Before(flow, object, side.Input, "Distinct Keys", "distinct")
	return flow.WithSettings(name, dataflow.Value{}.With("keys", names(side.Fields)).With("case_sensitive", letterCase)), name
}

// RepeatedKeys returns a flow to preview, and its output with all of a side's records whose key occurs several times.
func RepeatedKeys(flow *dataflow.Flow, object string, side job.JoinSide, letterCase dataflow.Value) (*dataflow.Flow, dataflow.Port) {
	flow, name := DistinctKeys(flow, object, side, letterCase)
	settings := flow.Object(name).Settings.With("keep", dataflow.Text("unique")).With("input_order", dataflow.Text("sort"))
	return flow.WithSettings(name, settings), dataflow.Port{Object: name, Output: "duplicates"}
}
