package dataflow

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const handWritten = `# Staff list
sluice: 1                          # format version
parameters:
  - {name: out,   default: staff.csv}

objects:
  # The export from payroll.
  - name: Employees                # unique
    kind: excel-source
    path: 'employees.xlsx'         # relative to this file
    sheet:
    layout:
    - {name: id,   type: integer}  # the key
    - {name: name, type: text}

  # --- extras ---

  # One for all.
  - {name: Dept, kind: constant, value: Marketing}   # for now
  - kind: delimited-destination
    name: Output
    from: Employees
    comments: |
      Two lines,
      # and this is no comment.
    map:
      - {to: Name, field: name}
      - {to: Department, from: Dept, field: Value}
    path: ${out}
canvas:                            # appearance only
  Output:    {x: 400, y: 60}
  Employees: {x: 40, y: 60}
# The end
`

func must(flow *Flow, err error) *Flow {
	if err != nil {
		panic(err)
	}
	return flow
}

func set(flow *Flow, object, key string, value Value) *Flow {
	return flow.WithSettings(object, flow.Object(object).Settings.With(key, value))
}

func row(pairs ...string) Value {
	var value Value
	for i := 0; i < len(pairs); i += 2 {
		value = value.With(pairs[i], Text(pairs[i+1]))
	}
	return value
}

