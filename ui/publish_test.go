package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow/published"
)

func TestPublishing(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.choose("Flow", "Publish…")
	u.waitToSee("Freezes")
	u.enter("First try")
	u.waitToSee("published as version 1")
	if v, err := published.Open(e.doc.Path(), "1"); err != nil || v.Note != "First try" {
		t.Fatalf("%+v, %v", v, err)
	}
	u.choose("Flow", "Publish…")
	u.waitToSee("Nothing has changed since version 1")
}

func TestAnInvalidFlowIsNotPublished(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(strings.Replace(peopleFlow, "id > 1", "idd > 1", 1))
	u.choose("Flow", "Publish…")
	u.waitToSee("so it cannot be published")
	u.press(fyne.KeyReturn)
	if numbers, _ := published.Numbers(e.doc.Path()); numbers != nil || !u.sees("so it cannot be published") {
		t.Errorf("it has the versions %v", numbers)
	}
}
