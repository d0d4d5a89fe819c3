package properties

// This file lets what depends on a name follow it: the uses of a parameter, and the feed of a layout's field.

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
)

// tag is the line of a row that says where the row came from, however it is then edited or moved. No file has such a line.
func tag(index int) int { return -index - 1 }

func origin(row dataflow.Value) (index int, tagged bool) { return -row.Line - 1, row.Line < 0 }

func untagged(rows []dataflow.Value) []dataflow.Value {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Line = max(rows[i].Line, 0)
	}
	return rows
}

// renameParameters returns settings with new names in their references to parameters.
func renameParameters(value dataflow.Value, settings []component.Setting, names map[string]string) dataflow.Value {
	value.Text, value.Items, value.Entries = component.RenameParameters(value.Text, names), slices.Clone(value.Items), slices.Clone(value.Entries)
	for i, item := range value.Items {
		value.Items[i] = renameParameters(item, settings, names)
	}
	for i, entry := range value.Entries {
		switch at := component.IndexOf(settings, entry.Key); {
		case at < 0:
		case settings[at].Editor == component.ExpressionEditor:
			value.Entries[i].Value.Text = renameInExpression(entry.Value.Text, names)
		default:
			value.Entries[i].Value = renameParameters(entry.Value, settings[at].Among(value, settings).Columns, names)
		}
	}
	return value
}

// renameInExpression leaves alone what stands in quotes, which is plain text.
func renameInExpression(text string, names map[string]string) string {
	for _, token := range slices.Backward(expr.Tokens(text)) {
		if token.Kind == expr.ParameterToken {
			text = text[:token.Start] + component.RenameParameters(text[token.Start:token.End], names) + text[token.End:]
		}
	}
	return text
}

// tagged returns a layout whose rows remember the names that they have now.
func (d *draft) tagged(layout dataflow.Value) dataflow.Value {
	layout.Items = slices.Clone(layout.Items)
	for i, row := range layout.Items {
		if !slices.Contains(d.fieldNames, nameOf(row)) {
			d.fieldNames = append(d.fieldNames, nameOf(row))
		}
		layout.Items[i].Line = tag(slices.Index(d.fieldNames, nameOf(row)))
	}
	return layout
}

// renamedFields returns the new names of the layout's rows, by their old ones, where a map can keep them fed.
func (d *draft) renamedFields() map[string]string {
	renamed := map[string]string{}
	for _, row := range d.settings.Get(layoutKey).Items {
		if i, was := origin(row); was && d.kind.KeepsFields && nameOf(row) != d.fieldNames[i] && nameOf(row) != "" && !component.HasParameter(nameOf(row)) {
			renamed[d.fieldNames[i]] = nameOf(row)
		}
	}
	return renamed
}

// keptFed returns the flow with the fields that arrive mapped to the names that their rows have now.
func (d *draft) keptFed(flow *dataflow.Flow) *dataflow.Flow {
	renamed, taken := d.renamedFields(), map[string]bool{}
	for _, to := range renamed {
		taken[to] = true
	}
	for _, in := range d.arriving {
		mappings := slices.DeleteFunc(slices.Clone(d.object.Map), func(m dataflow.Mapping) bool { return m.Input != in.Name })
		if len(mappings) == 0 {
			for _, name := range in.Layout.Names() {
				mappings = append(mappings, dataflow.Mapping{To: name, Field: name, Input: in.Name})
			}
		}
		if !slices.ContainsFunc(mappings, func(m dataflow.Mapping) bool { return renamed[m.To] != "" }) {
			continue
		}
		flow = flow.UnmapAll(d.object.Name, in.Name)
		for _, mapping := range mappings {
			if to, isRenamed := renamed[mapping.To]; isRenamed {
				mapping.To = to
			} else if taken[mapping.To] {
				continue
			}
			if mapped, err := flow.MapField(d.object.Name, mapping); err == nil { // only an entry that was broken before can fail
				flow = mapped
			}
		}
	}
	return flow
}
