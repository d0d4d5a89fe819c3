package dataflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Link brings the records of a port to an input of an object, in place of any
// link that it had. It refuses a link that would make a cycle.
func (f *Flow) Link(from Port, object, input string) (*Flow, error) {
	if err := f.checkEnds(from.Object, object); err != nil {
		return nil, err
	}
	return f.change(object, func(o *Object) {
		link := Link{Input: input, From: from}
		if i := slices.IndexFunc(o.From, func(l Link) bool { return l.Input == input }); i >= 0 {
			o.From[i] = link
			return
		}
		o.From = append(o.From, link)
	}).acyclic()
}

// Unlink removes the link into an input, with the fields that were mapped along it.
func (f *Flow) Unlink(object, input string) *Flow {
	return f.change(object, func(o *Object) { o.unlink(input) })
}

func (o *Object) unlink(input string) {
	o.From = slices.DeleteFunc(o.From, func(l Link) bool { return l.Input == input })
	o.Map = slices.DeleteFunc(o.Map, func(m Mapping) bool { return m.Input == input })
}

// MapField feeds one field of an input, in place of whatever fed it. It
// refuses a mapping that would make a cycle.
func (f *Flow) MapField(object string, mapping Mapping) (*Flow, error) {
	if mapping.To == "" || mapping.Field == "" {
		return nil, errors.New("a mapping needs a field at each end")
	}
	if mapping.From.Object != "" {
		if err := f.checkEnds(mapping.From.Object, object); err != nil {
			return nil, err
		}
	}
	return f.change(object, func(o *Object) {
		if i := slices.IndexFunc(o.Map, func(m Mapping) bool { return m.Input == mapping.Input && m.To == mapping.To }); i >= 0 {
			o.Map[i] = mapping
			return
		}
		o.Map = append(o.Map, mapping)
	}).acyclic()
}

// RenameMapped changes the name under which a mapped field arrives.
func (f *Flow) RenameMapped(object, input, field, to string) (*Flow, error) {
	var refusal error
	renamed := f.change(object, func(o *Object) {
		for i, mapping := range o.Map {
			if mapping.Input == input && mapping.To == field {
				o.Map[i].To = to
			} else if mapping.Input == input && mapping.To == to {
				refusal = fmt.Errorf("there is already a field named %q", to)
			}
		}
	})
	if to == "" {
		refusal = errors.New("a field needs a name")
	}
	if refusal != nil {
		return nil, refusal
	}
	return renamed, nil
}

// UnmapField removes the mapping of one field. When the last one goes, every field arrives again.
func (f *Flow) UnmapField(object, input, field string) *Flow {
	return f.change(object, func(o *Object) {
		o.Map = slices.DeleteFunc(o.Map, func(m Mapping) bool { return m.Input == input && m.To == field })
	})
}

// UnmapAll removes the map of an input, so that every field arrives.
func (f *Flow) UnmapAll(object, input string) *Flow {
	return f.change(object, func(o *Object) {
		o.Map = slices.DeleteFunc(o.Map, func(m Mapping) bool { return m.Input == input })
	})
}

func (f *Flow) checkEnds(from, to string) error {
	for _, name := range []string{from, to} {
		if f.Object(name) == nil {
			return fmt.Errorf("there is no object named %q", name)
		}
	}
	if from == to {
		return fmt.Errorf("%s cannot read its own output: that would be a cycle", to)
	}
	return nil
}

func (f *Flow) acyclic() (*Flow, error) {
	if cycle := f.cycle(); cycle != nil {
		return nil, fmt.Errorf("that would make a cycle: %s", strings.Join(cycle, " → "))
	}
	return f, nil
}

// RenameOutputs makes all that read some outputs of an object read them under
// new names. They change at once, so two can swap.
func (f *Flow) RenameOutputs(object string, names map[string]string) *Flow {
	for _, reader := range f.Objects {
		for i, link := range reader.From {
			if to, renamed := names[link.From.Output]; renamed && link.From.Object == object {
				f = f.change(reader.Name, func(o *Object) { o.From[i].From.Output = to })
			}
		}
	}
	return f
}

// RenameInput moves the link and the mappings of an object's input to a new name.
func (f *Flow) RenameInput(object, input, to string) *Flow {
	return f.change(object, func(o *Object) {
		for i := range o.From {
			if o.From[i].Input == input {
				o.From[i].Input = to
			}
		}
		for i := range o.Map {
			if o.Map[i].Input == input {
				o.Map[i].Input = to
			}
		}
	})
}

// Redirected returns the flow with each link, and each mapping from beside one,
// coming from the port that redirect gives for its reader. It refuses a cycle.
func (f *Flow) Redirected(redirect func(reader string, from Port) Port) (*Flow, error) {
	next := f.clone()
	for i, object := range f.Objects {
		changed := object.clone()
		for i, link := range object.From {
			changed.From[i].From = redirect(object.Name, link.From)
		}
		for i, mapping := range object.Map {
			if mapping.From.Object != "" {
				changed.Map[i].From = redirect(object.Name, mapping.From)
			}
		}
		if !slices.Equal(changed.From, object.From) || !slices.Equal(changed.Map, object.Map) {
			next.Objects[i] = changed
		}
	}
	return next.acyclic()
}
