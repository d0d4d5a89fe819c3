package ui

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
	"sluice/ui/kit"
)

// An editor is the tab of one flow: its canvas, and the panels below it.
type editor struct {
	designer *designer
	doc      *dataflow.Document
	content  fyne.CanvasObject
	view     *canvas.View
	panels   *panels
	callBar  *callBar
	diskBar  *diskBar
	consent  *kit.Banner
	keeper   kit.Latest
	number   int // of its draft
	engine   engineChoice

	shown      *dataflow.Flow // what the canvas shows
	folder     string         // where its relative paths started
	dataFolder string         // of the last file that was added
	// laidOut has the places of objects that the file does not place. They are
	// kept out of the document until the user moves something, so that opening changes nothing.
	laidOut map[string]dataflow.Place

	checker   kit.Latest
	job       *job.Job // the last check, which may be of an earlier state; nil before the first
	proposals *component.Proposals
	grants    *trust.Grants
	given     map[string]string // values for the parameters that have none
	active    *activeRun        // nil unless the flow is running
	saving    bool
	afterSave []func()       // what waits for the save under way
	onDisk    *dataflow.Flow // as it was read or last saved

	watcher, rereader kit.Latest

	previewed dataflow.Port
	followed  dataflow.Port // the selection that the preview last went to
	held      bool          // it stays where it is, whatever is selected
	// inPlaceOf has, for the objects that were added from the preview, what to show once they are gone.
	inPlaceOf map[string]dataflow.Port
	traced    []job.Step

	queue     []slowEdit // of which the first is under way
	worker    kit.Latest
	said      string // what the status bar tells of the last edit
	sought    string // the last text of Find, and
	foundAt   int    // the result that it is at
	problemAt int    // the problem to go to next

	isSubflow bool  // it stays one, even if its inputs and outputs are deleted
	call      *call // nil unless it was opened from a subflow object; see caller
	entering  kit.Latest

	extractions []*extracted
}

func newEditor(d *designer, doc *dataflow.Document) *editor {
	e := &editor{designer: d, doc: doc, shown: doc.Flow(), onDisk: doc.Flow(), proposals: new(component.Proposals), given: map[string]string{}}
	e.laidOut, e.inPlaceOf = map[string]dataflow.Place{}, map[string]dataflow.Port{}
	e.view = canvas.NewView(e)
	e.view.Counts = map[canvas.Anchor]string{}
	e.panels = newPanels(e)
	e.connectPreview()
	e.callBar = newCallBar(e)
	e.diskBar = newDiskBar(e)
	e.consent, e.grants = kit.NewBanner(), trust.Of(doc.Path())
	e.content = kit.Column(0, e.diskBar.content, e.callBar.content, e.consent.Box, kit.Grow(newSplit(e.view, e.panels.content)))
	e.folder = folderOf(doc.Path())
	d.opened++
	e.number = d.opened
	doc.Observe(e.changed)
	e.watch()
	e.check()
	return e
}

func (e *editor) dispose() {
	e.checker.Cancel()
	e.entering.Cancel()
	e.watcher.Cancel()
	e.rereader.Cancel()
	e.worker.Cancel()
	e.keeper.Cancel()
	e.dropDraft()
	e.panels.preview.Close()
	e.panels.trace.Clear()
	e.panels.tests.Clear()
}

func (e *editor) flow() *dataflow.Flow { return e.doc.Flow() }

func (e *editor) title() string { return titleOf(e.doc.Path()) }

func titleOf(path string) string {
	if path == "" {
		return "Untitled"
	}
	return filepath.Base(path)
}

// say puts a remark in the status bar, until the next edit.
func (e *editor) say(remark string) {
	e.said = remark
	e.designer.refresh()
}

func (e *editor) status() string {
	parts := []string{kit.Count(len(e.flow().Objects), "object")}
	switch {
	case e.job == nil:
		parts = append(parts, "checking…")
	case len(e.job.Problems) == 0:
		parts = append(parts, "no problems")
	default:
		parts = append(parts, kit.Count(len(e.job.Problems), "problem"))
	}
	if e.running() {
		parts = append(parts, "running…")
	}
	if e.saving {
		parts = append(parts, "saving…")
	}
	if len(e.queue) > 0 {
		parts = append(parts, "updating…")
	}
	if e.said != "" {
		parts = append(parts, e.said)
	}
	return strings.Join(parts, kit.Dot)
}

// options returns what a check, a preview or a run of the flow needs.
func (e *editor) options() job.Options {
	given := map[string]string{}
	for _, name := range e.missingParameters(e.flow(), nil) {
		if value, ok := e.given[name]; ok {
			given[name] = value
		}
	}
	options := e.ownOptions()
	options.Parameters, options.Results = given, e.designer.results
	if c := e.caller(); c != nil {
		options.Caller = c.job()
	}
	return options
}

