package dataflow

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t testing.TB, text string) *Flow {
	t.Helper()
	flow, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse: %v\n%s", err, text)
	}
	return flow
}

// withSetting puts a line of settings on line 5 of a flow.
func withSetting(line string) string {
	return "sluice: 1\nobjects:\n  - name: A\n    kind: filter\n    " + line + "\n"
}

func TestParseReadsLinksMapsAndPlaces(t *testing.T) {
	flow := mustParse(t, `sluice: 1   # format version
parameters:
  - {name: limit, type: integer, default: 007}
objects:
  - name: J
    kind: join
    from: {left: A/rejected, right: B}
    map:
      - {to: Name, from: C, field: Value, port: left, carries: name}
    gone: null
    words: [NA, NULL]
canvas:
  J: {x: 40.4, y: -60, expanded: true}
`)
	want := &Object{
		Name: "J", Kind: "join", Line: 5,
		From:     []Link{{"left", Port{"A", "rejected"}, 7}, {"right", Port{"B", ""}, 7}},
		Map:      []Mapping{{To: "Name", Field: "Value", From: Port{Object: "C"}, Input: "left", Carries: "name", Line: 9}},
		Settings: Value{}.With("words", ListOf(Text("NA"), Text("NULL"))),
	}
	if diff := cmp.Diff(want, flow.Objects[0]); diff != "" {
		t.Error(diff)
	}
	if got := flow.Objects[0].Settings.Entries[0].Line; got != 11 {
		t.Errorf("the setting is on line %d, want 11", got)
	}
	if got := flow.Parameters[0]; got.Default.Text != "007" || got.Type != "integer" {
		t.Errorf("parameter = %+v", got)
	}
	if got := flow.Canvas["J"]; got != (Place{40, -60, true}) {
		t.Errorf("place = %+v", got)
	}
}

