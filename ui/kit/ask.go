package kit

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// An Answer is a button of a question. Choosing it closes the question.
type Answer struct {
	Label  string
	Look   Look
	Chosen func() // may be nil
}

// Ask shows a message with answers. Enter chooses the Primary one, and Escape none.
func Ask(window fyne.Window, title, message string, answers ...Answer) *Modal {
	const width, longMessage = 480, 700
	var modal *Modal
	var accept func()
	var buttons []fyne.CanvasObject
	for _, answer := range answers {
		choose := func() {
			modal.Close()
			if answer.Chosen != nil {
				answer.Chosen()
			}
		}
		if answer.Look == Primary {
			accept = choose
		}
		buttons = append(buttons, NewButton(answer.Label, answer.Look, choose))
	}
	var text fyne.CanvasObject = NewParagraph(message)
	if len(message) > longMessage {
		text = Sized(0, 280, container.NewVScroll(text))
	}
	heading := NewTitle(title).Shrinking()
	content := Column(0, Inset(20, 20, 2, 20, heading), Grow(Inset(0, 12, 12, 12, text)), Footer(buttons...))
	modal = ShowModal(window, content, fyne.NewSize(width, 0))
	modal.OnAccept = accept
	return modal
}

// Tell shows a message with an OK button, and one that copies it.
func Tell(window fyne.Window, title, message string) {
	copyIt := func() { fyne.CurrentApp().Clipboard().SetContent(title + "\n" + message) }
	Ask(window, title, message, Answer{Label: "Copy and Close", Look: Linked, Chosen: copyIt}, Answer{Label: "OK", Look: Primary})
}

// AskToReplace goes on only if the user lets a file that exists be replaced.
func AskToReplace(window fyne.Window, path string, replace func()) {
	Ask(window, "Replace "+filepath.Base(path)+"?", "That file exists already in "+filepath.Dir(path)+".",
		Answer{Label: "Cancel", Look: Primary}, Answer{Label: "Replace", Look: Danger, Chosen: replace})
}
