package dataflow

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Load reads a flow file. Mistakes in it are of type *Error, as those of Parse.
func Load(path string) (*Flow, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads the text of a flow file. Each mistake is an *Error, and several
// are joined. Kinds, settings and the targets of links are left to the check.
func Parse(data []byte) (*Flow, error) {
	src, err := readSource(data)
	if err != nil {
		return nil, err
	}
	reader := valueReader{source: src, aliased: map[*yaml.Node]bool{}}
	root := reader.read(src.root, 0)
	reader.checkAnchors()
	if len(reader.mistakes) > 0 {
		return nil, errors.Join(reader.mistakes...)
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	var p parser
	flow := p.flow(root)
	if cycle := flow.cycle(); cycle != nil && len(p.mistakes) == 0 {
		p.add(flow.Object(cycle[0]).Line, "the links form a cycle: %s", strings.Join(cycle, " → "))
	}
	if len(p.mistakes) > 0 {
		return nil, errors.Join(p.mistakes...)
	}
	src.value, flow.source = flow.encode(), src
	return flow, nil
}

func checkVersion(root Value) error {
	written := root.Get("sluice")
	version, err := strconv.ParseFloat(written.Text, 64)
	switch {
	case written.IsAbsent():
		return &Error{Line: 1, Cause: `this is not a flow: it lacks the line "sluice: 1"`}
	case err == nil && version > Version:
		return &Error{Line: written.Line, Cause: fmt.Sprintf("the flow has format version %s, which is newer than this program's %d; update Sluice", written.Text, Version)}
	case version != Version:
		return &Error{Line: written.Line, Cause: fmt.Sprintf(`%q is not a format version; write "sluice: %d"`, written.Text, Version)}
	}
	return nil
}

// A parser builds a flow from the values of its file.
type parser struct{ mistakes }

func (p *parser) flow(root Value) *Flow {
	p.knownKeys(root, "a flow", "sluice", "parameters", "objects", "canvas", "notes", "groups")
	flow := &Flow{Canvas: p.canvas(root.Get("canvas")), Notes: p.notes(root), Groups: p.groups(root)}
	parameters, objects := map[string]int{}, map[string]int{}
	for _, item := range p.records(root, "parameters", "{name: out, default: result.csv}") {
		parameter := p.parameter(item)
		p.unique(parameters, "parameter", parameter.Name, item.Line)
		flow.Parameters = append(flow.Parameters, parameter)
	}
	for _, item := range p.records(root, "objects", "{name: Orders, kind: delimited-source}") {
		object := p.object(item)
		p.unique(objects, "object", object.Name, item.Line)
		flow.Objects = append(flow.Objects, object)
	}
	return flow
}

func (p *parser) parameter(record Value) Parameter {
	p.knownKeys(record, "a parameter", "name", "type", "default", "expression")
	parameter := Parameter{
		Name:       p.required(record, "a parameter", "name"),
		Type:       p.text(record, "type"),
		Default:    record.Get("default"),
		Expression: p.text(record, "expression"),
		Line:       record.Line,
	}
	if err := checkParameterName(parameter.Name); err != nil && parameter.Name != "" {
		p.add(record.Line, "%v", err)
	}
	return parameter
}

// objectKeys are the keys of an object that are not settings.
var objectKeys = []string{"name", "kind", "from", "map"}

func (p *parser) object(record Value) *Object {
	object := &Object{Name: p.required(record, "an object", "name"), Line: record.Line}
	if err := checkName(object.Name); err != nil && object.Name != "" {
		p.add(record.Line, "%v", err)
	}
	object.Kind = p.required(record, strings.TrimSpace("the object "+object.Name), "kind")
	object.From = p.links(record.Get("from"))
	for _, item := range p.records(record, "map", "{to: Name, field: full_name}") {
		object.Map = append(object.Map, p.mapping(item))
	}
	mapped := map[[2]string]bool{}
	for _, mapping := range object.Map {
		target := [2]string{mapping.Input, mapping.To}
		if mapped[target] && mapping.To != "" {
			p.add(mapping.Line, "%s: the field %q is mapped twice", object.Name, mapping.To)
		}
		mapped[target] = true
	}
	object.Settings = Value{Shape: Record, Line: record.Line}
	for _, entry := range record.Entries {
		if !slices.Contains(objectKeys, entry.Key) {
			object.Settings.Entries = append(object.Settings.Entries, entry)
		}
	}
	return object
}

func (p *parser) links(from Value) []Link {
	if from.Shape != Record && !from.IsAbsent() {
		from = Value{Entries: []Entry{{Value: from}}}
	}
	var links []Link
	for _, entry := range from.Entries {
		port := ParsePort(entry.Value.Text)
		if port.Object == "" {
			p.add(entry.Value.Line, `"from" must name an object, or one for each input as in {left: A, right: B}`)
		}
		links = append(links, Link{Input: entry.Key, From: port, Line: entry.Value.Line})
	}
	return links
}

func (p *parser) mapping(record Value) Mapping {
	p.knownKeys(record, "a map entry", "to", "from", "field", "port", "carries")
	mapping := Mapping{
		To:      p.required(record, "a map entry", "to"),
		Field:   p.required(record, "a map entry", "field"),
		From:    ParsePort(p.text(record, "from")),
		Input:   p.text(record, "port"),
		Carries: p.text(record, "carries"),
		Line:    record.Line,
	}
	if !slices.Contains([]string{"", "name", "value"}, mapping.Carries) {
		p.add(record.Line, `"carries" is name or value, not %q`, mapping.Carries)
	}
	return mapping
}

func (p *parser) canvas(record Value) map[string]Place {
	if record.Shape == Scalar || len(record.Items) > 0 {
		p.add(record.Line, `"canvas" must give a place for each object, as in Orders: {x: 40, y: 60}`)
	}
	places := make(map[string]Place, len(record.Entries))
	for _, entry := range record.Entries {
		if entry.Value.Shape != Record {
			p.add(entry.Line, "the place of %s must be written as {x: 40, y: 60}", entry.Key)
		}
		p.knownKeys(entry.Value, "a place", "x", "y", "expanded")
		expanded := strings.ToLower(p.text(entry.Value, "expanded"))
		if !slices.Contains([]string{"", "true", "false"}, expanded) {
			p.add(entry.Line, `"expanded" is true or false, not %q`, expanded)
		}
		places[entry.Key] = Place{X: p.coordinate(entry.Value, "x"), Y: p.coordinate(entry.Value, "y"), Expanded: expanded == "true"}
	}
	return places
}

const maxCoordinate = 10_000_000

func (p *parser) coordinate(place Value, key string) int {
	text := p.text(place, key)
	if text == "" {
		return 0
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(number) <= maxCoordinate {
		return int(math.Round(number))
	}
	p.add(place.Line, "%q must be a number within ±%d, not %q", key, maxCoordinate, text)
	return 0
}

// records returns the items of a list of records.
func (p *parser) records(parent Value, key, example string) []Value {
	list := parent.Get(key)
	if list.Shape != List && !list.isEmpty() {
		p.add(list.Line, "%q must be a list, with entries such as - %s", key, example)
	}
	var records []Value
	for _, item := range list.Items {
		if item.Shape != Record {
			p.add(item.Line, "an entry of %q must look like - %s", key, example)
			continue
		}
		records = append(records, item)
	}
	return records
}

func (p *parser) text(record Value, key string) string {
	value := record.Get(key)
	if value.Shape == List || value.Shape == Record {
		p.add(value.Line, "%q must be text; a value in brackets or braces needs quotes", key)
	}
	return value.Text
}

func (p *parser) required(record Value, what, key string) string {
	if value := record.Get(key); value.IsAbsent() || value.Shape == Scalar && value.Text == "" {
		p.add(record.Line, "%s has no %q", what, key)
	}
	return p.text(record, key)
}

func (p *parser) knownKeys(record Value, what string, keys ...string) {
	for _, entry := range record.Entries {
		if !slices.Contains(keys, entry.Key) {
			p.add(entry.Line, "unknown key %q; %s has %s", entry.Key, what, strings.Join(keys, ", "))
		}
	}
}

func (p *parser) unique(seen map[string]int, what, name string, line int) {
	if first, ok := seen[name]; ok && name != "" {
		p.add(line, "the %s name %q is used twice, first on line %d", what, name, first)
		return
	}
	seen[name] = line
}
