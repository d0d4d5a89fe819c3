package component_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/component"
)

// Each name in the tables of docs/migrating.md must find its kind in a search.
func TestOtherToolsNamesFindTheirKinds(t *testing.T) {
	page, err := os.ReadFile("../../docs/migrating.md")
	if err != nil {
		t.Fatal(err)
	}
	var inTable bool
	var names int
	for line := range strings.Lines(strings.ReplaceAll(string(page), "`", "")) {
		cells := strings.Split(line, " | ")
		if inTable = inTable && strings.HasPrefix(line, "|"); !inTable || len(cells) < 2 {
			inTable = inTable || len(cells) > 1 && cells[1] == "Kind"
			continue
		}
		var words []string
		for name := range strings.SplitSeq(cells[1], ", ") {
			kind := component.Find(name)
			if kind == nil {
				t.Fatalf("there is no kind %s", name)
			}
			words = slices.Concat(words, []string{kind.Name, kind.Title}, kind.Aliases)
		}
		for name := range strings.SplitSeq(strings.TrimPrefix(cells[0], "| "), ", ") {
			if names++; !strings.Contains(strings.ToLower(strings.Join(words, " ")), strings.ToLower(name)) {
				t.Errorf("%s does not find %s", name, cells[1])
			}
		}
	}
	if names == 0 {
		t.Error("the page has no table of kinds")
	}
}
