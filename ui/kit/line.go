package kit

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
)

// A LineQuestion asks for one line of text. Hint stands below it, until a mistake takes its place.
// Verb is on the button, if not OK.
type LineQuestion struct{ Title, Message, Text, Placeholder, Hint, Verb string }

// AskLine stays open for as long as accept finds fault with the answer.
func AskLine(window fyne.Window, q LineQuestion, accept func(text string) error) {
	entry, verdict := NewEntry(q.Placeholder), NewText(q.Hint, assets.Muted).Shrinking()
	entry.SetText(q.Text)
	message := NewText(q.Message, assets.Ink).Shrinking()
	message.Hidden = q.Message == ""
	var modal *Modal
	cancel := func() { modal.Close() }
	ok := func() {
		if err := accept(strings.TrimSpace(entry.Text)); err != nil {
			verdict.Set(Sentence(err.Error()), assets.Error)
		} else {
			modal.Close()
		}
	}
	modal = ShowModal(window, Column(0,
		Grow(Inset(16, 20, 14, 20, Column(10, NewTitle(q.Title).Shrinking(), message, entry, verdict))),
		Footer(NewButton("Cancel", Outlined, cancel), NewButton(cmp.Or(q.Verb, "OK"), Primary, ok)),
	), fyne.NewSize(640, 0))
	modal.OnAccept, modal.OnCancel = ok, cancel
	window.Canvas().Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
