package ui

// This file keeps the preview on what is selected, and on the flow as it is.

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// selectedPort returns the output of the selected link or object. For the previewed object, it is the one that is shown.
func (e *editor) selectedPort() (dataflow.Port, bool) {
	if link, isLink := e.view.Board.SelectedLink(); isLink {
		return portOf(link.From), true
	} else if e.selected() == e.previewed.Object {
		return e.previewed, e.hasOneSelected()
	}
	return dataflow.Port{Object: e.selected()}, e.flow().Object(e.selected()) != nil
}

// followSelection previews what has just been selected, unless the preview is held or out of sight.
func (e *editor) followSelection() {
	port, isOne := e.selectedPort()
	if _, isLink := e.view.Board.SelectedLink(); !isLink {
		port.Output = ""
	}
	if e.held || e.panels.shown != previewPanel || port == e.followed {
		return
	}
	if e.followed = port; isOne {
		if port, _ = e.selectedPort(); port != e.previewed {
			e.previewed = port
			e.refreshPreview()
		}
	}
}

func (e *editor) hasPreview() bool { return e.previewed.Object != "" }

func (e *editor) showsPreview() bool { return e.hasPreview() && e.panels.shown == previewPanel }

func (e *editor) toggleHold() {
	e.held, e.followed = !e.held, dataflow.Port{}
	e.Changed()
}

// previewSelection previews the selected object or link or, without one, the flow's last object.
func (e *editor) previewSelection() {
	port, isOne := e.selectedPort()
	if names := e.selectedOrAll(); !isOne {
		port = dataflow.Port{Object: names[len(names)-1]}
	}
	e.preview(port)
}

// neededBy returns the part of the flow that an object's records come through.
func (e *editor) neededBy(object string) *dataflow.Flow {
	return e.flow().Extract(slices.Collect(maps.Keys(e.flow().Upstream(object)))...)
}

func (e *editor) preview(port dataflow.Port) { e.previewThen(port, func() {}) }

func (e *editor) previewThen(port dataflow.Port, then func()) {
	e.withParameters(e.missingParameters(e.neededBy(port.Object), e.given), func() {
		e.proposals.Forget()
		e.check() // a file may have come or changed since the last one
		e.panels.show(previewPanel)
		e.previewed = port
		e.startPreview(e.panels.preview.Preview)
		then()
		e.askConsentFor(port.Object)
	})
}

func (e *editor) refreshPreview() { e.startPreview(e.panels.preview.Follow) }

func (e *editor) startPreview(start func(*dataflow.Flow, job.Options, dataflow.Port)) {
	flow := e.flow()
	if flow.Object(e.previewed.Object) == nil {
		e.previewed = e.inPlaceOf[e.previewed.Object]
	}
	if flow.Object(e.previewed.Object) == nil {
		e.previewed, e.held = dataflow.Port{}, false
		e.panels.preview.Clear()
		return
	}
	e.panels.preview.OnReport = func(report *job.Report) {
		if report.Complete && !e.running() {
			e.showCounts(flow, report)
		}
	}
	start(flow, e.onEngine(), e.previewed)
}

// connectPreview lets the panel reach the window's commands.
func (e *editor) connectPreview() {
	p, d, c := e.panels.preview, e.designer, e.designer.commands
	p.ShowProfiles(d.prefs.profiles())
	p.OnOutput = func(output string) { e.previewed.Output = output }
	p.OnFileChanged, p.OnProfile = e.recheck, func() { d.invoke(c.profile) }
	p.OnChanged = func() {
		if d.current == e {
			d.refresh()
		}
	}
	p.Grid().OnMenu = func(at fyne.Position, inHeader bool) { d.showPopup(at, c.gridMenu(e, inHeader)...) }
	for _, tool := range []*command{c.onlyMarked, c.profiles, c.exportRows, c.hold} {
		button := d.newButton(tool, "", kit.Flat)
		button.Small, e.panels.tools[button] = true, tool
		p.Tools.Add(button)
	}
}

// showPreview brings the panel up, and gives its rows the keys.
func (e *editor) showPreview() {
	if e.panels.show(previewPanel); e.hasPreview() {
		e.panels.preview.Grid().TakeFocus()
	}
}

func (d *designer) toggleProfiles() {
	d.prefs.setProfiles(!d.prefs.profiles())
	for _, e := range d.editors {
		e.panels.preview.ShowProfiles(d.prefs.profiles())
	}
	d.refresh()
}
