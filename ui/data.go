package ui

// This file has the commands of the Data menu, which work on the preview's rows and columns.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/preview/act"
	"sluice/ui/kit"
)

type dataCommands struct {
	hold, profiles, searchRows, onlyMarked, sortView, exportRows *command
	traceBack, traceForward, profile                             *command
	keepValue, dropValue, sortUp, sortDown, changeType           *command
	renameColumn, removeColumn, evenOut                          *command
	pin, repin, unpin, testPins, history                         *command
}

// A flowCommand makes a command for the flow in front, if that meets a condition.
type flowCommand func(label, icon string, shortcut fyne.Shortcut, when func(*editor) bool, run func(*editor)) *command

// A cellTest is what a command needs of the preview's selection.
type cellTest struct {
	needs  string
	passes func(preview.Selection) bool
}

var (
	isRow      = cellTest{"a selected row in the preview", func(s preview.Selection) bool { return s.Row >= 0 }}
	isField    = cellTest{"a selected field in the preview", func(s preview.Selection) bool { return s.Field.Name != "" }}
	isValue    = cellTest{"a selected value in the preview", func(s preview.Selection) bool { return isRow.passes(s) && isField.passes(s) }}
	isFlat     = cellTest{"a selected field that is no member or collection", func(s preview.Selection) bool { return isField.passes(s) && !s.Field.Type.Kind.IsNested() }}
	isProfiled = cellTest{"a selected field whose profile has come", func(s preview.Selection) bool { return s.Profile != nil }}
	isText     = cellTest{"a selected text field whose profile has come", func(s preview.Selection) bool { return s.Profile != nil && s.Field.Type.Kind == column.Text }}
)

func newDataCommands(d *designer, onFlow flowCommand) dataCommands {
	onRows := func(label, icon string, shortcut fyne.Shortcut, needs string, when func(*preview.Panel) bool, run func(*editor)) *command {
		c := onFlow(label, icon, shortcut, func(e *editor) bool { return e.showsPreview() && when(e.panels.preview) }, func(e *editor) { e.showPreview(); run(e) })
		c.offered, c.needs = func() bool { return d.current != nil && d.current.showsPreview() }, needs
		return c
	}
	onCell := func(label string, shortcut fyne.Shortcut, when cellTest, run func(*editor, preview.Selection)) *command {
		return onRows(label, "", shortcut, when.needs, func(p *preview.Panel) bool {
			s, selected := p.Selection()
			return selected && when.passes(s)
		}, func(e *editor) {
			s, _ := e.panels.preview.Selection()
			run(e, s)
		})
	}
	doing := func(a act.Action) func(*editor, preview.Selection) {
		return func(e *editor, s preview.Selection) { e.act(a, s) }
	}
	filtering := func(keep bool) func(*editor, preview.Selection) {
		return func(e *editor, s preview.Selection) { e.act(act.Filter(s.Cell, keep), s) }
	}
	c := dataCommands{
		hold:       onFlow("Hold the Preview", "lock", ctrlShift(fyne.KeyH), (*editor).hasPreview, (*editor).toggleHold),
		profiles:   &command{label: "Field Profiles", icon: "profile", run: d.toggleProfiles, checked: d.prefs.profiles},
		searchRows: onRows("Search Rows", "", ctrlShift(fyne.KeyF), "rows in the preview", (*preview.Panel).HasRows, func(e *editor) { e.panels.preview.Search() }),
		onlyMarked: onRows("Only Marked Rows", "warning", nil, "rows with an error or a warning", (*preview.Panel).HasMarked, func(e *editor) { e.panels.preview.ToggleMarked() }),
		exportRows: onRows("Export Rows…", "export", nil, "a preview that has read all its rows", (*preview.Panel).CanExport, (*editor).exportRows),
		sortView:   onCell("Order the View by This Field", nil, isFlat, func(e *editor, _ preview.Selection) { e.panels.preview.SortView() }),

		traceBack:    onCell("Where Did This Row Come From?", ctrl(fyne.KeyT), isRow, (*editor).traceBack),
		traceForward: onCell("Where Did This Row Go?", ctrlShift(fyne.KeyT), isRow, (*editor).traceForward),
		profile: onCell("Show Profile", ctrl(fyne.KeyP), isProfiled, func(e *editor, s preview.Selection) {
			preview.ShowProfile(d.window, s, func() { e.evenOut(s) })
		}),

		keepValue:    onCell("Filter on This Value", nil, isValue, filtering(true)),
		dropValue:    onCell("Leave This Value Out", nil, isValue, filtering(false)),
		sortUp:       onCell("Sort Ascending", nil, isFlat, doing(act.Sort(false))),
		sortDown:     onCell("Sort Descending", nil, isFlat, doing(act.Sort(true))),
		changeType:   onCell("Change Type", nil, isField, nil),
		renameColumn: onCell("Rename Field…", nil, isField, (*editor).askFieldName),
		removeColumn: onCell("Remove Field", nil, isField, doing(act.Remove())),
		evenOut:      onCell("Even Out the Spelling", nil, isText, (*editor).evenOut),

		pin:      onFlow("Pin as Expected Result", "", nil, (*editor).canPin, (*editor).pin),
		repin:    onFlow("Update Pinned Result…", "", nil, (*editor).isPinned, (*editor).repin),
		unpin:    onFlow("Unpin Result", "", nil, (*editor).isPinned, (*editor).unpin),
		testPins: onFlow("Test Pinned Results", "", key(fyne.KeyF9), (*editor).hasPins, (*editor).testPins),
		history:  onFlow("Run History…", "", nil, (*editor).hasFile, (*editor).showHistory),
	}
	c.hold.checked = func() bool { return d.current != nil && d.current.held }
	c.onlyMarked.checked = func() bool { return d.current != nil && d.current.panels.preview.ShowsMarked() }
	c.changeType.children = func() (list []*command) {
		for _, kind := range act.Types(column.Field{}) {
			fits := cellTest{"a selected field that can become " + kind.Phrase(), func(s preview.Selection) bool { return isField.passes(s) && slices.Contains(act.Types(s.Field), kind) }}
			list = append(list, onCell(kit.Sentence(kind.String()), nil, fits, doing(act.Convert(kind))))
		}
		return list
	}
	return c
}

