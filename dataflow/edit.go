package dataflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Every edit returns a new flow, which shares what it left alone with the old one.

func (f *Flow) clone() *Flow {
	next := *f
	next.Objects = slices.Clone(f.Objects)
	return &next
}

// change applies an edit to a copy of one object. Without such an object, it changes nothing.
func (f *Flow) change(name string, edit func(*Object)) *Flow {
	i := slices.IndexFunc(f.Objects, func(o *Object) bool { return o.Name == name })
	if i < 0 {
		return f
	}
	next := f.clone()
	next.Objects[i] = f.Objects[i].clone()
	edit(next.Objects[i])
	return next
}

func (o *Object) clone() *Object {
	next := *o
	next.From, next.Map = slices.Clone(o.From), slices.Clone(o.Map)
	return &next
}

// Add adds an object without links or settings. It returns the name that the
// object got, which is numbered if the wanted one was taken.
func (f *Flow) Add(name, kind string, place Place) (*Flow, string) {
	name = f.UniqueName(name)
	next := f.clone()
	next.Objects = append(next.Objects, &Object{Name: name, Kind: kind})
	return next.WithPlaces(map[string]Place{name: place}), name
}

// Remove removes objects, with their places, their part in groups and every link from them.
func (f *Flow) Remove(names ...string) *Flow {
	gone := setOf(names)
	next := f.Ungrouped(names...).clone()
	next.Objects = slices.DeleteFunc(next.Objects, func(o *Object) bool { return gone[o.Name] })
	for i, object := range next.Objects {
		next.Objects[i] = object.without(func(port Port) bool { return gone[port.Object] })
	}
	next.Canvas = maps.Clone(f.Canvas)
	maps.DeleteFunc(next.Canvas, func(name string, _ Place) bool { return gone[name] })
	return next
}

// without returns the object with no link or mapping from the ports that are gone.
func (o *Object) without(gone func(Port) bool) *Object {
	if !slices.ContainsFunc(o.Sources(), gone) {
		return o
	}
	next := o.clone()
	for _, link := range o.From {
		if gone(link.From) {
			next.unlink(link.Input)
		}
	}
	next.Map = slices.DeleteFunc(next.Map, func(m Mapping) bool { return m.From.Object != "" && gone(m.From) })
	return next
}

// Rename renames an object, and updates every reference to it.
func (f *Flow) Rename(name, to string) (*Flow, error) {
	if to == name {
		return f, nil
	}
	if err := checkName(to); err != nil {
		return nil, err
	}
	if f.Object(to) != nil {
		return nil, fmt.Errorf("there is already an object named %q", to)
	}
	next := f.clone()
	for i, object := range f.Objects {
		next.Objects[i] = object.renamed(map[string]string{name: to})
	}
	next.Canvas = maps.Clone(f.Canvas)
	if place, ok := next.Canvas[name]; ok {
		delete(next.Canvas, name)
		next.Canvas[to] = place
	}
	next.Groups = regrouped(f.Groups, func(member string) string { return cmp.Or(map[string]string{name: to}[member], member) })
	return next.acyclic() // a link may have named the new name already
}

// renamed returns the object with new names for itself and for those that it reads.
func (o *Object) renamed(names map[string]string) *Object {
	if names[o.Name] == "" && !slices.ContainsFunc(o.Sources(), func(p Port) bool { return names[p.Object] != "" }) {
		return o
	}
	rename := func(name *string) {
		if to, ok := names[*name]; ok {
			*name = to
		}
	}
	next := o.clone()
	rename(&next.Name)
	for i := range next.From {
		rename(&next.From[i].From.Object)
	}
	for i := range next.Map {
		rename(&next.Map[i].From.Object)
	}
	return next
}

// WithSettings replaces all the settings of an object.
func (f *Flow) WithSettings(name string, settings Value) *Flow {
	return f.change(name, func(o *Object) { o.Settings = settings })
}

// WithPlaces moves, expands or collapses objects.
func (f *Flow) WithPlaces(places map[string]Place) *Flow {
	next := *f
	next.Canvas = make(map[string]Place, len(f.Canvas)+1)
	maps.Copy(next.Canvas, f.Canvas)
	maps.Copy(next.Canvas, places)
	return &next
}

// WithParameters replaces the flow's parameters.
func (f *Flow) WithParameters(parameters []Parameter) (*Flow, error) {
	seen := map[string]bool{}
	for _, parameter := range parameters {
		if err := checkParameterName(parameter.Name); err != nil {
			return nil, err
		}
		if seen[parameter.Name] {
			return nil, fmt.Errorf("there are two parameters named %q", parameter.Name)
		}
		seen[parameter.Name] = true
	}
	next := *f
	next.Parameters = slices.Clone(parameters)
	return &next, nil
}

// Equal reports whether two flows say the same, wherever it was written.
func (f *Flow) Equal(other *Flow) bool {
	return f == other || maps.Equal(f.Canvas, other.Canvas) && f.SameWork(other) &&
		slices.EqualFunc(f.encodeNotes(), other.encodeNotes(), Value.Equal) && slices.EqualFunc(f.encodeGroups(), other.encodeGroups(), Value.Equal)
}

// SameWork reports whether two flows differ in nothing but their appearance.
func (f *Flow) SameWork(other *Flow) bool {
	return slices.EqualFunc(f.Objects, other.Objects, func(a, b *Object) bool { return a == b || a.encode().Equal(b.encode()) }) &&
		slices.EqualFunc(f.Parameters, other.Parameters, func(a, b Parameter) bool {
			return a.Name == b.Name && a.Type == b.Type && a.Expression == b.Expression && a.Default.Equal(b.Default)
		})
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// WithObject replaces the object of the same name.
func (f *Flow) WithObject(object *Object) *Flow {
	return f.change(object.Name, func(o *Object) { *o = *object })
}
