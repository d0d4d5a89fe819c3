package ui

import (
	"cmp"
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// This file has the rows of an expanded object.

// fieldRows lists an object's fields. With one input, a field that passes through is one row with
// a port on each side. Several inputs get a section each, as do groups and the named outputs that are read.
func fieldRows(object *dataflow.Object, ports component.Ports, found *job.Object, read map[dataflow.Port]bool) []canvas.Field {
	var rows []canvas.Field
	sections := len(ports.Inputs)+len(ports.Groups) > 1
	for _, input := range ports.Inputs {
		if len(ports.Groups) > 0 && len(mappingsOf(object, input)) == 0 { // the groups show what matters of it
			continue
		}
		arriving := arrivingFields(object, input, found.Input(input).Layout)
		if component.Find(object.Kind).KeepsFields { // its layout applies to what arrives
			for _, row := range object.Settings.Get(component.LayoutSetting.Key).Items {
				if name := row.Get("name").Text; name != "" && !slices.ContainsFunc(arriving, func(f canvas.Field) bool { return f.Name == name }) {
					arriving = append(arriving, canvas.Field{Name: name, In: true, Input: input, Vacant: true})
				}
			}
		}
		if sections && len(arriving) > 0 {
			rows = append(rows, canvas.Field{Name: cmp.Or(input, "input"), Heading: true})
		}
		rows = append(rows, arriving...)
	}
	for _, group := range ports.Groups {
		rows = append(rows, groupRows(object, ports, group, found.Input(group).Layout)...)
	}
	for _, output := range ports.Outputs {
		if output == "" && component.Find(object.Kind).IsEnd() || output != "" && !read[dataflow.Port{Object: object.Name, Output: output}] {
			continue
		}
		leaving, apart := found.Output(output).Layout, sections || output != ""
		if apart && len(leaving) > 0 {
			rows = append(rows, canvas.Field{Name: cmp.Or(output, "output"), Heading: true})
		}
		for _, field := range leaving {
			i := slices.IndexFunc(rows, func(row canvas.Field) bool { return row.Name == field.Name })
			if apart || i < 0 {
				i, rows = len(rows), append(rows, canvas.Field{Name: field.Name})
			}
			rows[i].Type, rows[i].Out, rows[i].Output = field.Type.Kind.String(), true, output
		}
		if !apart {
			rows = leavingFirst(rows, leaving)
		}
	}
	return rows
}

// leavingFirst puts the fields that are handed on in their order, above those that only arrive.
func leavingFirst(rows []canvas.Field, leaving column.Layout) []canvas.Field {
	place := func(row canvas.Field) uint { return uint(leaving.Index(row.Name)) } // -1 comes last
	slices.SortStableFunc(rows, func(a, b canvas.Field) int { return cmp.Compare(place(a), place(b)) })
	if first := slices.IndexFunc(rows, func(row canvas.Field) bool { return !row.Out }); first > 0 {
		return slices.Insert(rows, first, canvas.Field{Name: "not handed on", Heading: true})
	}
	return rows
}

// groupRows lists a mapping group. Where groups are stacked, each has a row for every field that any has.
func groupRows(object *dataflow.Object, ports component.Ports, group string, layout column.Layout) []canvas.Field {
	rows := []canvas.Field{{Name: group, Heading: true, In: true, Input: group}}
	var listed []string
	for _, mapping := range object.Map {
		if !slices.Contains(alike(ports, group), mapping.Input) || slices.Contains(listed, mapping.To) {
			continue
		}
		_, isFed := mappingTo(object, group, mapping.To)
		row := arrivingField(mapping.To, group, layout)
		row.Vacant = !isFed
		rows, listed = append(rows, row), append(listed, mapping.To)
	}
	return rows
}

// arrivingFields takes the names from the map if there is one, so that a broken mapping still shows.
func arrivingFields(object *dataflow.Object, input string, layout column.Layout) []canvas.Field {
	var names []string
	for _, mapping := range mappingsOf(object, input) {
		names = append(names, mapping.To)
	}
	if names == nil {
		names = layout.Names()
	}
	rows := make([]canvas.Field, len(names))
	for i, name := range names {
		rows[i] = arrivingField(name, input, layout)
	}
	return rows
}

func arrivingField(name, input string, layout column.Layout) canvas.Field {
	row := canvas.Field{Name: name, In: true, Input: input}
	if at := layout.Index(name); at >= 0 {
		row.Type = layout[at].Type.Kind.String()
	}
	return row
}

// withTrees puts the fields of each member and collection that an object hands on below its row.
func withTrees(rows []canvas.Field, found *job.Object) (all []canvas.Field) {
	for _, row := range rows {
		all = append(all, row)
		if layout := found.Output(row.Output).Layout; row.Out && layout.Index(row.Name) >= 0 {
			all = append(all, rowsWithin(row, component.Below(row.Output, row.Name), layout[layout.Index(row.Name)].Type)...)
		}
	}
	return all
}

// rowsWithin lists what a field holds. A collection starts with the port of its items, whose output has that path.
func rowsWithin(row canvas.Field, path string, t column.Type) (rows []canvas.Field) {
	inner, prefix := canvas.Field{Out: true, Output: row.Output, Depth: row.Depth + 1}, row.Name+"."
	if t.Kind == column.Collection {
		inner.Output, prefix = path, ""
		rows = append(rows, canvas.Field{Name: "each item", Heading: true, Out: true, Output: path, Depth: inner.Depth})
	}
	for _, field := range t.Fields() {
		inner.Name, inner.Label, inner.Type = prefix+field.Name, field.Name, field.Type.Kind.String()
		rows = append(append(rows, inner), rowsWithin(inner, component.Below(path, field.Name), field.Type)...)
	}
	return rows
}
