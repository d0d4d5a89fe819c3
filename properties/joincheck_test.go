package properties

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow/component"
)

const joinSources = `objects:
  - {name: L, kind: delimited-source, path: l.csv, layout: [{name: code}, {name: n, type: integer}]}
  - {name: R, kind: delimited-source, path: r.csv, layout: [{name: id}, {name: city}]}
`

func newJoinRig(t *testing.T, it string) *rig {
	r := newRig(t, "l.csv", "code,n\nab ,1\ncd,2\nEF,3\nzz,4\n", "r.csv", "id,city\nab,Bonn\ncd,Graz\ncd,Linz\nef,Lyon\n")
	r.window.Resize(fyne.NewSize(1280, 900))
	r.open(r.parse(joinSources + "  - {name: It, " + it + "}"))
	return r
}

const mappedJoin = `kind: join, from: {left: L, right: R}, keys: [{left: key, right: id}],
     map: [{to: key, field: code, port: left}, {to: n, field: n, port: left}]`

func TestTheJoinCheckFindsFaultsAndFixesThem(t *testing.T) {
	r := newJoinRig(t, mappedJoin)
	r.see("25.0% 1 of 4 match", "50.0% 2 of 4 match", `1 row would match but for spaces, such as "ab " and "ab".`, `but for letter case, such as "EF" and "ef"`,
		`1 key repeats on the right, such as "cd" (2 rows). That adds 1 row.`)
	for _, fix := range []string{"Insert Cleanse", "Ignore Case"} {
		r.click(fix)
		r.settle()
	}
	r.see("3 of 4 match", "4 of 4 match", `1 left row has no match, such as "zz".`)
	r.click("Show Rows")
	r.expectResult("key,n\nzz,4\n")
	r.click("Insert Distinct")
	r.expectResult("key,n,id,city\nab,1,ab,Bonn\ncd,2,cd,Graz\nEF,3,ef,Lyon\n")
	r.see("OK also adds Clean Keys and Distinct Keys")
	r.accept("keys: [{left: key, right: id}], case_sensitive: false")
	if text := string(r.edited.Bytes()); len(r.edited.Objects) != 5 || len(r.edited.Object("Clean Keys").Map) != 2 || !strings.Contains(text, "right: Distinct Keys") {
		t.Errorf("OK gives\n%s", text)
	}
}

func TestAFixPartsNoKeysThatMatched(t *testing.T) {
	r := newRig(t, "l.csv", "code,n\nKöln,1\nKoln,2\n", "r.csv", "id,city\nKöln,x\n")
	r.open(r.parse(joinSources + "  - {name: It, kind: join, from: {left: L, right: R}, keys: [{left: code, right: id}]}"))
	r.click("Insert Cleanse")
	r.settle()
	r.see("2 of 2 match")
}

func TestCancelKeepsNoFixOfAJoin(t *testing.T) {
	r := newJoinRig(t, mappedJoin)
	opened := r.wizard.draft.flow
	before := string(opened.Bytes())
	r.click("Insert Cleanse")
	r.press(fyne.KeyEscape)
	r.click("Discard")
	if r.edited != nil || string(opened.Bytes()) != before {
		t.Errorf("after Cancel the flow is\n%s", opened.Bytes())
	}
}

func TestTheJoinCheckFollowsTheKeys(t *testing.T) {
	r := newJoinRig(t, "kind: join, from: {left: L, right: R}, keys: [{left: code, right: id}]")
	r.choose(r.cell("keys", 0, 1), "city")
	r.click("Insert Cleanse") // of the old keys, and so it does nothing
	r.settle()
	if r.see("0% 0 of 4 match"); r.wizard.draft.fixed {
		t.Error("a fix for the old keys was taken")
	}
}

func TestLookupsHaveAJoinCheck(t *testing.T) {
	for _, it := range []string{"kind: lookup, from: {records: L, table: R}", "kind: file-lookup, from: L, path: r.csv"} {
		r := newJoinRig(t, it+", keys: [{field: code, table_field: id}]")
		r.see("1 of 4 match", "Only one row of each is used.")
		r.click("Insert Cleanse")
		r.settle()
		r.see("2 of 4 match")
	}
}

func TestAPivotHasNoJoinCheck(t *testing.T) {
	r := newRig(t)
	r.open(r.example(component.Find("pivot")))
	if r.see("Result"); r.shows("Join check") {
		t.Error("the wizard speaks of a join")
	}
}

func TestTheItemsOfACollectionAreNoRepeats(t *testing.T) {
	r := newRig(t)
	r.open(r.example(component.Find("tree-join")))
	r.see("1 left row has no match")
	if found := r.wizard.join.findings.Objects; len(found) != 1 {
		t.Errorf("there are %d findings", len(found))
	}
}
