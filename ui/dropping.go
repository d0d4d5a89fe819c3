package ui

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/properties"
	"sluice/ui/kit"
)

// dropped takes the files that were dragged onto the window.
func (d *designer) dropped(at fyne.Position, files []fyne.URI) {
	if d.window.Canvas().Overlays().Top() != nil {
		d.floating.refuse(d.page, errors.New("close the dialog first, and drop the file again"))
		return
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.FromSlash(file.Path())
	}
	if e := d.current; e != nil && kit.Holds(e.view, at) {
		place := e.pointAt(at).Sub(grip)
		d.addFiles(&place, paths...)
		return
	}
	d.addFiles(nil, paths...)
}

func (d *designer) pickAndAdd() {
	pick := properties.Pick{Title: "Add a data file", Start: d.lastFolder(), Patterns: true}
	properties.PickFile(d.window, pick, func(path string) { d.addFiles(nil, path) })
}

// addFiles adds a reader for each file, at a point of the canvas or, for nil, where there is room.
// A flow opens in a tab, unless it is a subflow that was put on the canvas.
func (d *designer) addFiles(at *canvas.Point, paths ...string) {
	e := d.current
	var flows []string
	inBackground(func() (all []reader, refusals error) {
		for _, path := range paths {
			if !strings.EqualFold(filepath.Ext(path), dataflow.Extension) {
				readers, err := readersOf(path)
				all, refusals = append(all, readers...), errors.Join(refusals, err)
			} else if flow, err := load(path); err == nil && at != nil && hasSubflowEnds(flow) {
				all = append(all, reader{component.Find(component.Subflow), path})
			} else {
				flows = append(flows, path)
			}
		}
		return all, refusals
	}, func(readers []reader, refusals error) {
		d.afterDialogs(func() {
			if len(readers) > 0 {
				if !slices.Contains(d.editors, e) {
					d.newFlow()
					e, at = d.current, nil
				}
				e.addReaders(readers, at)
			}
			if d.open(flows...); refusals != nil {
				kit.Tell(d.window, "Cannot add that as a source", refusals.Error()+"\n\nSluice reads delimited and fixed-length text, workbooks, JSON, XML, Parquet, dBase and SQLite.")
			}
		})
	})
}

func (e *editor) addReaders(readers []reader, at *canvas.Point) {
	const pitch = 9 * canvas.Grid
	place := e.cornerOfView()
	if at != nil {
		place = *at
	}
	place = e.view.Board.FreeArea(place, canvas.Point{X: canvas.BoxWidth, Y: pitch*float32(len(readers)) - 3*canvas.Grid})
	flow, name := e.placed(), ""
	for i, r := range readers {
		if name = shortTitle(r.kind); r.kind.Name != tableSource { // which is named after its table
			name = nameAfter(r.path, name)
		}
		flow, name = flow.Add(name, r.kind.Name, dataflow.Place{X: int(place.X), Y: int(place.Y) + i*pitch})
		if e.dataFolder = filepath.Dir(r.path); e.hasFile() {
			r.path = properties.NearPath(e.folder, r.path)
		}
		flow = flow.WithSettings(name, r.settings())
	}
	e.commit("Add", flow)
	if e.reveal(name); e.kindOf(name).Group == component.Sources {
		e.preview(dataflow.Port{Object: name})
	}
	if e.view.TakeFocus(); e.kindOf(name).Name == tableSource {
		e.editSetting(name, "table")
	}
}
