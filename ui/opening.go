package ui

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/properties"
	"sluice/ui/kit"
)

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
