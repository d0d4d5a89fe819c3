package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/google/go-cmp/cmp"

	"sluice/canvas"
	"sluice/dataflow"
)

func TestARunCountsEachLinkUntilAnEditMakesThatUntrue(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.run("out.csv 2 records")
	counts := func() [2]string {
		return [2]string{e.view.Counts[canvas.Anchor{Object: "People"}], e.view.Counts[canvas.Anchor{Object: "Later"}]}
	}
	u.Drag(u.header("Later"), u.header("Later").AddXY(20, 0))
	if diff := cmp.Diff([2]string{"3", "2"}, counts()); diff != "" {
		t.Error(diff)
	}
	e.commit("Properties", e.flow().WithSettings("Later", dataflow.Value{}.With("condition", dataflow.Text("id > 2"))))
	if diff := cmp.Diff([2]string{"3", ""}, counts()); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedRunNamesThePlaceAndWritesNothing(t *testing.T) {
	u := newUser(t)
	u.write("out.csv", "old")
	u.openFlow(strings.Replace(peopleFlow, "path: people.csv", "path: people.csv, layout: [{name: id, type: integer}, {name: name, type: date}]", 1))
	u.run("nothing was written")
	if !u.sees("people.csv line 2, field name") || u.read("out.csv") != "old" {
		t.Errorf("no place is shown, or the old output is now %q", u.read("out.csv"))
	}
}

func TestProblemsKeepAFlowFromRunningAndLeadToTheirObject(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(strings.Replace(peopleFlow, "id > 1", "names = 1", 1))
	u.run("so it did not run")
	u.waitToSee(`did you mean`)
	u.tap("Later") // the last one on the screen is the problem's
	if e.selected() != "Later" {
		t.Errorf("selected %q", e.selected())
	}
}

func TestStopWritesNothing(t *testing.T) {
	u := newUser(t)
	u.write("many.csv", "n\n"+strings.Repeat("1\n", 100_000))
	u.openFlow(`sluice: 1
objects:
  - {name: Many, kind: delimited-source, path: many.csv}
  - {name: Pairs, kind: join, type: cross, from: {left: Many, right: Many}}
  - {name: None, kind: filter, from: Pairs, condition: n > n_2}
  - {name: Out, kind: delimited-destination, from: None, path: out.csv}
`)
	u.press(fyne.KeyF5)
	u.waitToSee("of memory Many")
	u.tap("Stop")
	u.waitToSee("Stopped")
	if got := u.read("out.csv"); got != "" {
		t.Errorf("wrote %q", got)
	}
}

func TestThePreviewFollowsEditsAndWritesNothing(t *testing.T) {
	u := newUser(t)
	e := u.openFlow(peopleFlow)
	u.RightClick(u.header("Out"))
	u.tap("Preview Output")
	u.waitToSee("Out · 2 rows")
	if got := e.view.Counts[canvas.Anchor{Object: "People"}]; got != "3" || u.read("out.csv") != "" {
		t.Errorf("the first link counts %q, and the destination holds %q", got, u.read("out.csv"))
	}
	e.commit("Properties", e.flow().WithSettings("Later", dataflow.Value{}.With("condition", dataflow.Text("id > 2"))))
	u.waitToSee("Out · 1 row")
	e.view.TakeFocus()
	u.press(fyne.KeyDelete)
	if u.sees("Cy") {
		t.Error("the rows of a deleted object are still shown")
	}
}

func TestRunAsksForParametersWithoutAValue(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.NewReplacer("objects:", "parameters:\n  - {name: who}\nobjects:", "id > 1", `"name = ${who}"`).Replace(peopleFlow))
	u.press(fyne.KeyF5)
	u.typeText("Bo")
	u.press(fyne.KeyReturn)
	u.waitToSee("Finished")
	if got := u.read("out.csv"); got != "id,name\n2,Bo\n" {
		t.Errorf("wrote %q", got)
	}
	u.press(fyne.KeyF5)
	u.waitToSee("who Bo")
}

func TestRunAsksBeforeItOverwritesItsOwnSource(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.Replace(peopleFlow, "out.csv", "./people.csv", 1))
	u.run("Overwrite people.csv?")
	u.press(fyne.KeyReturn)
	u.expectFile("people.csv", "id,name\n1,Al\n2,Bo\n3,Cy\n")
	u.run("Overwrite people.csv?")
	u.tap("Run and Overwrite")
	u.waitToSee("Finished")
	u.expectFile("people.csv", "id,name\n2,Bo\n3,Cy\n")
}

func TestTheTrackingLogSaysWhatEarlierPhasesWrote(t *testing.T) {
	u := newUser(t)
	u.openFlow(`sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: First, kind: delimited-destination, from: People, path: first.csv}
  - {name: Many, kind: assert, from: People, min_records: 9, phase: 1}
  - {name: Last, kind: delimited-destination, from: Many, path: last.csv, phase: 2}
`)
	u.waitToSee("Many phase 1")
	u.run("Only earlier phases wrote their outputs:")
	// Three integers of 8 bytes, and three names of 2.
	for _, words := range []string{"first.csv 3 records · phase 0", "Phase 0 succeeded", "People 3 30 B", "Phase 1 failed", "Phase 2 not started"} {
		u.waitToSee(words)
	}
}

func TestAPreviewEndsAProblemWhoseCauseIsGone(t *testing.T) {
	u := newUser(t)
	u.openFlow(strings.Replace(peopleFlow, "people.csv", "late.csv", 1))
	u.waitToSee("1 problem")
	u.write("late.csv", "id\n2\n")
	u.press(fyne.KeyF6)
	u.waitToSee("no problems")
}