func TestParseNamesTheLineAndTheCause(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x, x]")
	for i := 1; i < 10; i++ {
		fmt.Fprintf(&bomb, "\n    a%d: &a%d [%s*a%d]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9), i-1)
	}
	tests := []struct {
		text  string
		line  int
		cause string
	}{
		{"", 0, "empty"},
		{"id,name\n1,Al\n", 1, "not a flow"},
		{"sluice: 99\nnovelty: 1\n", 1, "newer"},
		{"sluice: one\n", 1, "not a format version"},
		{"sluice: 1\nobject: []\n", 2, `unknown key "object"`},
		{"sluice: 1\nobjects: {a: b}\n", 2, "must be a list"},
		{"sluice: 1\n---\nsluice: 1\n", 2, "second document"},
		{"sluice: 1\nobjects:\n\t- name: A\n", 3, "tab"},
		{"sluice: 1\n# caf\xe9\n", 2, "UTF-8"},
		{"sluice: 1\nparameters:\n  - {name: a, value: 1}\n", 3, `unknown key "value"`},
		{"sluice: 1\nparameters:\n  - {name: a}\n  - {name: a}\n", 4, "twice, first on line 3"},
		{"sluice: 1\nobjects:\n  - {name: A, kind: k}\n  - {name: A, kind: k}\n", 4, "twice, first on line 3"},
		{"sluice: 1\nobjects:\n  - {name: A/B, kind: k}\n", 3, `"/"`},
		{"sluice: 1\nobjects:\n  - {name: A}\n", 3, `A has no "kind"`},
		{"sluice: 1\ncanvas:\n  A: {x: 1, z: 2}\n", 3, `unknown key "z"`},
		{"sluice: 1\ncanvas:\n  A: {x: .nan}\n", 3, "must be a number"},
		{"sluice: 1\nobjects:\n  - {name: A, kind: k, from: C}\n  - {name: B, kind: k, from: A}\n  - {name: C, kind: k, map: [{to: a, from: B, field: b}]}\n", 3, "cycle: A → B → C → A"},
		{withSetting("from: A/rejected"), 3, "cycle: A → A"},
		{withSetting("kind: sort"), 5, "twice, first on line 4"},
		{withSetting("from: [B, C]"), 5, "{left: A, right: B}"},
		{withSetting("map: [{to: a, feld: b}]"), 5, `unknown key "feld"`},
		{withSetting("map: [{to: a, field: b}, {to: a, field: c}]"), 5, "mapped twice"},
		{withSetting("a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100)), 5, "nested"},
		{withSetting("a: &a [*a]"), 5, "nested"},
		{withSetting(bomb.String()), 5, "aliases"},
		{strings.Repeat("#", maxFileSize+1), 0, "larger than"},

		{withSetting("condition: [Unit Price] > 5"), 5, `condition: "[Unit Price] > 5"`},
		{withSetting("condition: [Unit Price] * [Quantity]"), 5, `condition: "[Unit Price] * [Quantity]"`},
		{withSetting(`condition: "a" = b`), 5, `condition: '"a" = b'`},
		{withSetting("value: Note: late"), 5, `value: "Note: late"`},
		{withSetting("delimiter: |"), 5, `delimiter: "|"`},
		{withSetting("delimiter: ,"), 5, `delimiter: ","`},
		{withSetting("delimiter: #"), 5, `"#"`},
		{withSetting("value: #ff0000"), 5, `"#ff0000"`},
		{withSetting("value: Item #4"), 5, `"Item #4"`},
		{withSetting("value: Item\n      five #4"), 6, `"Item five #4"`},
		{withSetting("value: &co"), 5, `"&co"`},
		{withSetting("value: &co ltd"), 5, `"&co ltd"`},
		{withSetting("value: *co"), 5, `"*co"`},
		{withSetting("value: !important"), 5, `"!important"`},
		{withSetting(`condition: a = "x #1"`), 5, `'a = "x #1"'`},
		{withSetting(`condition: a = 'x  # 1'`), 5, `"a = 'x  # 1'"`},
		{withSetting("condition: a > [Item # sold]"), 5, `"a > [Item # sold]"`},
		{withSetting("fields:\n      - Item #4"), 6, `"Item #4"`},
		{withSetting("fields:\n      - {as: Item #4, field: b}"), 6, `"Item #4"`},
		{withSetting("fields:\n      - {as: a, expression: [Unit Price] * 2}"), 6, `"[Unit Price] * 2"`},
		{withSetting("fields:\n      - {expression: If(a, b, c), as: d}"), 6, `"If(a, b, c)"`},
		{withSetting("fields: [a, ${b}]"), 5, `"${b}"`},
		{"sluice: 1\nobjects:\n  - {name: A, kind: k, path: ${out}}\n", 3, `"${out}"`},
		{"sluice: 1\nobjects:\n  - {name: A, path: in/${month}.csv, kind: k}\n", 3, `"in/${month}.csv"`},
		{"sluice: 1\nparameters:\n  - {name: a, default: 1,5}\n", 3, `"1,5"`},
	}
	for _, test := range tests {
		_, err := Parse([]byte(test.text))
		var mistake *Error
		if !errors.As(err, &mistake) || mistake.Line != test.line || !strings.Contains(mistake.Cause, test.cause) {
			t.Errorf("%.200q\ngot  %v\nwant line %d: …%s…", test.text, err, test.line, test.cause)
		}
	}
}

func TestParseReportsEveryMistake(t *testing.T) {
	_, err := Parse([]byte("sluice: 1\nobjects:\n  - {name: A}\n  - {kind: k}\n"))
	if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("got %v", err)
	}
}

func TestOrdinaryCommentsAreComments(t *testing.T) {
	for line, want := range map[string]string{
		"value: staff.csv # relative to this file": "staff.csv",
		"value: staff.csv    #old":                 "staff.csv",
		`value: a = "x" # not "y"`:                 `a = "x"`,
		"value: O'Brien # it's a name":             "O'Brien",
		`value: 12" pipe # not 10"`:                `12" pipe`,
		"value: 2 #places":                         "2",
		`value: "Item #4" #quoted`:                 "Item #4",
		"value: C#":                                "C#",
		"value: # none yet":                        "",
	} {
		if got := mustParse(t, withSetting(line)).Objects[0].Settings.Get("value").Text; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestWordsThatYAMLTakesForNull(t *testing.T) {
	for line, want := range map[string]string{
		"value: NULL": "NULL", "value: Null": "Null", "value: ~": "~", "value: null": "", "value:": "",
		"expression: null": "null", "condition: null": "null", "value: &v NULL\n    other: *v": "NULL",
	} {
		key, _, _ := strings.Cut(line, ":")
		if got := mustParse(t, withSetting(line)).Objects[0].Settings.Get(key); got.Text != want || got.IsAbsent() != (want == "") {
			t.Errorf("%s: got %+v, want %q", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(handWritten)
	f.Add(withSetting("a: {b: 1,5}"))
	f.Fuzz(func(t *testing.T, text string) {
		flow, err := Parse([]byte(text))
		if err != nil {
			return
		}
		edited, _ := flow.Add("New", "filter", Place{})
		edited = edited.WithSettings(edited.Objects[0].Name, Value{}.With("a", Text("b")))
		if read := mustParse(t, string(edited.Bytes())); !sameContent(read.encode(), edited.encode()) {
			t.Errorf("read back differently:\n%s", edited.Bytes())
		}
	})
}
