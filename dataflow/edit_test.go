package dataflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRefusedEditsSayWhy(t *testing.T) {
	flow := mustParse(t, handWritten)
	refusal := func(_ *Flow, err error) error { return err }
	for want, err := range map[string]error{
		"cycle: Employees → Output → Employees": refusal(flow.Link(Port{Object: "Output"}, "Employees", "")),
		"cycle: Dept → Output → Dept":           refusal(flow.MapField("Dept", Mapping{To: "a", Field: "b", From: Port{Object: "Output"}})),
		"its own output":                        refusal(flow.Link(Port{Object: "Dept"}, "Dept", "")),
		"already an object":                     refusal(flow.Rename("Dept", "Output")),
		`holds a "/"`:                           refusal(flow.Rename("Dept", "A/B")),
		"already a field":                       refusal(flow.RenameMapped("Output", "", "Name", "Department")),
		"needs a name":                          refusal(flow.Rename("Dept", " ")),
		"two parameters":                        refusal(flow.WithParameters([]Parameter{{Name: "a"}, {Name: "a"}})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want …%s…", err, want)
		}
	}
}

func TestPasteGivesFreshNamesAndKeepsInnerLinks(t *testing.T) {
	flow := mustParse(t, handWritten)
	part, err := ParsePart(string(flow.Extract("Employees", "Output").Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	pasted, names := flow.Paste(part, 10, 20)
	if !slices.Equal(names, []string{"Employees 2", "Output 2"}) {
		t.Fatalf("names = %q", names)
	}
	if diff := cmp.Diff([]Port{{Object: "Employees 2"}}, pasted.Object("Output 2").Sources()); diff != "" {
		t.Error(diff)
	}
	if got := pasted.Canvas["Output 2"]; got != (Place{X: 410, Y: 80}) {
		t.Errorf("place = %+v", got)
	}
	if elsewhere, _ := new(Flow).Paste(part, 0, 0); len(elsewhere.Parameters) != 1 || len(pasted.Parameters) != 1 {
		t.Errorf("the parameter must come along once: %v, %v", elsewhere.Parameters, pasted.Parameters)
	}
	if _, err := ParsePart("Dear Sir,"); err == nil {
		t.Error("plain text was taken for a flow")
	}
}

func TestDocumentUndoesRedoesAndKnowsWhatIsSaved(t *testing.T) {
	opened := mustParse(t, handWritten)
	doc := NewDocument("a.flow", opened)
	changes := 0
	doc.Observe(func() { changes++ })

	doc.Commit("Nothing", opened.WithSettings("Dept", row("value", "Marketing")))
	if changes != 0 || doc.UndoName() != "" {
		t.Fatal("an edit that changed nothing became a step")
	}
	doc.Commit("Rename", must(opened.Rename("Dept", "Unit")))
	if doc.Flow().Objects[0] != opened.Objects[0] {
		t.Error("an unchanged object was copied")
	}
	doc.Commit("Delete", doc.Flow().Remove("Output"))
	doc.Undo()
	if !doc.Unsaved() || doc.UndoName() != "Rename" || doc.RedoName() != "Delete" {
		t.Errorf("unsaved %v, undo %q, redo %q", doc.Unsaved(), doc.UndoName(), doc.RedoName())
	}
	doc.Undo()
	doc.Undo()
	if doc.Unsaved() || string(doc.Flow().Bytes()) != handWritten {
		t.Error("undoing everything did not lead back to the file")
	}
	doc.Redo()
	doc.Saved("b.flow", doc.Flow(), func(flow *Flow) *Flow { return flow })
	if doc.Unsaved() || doc.Path() != "b.flow" || doc.Flow().Object("Unit") == nil {
		t.Error("the saved state is not the redone one")
	}
	doc.Commit("Unlink", doc.Flow().Unlink("Output", ""))
	if doc.RedoName() != "" || changes != 7 {
		t.Errorf("redo %q after a new edit; %d changes, want 7", doc.RedoName(), changes)
	}
}

func TestAParameterNeedsANameThatSettingsCanUse(t *testing.T) {
	for name, usable := range map[string]bool{"größe_2": true, "_x": true, "my file": false, "2nd": false, "a-b": false, "a.b": false} {
		_, edited := new(Flow).WithParameters([]Parameter{{Name: name}})
		_, parsed := Parse([]byte("sluice: 1\nparameters:\n  - name: " + name + "\n"))
		if (edited == nil) != usable || (parsed == nil) != usable {
			t.Errorf("%q: the edit says %v, and the file %v", name, edited, parsed)
		}
	}
}
