package ui

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// This file has sources as transformations, which read the files that records name.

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
