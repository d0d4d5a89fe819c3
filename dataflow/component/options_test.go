package component_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/job"
)

// jobOf feeds texts to one object. A source or a destination has none, and its own file.
func jobOf(t *testing.T, folder, kind string, example component.Example) *job.Job {
	t.Helper()
	text, files := "sluice: 1\nobjects:\n", map[string]string{}
	maps.Copy(files, example.Files)
	ports := component.Find(kind).Ports(nil, &dataflow.Object{}).Inputs
	var from []string
	for i, input := range example.Inputs {
		name := fmt.Sprint("input-", i+1)
		if strings.HasPrefix(input, "{") {
			files[name+".jsonl"], text = input, text+fmt.Sprintf("  - {name: %s, kind: json-source, path: %[1]s.jsonl}\n", name)
		} else {
			files[name+".csv"], text = input, text+fmt.Sprintf("  - {name: %s, kind: delimited-source, path: %[1]s.csv, header: true}\n", name)
		}
		if from = append(from, name); len(ports) > 1 {
			from[i] = append(ports, name)[min(i, len(ports))] + ": " + name
		}
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	links := strings.Join(from, ", ")
	if len(ports) > 1 {
		links = "{" + links + "}"
	}
	flow, err := dataflow.Parse(fmt.Appendf(nil, "%s  - name: It\n    kind: %s\n    from: %s\n    %s\n", text, kind, links, strings.ReplaceAll(example.Settings, "\n", "\n    ")))
	if err != nil {
		t.Fatal(err)
	}
	return job.Check(t.Context(), flow, job.Options{Folder: folder, Engine: cluster})
}

// previewOf returns an object's output as CSV, or as JSON Lines if the result is, or else the error. Messages follow it.
func previewOf(t *testing.T, folder, kind string, example component.Example) string {
	t.Helper()
	var got strings.Builder
	report, err := jobOf(t, folder, kind, example).Preview(t.Context(), dataflow.Port{Object: "It", Output: example.Output},
		job.View{Stream: &got, Target: func(layout column.Layout) format.Target {
			if strings.HasPrefix(example.Result, "{") {
				return json.Target{Layout: layout, Style: json.Lines}
			}
			return delimited.Target{Layout: layout}
		}})
	if err != nil {
		return strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), "")
	}
	for _, message := range report.Messages {
		if message.Object == "It" {
			fmt.Fprintf(&got, "%s: %s\n", message.Severity, message.Cause)
		}
	}
	return got.String()
}

var pathSetting = regexp.MustCompile(`path: (\S+)`)

