package dataflow

import (
	"maps"
	"slices"
	"strconv"
)

// encode returns the flow as the values of its file.
func (f *Flow) encode() Value {
	var parameters, objects []Value
	for _, p := range f.Parameters {
		parameters = append(parameters, record(p.Line,
			textEntry("name", p.Name), textEntry("type", p.Type), Entry{Key: "default", Value: p.Default}, textEntry("expression", p.Expression)))
	}
	// Places follow the order of their objects; those of objects that are gone come last.
	var places []Entry
	unclaimed := maps.Clone(f.Canvas)
	for _, object := range f.Objects {
		objects = append(objects, object.encode())
		if place, ok := unclaimed[object.Name]; ok {
			places = append(places, Entry{Key: object.Name, Value: place.encode()})
			delete(unclaimed, object.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unclaimed)) {
		places = append(places, Entry{Key: name, Value: unclaimed[name].encode()})
	}
	root := record(0, textEntry("sluice", strconv.Itoa(Version)), listEntry("parameters", parameters), Entry{Key: "objects", Value: ListOf(objects...)})
	if len(places) > 0 {
		root = root.With("canvas", record(0, places...))
	}
	root.Entries = present(append(root.Entries, listEntry("notes", f.encodeNotes()), listEntry("groups", f.encodeGroups())))
	return root
}

func (o *Object) encode() Value {
	var from Value
	for _, link := range o.From {
		from.Shape, from.Entries = Record, append(from.Entries, Entry{Key: link.Input, Value: Text(link.From.String())})
	}
	if len(o.From) == 1 && o.From[0].Input == "" {
		from = from.Get("")
	}
	var mappings []Value
	for _, m := range o.Map {
		mappings = append(mappings, record(m.Line,
			textEntry("to", m.To), textEntry("from", m.From.String()), textEntry("field", m.Field), textEntry("port", m.Input), textEntry("carries", m.Carries)))
	}
	head := []Entry{textEntry("name", o.Name), textEntry("kind", o.Kind), {Key: "from", Value: from}, listEntry("map", mappings)}
	return record(o.Line, append(head, o.Settings.Entries...)...)
}

func (p Place) encode() Value {
	place := record(0, textEntry("x", strconv.Itoa(p.X)), textEntry("y", strconv.Itoa(p.Y)))
	if p.Expanded {
		return place.With("expanded", Text("true"))
	}
	return place
}

// record makes a record of the entries that are not absent.
func record(line int, entries ...Entry) Value {
	return Value{Shape: Record, Line: line, Entries: present(entries)}
}

func present(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Value.IsAbsent() })
}

func textEntry(key, text string) Entry {
	if text == "" {
		return Entry{}
	}
	return Entry{Key: key, Value: Text(text)}
}

func listEntry(key string, items []Value) Entry {
	if len(items) == 0 {
		return Entry{}
	}
	return Entry{Key: key, Value: ListOf(items...)}
}
