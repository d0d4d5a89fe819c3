package ui

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/staged"
	"sluice/ui/kit"
)

// watchEvery is how often an open flow's file is looked at. Asking works on every file system, unlike being told.
const watchEvery = time.Second

// watch follows the flow's file from now on. Call it again whenever onDisk or the path changes.
func (e *editor) watch() {
	path, known := e.doc.Path(), e.onDisk
	if e.diskBar.show(""); path == "" {
		return
	}
	e.watcher.Go(func(ctx context.Context, post func(func())) {
		var last fs.FileInfo
		for first := true; ; first = false {
			now, _ := os.Stat(path) // reading it tells why not
			if first || (now == nil) != (last == nil) || now != nil && (now.Size() != last.Size() || !now.ModTime().Equal(last.ModTime())) {
				flow, err := load(path)
				same, file := err == nil && bytes.Equal(flow.Bytes(), known.Bytes()), staged.Resolve(path)
				post(func() { e.foundOnDisk(file, flow, same, err) })
			}
			if last = now; !kit.Sleep(ctx, watchEvery) {
				return
			}
		}
	})
}

func (e *editor) foundOnDisk(file string, flow *dataflow.Flow, same bool, err error) {
	e.rereader.Cancel()
	_, inDialog := e.designer.window.Canvas().Overlays().Top().(*kit.Modal)
	switch {
	case e.saving || inDialog && !same: // whose edits are yet to come
		e.rereader.After(watchEvery/4, e.watchAgain)
	case same && e.diskBar.orphaned:
		e.doc.Saved(e.doc.Path(), e.onDisk, func(flow *dataflow.Flow) *dataflow.Flow { return flow })
		e.diskBar.show("")
	case same:
		e.diskBar.show("")
	case errors.Is(err, fs.ErrNotExist):
		e.orphan(e.title() + " was deleted or moved outside Sluice. Save writes it again.")
	case err != nil:
		e.orphan(e.title() + " was changed outside Sluice, and cannot be read: " + err.Error())
	case e.flow().Equal(e.onDisk):
		e.reload(flow)
		e.designer.recheckCallers(file)
	default:
		e.diskBar.show(e.title() + " was changed outside Sluice, and has unsaved edits here.")
	}
}

// watchAgain is watch, once no save is under way that would make it out of date.
func (e *editor) watchAgain() {
	if e.saving {
		e.rereader.After(watchEvery/4, e.watchAgain)
		return
	}
	orphaned := e.diskBar.orphaned
	e.watch()
	e.diskBar.orphaned = orphaned
}

// orphan is for a flow that only the window has now, so that closing it must ask.
func (e *editor) orphan(message string) {
	e.diskBar.show(message)
	e.diskBar.orphaned = true
	e.doc.Unsave()
}

func (e *editor) reload(flow *dataflow.Flow) {
	e.onDisk = flow
	e.doc.Reload(flow)
	e.watch()
	e.say("reloaded from disk; Undo goes back")
}

func (e *editor) reloadFromDisk() {
	path := e.doc.Path()
	e.rereader.Go(func(_ context.Context, post func(func())) {
		flow, err := load(path)
		post(func() {
			if err != nil {
				kit.Tell(e.designer.window, "Cannot reload "+e.title(), kit.Sentence(err.Error()))
				return
			}
			e.reload(flow)
		})
	})
}

// A diskBar stands above the canvas while the flow's file is not what was opened or saved.
type diskBar struct {
	editor   *editor
	content  fyne.CanvasObject
	text     *kit.Text
	orphaned bool // the file is gone or unreadable
}

func newDiskBar(e *editor) *diskBar {
	b := &diskBar{editor: e, text: kit.NewText("", assets.Ink).Sized(assets.SmallSize).Shrinking()}
	b.content = kit.NewBox(assets.WarningSoft, kit.Inset(3, 8, 3, 14, kit.Row(8, kit.NewIcon("warning", assets.Warning), kit.Grow(b.text),
		kit.NewLink("Reload", e.reloadFromDisk), kit.NewLink("Save mine", func() { e.save(func() {}) }), kit.NewLink("Save mine as…", func() { e.saveAs(func() {}) }))))
	b.content.Hide()
	return b
}

// show hides the bar for no message.
func (b *diskBar) show(message string) {
	b.text.SetText(message)
	b.orphaned = b.orphaned && message != ""
	if b.content.Visible() != (message != "") {
		setVisible(b.content, message != "")
		b.editor.content.Refresh()
	}
}
