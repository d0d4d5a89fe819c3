package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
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

// fromMenu opens the menu of what has the keys, and types its way through it.
func (u *user) fromMenu(starts ...string) {
	u.press(desktop.KeyMenu)
	for _, start := range starts {
		u.press(desktop.KeyShiftLeft) // a real keyboard sends these before a character
		u.press(fyne.KeyName(start[:1]))
		u.typeText(start)
		u.press(fyne.KeyReturn)
	}
}

func TestTheMenuKeyLinksAnObject(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.shortcut(ctrl(fyne.KeyLeftBracket))
	u.press(desktop.KeyMenu)
	u.typeText("z")
	u.press(fyne.KeyBackspace)
	u.press(fyne.KeyEscape)
	u.fromMenu("Link", "Peo")
	u.expectText("from: People, path: out.csv")
}

func TestQuickAddTellsASourceFromItsDestination(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.typeText("csv")
	u.waitToSee("Delimited File csv · source Delimited File csv · destination")
}

func TestANewFlowsPickerStartsBesideItsData(t *testing.T) {
	u := newUser(t)
	u.write("in/second.csv", "n\n1\n2\n")
	u.drop(u.write("in/first.csv", "n\n1\n"))
	u.waitToSee("first · 1 row")
	u.shortcut(ctrl(fyne.KeyI))
	u.waitToSee("second.csv")
	u.typeText("second.csv")
	u.press(fyne.KeyReturn)
	u.waitToSee("second · 2 rows")
}

func TestTabGoesStraightToAQuestionsAnswers(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.shortcut(ctrl(fyne.KeyLeftBracket))
	u.keys("\nedited")
	u.press(fyne.KeyEscape)
	u.waitToSee("Discard your changes?")
	if u.keys("\t\n"); u.Canvas.Overlays().Top() != nil || u.current.doc.Unsaved() {
		t.Error("Tab and Enter did not discard the edit")
	}
}

func TestTabsAndStepsTakeTheKeys(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow)
	u.look("Later", "2 rows")
	u.shortcut(ctrl(fyne.Key1))
	u.keys("\t")
	u.press(fyne.KeyRight)
	u.waitForRows("Later/rejected · 1 row")

	u.onCell("Al", "Where Did This Row Come From?")
	u.waitToSee("comes from 1 source row")
	u.shortcut(ctrl(fyne.Key4))
	for _, key := range []fyne.KeyName{fyne.KeyEnd, fyne.KeyUp, fyne.KeyReturn} {
		u.press(key)
	}
	if u.waitToSee("People · 3 rows"); u.Canvas.Focused() != e.view {
		t.Errorf("a %T that is out of sight has the keys", u.Canvas.Focused())
	}

	u.run("Finished")
	u.shortcut(ctrl(fyne.Key3))
	if u.press(fyne.KeyRight); e.panels.progress.tabs.Selected() != accountsTab {
		t.Error("the arrow does not lead to the accounts")
	}
}

func TestAFieldIsMappedWithTheKeys(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(shortFlow + "  - {name: Bin, kind: trash, layout: [{name: who}]}\n")
	e.reveal("People")
	for range 2 {
		u.shortcut(ctrlShift(fyne.KeyRightBracket))
	}
	u.shortcut(ctrl(fyne.KeyM))
	u.keys("bin who\n")
	if got := e.flow().Object("Bin").Map; len(got) != 1 || got[0].Field != "name" || got[0].To != "who" {
		t.Errorf("the map is %+v", got)
	}
}

func TestEveryStopOfAMessageIsAButton(t *testing.T) {
	u := newUser(t)
	u.showAbout()
	u.keys("\t\n")
	if !strings.HasPrefix(u.designer.app.Clipboard().Content(), "About Sluice") || u.Canvas.Overlays().Top() != nil {
		t.Error("the first stop does not copy the message")
	}
}

func TestLeftGoesBackToTheRowOfTheSubmenu(t *testing.T) {
	u := newUser(t)
	u.openFlow(shortFlow)
	u.shortcut(ctrl(fyne.KeyLeftBracket))
	u.fromMenu("Link")
	u.press(fyne.KeyLeft)
	if marked := u.Canvas.Focused().(*popup).active.command.label; marked != "Link From" {
		t.Errorf("the mark is on %s", marked)
	}
}