func TestAnEditRewritesOnlyWhatItChanged(t *testing.T) {
	tests := map[string]struct {
		edit    func(*Flow) *Flow
		changes []string // old text, new text, ...
	}{
		"nothing": {edit: func(f *Flow) *Flow { return f }},
		"move": {
			func(f *Flow) *Flow {
				return f.WithPlaces(map[string]Place{"Employees": {X: 50, Y: 70, Expanded: true}})
			},
			[]string{"{x: 40, y: 60}", "{x: 50, y: 70, expanded: true}"},
		},
		"setting": {
			func(f *Flow) *Flow { return set(f, "Employees", "path", Text("staff #2.xlsx")) },
			[]string{"'employees.xlsx'", `"staff #2.xlsx"`},
		},
		"setting that was null": {
			func(f *Flow) *Flow { return set(f, "Employees", "sheet", Text("2024")) },
			[]string{"sheet:", "sheet: 2024"},
		},
		"table row": {
			func(f *Flow) *Flow {
				return set(f, "Employees", "layout", ListOf(row("name", "id", "type", "text"), row("name", "name", "type", "text"), row("name", "a, b")))
			},
			[]string{"{name: id,   type: integer}", "{name: id, type: text}", "type: text}\n\n", "type: text}\n    - {name: \"a, b\"}\n\n"},
		},
		"rename": {
			func(f *Flow) *Flow { return must(f.Rename("Dept", "Unit")) },
			[]string{"name: Dept", "name: Unit", "from: Dept", "from: Unit"},
		},
		"remove": {
			func(f *Flow) *Flow { return f.Remove("Dept") },
			[]string{
				"\n  # One for all.\n  - {name: Dept, kind: constant, value: Marketing}   # for now\n", "",
				"      - {to: Department, from: Dept, field: Value}\n", "",
			},
		},
		"add": {
			func(f *Flow) *Flow {
				f, name := f.Add("Dept", "sort", Place{X: 1, Y: 2})
				f = set(f, name, "keys", ListOf(row("field", "id", "order", "descending")))
				return must(set(f, name, "distinct", Text("true")).Link(Port{"Employees", "errors"}, name, ""))
			},
			[]string{
				"${out}\n", "${out}\n  - name: Dept 2\n    kind: sort\n    from: Employees/errors\n    keys:\n      - {field: id, order: descending}\n    distinct: true\n",
				"{x: 400, y: 60}\n", "{x: 400, y: 60}\n  Dept 2: {x: 1, y: 2}\n",
			},
		},
	}
	forms := map[string]func(string) string{
		"LF":           func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") },
	}
	for name, test := range tests {
		for form, inForm := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				got := test.edit(mustParse(t, inForm(handWritten))).Bytes()
				want := inForm(strings.NewReplacer(test.changes...).Replace(handWritten))
				if diff := cmp.Diff(want, string(got)); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestEditingAnAnchorLeavesItsAliasesTheirValue(t *testing.T) {
	flow := mustParse(t, "sluice: 1 # kept\nobjects:\n  - name: A\n    kind: k\n    fields: &f\n      - a\n  - name: B\n    kind: k\n    fields: *f\n")
	got := set(flow, "A", "fields", ListOf(Text("b"))).Bytes()
	want := "sluice: 1 # kept\nobjects:\n  - name: A\n    kind: k\n    fields: &f\n      - b\n  - name: B\n    kind: k\n    fields: [a]\n"
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestNewTextHasTheStyleOfTheExample(t *testing.T) {
	want, err := os.ReadFile("../assets/examples/files/regional-summary/regional.flow")
	if err != nil {
		t.Fatal(err)
	}
	want = want[strings.Index(string(want), "sluice: 1"):] // without the gallery's heading
	read := mustParse(t, string(want))
	path := filepath.Join(t.TempDir(), "new.flow")
	if err := (&Flow{Parameters: read.Parameters, Objects: read.Objects, Canvas: read.Canvas}).Save(path); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Error(diff)
	}
}

var awkwardText = rapid.OneOf(
	rapid.String(),
	rapid.StringOf(rapid.RuneFrom([]rune("a1 -?:,[]{}#&*!|>'\"%@`$\\\n\t~=<.é\u2028\uFEFF"))),
	rapid.SampledFrom([]string{"null", "Null", "true", "007", "1e3", "---", "...", "${out}", "<<", "A", "Dept"}),
)

func drawValue(t *rapid.T, depth int) Value {
	shape := rapid.IntRange(0, min(depth, 2)).Draw(t, "shape")
	if shape == 0 {
		return Text(awkwardText.Draw(t, "text"))
	}
	list, entries := ListOf(), Value{Shape: Record}
	for range rapid.IntRange(0, 3).Draw(t, "length") {
		item := drawValue(t, depth-1)
		list.Items, entries = append(list.Items, item), entries.With(awkwardText.Draw(t, "key"), item)
	}
	if shape == 1 {
		return list
	}
	return entries
}

// drawEdit makes one edit at random. A refused edit leaves the flow as it was.
func drawEdit(t *rapid.T, flow *Flow) *Flow {
	text := func() string { return awkwardText.Draw(t, "text") }
	if len(flow.Objects) == 0 {
		flow, _ = flow.Add(text(), "filter", Place{})
		return flow
	}
	name := func() string { return rapid.SampledFrom(flow.Objects).Draw(t, "object").Name }
	input := rapid.SampledFrom([]string{"", "left", "right"}).Draw(t, "input")
	var next *Flow
	switch rapid.IntRange(0, 10).Draw(t, "edit") {
	case 0:
		next, _ = flow.Add(text(), "sort", Place{X: rapid.IntRange(-500, 500).Draw(t, "x")})
	case 1:
		next = flow.Remove(name())
	case 2:
		next, _ = flow.Rename(name(), text())
	case 3:
		next, _ = flow.Link(Port{name(), text()}, name(), input)
	case 4:
		next = flow.Unlink(name(), input)
	case 5:
		next, _ = flow.MapField(name(), Mapping{To: text(), Field: text(), From: Port{Object: name()}, Input: input})
	case 6:
		next = flow.WithPlaces(map[string]Place{name(): {X: 7, Expanded: rapid.Bool().Draw(t, "expanded")}})
	case 7:
		next, _ = flow.WithParameters([]Parameter{{Name: text(), Default: Text(text())}})
	case 8:
		part, err := ParsePart(string(flow.Extract(name(), name()).Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		next, _ = flow.Paste(part, 20, 20)
	case 9:
		next = set(flow, name(), rapid.SampledFrom([]string{"path", "layout", "comments"}).Draw(t, "key"), Value{})
	default:
		next = set(flow, name(), rapid.SampledFrom([]string{"path", "layout", "sheet", "comments", "value"}).Draw(t, "key"), drawValue(t, 3))
	}
	if next == nil {
		return flow
	}
	return next
}

func TestAnyEditsReadBack(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		flow, commented := &Flow{}, rapid.Bool().Draw(t, "commented")
		if commented {
			flow = must(Parse([]byte(handWritten)))
		}
		for range rapid.IntRange(1, 15).Draw(t, "edits") {
			before, earlier := string(flow.Bytes()), flow
			flow = drawEdit(t, flow)
			if string(earlier.Bytes()) != before {
				t.Fatal("an edit changed the flow that it started from")
			}
			data := flow.Bytes()
			read, err := Parse(data)
			if err != nil {
				t.Fatalf("%v\n%s", err, data)
			}
			if !sameContent(read.encode(), flow.encode()) {
				t.Fatalf("read back differently:\n%s", data)
			}
			if commented && !strings.HasPrefix(string(data), "# Staff list\nsluice: 1                          # format version\n") {
				t.Fatalf("the file was written anew:\n%s", data)
			}
			if rapid.Bool().Draw(t, "reopen") {
				flow = read
			}
		}
	})
}
