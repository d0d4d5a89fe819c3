package properties

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
	"sluice/ui/kit"
)

// parameterTable declares a flow's parameters as if they were a setting, so that a table edits them.
var parameterTable = component.Setting{Key: "parameters", Label: "Parameters", Editor: component.TableEditor, Columns: []component.Setting{
	{Key: "name", Label: "Name", Required: true, Help: "Settings and expressions use it as ${name}."},
	component.LayoutSetting.Columns[component.IndexOf(component.LayoutSetting.Columns, "type")],
	{Key: "default", Label: "Default", EmptyDiffers: true, Help: "Its value, unless a run gives another. Without one, each run asks."},
	{Key: "expression", Label: "Or an expression", Editor: component.ExpressionEditor, Help: "Works the value out for each run, such as Today(). It can use the parameters above."},
}}

func parameterRows(parameters []dataflow.Parameter) dataflow.Value {
	rows := dataflow.ListOf()
	for i, p := range parameters {
		row := absent.With("name", textOrAbsent(p.Name)).With("type", textOrAbsent(p.Type)).With("default", p.Default).With("expression", textOrAbsent(p.Expression))
		row.Line = tag(i)
		rows.Items = append(rows.Items, row)
	}
	return rows
}

func parametersOf(rows dataflow.Value) (parameters []dataflow.Parameter) {
	for _, row := range rows.Items {
		if !row.Equal(absent) {
			parameters = append(parameters, dataflow.Parameter{
				Name: strings.TrimSpace(nameOf(row)), Type: row.Get("type").Text, Default: row.Get("default"), Expression: row.Get("expression").Text,
			})
		}
	}
	return parameters
}

// withParameters gives a flow the parameters of an edited table. What uses one that was renamed follows.
func withParameters(flow *dataflow.Flow, rows dataflow.Value) (*dataflow.Flow, error) {
	parameters, renamed := parametersOf(rows), map[string]string{}
	for _, row := range rows.Items {
		if i, was := origin(row); was && flow.Parameters[i].Name != strings.TrimSpace(nameOf(row)) && nameOf(row) != "" {
			renamed[flow.Parameters[i].Name] = strings.TrimSpace(nameOf(row))
		}
	}
	for i, p := range parameters {
		if at := slices.IndexFunc(flow.Parameters, func(old dataflow.Parameter) bool { return old.Name == p.Name }); at >= 0 {
			parameters[i].Line = flow.Parameters[at].Line
		}
		parameters[i].Default.Text, parameters[i].Expression = component.RenameParameters(p.Default.Text, renamed), renameInExpression(p.Expression, renamed)
	}
	for _, object := range flow.Objects {
		if settings := renameParameters(object.Settings, component.Find(object.Kind).AllSettings(), renamed); !settings.Equal(object.Settings) {
			flow = flow.WithSettings(object.Name, settings)
		}
	}
	return flow.WithParameters(parameters)
}

func parametersDiffer(flow *dataflow.Flow, rows dataflow.Value) bool {
	return !parameterRows(parametersOf(rows)).Equal(parameterRows(flow.Parameters))
}

// checkParameters checks parameters without any object. That reads no file, so it need not wait.
func checkParameters(parameters []dataflow.Parameter, given map[string]string) *job.Job {
	return job.Check(context.Background(), &dataflow.Flow{Parameters: parameters}, job.Options{Parameters: given, Trusts: trust.Nothing})
}

