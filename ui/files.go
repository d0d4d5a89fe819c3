package ui

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/properties"
	"sluice/ui/kit"
)

const flowExtension = ".flow"

// inBackground does work that nothing cancels, and hands its result to the window.
func inBackground[T any](work func() (T, error), done func(T, error)) {
	go func() {
		result, err := work()
		fyne.Do(func() { done(result, err) })
	}()
}

func (d *designer) newFlow() { d.add(dataflow.NewDocument("", new(dataflow.Flow))) }

// lastFolder is where the file picker starts.
func (d *designer) lastFolder() string {
	if e := d.current; e != nil && e.doc.Path() != "" {
		return e.folder
	}
	if recent := d.prefs.recent(); len(recent) > 0 {
		return filepath.Dir(recent[0])
	}
	return folderOf("")
}

func (d *designer) pickAndOpen() {
	properties.PickFile(d.window, properties.Pick{Title: "Open a flow", Start: d.lastFolder(), Extensions: []string{flowExtension}}, func(path string) { d.open(path) })
}

// open opens flows one after the other, so that their tabs are in that order.
func (d *designer) open(paths ...string) {
	if len(paths) == 0 {
		return
	}
	path := absoluteFrom(folderOf(""))(paths[0])
	inBackground(func() (*dataflow.Flow, error) { return load(path) }, func(flow *dataflow.Flow, err error) {
		switch open := d.editorOf(path); {
		case open != nil:
			d.show(open)
		case err != nil:
			if errors.Is(err, fs.ErrNotExist) {
				d.prefs.forget(path)
				d.show(d.current)
			}
			kit.Tell(d.window, "Cannot open "+filepath.Base(path), sentence(err.Error()))
		default:
			d.prefs.remember(path)
			d.add(dataflow.NewDocument(path, flow))
		}
		d.open(paths[1:]...)
	})
}

// load refuses a flow with a kind or setting that is not known, since editing it could lose that.
func load(path string) (*dataflow.Flow, error) {
	flow, err := dataflow.Load(path)
	if err != nil {
		return nil, err
	}
	if problems := job.Vet(flow); len(problems) > 0 {
		return nil, job.Problems(problems)
	}
	return flow, nil
}

func (d *designer) editorOf(path string) *editor {
	if i := slices.IndexFunc(d.editors, func(e *editor) bool { return e.doc.Path() == path }); i >= 0 {
		return d.editors[i]
	}
	return nil
}

// dropped opens the flows that were dragged onto the window.
func (d *designer) dropped(_ fyne.Position, files []fyne.URI) {
	for _, file := range files {
		if strings.EqualFold(file.Extension(), flowExtension) {
			d.open(file.Path())
		} else {
			d.floating.refuse(d.page, errors.New(file.Name()+" is not a flow; to read it, drag in a source from the toolbox"))
		}
	}
}

func (d *designer) recentCommands() []*command {
	var list []*command
	for _, path := range d.prefs.recent() {
		list = append(list, &command{label: path, run: func() { d.open(path) }})
	}
	return list
}

func (d *designer) exampleCommands() []*command {
	var list []*command
	for _, example := range examples.All() {
		list = append(list, &command{label: example.Title, run: func() { d.openExample(example) }})
	}
	return list
}

// openExample opens the user's own copy of an example.
func (d *designer) openExample(example examples.Example) {
	inBackground(func() (string, error) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		return example.Write(filepath.Join(home, "Sluice examples"))
	}, func(path string, err error) {
		if err != nil {
			kit.Tell(d.window, "Cannot open the example", sentence(err.Error()))
			return
		}
		d.open(path)
	})
}

// save writes the flow to its file, and then goes on, unless that failed or was cancelled.
func (e *editor) save(then func()) {
	if e.doc.Path() == "" {
		e.saveAs(then)
		return
	}
	e.saveTo(e.doc.Path(), then)
}

func (e *editor) saveAs(then func()) {
	d := e.designer
	pick := properties.Pick{Title: "Save the flow", Start: e.doc.Path(), Extensions: []string{flowExtension}, Save: true}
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

func (e *editor) saveTo(path string, then func()) {
	if e.saving { // two at once might end in the wrong order
		e.afterSave = append(e.afterSave, func() { e.saveTo(path, then) })
		return
	}
	move := e.moveTo(filepath.Dir(path))
	flow := move(e.flow())
	e.saving = true
	e.designer.refresh()
	inBackground(func() (struct{}, error) { return struct{}{}, flow.Save(path) }, func(_ struct{}, err error) {
		waiting := e.afterSave
		e.saving, e.afterSave = false, nil
		if err != nil {
			e.designer.refresh()
			kit.Tell(e.designer.window, "Cannot save "+filepath.Base(path), sentence(err.Error())+"\n\nYour changes are still here. Use Save As to put them somewhere else.")
			return
		}
		e.designer.prefs.remember(path)
		e.doc.Saved(path, flow, move)
		then()
		for _, next := range waiting {
			next()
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

// close closes a tab once nothing would be lost, and then goes on.
func (d *designer) close(e *editor, then func()) {
	again := func() { d.close(e, then) }
	closeNow := func() { d.remove(e); then() }
	switch {
	case e.saving:
		e.afterSave = append(e.afterSave, again)
	case e.running():
		d.show(e)
		kit.Ask(d.window, e.title()+" is running", "If you stop it, nothing is written.",
			kit.Answer{Label: "Cancel"}, kit.Answer{Label: "Stop", Look: kit.Primary, Chosen: func() { e.stopThen(again) }})
	case e.doc.Unsaved():
		d.show(e)
		kit.Ask(d.window, "Save the changes to "+e.title()+"?", "If you don't save them, they are lost.",
			kit.Answer{Label: "Don't Save", Look: kit.Danger, Chosen: closeNow}, kit.Answer{Label: "Cancel"},
			kit.Answer{Label: "Save", Look: kit.Primary, Chosen: func() { e.save(again) }})
	default:
		closeNow()
	}
}

func (d *designer) quit() {
	switch {
	case d.window.Canvas().Overlays().Top() != nil: // a dialog may hold edits
		d.floating.refuse(d.page, errors.New("close the dialog first"))
	case len(d.editors) > 0:
		d.close(d.editors[len(d.editors)-1], d.quit)
	default:
		d.prefs.setWindowSize(d.window.Canvas().Size())
		d.window.Close()
	}
}
