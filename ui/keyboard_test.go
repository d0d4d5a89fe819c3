package ui

import (
	"testing"

	"fyne.io/fyne/v2"
)

func TestTheKeysComeBackFromThePreview(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.look("People", "3 rows")
	u.shortcut(ctrl(fyne.Key1))
	if u.press(fyne.KeyEscape); u.Canvas.Focused() != e.view || e.selected() != "People" {
		t.Fatalf("after Escape a %T has the keys, and %q is selected", u.Canvas.Focused(), e.selected())
	}
	u.onCell("Bo", "Sort Descending")
	u.waitToSee("Sort · 3 rows")
	u.typeText("dedup")
	u.press(fyne.KeyReturn)
	u.expectText("    kind: distinct", "    from: Sort")
}
