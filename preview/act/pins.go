package act

import (
	"slices"

	"sluice/dataflow"
)

const pinsKey = "expected"

func pinsOf(flow *dataflow.Flow, object string) []dataflow.Value {
	if o := flow.Object(object); o != nil {
		return o.Settings.Get(pinsKey).Items
	}
	return nil
}

func pinning(port dataflow.Port) func(dataflow.Value) bool {
	return func(pin dataflow.Value) bool { return pin.Get("output").Text == port.Output }
}

// HasPins reports whether any output of an object is pinned.
func HasPins(o *dataflow.Object) bool { return len(o.Settings.Get(pinsKey).Items) > 0 }

// IsPinned reports whether an output has an expected result.
func IsPinned(flow *dataflow.Flow, port dataflow.Port) bool {
	return slices.ContainsFunc(pinsOf(flow, port.Object), pinning(port))
}

// Unpinned returns a flow that expects nothing of an output. The file stays, for Undo.
func Unpinned(flow *dataflow.Flow, port dataflow.Port) *dataflow.Flow {
	var rest dataflow.Value
	if pins := slices.DeleteFunc(slices.Clone(pinsOf(flow, port.Object)), pinning(port)); len(pins) > 0 {
		rest = dataflow.ListOf(pins...)
	}
	return flow.WithSettings(port.Object, flow.Object(port.Object).Settings.With(pinsKey, rest))
}
