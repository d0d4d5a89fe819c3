package job

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

// Renamed tells of a field that an edit has renamed, and of the later objects that were changed to follow it.
type Renamed struct {
	From, To string
	Objects  []string
	// Shielded are those that go on with the old name, through a map, as the new one would change their work.
	Shielded []string
}

// renames has new names by old ones.
type renames map[string]string

// FollowRenames returns a flow in which the objects behind an edited one use the
// new names of its fields. A field counts as renamed where another name stands in its place.
func FollowRenames(ctx context.Context, before, after *dataflow.Flow, options Options, object string) (*dataflow.Flow, []Renamed) {
	if before.Object(object) == nil || after.Object(object) == nil {
		return after, nil
	}
	options.Only, options.Sample, options.Proposals = "", true, cmp.Or(options.Proposals, new(component.Proposals))
	f := follower{old: Check(ctx, before, options), flow: after, outputs: map[dataflow.Port]renames{}}
	check := func(name string) *Object {
		options.Only = name
		return Check(ctx, f.flow, options).Object(name)
	}
	now := check(object)
	if f.renameMapped(object) {
		now = check(object)
	}
	first := f.compare(now, true)
	if len(first) == 0 {
		return f.flow, nil
	}
	var changed, shielded []string
	done, checked := map[string]bool{object: true}, map[string]*Object{object: now}
	var follow func(name string)
	follow = func(name string) {
		written := f.flow.Object(name)
		if done[name] || written == nil || f.old.Object(name) == nil || f.old.Object(name).Kind == nil {
			return
		}
		done[name] = true
		for _, port := range written.Sources() {
			follow(port.Object)
		}
		if !slices.ContainsFunc(written.Sources(), func(port dataflow.Port) bool { return f.reaches(port.Object) }) {
			return
		}
		was, followed, shield := f.flow, f.rewrite(written), f.shield(written, checked)
		f.flow = shield
		withOld := check(name)
		f.flow = followed
		switch now := check(name); {
		case !now.worksAs(withOld):
			f.flow, shielded = shield, append(shielded, name)
			checked[name] = withOld
		case !followed.Equal(was):
			changed = append(changed, name)
			fallthrough
		default:
			checked[name] = now
		}
		f.compare(checked[name], false)
	}
	for _, written := range after.Objects {
		follow(written.Name)
	}
	var all []Renamed
	for _, from := range slices.Sorted(maps.Keys(first)) {
		all = append(all, Renamed{from, first[from], changed, shielded})
	}
	return f.flow, all
}

type follower struct {
	old     *Job
	flow    *dataflow.Flow
	outputs map[dataflow.Port]renames
}

func (f *follower) reaches(object string) bool {
	return slices.ContainsFunc(f.old.Object(object).OutputNames(), func(output string) bool {
		return len(f.outputs[dataflow.Port{Object: object, Output: output}]) > 0
	})
}

// renameMapped lets the edited object's own settings follow the fields that its map has renamed.
func (f *follower) renameMapped(object string) bool {
	was, is := f.old.Flow.Object(object), f.flow.Object(object)
	inputs := map[string]renames{}
	for i, m := range is.Map {
		if i < len(was.Map) && was.Settings.Equal(is.Settings) {
			if old := was.Map[i]; old.To != m.To && old.Field == m.Field && old.From == m.From && old.Input == m.Input {
				inputs[m.Input] = renames{old.To: m.To}
			}
		}
	}
	f.flow = f.flow.WithSettings(object, f.settings(is, inputs))
	return len(inputs) > 0
}

// compare notes the fields of an object that have other names now, and returns them all.
// In the edited object they must also be the same columns, so that choosing another field is no renaming.
func (f *follower) compare(now *Object, edited bool) renames {
	all, was := renames{}, f.old.Object(now.Name)
	if !now.isLowered() || !was.isLowered() || edited && now.own().Reads != was.own().Reads {
		return nil
	}
	for _, output := range was.OutputNames() {
		x, y := was.own().Outputs[output], now.own().Outputs[output]
		names := renames{}
		for i := 0; i < len(x.Fields) && len(x.Fields) == len(y.Fields); i++ {
			old, is := x.Fields[i], y.Fields[i]
			_, stays := y.Find(old.Name)
			_, existed := x.Find(is.Name)
			// Two fields may swap their names, but a field that only moves has none renamed.
			if old.Name != is.Name && (old.Column == is.Column && (!stays && !existed || now.Kind.Group != component.Sources) || !edited && !stays) {
				names[old.Name], all[old.Name] = is.Name, is.Name
			}
		}
		f.outputs[dataflow.Port{Object: now.Name, Output: output}] = names
	}
	return all
}

