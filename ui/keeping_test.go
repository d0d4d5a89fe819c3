package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/recovery"
)

func TestAFlowChangedOnDiskIsReloadedOnlyWithoutEdits(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.write("test.flow", strings.Replace(peopleFlow, "id > 1", "id > 22", 1))
	if u.waitToSee("id > 22"); e.doc.Unsaved() {
		t.Error("a reloaded flow is unsaved")
	}
	e.commit("Delete", e.flow().Remove("Dept"))
	u.write("test.flow", strings.Replace(peopleFlow, "id > 1", "id > 333", 1))
	u.waitToSee("test.flow was changed outside Sluice, and has unsaved edits here")
	u.expectText("id > 22")
	u.tap("Reload")
	u.waitToSee("id > 333")
	if e.doc.Undo(); e.flow().Object("Dept") != nil {
		t.Error("reloading lost the edit for good")
	}
	e.doc.Redo()
	if err := os.Remove(e.doc.Path()); err != nil {
		t.Fatal(err)
	}
	u.waitToSee("was deleted or moved")
	u.shortcut(ctrl(fyne.KeyW))
	u.tap("Save")
	u.waitToSee("RECENT")
	u.expectFile("test.flow", strings.Replace(peopleFlow, "id > 1", "id > 333", 1))
}

func TestPastingWhatIsNoFlowSaysSo(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	for _, text := range []string{"Dear Al,", "id,name\n1,Al\n", "", "sluice: 1\nobjects: [{name: A, kind: nonsense}]\n"} {
		u.floating.hideNotice()
		u.designer.app.Clipboard().SetContent(text)
		if u.shortcut(&fyne.ShortcutPaste{}); !u.sees("clipboard") || e.doc.Unsaved() {
			t.Errorf("%q got no message, or was pasted", text)
		}
	}
}

func draftsIn(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, "*", "*.json"))
	return paths
}

func TestDraftsArePrivateAndEndWithASave(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	u.keepDrafts(folder)
	defer u.drafts.Close()
	e := u.openFlow(peopleFlow)
	e.commit("Delete", e.flow().Remove("Dept"))
	u.app.WaitFor("a draft", func() bool { return len(draftsIn(folder)) == 1 })
	if info, err := os.Stat(filepath.Dir(draftsIn(folder)[0])); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("its folder is %v, %v", info, err)
	}
	if len(recovery.Find(folder)) > 0 {
		t.Error("a second window is offered the work of one that is open")
	}
	u.saveTo("test.flow")
	u.app.WaitFor("the draft to go", func() bool { return len(draftsIn(folder)) == 0 })
}

func TestADraftHasWhatAnOpenDialogOrNoteHolds(t *testing.T) {
	u, folder := newUser(t), t.TempDir()
	u.keepDrafts(folder)
	defer u.drafts.Close()
	e := u.openFlow(peopleFlow)
	kept := func(words string) {
		u.typeText(words)
		u.app.WaitFor(words, func() bool {
			return slices.ContainsFunc(draftsIn(folder), func(path string) bool {
				data, _ := os.ReadFile(path)
				return strings.Contains(string(data), words)
			})
		})
	}
	e.EditComments("Later")
	kept("Half a comment")
	u.tap("Cancel")
	u.app.WaitFor("the cancelled edit to go", func() bool { return len(draftsIn(folder)) == 0 })
	e.editParameters()
	u.tap("+ Add row")
	kept("half_a_parameter")
	u.tap("Cancel")
	e.addNote()
	kept("Half a note")
}

func TestWorkIsOfferedBackAfterTwoWindowsAreKilled(t *testing.T) {
	d := newDesk(t)
	folder, path := filepath.Join(d.home, ".config", "sluice", "recovery"), filepath.Join(d.folder, "test.flow")
	d.must(os.WriteFile(path, []byte(peopleFlow), 0o666))
	add := func(kind string, drafts int) *os.Process {
		d.typeText(kind[:1])
		d.enter(kind[1:])
		d.waitFor("the draft", func(screen) bool { return len(draftsIn(folder)) == drafts })
		return d.program.Process
	}
	d.start(path)
	d.waitToSee("4 objects")
	first := add("Sort", 1)
	d.execute("xdotool", "search", "--name", "Sluice", "windowunmap", "--sync")
	d.start()
	d.keys("ctrl+n")
	second := add("Pivot", 2)
	for _, process := range []*os.Process{first, second} {
		d.must(process.Kill())
		_, _ = process.Wait()
	}

	d.start()
	d.waitToSee("Recover unsaved work?")
	d.keys("Return")
	found := map[string]bool{}
	for range 2 {
		seen := d.waitFor("a recovered flow", func(s screen) bool { return len(s.Boxes) > 0 })
		for name := range seen.Boxes {
			found[seen.Title+": "+name] = true
		}
		d.keys("ctrl+w")
		d.tap("Don't Save")
	}
	d.quit()
	if saved, _ := os.ReadFile(path); !found["test.flow - Sluice: Sort"] || !found["Untitled - Sluice: Pivot"] || string(saved) != peopleFlow {
		t.Errorf("recovered %v, and the file holds\n%s", found, saved)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("a clean close left %v", left)
	}
}
