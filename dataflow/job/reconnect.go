package job

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// Reconnect keeps an object's links after an edit of its settings that renamed
// some of its ports: a name that is gone gives way to a new one in its position.
// A mapping group that is gone takes its mappings with it.
func Reconnect(before, after *dataflow.Flow, object string) *dataflow.Flow {
	kind := component.Find(after.Object(object).Kind)
	old := kind.Ports(nil, before.Object(object))
	unlinked := *after.Object(object)
	unlinked.From = nil // so that only the settings name inputs
	now := kind.Ports(nil, &unlinked)
	renames := func(old, now []string, rename func(from, to string)) {
		for i := range min(len(old), len(now)) {
			if !slices.Contains(now, old[i]) && !slices.Contains(old, now[i]) {
				rename(old[i], now[i])
			}
		}
	}
	input := func(from, to string) { after = after.RenameInput(object, from, to) }
	if named := after.Object(object).Settings.Get("inputs").Items; len(named) > 0 {
		renames(old.Inputs, now.Inputs[:min(len(named), len(now.Inputs))], input)
	}
	renames(old.Groups, now.Groups, input)
	if len(component.ParametersIn(unlinked.Settings)) == 0 { // or the groups are not known here
		for _, group := range old.Groups {
			if !slices.Contains(now.Groups, group) && slices.ContainsFunc(unlinked.Map, func(m dataflow.Mapping) bool { return m.Input == group }) {
				after = after.UnmapAll(object, group)
			}
		}
	}
	renames(old.Outputs, now.Outputs, func(from, to string) { after = after.RenameOutput(dataflow.Port{Object: object, Output: from}, to) })
	return after
}
