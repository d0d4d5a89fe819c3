package job

import (
	"maps"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// Reconnect keeps an object's links after an edit of its settings that renamed
// some of its ports. An output follows its row, by dataflow.Value.Was. Where a rename
// is not certain the link breaks, which the check shows. A mapping group that is gone
// takes its mappings with it.
func Reconnect(before, after *dataflow.Flow, object string) *dataflow.Flow {
	kind := component.Find(after.Object(object).Kind)
	old := kind.Ports(nil, before.Object(object))
	unlinked := *after.Object(object)
	unlinked.From = nil // so that only the settings name inputs
	now := kind.Ports(nil, &unlinked)

	named := now.Inputs[:min(len(unlinked.Settings.Get("inputs").Items), len(now.Inputs))]
	for _, renames := range []map[string]string{retyped(old.Inputs, named), retyped(old.Groups, now.Groups)} {
		for from, to := range renames {
			after = after.RenameInput(object, from, to)
		}
	}
	for _, group := range old.Groups {
		isMapped := slices.ContainsFunc(after.Object(object).Map, func(m dataflow.Mapping) bool { return m.Input == group })
		if isMapped && !slices.Contains(now.Groups, group) && kind.IsPlain(unlinked.Settings) {
			after = after.UnmapAll(object, group)
		}
	}
	outputs := map[string]string{}
	for _, s := range kind.Settings {
		oldRows := before.Object(object).Settings.Get(s.Key).Items
		for _, row := range unlinked.Settings.Get(s.Key).Items {
			if row.Was > 0 && row.Was <= len(oldRows) {
				outputs[oldRows[row.Was-1].Get("name").Text] = row.Get("name").Text
			}
		}
	}
	maps.DeleteFunc(outputs, func(from, to string) bool {
		return from == to || from == "" || to == "" || !slices.Contains(old.Outputs, from)
	})
	after = after.RenameOutputs(object, outputs)
	return after
}

// retyped finds the names of a list that were changed in place, while no other moved or went.
func retyped(old, now []string) map[string]string {
	renames := map[string]string{}
	for i, name := range old {
		switch {
		case i >= len(now), name == now[i]:
		case slices.Contains(now, name) || slices.Contains(old, now[i]):
			return nil
		default:
			renames[name] = now[i]
		}
	}
	return renames
}
