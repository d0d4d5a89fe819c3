package ui

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/staged"
	"sluice/properties"
	"sluice/ui/kit"
)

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
	} else if e != nil && e.dataFolder != "" {
		return e.dataFolder
	}
	if recent := d.prefs.recent(); len(recent) > 0 {
		return filepath.Dir(recent[0])
	}
	return folderOf("")
}

func (d *designer) pickAndOpen() {
	properties.PickFile(d.window, properties.Pick{Title: "Open a flow", Start: d.lastFolder(), Extensions: []string{dataflow.Extension}}, func(path string) { d.open(path) })
}

// open opens flows one after the other, so that their tabs are in that order.
func (d *designer) open(paths ...string) {
	if len(paths) > 0 {
		d.openThen(absoluteFrom(folderOf(""))(paths[0]), func(*editor) { d.open(paths[1:]...) })
	}
}

// openThen shows a flow's tab, and goes on with it, or with nil if it cannot be opened.
func (d *designer) openThen(path string, then func(*editor)) {
	inBackground(func() (*dataflow.Flow, error) { return load(path) }, func(flow *dataflow.Flow, err error) {
		e := d.editorOf(path)
		switch {
		case e != nil:
			d.show(e)
		case err != nil:
			if errors.Is(err, fs.ErrNotExist) {
				d.prefs.forget(path)
				d.show(d.current)
			}
			kit.Tell(d.window, "Cannot open "+filepath.Base(path), kit.Sentence(err.Error()))
		default:
			d.prefs.remember(path)
			e = d.add(dataflow.NewDocument(path, flow))
		}
		then(e)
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

func (d *designer) recentCommands() []*command {
	var list []*command
	for _, path := range d.prefs.recent() {
		list = append(list, &command{label: path, run: func() { d.open(path) }})
	}
	return list
}

func (d *designer) exampleCommands() []*command {
	var list []*command
	for _, category := range byCategory(examples.All()) {
		var flows []*command
		for _, example := range category {
			flows = append(flows, &command{label: example.Title, run: func() { d.openExample(example) }})
		}
		list = append(list, &command{label: category[0].Category, children: func() []*command { return flows }})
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
			kit.Tell(d.window, "Cannot open the example", kit.Sentence(err.Error()))
			return
		}
		d.open(path)
	})
}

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

// close closes a tab once nothing would be lost.
func (d *designer) close(e *editor) { d.release(e, func() { d.remove(e) }) }

// release goes on once the user has said what becomes of a tab's run and unsaved changes.
func (d *designer) release(e *editor, then func()) {
	again := func() { d.release(e, then) }
	switch {
	case e.saving:
		e.afterSave = append(e.afterSave, again)
	case e.running():
		d.show(e)
		kit.Ask(d.window, e.title()+" is running", "If you stop it, the phase under way writes nothing.",
			kit.Answer{Label: "Cancel"}, kit.Answer{Label: "Stop", Look: kit.Primary, Chosen: func() { e.stopThen(again) }})
	case e.doc.Unsaved():
		d.show(e)
		kit.Ask(d.window, "Save the changes to "+e.title()+"?", "If you don't save them, they are lost.",
			kit.Answer{Label: "Don't Save", Look: kit.Danger, Chosen: then}, kit.Answer{Label: "Cancel"},
			kit.Answer{Label: "Save", Look: kit.Primary, Chosen: func() { e.save(again) }})
	default:
		then()
	}
}

// quit asks about any dialog and every tab, and closes none of them unless all may go.
func (d *designer) quit() {
	overlays := d.window.Canvas().Overlays()
	switch top := overlays.Top(); top {
	case nil:
		d.quitAfter(nil)
	case d.quitQuestion:
	default:
		d.quitQuestion = kit.Ask(d.window, "Close the dialog and quit?", "What you changed in it has not been applied.",
			kit.Answer{Label: "Discard and Quit", Look: kit.Danger, Chosen: func() {
				overlays.Remove(overlays.List()[0]) // with all above it
				d.quitAfter(nil)
			}}, kit.Answer{Label: "Keep Editing", Look: kit.Primary})
	}
}

func (d *designer) quitAfter(released []*editor) {
	for _, e := range slices.Backward(d.editors) {
		if !slices.Contains(released, e) {
			d.release(e, func() { d.quitAfter(append(released, e)) })
			return
		}
	}
	for _, e := range d.editors {
		e.dispose()
	}
	d.prefs.setWindowSize(d.window.Canvas().Size())
	d.window.Close()
}
