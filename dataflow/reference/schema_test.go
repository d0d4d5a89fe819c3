package reference_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"sluice/dataflow/component"
	"sluice/dataflow/reference"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// validator checks the schema against its draft, and returns what an editor does with a flow.
func validator(t *testing.T) func(flow string) error {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("flow.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(must(reference.Schema()))))); err != nil {
		t.Fatal(err)
	}
	schema := must(compiler.Compile("flow.json"))
	return func(flow string) error {
		var value any
		if err := yaml.Unmarshal([]byte(flow), &value); err != nil {
			t.Fatalf("%v in\n%s", err, flow)
		}
		return schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(json.Marshal(value))))))
	}
}

func withObject(keys string) string { return "sluice: 1\nobjects:\n  - {name: It, " + keys + "}" }

func TestSchemaAllowsRightFlows(t *testing.T) {
	flows := map[string]string{}
	for _, pattern := range []string{"../../assets/examples/files/*/*.flow", "../../bench/flows/*.flow"} {
		paths := must(filepath.Glob(pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			flows[path] = string(must(os.ReadFile(path)))
		}
	}
	for _, kind := range component.Kinds() {
		flows[kind.Name] = "sluice: 1\nobjects:\n  - " + strings.ReplaceAll("name: It\nkind: "+kind.Name+"\n"+kind.Example.Settings, "\n", "\n    ")
	}
	_, page, _ := strings.Cut(string(must(os.ReadFile("../../docs/flow-file.md"))), "```yaml\n")
	flows["the manual"], _, _ = strings.Cut(page, "```")
	for _, keys := range []string{
		`kind: distinct, keep: "${keep}", count: "${n}", case_sensitive: "${exact}", keys: "${keys}"`,
		`kind: cleanse, remove: ["${what}", leading-zeros]`,
		`kind: cleanse, remove: leading-zeros`,
		`kind: distinct, keep: null, count: "2", case_sensitive: "false", keys: [2024, id]`,
		`kind: constant, value: 007`,
		`kind: dbf-source, encoding: koi8-r`,
		`kind: json-source, layout: [{name: a, type: member, fields: [{name: b, type: collection, fields: [{name: c, type: "${type}"}]}]}]`,
	} {
		flows[keys] = withObject(keys)
	}
	validate := validator(t)
	for name, flow := range flows {
		if err := validate(flow); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSchemaRefusesWrongFlows(t *testing.T) {
	validate := validator(t)
	for _, wrong := range []struct{ flow, want string }{
		{"objects: []", "missing property 'sluice'"},
		{"sluice: 2", "'/sluice'"},
		{"sluice: 1\nobject: []", "'object' not allowed"},
		{"sluice: 1\nparameters: [{name: n, type: int}]", "'/parameters/0/type'"},
		{"sluice: 1\ncanvas: {It: {x: left}}", "'/canvas/It/x'"},
		{withObject("from: A"), "missing property 'kind'"},
		{withObject("kind: filtre"), "'/objects/0/kind'"},
		{withObject("kind: filter"), "missing property 'condition'"},
		{withObject("kind: filter, condition: [a]"), "'/objects/0/condition'"},
		{withObject("kind: filter, condition: a, keys: [a]"), "'keys' not allowed"},
		{withObject("kind: distinct, from: [A, B]"), "'/objects/0/from'"},
		{withObject("kind: distinct, map: [{to: a}]"), "missing property 'field'"},
		{withObject("kind: distinct, keep: middle"), "'/objects/0/keep'"},
		{withObject("kind: distinct, keep: $keep"), "'/objects/0/keep'"},
		{withObject("kind: distinct, count: -1"), "'/objects/0/count'"},
		{withObject("kind: distinct, count: two"), "'/objects/0/count'"},
		{withObject("kind: distinct, skip_errors: perhaps"), "'/objects/0/skip_errors'"},
		{withObject("kind: cleanse, remove: [dust]"), "'/objects/0/remove/0'"},
		{withObject("kind: sort, keys: [amount]"), "'/objects/0/keys/0'"},
		{withObject("kind: sort, keys: [{field: a, ordre: descending}]"), "'ordre' not allowed"},
		{withObject("kind: json-source, layout: [{name: a, type: member, fields: [{name: b, type: money}]}]"), "'/objects/0/layout/0/fields/0/type'"},
	} {
		if err := validate(wrong.flow); err == nil || !strings.Contains(err.Error(), wrong.want) {
			t.Errorf("%s\ngives %v, want %s", wrong.flow, err, wrong.want)
		}
	}
}
