// Package act turns what is asked of a preview's column, or of a join check,
// into an edit of the flow. It knows nothing of the window.
package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// An Action is something to do with a column.
type Action struct {
	// Name is that of its step of undo.
	Name string
	// kind is that of the object that does it, and title the name of a new one.
	kind, title string
	// amend changes the settings of such an object, which are absent for a new one. It
	// reports false where that would change more than the column.
	amend func(settings dataflow.Value, at target) (dataflow.Value, bool)
	// inLayout, if set, does it to the row of a destination's layout. It returns no row to remove it.
	inLayout func(row dataflow.Value) dataflow.Value
	// finish, if set, completes the edit of an object, which may take a look at the data.
	finish func(e *Edit, at target)
	// breaks says that later objects may be left with problems, for the user to mend.
	breaks bool
}

// An Edit is what an action has made of a flow.
type Edit struct {
	Flow *dataflow.Flow
	// Shown is the output that has the result.
	Shown dataflow.Port
	// Object does the action, and Added says that it is new.
	Object string
	Added  bool
	// Broken is the first problem that the edit brings, if it has an Object.
	Broken job.Problem
}

// A target is a column in a checked flow.
type target struct {
	ctx     context.Context
	options job.Options
	checked *job.Job
	port    dataflow.Port
	layout  column.Layout
	field   column.Field
}

const layoutKey = "layout"

// Apply does the action to a field of an output. It edits that object if it is of the
// right kind, and otherwise puts a new one behind it, or before a destination.
func (a Action) Apply(ctx context.Context, flow *dataflow.Flow, options job.Options, port dataflow.Port, field string) (Edit, error) {
	at := target{ctx: ctx, options: options, checked: job.Check(ctx, flow, options), port: port}
	if o := at.checked.Object(port.Object); o != nil {
		at.layout = o.Output(port.Output).Layout
	}
	i := at.layout.Index(field)
	if i < 0 {
		return Edit{}, fmt.Errorf("%s has no field %s any more", port, column.Quote(field))
	} else if at.field = at.layout[i]; port.Output == component.ErrorsOutput && len(Readers(flow, port)) == 0 {
		return Edit{}, errors.New("an object here would take the errors out of the flow; link the errors first, if you want that")
	}
	e, err := a.edit(at)
	if err != nil {
		return Edit{}, err
	}
	if a.finish != nil {
		a.finish(&e, at)
	}
	e.Broken, _ = NewProblem(at.checked, job.Check(ctx, e.Flow, options))
	if e.Broken.Object == e.Object || e.Broken.Object != "" && !a.breaks {
		return Edit{}, fmt.Errorf("that would break %s: %s", e.Broken.Object, e.Broken.Cause)
	}
	return e, ctx.Err()
}

func (a Action) edit(at target) (Edit, error) {
	flow, object := at.checked.Flow, at.checked.Flow.Object(at.port.Object)
	fresh, ok := a.amend(dataflow.Value{}, at)
	if !ok {
		return Edit{}, fmt.Errorf("%s is the only field, and a record needs one", at.field.Name)
	}
	e, host := Edit{Shown: at.port}, at.port
	isEnd := at.port.Output == "" && at.checked.Object(object.Name).Kind.IsEnd()
	if isEnd {
		if edited, did := a.editLayout(flow, object, at.field.Name); did {
			return Edit{Flow: edited, Shown: at.port, Object: object.Name}, nil
		} else if at.checked.Object(object.Name).Input("").Layout.Index(at.field.Name) < 0 {
			return Edit{}, fmt.Errorf("%s does not arrive at %s, which makes it; use its properties", at.field.Name, object.Name)
		} else if link, _ := object.Link(""); len(object.Map) == 0 && len(Readers(flow, link.From)) == 1 {
			host = link.From
		}
	}
	if o := flow.Object(host.Object); o.Kind == a.kind && host.Output == "" && o.Settings.Get(layoutKey).IsAbsent() && !hasSideReaders(flow, at.checked.Object(o.Name)) {
		if settings, ok := a.amend(o.Settings, at); ok {
			e.Flow, e.Object = flow.WithSettings(o.Name, settings), o.Name
			return e, nil
		}
	}
	if isEnd {
		e.Flow, e.Object = Before(flow, object.Name, "", a.title, a.kind)
	} else {
		e.Flow, e.Object = After(at.checked, at.port, a.title, a.kind)
		e.Shown = dataflow.Port{Object: e.Object}
	}
	e.Flow, e.Added = e.Flow.WithSettings(e.Object, fresh), true
	return e, nil
}

// editLayout is for a destination with a layout, which has the last word on its fields.
func (a Action) editLayout(flow *dataflow.Flow, object *dataflow.Object, field string) (*dataflow.Flow, bool) {
	rows := slices.Clone(object.Settings.Get(layoutKey).Items)
	i := rowFor(rows, field)
	if i < 0 || a.inLayout == nil {
		return nil, false
	}
	if rows[i] = a.inLayout(rows[i]); rows[i].IsAbsent() {
		if rows = slices.Delete(rows, i, i+1); len(object.Map) > 1 {
			flow = flow.UnmapField(object.Name, "", field)
		}
	}
	return flow.WithSettings(object.Name, object.Settings.With(layoutKey, dataflow.ListOf(rows...))), true
}

// hasSideReaders reports whether a named output is read, such as a filter's rejected, which an edit would change unseen.
func hasSideReaders(flow *dataflow.Flow, o *job.Object) bool {
	return slices.ContainsFunc(o.Ports.Results(), func(output string) bool {
		return output != "" && len(Readers(flow, dataflow.Port{Object: o.Name, Output: output})) > 0
	})
}

// NewProblem returns a problem of an object that has more of them than it had.
func NewProblem(before, after *job.Job) (job.Problem, bool) {
	had := map[string]int{}
	for _, p := range before.Problems {
		if p.Level > component.Notice {
			had[p.Object]++
		}
	}
	for _, p := range after.Problems {
		if p.Level > component.Notice {
			if had[p.Object]--; had[p.Object] < 0 {
				return p, true
			}
		}
	}
	return job.Problem{}, false
}

func names(all []string) dataflow.Value {
	list := dataflow.ListOf()
	for _, name := range all {
		list.Items = append(list.Items, component.LiteralValue(name))
	}
	return list
}

// rowFor finds the row that makes a field: the one that gives it its name, or else is about it.
func rowFor(rows []dataflow.Value, field string) int {
	return slices.IndexFunc(rows, func(row dataflow.Value) bool {
		return cmp.Or(row.Get("as").Text, row.Get("name").Text, row.Get("field").Text) == component.Literal(field)
	})
}
