package ui

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/dataflow/staged"
	"sluice/properties"
	"sluice/ui/kit"
)

func (e *editor) exportCommands() []*command {
	return []*command{{label: "As SVG…", run: func() { e.export(".svg") }}, {label: "As PNG…", run: func() { e.export(".png") }}}
}

// export asks for a file, and again before it replaces one.
func (e *editor) export(extension string) {
	d := e.designer
	start := filepath.Join(d.lastFolder(), strings.TrimSuffix(e.title(), filepath.Ext(e.title()))+extension)
	properties.PickFile(d.window, properties.Pick{Title: "Export the diagram", Start: start, Extensions: []string{extension}, Save: true}, func(path string) {
		if !strings.EqualFold(filepath.Ext(path), extension) {
			path += extension
		}
		d.askToReplace(path, func() { e.exportTo(path) })
	})
}

// askToReplace goes on at once if there is no such file.
func (d *designer) askToReplace(path string, write func()) {
	inBackground(func() (os.FileInfo, error) { return os.Stat(path) }, func(_ os.FileInfo, absent error) {
		if absent != nil {
			write()
			return
		}
		kit.AskToReplace(d.window, path, write)
	})
}

func (e *editor) exportTo(path string) {
	picture, name := e.view.Picture(), filepath.Base(path)
	var content func() ([]byte, error)
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		svg := picture.SVG()
		content = func() ([]byte, error) { return svg, nil }
	} else {
		whole, steps := picture.Tiles()
		content = func() ([]byte, error) {
			painted := make(chan struct{}, 1)
			for _, step := range steps {
				fyne.Do(func() { step(); painted <- struct{}{} })
				<-painted
			}
			var data bytes.Buffer
			err := png.Encode(&data, whole)
			return data.Bytes(), err
		}
	}
	e.say("exporting " + name + "…")
	inBackground(func() (struct{}, error) {
		data, err := content()
		if err == nil {
			err = staged.WriteFile(path, data)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		if err != nil {
			e.say("")
			kit.Tell(e.designer.window, "Cannot export "+name, kit.Sentence(err.Error()))
			return
		}
		e.say("exported " + name)
	})
}

func (e *editor) exportRows() {
	d, name := e.designer, strings.ReplaceAll(e.previewed.String(), "/", "-")+".csv"
	pick := properties.Pick{Title: "Export the rows", Start: filepath.Join(d.lastFolder(), name), Extensions: []string{".csv", ".xlsx", ".json", ".jsonl", ".xml", ".parquet"}, Save: true}
	properties.PickFile(d.window, pick, func(path string) {
		checked := e.job
		inBackground(func() (struct{}, error) {
			if checked != nil && slices.ContainsFunc(checked.Inputs(), func(input string) bool { return staged.Resolve(input) == staged.Resolve(path) }) {
				return struct{}{}, errors.New("the flow reads that file; choose another name")
			}
			return struct{}{}, nil
		}, func(_ struct{}, err error) {
			if err != nil {
				e.exported(path, 0, err)
				return
			}
			d.askToReplace(path, func() { e.panels.preview.Export(path, func(rows int, err error) { e.exported(path, rows, err) }) })
		})
	})
}

func (e *editor) exported(path string, rows int, err error) {
	if err != nil {
		kit.Tell(e.designer.window, "Cannot export "+filepath.Base(path), kit.Sentence(err.Error()))
		return
	}
	e.say("exported " + kit.Count(rows, "row") + " to " + filepath.Base(path))
}
