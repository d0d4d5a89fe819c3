package dataflow

import "slices"

// A Document is a flow that is being edited: its file, and every state that
// undo and redo can reach. It belongs to one goroutine; its flows may go anywhere.
type Document struct {
	path      string
	history   []*Step
	current   int
	saved     *Flow
	observers []func()
}

// A Step is a state of the document, and the name of the edit that led to it.
type Step struct {
	flow *Flow
	name string
}

// NewDocument starts editing a flow. The path is empty if it has no file yet.
func NewDocument(path string, flow *Flow) *Document {
	return &Document{path: path, history: []*Step{{flow: flow}}, saved: flow}
}

// Flow returns the present state.
func (d *Document) Flow() *Flow { return d.history[d.current].flow }

// Path returns the document's file, or nothing if it was never saved.
func (d *Document) Path() string { return d.path }

// Unsaved reports whether the flow differs from what was opened or last saved.
func (d *Document) Unsaved() bool { return !d.Flow().Equal(d.saved) }

// Observe calls a function after every change of the flow, the path or the unsaved mark.
func (d *Document) Observe(changed func()) { d.observers = append(d.observers, changed) }

// Commit makes an edited flow the present state, as one step of undo with a
// name such as "Rename". An edit that changed nothing is no step.
func (d *Document) Commit(name string, flow *Flow) {
	if flow.Equal(d.Flow()) {
		return
	}
	d.current++
	d.history = append(d.history[:d.current], &Step{flow: flow, name: name})
	d.notify()
}

// Step returns the step that led to the present state.
func (d *Document) Step() *Step { return d.history[d.current] }

// Around returns the state before an edit's step, and those from it on, as far as
// Redo reaches. There are none once the step has been undone and replaced.
func (d *Document) Around(step *Step) (before *Flow, since []*Flow) {
	at := slices.Index(d.history, step)
	if at < 1 {
		return nil, nil
	}
	for _, later := range d.history[at:] {
		since = append(since, later.flow)
	}
	return d.history[at-1].flow, since
}

// Amend replaces the states that Around has just returned, for an edit whose end took time to work out.
func (d *Document) Amend(step *Step, since []*Flow) {
	for i, later := range d.history[slices.Index(d.history, step):] {
		later.flow = since[i]
	}
	d.notify()
}

// Reload makes what the file holds now the present state, as one step of undo.
func (d *Document) Reload(flow *Flow) {
	if d.saved = flow; flow.Equal(d.Flow()) { // its comments may differ
		d.Step().flow = flow
		d.notify()
	}
	d.Commit("Reload", flow)
}

// Unsave records that the file holds no state of the document any more.
func (d *Document) Unsave() {
	d.saved = new(Flow)
	d.notify()
}

// UndoName returns the name of the edit that Undo would take back, or nothing.
func (d *Document) UndoName() string { return d.history[d.current].name }

// RedoName returns the name of the edit that Redo would make again, or nothing.
func (d *Document) RedoName() string {
	if d.current+1 == len(d.history) {
		return ""
	}
	return d.history[d.current+1].name
}

// Undo takes back the last edit, if there is one.
func (d *Document) Undo() { d.goTo(d.current - 1) }

// Redo makes the last undone edit again, if there is one.
func (d *Document) Redo() { d.goTo(d.current + 1) }

func (d *Document) goTo(index int) {
	if index >= 0 && index < len(d.history) {
		d.current = index
		d.notify()
	}
}

// Saved records that a flow was written to a file. Saving takes time, so that
// need not be the present state any more. Every state is passed through moved,
// without a step of undo, to keep its relative paths true in the file's folder.
func (d *Document) Saved(path string, flow *Flow, moved func(*Flow) *Flow) {
	d.path, d.saved = path, flow
	for i := range d.history {
		d.history[i].flow = moved(d.history[i].flow)
	}
	d.notify()
}

func (d *Document) notify() {
	for _, changed := range d.observers {
		changed()
	}
}
