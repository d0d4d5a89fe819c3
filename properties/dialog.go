package properties

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/ui/kit"
)

// A dialog is a form in a card of its own. Its functions may be nil.
type dialog struct {
	title, verb         string
	size                fyne.Size
	edited, valid       func() bool
	accepted, cancelled func()
	help                *note // stands beside the buttons
}

func (f *form) showAs(d dialog) *kit.Modal {
	var modal *kit.Modal
	end := func(then func()) {
		f.forms = slices.DeleteFunc(f.forms, func(other *form) bool { return other == f })
		if modal.Close(); then != nil {
			then()
		}
	}
	restore := func() {}
	if f.checkpoint != nil {
		restore = f.checkpoint()
	}
	cancel := func() {
		end(d.cancelled)
		restore()
	}
	accept := func() {
		if d.valid == nil || d.valid() {
			end(d.accepted)
		}
	}
	buttons := kit.Row(8, kit.Grow(kit.Pad(4, 0, cmp.Or(d.help, newNote()))), kit.NewButton("Cancel", kit.Outlined, cancel), kit.NewButton(d.verb, kit.Primary, accept))
	modal = kit.ShowModal(f.window, kit.Column(0,
		title(d.title), kit.Grow(f.content), kit.NewRule(), kit.Sized(0, 56, kit.Pad(20, 0, buttons)),
	), d.size)
	modal.OnAccept, modal.OnCancel = accept, func() { confirmDiscard(f.window, d.edited != nil && d.edited(), cancel) }
	f.forms = append(f.forms, f)
	f.sync()
	f.focus(f.body)
	return modal
}

// showSaving is showAs for a dialog whose OK takes time and may fail, and which stays until then. save returns nil while the form is not right.
func (f *form) showSaving(d dialog, save func() (work func(context.Context) error), failed func(error)) {
	var modal *kit.Modal
	var saver kit.Latest
	var saving, saved bool
	d.valid = func() bool {
		if saving || saved {
			return saved
		} else if work := save(); work != nil {
			saving = true
			saver.Go(func(ctx context.Context, post func(func())) {
				err := work(ctx)
				post(func() {
					if saving, saved = false, err == nil; saved {
						modal.OnAccept()
					} else {
						failed(err)
					}
				})
			})
		}
		return false
	}
	cancelled := d.cancelled
	d.cancelled = func() {
		if saver.Cancel(); cancelled != nil {
			cancelled()
		}
	}
	modal = f.showAs(d)
}

// Pending returns what a dialog's OK would give now, or last would have. It returns nil once the dialog has closed.
type Pending func() *dataflow.Flow

func pendingIn(modal *kit.Modal, last *dataflow.Flow, result func() (*dataflow.Flow, error)) Pending {
	return func() *dataflow.Flow {
		if !modal.IsOpen() {
			return nil
		} else if edited, err := result(); err == nil {
			last = edited
		}
		return last
	}
}

func title(text string) fyne.CanvasObject {
	return kit.Inset(18, 24, 0, 24, kit.NewTitle(text).Shrinking())
}

// openForm shows a slot's editor in a dialog. It edits in place, and Cancel puts the value back.
func (f *form) openForm(s slot, name string, size fyne.Size, build func(*form, slot) editor) {
	s = s.pinned()
	above, before := f.newForm(), s.get()
	e := build(above, s)
	above.add(editor{kit.Grow(e.CanvasObject), e.sync})
	above.showAs(dialog{
		title: name, verb: "OK", size: size,
		edited: func() bool { return !before.Equal(s.get()) }, cancelled: func() { s.store(before) },
	})
}

// confirmDiscard asks before edits are lost to a key that may have been meant for something else.
func confirmDiscard(window fyne.Window, edited bool, discard func()) {
	if !edited {
		discard()
		return
	}
	kit.Ask(window, "Discard your changes?", "What you changed here has not been applied.",
		kit.Answer{Label: "Discard", Look: kit.Danger, Chosen: discard}, kit.Answer{Label: "Keep Editing", Look: kit.Primary})
}
