package ui

// This file has what the window does with members, collections, and sources that read the files which records name.

import (
	"slices"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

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

const transformationKey = "transformation"

func (e *editor) canTransform() bool {
	object := e.flow().Object(e.selected())
	return object != nil && canTransform(component.Find(object.Kind))
}

func canTransform(kind *component.Kind) bool {
	return slices.ContainsFunc(kind.Settings, func(s component.Setting) bool { return s.Key == transformationKey })
}

func (e *editor) transforms() bool { return e.canTransform() && len(e.ports(e.selected()).Inputs) > 0 }

// toggleTransformation gives a source an input, or takes that away with all that names its fields.
func (e *editor) toggleTransformation() {
	name, flow := e.selected(), e.flow()
	settings := flow.Object(name).Settings.With(transformationKey, dataflow.Text("true"))
	if e.transforms() {
		for _, s := range e.kindOf(name).Settings {
			if s.Key == transformationKey || s.Editor == component.FieldEditor || s.Editor == component.FieldListEditor {
				settings = settings.With(s.Key, dataflow.Value{})
			}
		}
		flow = flow.UnmapAll(name, "").Unlink(name, "")
	}
	e.commit("Transformation", flow.WithSettings(name, settings))
}
