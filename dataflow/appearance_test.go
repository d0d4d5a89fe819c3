package dataflow

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const annotated = `sluice: 1
objects:
  - {name: A, kind: constant}
  - {name: B, kind: constant}
  - {name: C, kind: constant}
notes:
  - {text: First,   x: 10, y: 20}   # for now
  - text: |
      Two
      lines
    x: 300
    y: 0
    width: 120
    height: 60
groups:
  - {title: Start,  objects: [A, B]}
  - {title: End,    objects: [C]}
`

func TestNotesAndGroupsAreSavedLikeTheRest(t *testing.T) {
	flow := must(Parse([]byte(annotated)))
	moved := []Note{flow.Notes[0], flow.Notes[1]}
	moved[1].X = 310
	grown, _ := flow.Grouped("Unused", "A", "B", "C")
	for name, test := range map[string]struct {
		edited   *Flow
		replaced []string
	}{
		"nothing":  {flow, nil},
		"move":     {flow.WithNotes(moved), []string{"x: 300", "x: 310"}},
		"rename":   {must(flow.Rename("B", "b, c")), []string{"name: B", `name: "b, c"`, "Start,  objects: [A, B]", `Start, objects: [A, "b, c"]`}},
		"delete":   {flow.Remove("C"), []string{"  - {name: C, kind: constant}\n", "", "  - {title: End,    objects: [C]}\n", ""}},
		"grow":     {grown, []string{"Start,  objects: [A, B]", "Start, objects: [A, B, C]", "  - {title: End,    objects: [C]}\n", ""}},
		"new note": {flow.WithNotes(append(flow.Notes[:2:2], Note{Text: "a: b\n#c", Width: 50, Height: 40})), []string{"groups:", "  - {x: 0, y: 0, width: 50, height: 40, text: \"a: b\\n#c\"}\ngroups:"}},
	} {
		if diff := cmp.Diff(strings.NewReplacer(test.replaced...).Replace(annotated), string(test.edited.Bytes())); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if test.edited.Equal(flow) != (name == "nothing") {
			t.Errorf("%s: Equal is wrong", name)
		}
	}
}

func TestWholeGroupsAndNotesArePasted(t *testing.T) {
	flow := must(Parse([]byte(annotated)))
	part := must(ParsePart(string(flow.Extract("B", "C").WithNotes(flow.Notes[:1]).Bytes())))
	pasted, _ := flow.Paste(part, 5, 100)
	if diff := cmp.Diff([]Group{{Title: "End", Objects: []string{"C 2"}}}, pasted.Groups[2:]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Note{{Text: "First", X: 15, Y: 120, Width: NoteWidth, Height: NoteHeight}}, pasted.Notes[2:]); diff != "" {
		t.Error(diff)
	}
}

func TestAmendingAStepKeepsLaterOnes(t *testing.T) {
	first := must(Parse([]byte(annotated)))
	doc := NewDocument("", first)
	doc.Commit("Delete", first.Remove("A"))
	step := doc.Step()
	doc.Commit("Delete", doc.Flow().Remove("B"))
	before, since := doc.Around(step)
	doc.Amend(step, []*Flow{since[0].WithNotes(nil), since[1].WithNotes(nil)})
	if before != first || len(doc.Flow().Objects) != 1 || doc.Flow().Notes != nil {
		t.Errorf("after amending:\n%s", doc.Flow().Bytes())
	}
	doc.Undo()
	doc.Undo()
	doc.Commit("Delete", doc.Flow().Remove("C"))
	if _, since := doc.Around(step); since != nil || len(doc.Flow().Notes) != 2 {
		t.Error("a step outlived its undo")
	}
}