// relinked returns an object whose links and map find what they did under its new names.
func (f *follower) relinked(written *dataflow.Object) *dataflow.Object {
	edited := *written
	edited.From, edited.Map = slices.Clone(written.From), slices.Clone(written.Map)
	for i, link := range written.From {
		edited.From[i].From = f.renamedPort(link.From)
	}
	for i, m := range written.Map {
		trunk, linked := written.Link(m.Input)
		if inputs := f.old.Object(written.Name).Ports.Inputs; !linked && len(inputs) > 0 {
			trunk, _ = written.Link(inputs[0])
		}
		from := cmp.Or(m.From, trunk.From)
		if source := f.old.Object(from.Object); source != nil {
			from.Output = source.Holder(from.Output, m.Field)
		}
		edited.Map[i].Field, edited.Map[i].From = component.RenamePath(m.Field, f.outputs[from]), f.renamedPort(m.From)
	}
	return &edited
}

// rewrite returns the flow in which one object uses the new names of what it reads.
func (f *follower) rewrite(written *dataflow.Object) *dataflow.Flow {
	edited := f.relinked(written)
	inputs, ports := map[string]renames{}, f.old.Object(written.Name).Ports
	for _, link := range written.From {
		inputs[link.Input] = f.outputs[link.From]
	}
	for _, m := range written.Map {
		inputs[m.Input] = renames{}
	}
	for i, m := range written.Map {
		// A field that arrives under its own name still does, unless a layout waits for the old one.
		to := edited.Map[i].Field
		taken := slices.ContainsFunc(written.Map, func(other dataflow.Mapping) bool { return other.Input == m.Input && other.To == to })
		if m.To == m.Field && !taken && slices.Contains(ports.Inputs, m.Input) {
			edited.Map[i].To, inputs[m.Input][m.To] = to, to
		}
	}
	edited.Settings = f.settings(written, inputs)
	return f.flow.WithObject(edited)
}

// renamedPort follows a collection that is an output.
func (f *follower) renamedPort(port dataflow.Port) dataflow.Port {
	source := f.old.Object(port.Object)
	if source == nil {
		return port
	}
	for _, output := range source.Ports.Outputs {
		if within, ok := strings.CutPrefix(port.Output, component.Below(output, "")); ok && source.IsAbove(output, port.Output) {
			port.Output = component.Below(output, component.RenamePath(within, f.outputs[dataflow.Port{Object: port.Object, Output: output}]))
			break
		}
	}
	return port
}

// settings returns those of an object with new names for the fields of its inputs.
func (f *follower) settings(written *dataflow.Object, inputs map[string]renames) dataflow.Value {
	old := f.old.Object(written.Name)
	if len(old.Ports.Inputs) == 0 {
		return written.Settings
	}
	rename := func(input, field string) string {
		if !slices.Contains(old.Ports.Inputs, input) { // a table of the object's own has the first input's fields, or none that are renamed
			if table := old.Input(input).Layout; input == "table" || input != "" && table.Index(field) < 0 {
				return field
			}
			input = old.Ports.Inputs[0]
		}
		return cmp.Or(inputs[input][spelled(old.Input(input).Layout, field)], field)
	}
	settings := old.Kind.WithFields(written.Settings, rename)
	layout := settings.Get(component.LayoutSetting.Key)
	layout.Items = slices.Clone(layout.Items)
	for i, row := range layout.Items {
		for _, input := range old.Ports.Inputs {
			if to, renamed := inputs[input][row.Get("name").Text]; renamed && old.Kind.Group != component.Sources && !f.staysFed(old, row.Get("name").Text, input, inputs) {
				layout.Items[i] = row.With("name", dataflow.Text(to))
			}
		}
	}
	return settings.With(component.LayoutSetting.Key, layout)
}

// staysFed reports whether an earlier input than one goes on bringing a field of that name.
func (f *follower) staysFed(o *Object, name, input string, inputs map[string]renames) bool {
	return slices.ContainsFunc(o.Ports.Inputs[:slices.Index(o.Ports.Inputs, input)], func(other string) bool {
		return o.Input(other).Layout.Index(name) >= 0 && inputs[other][name] == ""
	})
}

// spelled is a field's own name, where an expression may have it in another letter case.
func spelled(layout column.Layout, name string) string {
	if i := slices.IndexFunc(layout, func(f column.Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 && layout.Index(name) < 0 {
		return layout[i].Name
	}
	return name
}