// commit makes an edit one step of undo.
func (e *editor) commit(name string, flow *dataflow.Flow) {
	e.designer.floating.hideNotice()
	flow, hadPassword := withoutPasswords(flow, e.flow())
	if e.doc.Commit(name, flow); hadPassword {
		e.Refused(errPassword)
	}
	e.draw() // an edit that changed nothing must still put a dragged box back
}

// changed follows the document. No count and no preview outlives the settings that it came from.
func (e *editor) changed() {
	before, folder := e.shown, folderOf(e.doc.Path())
	if e.shown = e.flow(); !e.shown.Equal(before) {
		e.said = ""
		e.view.Board.Settle()
		e.view.Board.ClearHighlight()
	}
	e.keepDraft()
	e.followExtractions()
	if folder != e.folder || !e.shown.SameWork(before) {
		e.folder = folder
		e.check()
		e.endTrace()
		e.endTests()
		stale := affected(before, e.shown)
		maps.DeleteFunc(e.view.Counts, func(port canvas.Anchor, _ string) bool { return stale(port.Object) })
		if e.previewed.Object != "" && stale(e.previewed.Object) {
			e.refreshPreview()
		}
		e.recheckCalled()
	}
	e.draw()
}

func (e *editor) draw() {
	e.isSubflow = e.isSubflow || hasSubflowEnds(e.flow())
	if e.callBar.show(e.caller()) {
		e.content.Refresh()
	}
	e.layOutUnplaced()
	e.view.Board.HidesMinimap = !e.designer.prefs.minimap()
	e.view.Board.Show(diagramOf(e.placed(), e.job))
	if field, isField := e.view.Board.SelectedField(); isField {
		e.FieldSelected(field)
	}
	e.Changed()
}

// Changed implements canvas.Owner.
func (e *editor) Changed() {
	e.followSelection()
	e.view.Refresh()
	e.designer.refresh()
}

// Refused implements canvas.Owner.
func (e *editor) Refused(reason error) { e.designer.floating.refuse(e.view, reason) }

// ShowProblems implements canvas.Owner.
func (e *editor) ShowProblems(object string) {
	e.view.Board.Select(object)
	e.panels.show(problemsPanel)
}

// ShowMenu implements canvas.Owner.
func (e *editor) ShowMenu(at canvas.Point) {
	c, place := e.designer.commands, kit.PlaceOf(e.view).AddXY(at.X, at.Y)
	_, isNote := e.selectedNote()
	switch link, isLink := e.view.Board.SelectedLink(); {
	case isNote:
		e.designer.showPopup(place, c.properties, nil, c.cut, c.copy, c.duplicate, c.delete)
	case isLink && link.IsMapping():
		e.designer.showPopup(place, c.preview, c.rename, c.mapType, c.allFields, nil, c.delete)
	case isLink:
		e.designer.showPopup(place, c.preview, c.quickAdd, c.allFields, nil, c.delete)
	case e.hasOneSelected():
		particular := slices.DeleteFunc([]*command{c.openSubflow, c.fill, c.transformation, c.linkFrom, c.mapField, c.ungroup}, func(c *command) bool { return !c.isEnabled() })
		pinning := slices.DeleteFunc([]*command{c.pin, c.testPins, c.repin, c.unpin}, func(c *command) bool { return !c.isEnabled() })
		var ofItems []*command
		if output := e.view.Board.OutputAt(at); slices.Contains(e.collections(e.selected()), output) {
			ofItems = e.collectionCommands(dataflow.Port{Object: e.selected(), Output: output})
		}
		e.designer.showPopup(place, slices.Concat(ofItems, []*command{c.preview, c.properties}, particular, []*command{c.rename, c.writeTo}, pinning, []*command{nil, c.duplicate, c.delete})...)
	case e.hasPartSelected():
		e.designer.showPopup(place, c.cut, c.copy, c.duplicate, c.delete, nil, c.group, c.renameGroup, c.ungroup, c.extract, nil, c.expand, c.collapse)
	default:
		e.designer.showPopup(place, c.add, c.addFile, c.addNote, c.paste, c.selectAll, nil, c.arrange, c.fit, nil, c.parameters)
	}
}

// pointAt returns the point of the diagram at a place of the window.
func (e *editor) pointAt(place fyne.Position) canvas.Point {
	inside := place.Subtract(kit.PlaceOf(e.view))
	return e.view.Board.Camera.ToDiagram(canvas.Point{X: inside.X, Y: inside.Y})
}

func (e *editor) hasFile() bool { return e.doc.Path() != "" }
