package ui

import (
	"slices"

	"sluice/ui/kit"
)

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
