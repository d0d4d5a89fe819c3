package properties

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

// A desk is what all the editors of one dialog share: its window, and what is known about the settings.
type desk struct {
	window fyne.Window
	// forms are those on the screen: a page, and any dialogs above it.
	forms []*form

	parameters []dataflow.Parameter
	inputs     map[string]input
	proposed   dataflow.Value
	offers     map[string][]string
	problems   []job.Problem
	checked    *job.Job
	// current says that the problems are those of the settings as they are now, and sound that nothing stops them.
	current, sound bool

	shelving
	folder string
	files  Pick
	// paths says that the layout's fields have paths.
	paths bool
	// proposeType, if set, finds the type that holds every value of a field.
	proposeType func(field string, done func(proposed column.Field, doubt string))
	// filling, if set, makes what stands under a list that the input can fill.
	filling func(component.Setting) fyne.CanvasObject
	// explain, if set, shows the help of the setting that has the keys.
	explain func(help string)
	// checkpoint, if set, returns what undoes the side effects of edits that a dialog then cancels.
	checkpoint func() (restore func())
}

// An input is the fields that settings can name.
type input struct {
	job.Fields
	from string
}

func (d *desk) sync() {
	for _, f := range d.forms {
		f.sync()
	}
}

// focus gives the keys to an object, or to the first one in it that takes them. Of a row of cards, that is the chosen one.
func (d *desk) focus(object fyne.CanvasObject) {
	all := focusables(object)
	first := slices.IndexFunc(all, func(f fyne.Focusable) bool {
		c, isCard := f.(*card)
		return !isCard || c.chosen
	})
	if len(all) > 0 {
		d.window.Canvas().Focus(all[max(first, 0)])
	}
}

func (d *desk) parameterItems() []item {
	var items []item
	for _, p := range d.parameters {
		items = append(items, item{label: reference(p.Name), value: reference(p.Name), note: "parameter"})
	}
	return items
}

// parametersFor leaves them out where they mean nothing: in a parameter's own name and type.
func (d *desk) parametersFor(s slot) []item {
	if s.cell != nil && s.cell.table.own.Key == parameterTable.Key && (s.Key == "name" || s.Key == "type") {
		return nil
	}
	return d.parameterItems()
}

func reference(parameter string) string { return "${" + parameter + "}" }

// inputOf returns the fields that a setting can name, which may follow from its row.
func (d *desk) inputOf(s slot) input {
	if s.cell != nil {
		return d.inputs[s.InputIn(s.cell.table.row(*s.cell.row))]
	}
	return d.inputs[s.Input]
}

func (d *desk) fieldItems(s slot) []item {
	var items []item
	fields := d.inputOf(s).Layout
	if s.Members {
		fields = slices.Concat(fields, component.MemberFields(fields))
	}
	for _, field := range fields {
		items = append(items, item{label: field.Name, value: component.Literal(field.Name), note: field.Type.Kind.String()})
	}
	return items
}

func (d *desk) problemsOf(key string) []job.Problem {
	return slices.DeleteFunc(slices.Clone(d.problems), func(p job.Problem) bool { return p.Setting != key })
}

// word puts problems into a few lines. What is merely unfinished is not shown as a mistake.
func word(problems []job.Problem) (string, assets.Tone) {
	const most = 3
	var lines []string
	tone := assets.Warning
	for _, p := range problems {
		text := kit.Sentence(p.Cause)
		if row, ok := rowOfStamp(p.Line); ok {
			text = fmt.Sprintf("Row %d: %s", row+1, p.Cause)
		}
		if p.Level > component.Notice && p.Cause != "not set yet" && !strings.HasPrefix(p.Cause, "a row has no ") && !strings.HasPrefix(p.Cause, "waiting for ") {
			tone = assets.Error
		}
		lines = append(lines, text)
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return preview.InWindow(strings.Join(lines, "\n")), tone
}

// A slot is where an editor finds its value, and puts it.
type slot struct {
	component.Setting
	get   func() dataflow.Value
	store func(dataflow.Value)
	// cell is nil for a setting that stands in no table.
	cell *cell
	// hidden, if set, says when it is not shown. narrow keeps a path to one column.
	hidden func() bool
	narrow bool
}

// set stores a value, or leaves it out if it is the default.
func (s slot) set(value dataflow.Value) { s.store(plain(s.Setting, value)) }

// text is the value, or else the default.
func (s slot) text() string {
	if value := s.get(); !value.IsAbsent() {
		return value.Text
	}
	return s.Default
}

// pinned returns a slot that stays with its row, when its editor goes on to show another.
func (s slot) pinned() slot {
	if s.cell == nil {
		return s
	}
	row := *s.cell.row
	return s.cell.table.slot(&row, s.cell.column)
}

// An editor shows one value.
type editor struct {
	fyne.CanvasObject
	// sync shows the slot's value, and what the desk knows now.
	sync func()
}
