package ui

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"sluice/dataflow"
	"sluice/dataflow/staged"
	"sluice/properties"
	"sluice/ui/kit"
)

// save writes the flow to its file, and then goes on, unless that failed or was cancelled.
func (e *editor) save(then func()) {
	if e.saving { // which may be to another file
		e.afterSave = append(e.afterSave, func() { e.save(then) })
		return
	}
	if e.doc.Path() == "" {
		e.saveAs(then)
		return
	}
	e.saveTo(e.doc.Path(), then)
}

func (e *editor) saveAs(then func()) {
	d := e.designer
	pick := properties.Pick{Title: "Save the flow", Start: e.doc.Path(), Extensions: []string{dataflow.Extension}, Save: true}
	if pick.Start == "" {
		pick.Start = d.lastFolder()
	}
	properties.PickFile(d.window, pick, func(path string) {
		if other := d.editorOf(path); other != nil && other != e {
			kit.Tell(d.window, "Cannot save as "+other.title(), "That flow is open in another tab. Close it first, or choose another name.")
			return
		}
		e.saveTo(path, then)
	})
}

// saveTo asks before it replaces the tab's own file, if something else has changed that.
func (e *editor) saveTo(path string, then func()) { e.write(path, false, then) }

var errChangedOnDisk = errors.New("the file has changed")

func (e *editor) write(path string, regardless bool, then func()) {
	if e.saving { // two at once might end in the wrong order
		e.afterSave = append(e.afterSave, func() { e.write(path, regardless, then) })
		return
	}
	d, move := e.designer, e.moveTo(filepath.Dir(path))
	flow, expected, guarded := move(e.flow()), e.onDisk, !regardless && path == e.doc.Path()
	e.saving = true
	d.refresh()
	inBackground(func() (string, error) {
		if guarded {
			if found, err := os.ReadFile(path); err == nil && !bytes.Equal(found, expected.Bytes()) {
				return "", errChangedOnDisk
			}
		}
		return staged.Resolve(path), flow.Save(path)
	}, func(file string, err error) {
		waiting := e.afterSave
		e.saving, e.afterSave = false, nil
		d.refresh()
		switch name := filepath.Base(path); {
		case errors.Is(err, errChangedOnDisk):
			kit.Ask(d.window, name+" has changed on disk", "Something else has changed the file since it was opened or saved here. If you replace it, those changes are lost.",
				kit.Answer{Label: "Replace", Look: kit.Danger, Chosen: func() { e.write(path, true, then) }},
				kit.Answer{Label: "Save As…", Chosen: func() { e.saveAs(then) }}, kit.Answer{Label: "Cancel", Look: kit.Primary})
		case err != nil:
			kit.Tell(d.window, "Cannot save "+name, kit.Sentence(err.Error())+"\n\nYour changes are still here. Use Save As to put them somewhere else.")
		default:
			renamed := path != e.doc.Path()
			d.prefs.remember(path)
			e.onDisk = flow
			if e.doc.Saved(path, flow, move); renamed { // the flow's own path is part of its check
				e.keepGrants()
				e.check()
				e.recheckCalled()
			}
			e.watch()
			d.recheckCallers(file)
			then()
			for _, next := range waiting {
				next()
			}
		}
	})
}

// moveTo returns what saving in a folder does to a flow's paths. The first
// save also shortens those within the folder, so that it can be moved as a whole.
func (e *editor) moveTo(folder string) func(*dataflow.Flow) *dataflow.Flow {
	change := movedBetween(e.folder, folder)
	if moved := change; e.doc.Path() == "" {
		change = func(path string) string { return relativeWithin(folder)(moved(path)) }
	} else if folder == e.folder {
		return func(flow *dataflow.Flow) *dataflow.Flow { return flow }
	}
	return func(flow *dataflow.Flow) *dataflow.Flow { return withPaths(flow, change) }
}
