package reference

import (
	"encoding/json"
	"maps"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

// A schema is the part of JSON Schema that a flow needs. It keeps to draft 7, which every editor knows.
type schema struct {
	Draft       string     `json:"$schema,omitempty"`
	Ref         string     `json:"$ref,omitempty"`
	Title       string     `json:"title,omitempty"`
	Description string     `json:"description,omitempty"`
	Type        []string   `json:"type,omitempty"`
	Enum        []any      `json:"enum,omitempty"`
	Default     any        `json:"default,omitempty"`
	Pattern     string     `json:"pattern,omitempty"`
	Minimum     *int       `json:"minimum,omitempty"`
	Items       *schema    `json:"items,omitempty"`
	Required    []string   `json:"required,omitempty"`
	Properties  properties `json:"properties,omitempty"`
	ByPattern   properties `json:"patternProperties,omitempty"`
	Others      *bool      `json:"additionalProperties,omitempty"`
	AnyOf       []schema   `json:"anyOf,omitempty"`
	AllOf       []schema   `json:"allOf,omitempty"`
	If          *schema    `json:"if,omitempty"`
	Then        *schema    `json:"then,omitempty"`
	Definitions properties `json:"definitions,omitempty"`
}

type properties map[string]schema

const definitions = "#/definitions/"

// Schema is the JSON Schema of the flow file.
func Schema() ([]byte, error) {
	number := schema{Type: []string{"number"}}
	var types []string
	for _, kind := range column.Kinds() {
		types = append(types, kind.String())
	}
	flow := record(properties{
		"sluice": about("The format version.", schema{Enum: []any{dataflow.Version}}),
		"parameters": about("Values that a run may set, written ${name} in settings.", list(record(properties{
			"name":       text("Letters, digits and underscores."),
			"type":       about("Left out, it is text.", oneOf(types...)),
			"default":    text("Its value where the run gives none."),
			"expression": text("Computes its value, in place of a default. It can use the parameters above."),
		}, "name"))),
		"objects": about("The sources, transformations and destinations.", list(schema{Ref: definitions + "object"})),
		"canvas": about("Each object's place. Appearance only.", schema{Type: []string{"object", "null"}, ByPattern: properties{
			".": record(properties{"x": number, "y": number, "expanded": {Type: []string{"boolean"}}}),
		}}),
		"notes":  about("Free text on the canvas.", list(record(properties{"x": number, "y": number, "width": number, "height": number, "text": text("")}))),
		"groups": about("Titled frames around objects.", list(record(properties{"title": text(""), "objects": list(text(""))}))),
	}, "sluice")
	flow.Draft, flow.Title, flow.Definitions = "http://json-schema.org/draft-07/schema#", "Sluice flow", objectSchemas()
	return json.MarshalIndent(flow, "", " ")
}

// objectSchemas defines "object", with what all have, and then each kind by its name.
func objectSchemas() properties {
	object := settingsSchema(component.CommonSettings, definitions+"object")
	from := text("Whose records arrive: Object, Object/output, or one for each input as in {left: A, right: B}.")
	from.Type, from.ByPattern = append(from.Type, "object"), properties{".": text("")}
	maps.Copy(object.Properties, properties{
		"name": text("Unique in the flow."), "kind": {}, "from": from,
		"map": about("The fields of the input. Without it, every field arrives.", list(record(properties{
			"to":      text("The field's name here."),
			"field":   text("Its name where it comes from."),
			"from":    text("An object beside the link. Left out, it is the link's own."),
			"port":    text("The input or mapping group that it feeds."),
			"carries": about("The field's name, or its value.", oneOf("name", "value")),
		}, "to", "field"))),
	})
	object.Required, object.Others = []string{"name", "kind"}, nil // each kind refuses what it does not know

	all, kinds := properties{}, schema{}
	for _, kind := range component.Kinds() {
		own := settingsSchema(kind.Settings, definitions+kind.Name)
		for key := range object.Properties {
			own.Properties[key] = schema{}
		}
		own.Title, own.Description, own.Properties["kind"] = kind.Title, kind.Help, schema{Description: kind.Help}
		all[kind.Name], kinds.Enum = own, append(kinds.Enum, kind.Name)
		object.AllOf = append(object.AllOf, schema{
			If:   &schema{Required: []string{"kind"}, Properties: properties{"kind": oneOf(kind.Name)}},
			Then: &schema{Ref: definitions + kind.Name},
		})
	}
	object.Properties["kind"], all["object"] = kinds, object
	all["parameter"] = schema{Type: []string{"string"}, Pattern: `\$\{[^}]+\}`}
	return all
}

// settingsSchema describes a record of settings. It will stand at pointer, to which the rows of a subtable refer.
func settingsSchema(settings []component.Setting, pointer string) schema {
	whole := record(properties{})
	for _, s := range settings {
		var one schema
		switch s.Editor {
		case component.TableEditor:
			one = list(settingsSchema(s.Columns, pointer+"/properties/"+s.Key+"/items"))
		case component.SubtableEditor:
			one = list(schema{Ref: pointer})
		case component.TextListEditor, component.FieldListEditor, component.ChoicesEditor: // a single item needs no brackets
			one.AnyOf = []schema{list(valueSchema(s)), valueSchema(s)}
		default:
			one = valueSchema(s)
		}
		if one.Title, one.Description = s.Label, s.Help; s.Default != "" {
			one.Default = typed(s.Default)
		}
		if whole.Properties[s.Key] = one; s.IsAlwaysRequired() {
			whole.Required = append(whole.Required, s.Key)
		}
	}
	return whole
}

// valueSchema describes one value of a setting. A parameter may stand for any, and null leaves it out.
func valueSchema(s component.Setting) schema {
	values := valuesOf(s)
	otherwise := []schema{{Ref: definitions + "parameter"}, {Type: []string{"null"}}}
	var plain schema
	switch s.Editor {
	case component.NumberEditor:
		plain = schema{Type: []string{"integer", "string"}, Minimum: new(0), Pattern: `^[0-9]+$`}
	case component.CheckEditor:
		plain = oneOf("true", "false")
	case component.ChoiceEditor, component.ChoicesEditor:
		plain = oneOf(values...)
	default:
		if values == nil {
			return text("")
		}
		plain, otherwise = oneOf(values...), []schema{text("")} // they are only suggestions
	}
	return schema{AnyOf: append([]schema{plain}, otherwise...)}
}

// typed returns a text as YAML reads it without quotes.
func typed(text string) any {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	} else if text == "true" || text == "false" {
		return text == "true"
	}
	return text
}

// oneOf allows some texts, with or without quotes.
func oneOf(texts ...string) (s schema) {
	for _, text := range texts {
		if s.Enum = append(s.Enum, typed(text)); typed(text) != text {
			s.Enum = append(s.Enum, text)
		}
	}
	return s
}

// text allows any single value, because a flow keeps 007 and true as they are written.
func text(description string) schema {
	return schema{Description: description, Type: []string{"string", "number", "boolean", "null"}}
}

func list(item schema) schema { return schema{Type: []string{"array", "null"}, Items: &item} }

func record(keys properties, required ...string) schema {
	return schema{Type: []string{"object"}, Properties: keys, Required: required, Others: new(false)}
}

func about(description string, s schema) schema {
	s.Description = description
	return s
}
