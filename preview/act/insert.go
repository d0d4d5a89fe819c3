package act

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// This file puts an object in a link.

// Readers lists the objects that read a port.
func Readers(flow *dataflow.Flow, port dataflow.Port) []*dataflow.Object {
	return slices.DeleteFunc(slices.Clone(flow.Objects), func(o *dataflow.Object) bool { return !slices.Contains(o.Sources(), port) })
}

// After adds an object, through which all that read a port or its collections then read. It returns the name that it got.
func After(checked *job.Job, port dataflow.Port, title, kind string) (*dataflow.Flow, string) {
	flow, name := checked.Flow.Add(title, kind, dataflow.Place{})
	flow, _ = flow.Redirected(func(_ string, from dataflow.Port) dataflow.Port { // a new object is in no cycle
		switch {
		case from == port:
			return dataflow.Port{Object: name}
		case from.Object == port.Object && checked.Object(port.Object).IsAbove(port.Output, from.Output):
			return dataflow.Port{Object: name, Output: strings.TrimPrefix(from.Output, component.Below(port.Output, ""))}
		}
		return from
	})
	flow, _ = flow.Link(port, name, "")
	return listedAt(flow, slices.Index(flow.Objects, flow.Object(port.Object))+1), name
}

// Before adds an object in the link into an input. It takes over that input's map, and so has the fields as they arrived.
func Before(flow *dataflow.Flow, object, input, title, kind string) (*dataflow.Flow, string) {
	reader := flow.Object(object)
	link, _ := reader.Link(input)
	flow, name := flow.UnmapAll(object, input).Add(title, kind, dataflow.Place{})
	added := dataflow.Object{Name: name, Kind: kind, From: []dataflow.Link{{From: link.From}}}
	for _, mapping := range reader.Map {
		if mapping.Input == input {
			mapping.Input = ""
			added.Map = append(added.Map, mapping)
		}
	}
	flow, _ = flow.WithObject(&added).Link(dataflow.Port{Object: name}, object, input) // a new object is in no cycle
	return listedAt(flow, slices.Index(flow.Objects, flow.Object(object))), name
}

// listedAt moves the object that was just added up the list, so that the file reads in the order of the records.
func listedAt(flow *dataflow.Flow, at int) *dataflow.Flow {
	next, last := *flow, len(flow.Objects)-1
	next.Objects = slices.Insert(slices.Clone(flow.Objects[:last]), at, flow.Objects[last])
	return &next
}