// addParameters adds the table of a flow's parameters. Their expressions know no fields, so they have a desk of their own.
func (f *form) addParameters(flow func() *dataflow.Flow, rows *dataflow.Value, changed func()) {
	own := *f
	own.desk = &desk{window: f.window, explain: f.explain, inputs: map[string]input{"": {Fields: job.Fields{Known: true}}}}
	t := own.newTable(slot{Setting: parameterTable, get: func() dataflow.Value { return *rows }, store: func(value dataflow.Value) {
		*rows = value
		changed()
	}}, false)
	table, problem := t.editor(), newNote()
	f.scrolls, f.editors[parameterTable.Key] = append(f.scrolls, t.lane.scroll), table.CanvasObject
	f.add(editor{kit.Column(10,
		newHint("A parameter is a value that each run may set. Write ${name} in any setting, or right-click a check box to give it one."), table.CanvasObject, problem,
	), func() {
		edited, err := withParameters(flow(), *rows)
		if own.parameters = parametersOf(*rows); err == nil {
			own.parameters = edited.Parameters
		}
		own.checked = checkParameters(own.parameters, nil)
		table.sync()
		own.desk.sync()
		if problem.set(word(parameterProblems(edited, err, own.checked))); holdsPassword(*rows) {
			problem.set(noPasswords, assets.Error)
		}
	}})
}

func parameterProblems(flow *dataflow.Flow, err error, checked *job.Job) []job.Problem {
	if err != nil {
		return []job.Problem{{Level: component.Invalid, Cause: err.Error()}}
	}
	problems := slices.Clone(checked.Problems)
	for _, object := range flow.Objects {
		for _, name := range component.ParametersIn(object.Settings) {
			p := job.Problem{Cause: fmt.Sprintf("%s uses %s, which is not among these", object.Name, reference(name))}
			if !slices.ContainsFunc(flow.Parameters, func(p dataflow.Parameter) bool { return p.Name == name }) && !slices.Contains(problems, p) {
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// parametersPage edits the flow's parameters, and says which of the object's settings come from one.
func (w *wizard) parametersPage(f *form) {
	f.addParameters(func() *dataflow.Flow { return w.draft.with(w.draft.settings) }, &w.draft.parameters, w.changed)
	tiles := &tiling{shapes: map[fyne.CanvasObject]shape{}}
	grid := container.New(tiles)
	section := kit.Column(12, heading("Settings that come from a parameter"), grid)
	f.add(editor{section, func() { show(section, len(w.parameters) > 0) }})
	for _, s := range w.draft.declared {
		if slices.Contains([]component.Editor{component.TableEditor, component.ExpressionEditor, component.LongTextEditor}, s.Editor) {
			continue
		}
		var fixed dataflow.Value // to go back to
		current := func() string {
			value := w.draft.settings.Get(s.Key)
			if component.HasParameter(value.Text) {
				return value.Text
			}
			fixed = value
			return ""
		}
		d := f.newDropdown(slot{Setting: s}, func() offer {
			return offer{items: append([]item{{label: fixedValue}}, w.parameterItems()...), current: current(), choose: func(it item) {
				if it.value == "" {
					w.set(s.Key, fixed)
				} else {
					w.set(s.Key, dataflow.Text(it.value))
				}
			}}
		})
		tile := kit.Column(captionGap, kit.NewCaption(s.Label).Shrinking(), d)
		grid.Objects, f.editors[s.Key] = append(grid.Objects, tile), d
		f.syncs = append(f.syncs, func() {
			show(tile, s.Applies(w.draft.settings, w.draft.declared))
			if text := current(); text != "" {
				d.set(item{label: text}, assets.Accent)
			} else {
				d.set(item{label: fixedValue}, assets.Muted)
			}
		})
	}
}

// ShowParameters edits a flow's parameters. done is called on OK only.
func ShowParameters(win fyne.Window, flow *dataflow.Flow, done func(edited *dataflow.Flow)) Pending {
	d := &desk{window: win}
	f, rows := d.newForm(), parameterRows(flow.Parameters)
	f.addParameters(func() *dataflow.Flow { return flow }, &rows, d.sync)
	var edited *dataflow.Flow
	modal := f.showAs(dialog{
		title: "Parameters", verb: "OK", size: fyne.NewSize(920, 440),
		edited: func() bool { return parametersDiffer(flow, rows) },
		valid: func() bool {
			var err error
			edited, err = withParameters(flow, rows) // whose cause is on the form
			return err == nil && (!holdsPassword(rows) || !parametersDiffer(flow, rows))
		},
		accepted: func() { done(edited) },
	})
	return pendingIn(modal, flow, func() (*dataflow.Flow, error) { return withParameters(flow, rows) })
}