func (c dataCommands) onColumn() []*command {
	return []*command{c.sortUp, c.sortDown, c.changeType, c.evenOut, c.renameColumn, c.removeColumn}
}

func (c dataCommands) dataMenu() []*command {
	return slices.Concat([]*command{
		c.hold, c.profiles, c.searchRows, c.onlyMarked, c.sortView, c.exportRows, nil, c.traceBack, c.traceForward, c.profile, nil, c.keepValue, c.dropValue,
	}, c.onColumn())
}

func (c dataCommands) gridMenu(e *editor, inHeader bool) []*command {
	copying := &command{label: "Copy", children: func() (list []*command) {
		for _, way := range preview.Copyings {
			list = append(list, &command{label: way.Label, run: func() { e.showPreview(); e.panels.preview.Grid().Copy(way) }})
		}
		return list
	}}
	if inHeader {
		return slices.Concat([]*command{c.profile, nil}, c.onColumn(), []*command{nil, copying})
	}
	return slices.Concat([]*command{c.traceBack, c.traceForward, nil, c.keepValue, c.dropValue}, c.onColumn(), []*command{nil, copying})
}

// act does something with a column as one step of undo, and previews the result.
func (e *editor) act(a act.Action, s preview.Selection) {
	var edit act.Edit
	e.workOut(func(ctx context.Context, flow *dataflow.Flow, options job.Options) (_ *dataflow.Flow, err error) {
		edit, err = a.Apply(ctx, flow, options, s.Port, s.Field.Name)
		return edit.Flow, err
	}, func(edited *dataflow.Flow) {
		if edit.Added {
			e.inPlaceOf[edit.Object] = s.Port
		}
		e.commit(a.Name, e.withNewPlaced(edited))
		e.previewed = edit.Shown
		e.refreshPreview()
		e.reveal(edit.Shown.Object)
		if e.designer.window.Canvas().Focused() == e.panels.preview.Grid() { // the next keys are meant for the object
			e.view.TakeFocus()
		}
		said := "changed " + edit.Object
		if edit.Added {
			said = "added " + edit.Object
		}
		if e.say(said + "; Undo takes it back"); edit.Broken.Object != "" {
			e.Refused(fmt.Errorf("%s now has a problem: %s", edit.Broken.Object, edit.Broken.Cause))
		}
	})
}

func (e *editor) evenOut(s preview.Selection) { e.act(act.EvenOut(*s.Profile), s) }

func (e *editor) askFieldName(s preview.Selection) {
	kit.AskLine(e.designer.window, kit.LineQuestion{Title: "Rename " + s.Field.Name, Text: s.Field.Name, Verb: "Rename"}, func(to string) error {
		switch {
		case to == "":
			return errors.New("a field needs a name")
		case to == s.Field.Name:
		case s.Layout.Index(to) >= 0:
			return errors.New("there is already a field named " + column.Quote(to))
		default:
			e.act(act.Rename(to), s)
		}
		return nil
	})
}
