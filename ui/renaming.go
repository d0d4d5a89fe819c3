package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview/act"
)

const renameKind = "rename"

// A renaming looks for the edit that gives a field a new name.
type renaming struct {
	ctx     context.Context
	options job.Options
	job     *job.Job
	field   canvas.FieldAt
	to      string
}

// An attempt is an edit of one object that may rename the field.
type attempt struct {
	before, after *dataflow.Flow
	object        string
}

func newRenaming(ctx context.Context, flow *dataflow.Flow, options job.Options, field canvas.FieldAt, to string) renaming {
	options.Sample = true
	return renaming{ctx, options, job.Check(ctx, flow, options), field, to}
}

// best returns the first attempt that, followed through, changes just that name and brings no problem.
func (r renaming) best() (*dataflow.Flow, []job.Renamed, error) {
	want := namesAt(r.job, r.field)
	at := slices.Index(want, r.field.Field)
	if at < 0 {
		return nil, nil, fmt.Errorf("%s cannot be renamed here; use the properties of %s", r.field.Field, r.field.Object)
	} else if slices.Contains(want, r.to) {
		return nil, nil, fmt.Errorf("there is already a field named %q", r.to)
	}
	want[at] = r.to
	refusal := fmt.Errorf("%s cannot be renamed here", r.field.Field)
	for _, a := range r.attempts() {
		flow, renamed := job.FollowRenames(r.ctx, a.before, a.after, r.options, a.object)
		checked, shown := job.Check(r.ctx, flow, r.options), r.field
		if edited := flow.Object(a.object); edited.Kind == renameKind && !shown.Input && a.object != shown.Object && edited.Sources()[0] == portOf(shown.Anchor) {
			shown.Anchor = canvas.Anchor{Object: a.object}
		}
		if problem, isNew := act.NewProblem(r.job, checked); isNew {
			refusal = fmt.Errorf("that name would break %s: %s", problem.Object, problem.Cause)
		} else if slices.Contains(namesAt(checked, shown), r.to) && (shown != r.field || slices.Equal(namesAt(checked, shown), want)) {
			return flow, renamed, nil
		}
	}
	return nil, nil, refusal
}

func namesAt(checked *job.Job, field canvas.FieldAt) []string {
	switch o := checked.Object(field.Object); {
	case o == nil:
		return nil
	case field.Input:
		return o.Input(field.Port).Layout.Names()
	default:
		return o.Output(field.Port).Layout.Names()
	}
}

// attempts goes up the links to where the field gets its name. That is tried first, and then the places on the way.
func (r renaming) attempts() (all []attempt) {
	flow, name := r.job.Flow, r.field.Field
	for at := r.field; flow.Object(at.Object) != nil; {
		object, checked := flow.Object(at.Object), r.job.Object(at.Object)
		if !at.Input {
			all = slices.Concat(r.inSettings(object), r.byRename(portOf(at.Anchor)), all)
			from := slices.IndexFunc(checked.Inputs, func(f job.Fields) bool { return f.Layout.Index(name) >= 0 })
			if from < 0 {
				break
			}
			at.Port = checked.Inputs[from].Name
		}
		if _, isMapped := mappingTo(object, at.Port, name); isMapped {
			if renamed, err := withMappedName(flow, checked.Ports, at.Anchor, r.to); err == nil {
				all = slices.Insert(all, 0, attempt{flow, renamed, object.Name})
			}
			break
		}
		link, _ := object.Link(at.Port)
		at = canvas.FieldAt{Anchor: anchorOf(link.From, name)}
	}
	return all
}

// namingKeys are the settings in which kinds name a field that they make.
var namingKeys = []string{"as", "name"}

// inSettings lists the edits of an object's own settings that may give the field its name.
func (r renaming) inSettings(object *dataflow.Object) (all []attempt) {
	mayName := func(s component.Setting, record dataflow.Value) bool {
		written := record.Get(s.Key)
		isUnset := written.IsAbsent() && (s.Default == r.field.Field || s.Key == namingKeys[0])
		return s.Editor == component.TextEditor && (slices.Contains(namingKeys, s.Key) || strings.HasSuffix(s.Key, "field")) && (written.Text == r.field.Field || isUnset)
	}
	try := func(key string, value dataflow.Value) {
		all = append(all, attempt{r.job.Flow, r.job.Flow.WithSettings(object.Name, object.Settings.With(key, value)), object.Name})
	}
	for _, s := range component.Find(object.Kind).Settings {
		if mayName(s, object.Settings) {
			try(s.Key, dataflow.Text(r.to))
		}
		rows := object.Settings.Get(s.Key).Items
		for i, row := range rows {
			for _, column := range s.Columns {
				if mayName(column, row) {
					try(s.Key, dataflow.ListOf(slices.Replace(slices.Clone(rows), i, i+1, row.With(column.Key, dataflow.Text(r.to)))...))
				}
			}
		}
	}
	return all
}

// byRename renames the field in the Rename object that alone reads a port, or else in a new one.
func (r renaming) byRename(port dataflow.Port) []attempt {
	flow, name := r.job.Flow, port.Object
	switch readers := act.Readers(flow, port); {
	case flow.Object(name).Kind == renameKind && port.Output == "":
	case len(readers) == 1 && readers[0].Kind == renameKind && len(readers[0].Map) == 0:
		name = readers[0].Name
	default:
		flow, name = act.After(r.job, port, "Rename", renameKind)
	}
	settings := flow.Object(name).Settings
	renamedTo := func(to string) *dataflow.Flow {
		row := dataflow.Value{}.With("field", dataflow.Text(r.field.Field)).With("as", dataflow.Text(to))
		return flow.WithSettings(name, settings.With("fields", dataflow.ListOf(append(slices.Clip(settings.Get("fields").Items), row)...)))
	}
	return []attempt{{renamedTo(r.field.Field), renamedTo(r.to), name}}
}
