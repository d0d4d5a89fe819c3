package ui

import (
	"testing"

	"fyne.io/fyne/v2"
)

func TestARunKeepsToTheChosenMemory(t *testing.T) {
	t.Cleanup(func() { _ = useMemory("") })
	u := newUser(t)
	u.openFlow(`sluice: 1
objects:
  - {name: Rows, kind: data-generator, records: 500000, fields: [{name: id}]}
  - {name: Sorted, kind: sort, from: Rows, keys: [{field: id, order: descending}]}
  - {name: Output, kind: trash, from: Sorted}
`)
	u.choose("Tools", "Memory…")
	u.enter("1MB")
	u.waitToSee("too small to work in")
	u.press(fyne.KeyEscape)
	u.choose("Tools", "Memory…")
	u.enter("32MB")
	u.run("spilled to disk")
}