// resultOf runs a kind's example, with the file that it reads or writes.
func resultOf(t *testing.T, kind *component.Kind) string {
	folder, example := t.TempDir(), kind.Example
	path := pathSetting.FindStringSubmatch(example.Settings)
	write := func(kind, settings string) {
		if _, err := jobOf(t, folder, kind, component.Example{Inputs: example.Inputs, Files: example.Files, Settings: settings}).Run(t.Context(), job.RunOptions{}); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
	if example.Database != "" {
		if err := database.Make(t.Context(), filepath.Join(folder, "shop.db"), example.Database); err != nil {
			t.Fatal(err)
		}
	}
	switch {
	case example.Database != "" && kind.Group == component.Destinations:
		write(kind.Name, example.Settings)
		return previewOf(t, folder, "database-source", component.Example{Settings: "connection: sqlite:shop.db\ntable: items"})
	case strings.HasSuffix(kind.Name, "-destination") && example.Made != "":
		write(kind.Name, example.Settings)
		return previewOf(t, folder, example.Made, component.Example{Settings: path[0]})
	case strings.HasSuffix(kind.Name, "-destination"):
		write(kind.Name, example.Settings)
		content, _ := os.ReadFile(filepath.Join(folder, path[1]))
		return string(content)
	case example.Made != "":
		write(example.Made, path[0])
		example.Inputs = nil
	case kind.Group == component.Sources && example.Inputs != nil:
		example.Files, example.Inputs = map[string]string{path[1]: example.Inputs[0]}, nil
		maps.Copy(example.Files, kind.Example.Files)
	}
	return previewOf(t, folder, kind.Name, example)
}

func TestExamples(t *testing.T) {
	for _, kind := range component.Kinds() {
		if kind.Example.Server != "" {
			continue // see TestServerExamples
		}
		if got := regexp.MustCompile(`(?m)^(error|warning): (?s).*`).ReplaceAllString(resultOf(t, kind), ""); got != kind.Example.Result {
			t.Errorf("%s gives\n%swant\n%s", kind.Name, got, kind.Example.Result)
		}
	}
}

func TestEverySettingIsDescribed(t *testing.T) {
	var check func(kind string, settings []component.Setting)
	check = func(kind string, settings []component.Setting) {
		for _, s := range settings {
			if s.Label == "" || !strings.HasSuffix(s.Help, ".") {
				t.Errorf("%s: %s lacks its label or help", kind, s.Key)
			}
			check(kind, s.Columns)
		}
	}
	for _, kind := range component.Kinds() {
		check(kind.Name, kind.Settings)
	}
}

func TestCoreOptions(t *testing.T) {
	const (
		words  = "w,n|b,1|A,2|a,3|,4|B,5|a,6"
		orders = "k,o|2,x|1,y|,z|9,w"
		shops  = "k,s|3,c|1,a|,n|2,b"
		on     = "keys: [{left: k, right: k}]"
	)
	check(t, []option{
		{"sort", "keys: [{field: w}]", words, "w,n|a,3|a,6|A,2|b,1|B,5|,4"},
		{"sort", "keys: [{field: w}]|case_sensitive: true", words, "w,n|A,2|B,5|a,3|a,6|b,1|,4"},
		{"sort", "keys: [{field: w}]|nulls_lowest: true|distinct: true", words, "w,n|,4|a,3|A,2|b,1|B,5"},
		{"sort", "keys: [{field: w, order: descending}, {field: n, order: descending}]|nulls_lowest: true", words, "w,n|B,5|b,1|A,2|a,6|a,3|,4"},

		{"cleanse", "remove: [outer-whitespace, leading-zeros]", "c| 007|000|0.5|00A|100", "c|7|0|0.5|0A|100"},

		{"distinct", "", "a,b|1,x|1,y|1,x", "a,b|1,x|1,y"},
		{"distinct", "keys: [w]|case_sensitive: false", words, "w,n|b,1|A,2|,4"},
		{"distinct", "keys: [w]|case_sensitive: false|count: 2", words, "w,n|b,1|A,2|a,3|,4|B,5"},
		{"distinct", "keys: [w]|case_sensitive: false|keep: last|count: 2", words, "w,n|b,1|a,3|,4|B,5|a,6"},
		{"distinct", "keys: [w]|keep: unique", words, "w,n|b,1|A,2|,4|B,5"},
		{"distinct/duplicates", "keys: [w]|keep: unique", words, "w,n|a,3|a,6"},
		{"distinct", "keys: [w]|input_order: sort", words, "w,n|a,3|A,2|b,1|B,5|,4"},
		{"distinct", "keys: [w]|input_order: presorted", "w|a|a|B", "w|a|B"},
		{"distinct", "keys: [w]|input_order: presorted", "w|B|a", `!input-1.csv line 3: the key "a" comes after "B": the input seems to be ordered by code point, so set case_sensitive: true`},
		{"distinct", "keys: [w]|input_order: presorted|case_sensitive: true", "w|B|a", "w|B|a"},
		{"distinct", "keys: [n]|input_order: presorted", "n|2|1", "!set input_order to unsorted or sort"},
		{"distinct", "count: 0", words, "!at least 1"},

		{"aggregate", "fields: [{field: w, function: group-by}, {field: n, function: sum}]|case_sensitive: false", words, "w,n|b,6|A,11|,4"},
		{"aggregate", "fields: [{field: w, function: group-by}, {function: count}]|input_order: sort", words, "w,count|a,2|A,1|b,1|B,1|,1"},
		{"aggregate", "fields: [{field: w, function: min}, {field: w, function: max}, {field: w, function: count-distinct}]", words, "w_min,w_max,w_count_distinct|a,B,4"},
		{"aggregate", "fields: [{field: w, function: min}, {field: w, function: max}]|case_sensitive: true", words, "w_min,w_max|A,b"},
		{"aggregate", "fields: [{field: a, function: first}, {field: b, function: last}]", "a,b|,1|2,", "a,b|,"},
		{"aggregate", "fields: [{field: n, function: median}, {field: n, function: variance}, {field: n, function: standard-deviation}]", words, "n_median,n_variance,n_standard_deviation|3.5,3.5,1.870828693387"},
		{"aggregate", `fields: [{field: w, function: concatenate}, {field: n, function: concatenate, separator: ""}]`, words, `w,n|"b, A, a, B, a",123456`},
		{"aggregate", "fields: [{field: n, function: sum}]", "n|9223372036854775807|1", "n||error: the sum is too large for an integer in the group"},
		{"aggregate", "fields: [{function: sum}]", words, "!sum needs a field"},

		{"join", on + "|nulls_equal: true", orders + "&" + shops, "k,o,s|2,x,b|1,y,a|,z,n"},
		{"join/unmatched-left", on, orders + "&" + shops, "k,o|,z|9,w"},
		{"join/unmatched-right", on, orders + "&" + shops, "k,s|3,c|,n"},
		{"join", on + "|type: full|sort_left: true|sort_right: true", orders + "&k,s|5,e|1,a|3,c", "k,o,s|1,y,a|2,x,|9,w,|,z,|3,,c|5,,e"},
		{"join", "type: cross", "a|1|2&a|x|y", "a,a_2|1,x|1,y|2,x|2,y"},
		{"join", on + "|case_sensitive: false", "k|Straße|x&k,s|STRASSE,1", "k,s|Straße,1"},
		{"join", on + "|type: right", "k|1|2&k|2.00|2.50", "k|2.00|2.50"},
		{"join", "keys: [{left: a, right: b}, {left: c, right: c}]", "a,c,b|1,x,7|1,y,8&b,c,b_2|1,y,9", "a,c,b,b_3,b_2|1,y,8,1,9"},
		{"join", on, "k|1|1&k,s|1,a|1,b", `k,s|1,a|1,b|1,a|1,b|warning: the key "1" occurs more than once on both sides, which multiplies records`},
		{"join", on + "|expect: many-to-many", "k|1|1&k|1|1", "k|1|1|1|1"},
		{"join", on + "|expect: many-to-one", "k|1&k,s|,a|,b|2,c|2,d", `!input-2.csv line 5: the key "2" occurs more than once in the right input`},
		{"join", "type: left", orders + "&" + shops, "!keys: not set yet"},

		{"filter", `condition: w < "a"|case_sensitive: true`, words, "w,n|A,2|B,5"},
		{"filter/rejected", `condition: w < "b"`, words, "w,n|b,1|,4|B,5"},
		{"filter", "condition: n + 1", words, "!not true or false"},
		{"filter", "condition: n > 5|layout: [{name: n, type: decimal, scale: 1}]", words, "n|6.0"},

		{"expression", "fields: [{name: a, expression: b}, {name: c, expression: a + v}, {name: v, expression: a * 10, variable: true}]", "a,b|1,2", "a,b,c|2,2,12"},
		{"expression", "fields: [{name: c, expression: a / 8}]|layout: [{name: c, type: decimal, scale: 2}]", "a|2|1", `c|0.25||error: "0.125" does not fit scale 2; raise the scale, or convert it with round: true`},
		{"constant", "value: 1,5|type: decimal|scale: 2|format: 0,00", "a|x", "a,Value|x,1.50"},
		{"constant", "value: 007", "Value|x", "Value,Value_2|x,007"},
		{"constant", "value: soon|type: date", "a|x", `!"soon" is not a date`},
		{"convert", "fields: [{field: a, type: integer}]", "a|2.00|2.50", `a|2||error: "2.50" is not an integer`},
		{"convert", "fields: [{field: a, type: text, format: d MMM yyyy}]", "a|2024-03-05", "a|5 Mar 2024"},
		{"convert", "fields: [{field: a, type: date}]", "a|true", "!a boolean cannot become a date"},
		{"convert", "fields: [{field: a, type: text, as: b}]", "a,b|1,2", `!two fields would be named "b"`},
		{"rename", "fields: [{field: a, as: b}, {field: b, as: a}]", "a,b|1,2", "b,a|1,2"},
		{"select", "fields: [a, a]", "a,b|1,2", `!two fields would be named "a"`},
	})
}

// An option is one case. A | stands for a line end, a & stands between inputs,
// and a want that starts with ! is part of an error.
type option struct{ kind, settings, input, want string }

func check(t *testing.T, options []option) {
	t.Helper()
	lines := strings.NewReplacer("|", "\n", "&", "\n&")
	for _, c := range options {
		kind, output, _ := strings.Cut(c.kind, "/")
		if strings.Contains(c.input+c.want, "{'") {
			c.input, c.want = strings.ReplaceAll(c.input, "'", `"`), strings.ReplaceAll(c.want, "'", `"`)
		}
		example := component.Example{Result: c.want, Settings: lines.Replace(c.settings), Output: output, Files: map[string]string{"table.csv": "k;v;w\n1;a;x\n1;b;y\n2;c;z\n"}}
		if c.input != "" {
			example.Inputs = strings.Split(lines.Replace(c.input+"|"), "&")
		}
		got := previewOf(t, t.TempDir(), kind, example)
		if isGap(got) {
			t.Logf("%s with %s: %s", c.kind, c.settings, got)
		} else if part, isError := strings.CutPrefix(c.want, "!"); isError && !strings.Contains(got, part) || !isError && got != lines.Replace(c.want+"|") {
			t.Errorf("%s with %s gives\n%s\nwant %s", c.kind, c.settings, got, c.want)
		}
	}
}

func TestAProposedLayoutReadsHeadingsThatLookLikeParameters(t *testing.T) {
	const records = "${price},${1} ${a},$${b}\n1,2,3\n"
	checked := jobOf(t, t.TempDir(), "passthru", component.Example{Inputs: []string{records}})
	source := checked.Flow.Objects[0]
	saved := checked.Flow.WithSettings(source.Name, source.Settings.With("layout", checked.Object(source.Name).Proposed.Get("layout")))
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "input-1.csv"), []byte(records), 0o600); err != nil {
		t.Fatal(err)
	}
	again := job.Check(t.Context(), saved, job.Options{Folder: folder})
	if names := strings.Join(again.Object("It").Output("").Layout.Names(), ","); again.Err() != nil || names != "${price},${1} ${a},$${b}" {
		t.Errorf("the fields are %s: %v", names, again.Err())
	}
}
