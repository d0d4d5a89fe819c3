package component

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/connect"
)

// A Setting describes one field of a settings struct. It comes from the field's tags:
//
//	key       its name in flow files
//	label     its name in the wizard
//	help      a sentence or two
//	default   the value of a setting that is left out, as it would be written
//	required  "true" if it must be given
//	when      "type=decimal,float" or "type!=cross": shown only while that neighbour has such a value
//	input     for a field name or an expression: the input or table whose fields it uses, if not the first input
//	          or "=name" for the input that the neighbour name gives
//	members   "true" for a field name that may reach into a member: Address.City
//	folder    "true" for a path that is a folder's
//	family    for a connection: what it must be to, as a connect.Family
//	section   a heading that it stands under, with those that follow
//	fill      for a list, or a table's first column: the neighbour that names the field whose distinct values can fill it
//	long      "true" for text of several lines
//	binds     "true" for SQL in which :name is a field
//	names     for an expression: the names that it can use besides fields, between commas
//	defines   "true" for the column of a table whose text the rows' expressions can use as a name
//
// The field's Go type picks the Editor. A struct that is embedded adds its fields.
type Setting struct {
	Key, Label, Help string
	Editor           Editor
	Default          string
	Required         bool
	Input            string
	Section          string
	Fill             string
	Names            []string
	Code, Binds      bool
	Defines          bool
	Members, Folder  bool
	Family           connect.Family
	// EmptyDiffers says that empty text is not the same as a TextEditor's setting left out.
	EmptyDiffers bool
	// Choices are the values that a ChoiceEditor or a ChoicesEditor allows, or
	// those that a TextEditor suggests.
	Choices []Choice
	// Columns are the settings in each row of a TableEditor.
	Columns []Setting

	when  string
	index []int
}

// An Editor is a way to edit a setting.
type Editor uint8

// The editors, with the Go types that pick them.
const (
	TextEditor       Editor = iota // string, or *string where empty differs from left out; may have Suggestions()
	LongTextEditor                 // string with the tag long, or Code
	NumberEditor                   // int, or *int; never negative
	CheckEditor                    // bool
	ChoiceEditor                   // a string type with Choices(); or *bool, which may be left to Sluice
	ChoicesEditor                  // a slice of a string type with Choices()
	TextListEditor                 // []string
	FieldEditor                    // FieldName
	FieldListEditor                // []FieldName, in the user's order
	ExpressionEditor               // Expression
	PathEditor                     // Path
	ConnectionEditor               // ConnectionName
	TableEditor                    // a slice of structs
	SubtableEditor                 // a slice of the struct that it stands in: more rows of its own table
)

// A FieldName is a setting that names a field of an input.
type FieldName string

// A Path is a setting that names a file, relative to the flow; see Builder.Path.
type Path string

// Code is a setting in another language, such as SQL. Parameters in it are values, so it is decoded as it was written.
type Code string

// An Expression is a setting in the expression language. Parameters in it are
// values, so it is decoded as it was written.
type Expression struct {
	Text  string
	place place
}

type (
	chooser   interface{ Choices() []Choice }
	suggester interface{ Suggestions() []Choice }
)

func settingsOf(t reflect.Type) []Setting {
	var settings []Setting
	for _, field := range reflect.VisibleFields(t) {
		tag := field.Tag
		if tag.Get("key") == "" {
			continue
		}
		s := Setting{
			Key: tag.Get("key"), Label: tag.Get("label"), Help: tag.Get("help"), Default: tag.Get("default"),
			Required: tag.Get("required") != "", Input: tag.Get("input"), Section: tag.Get("section"),
			Names: strings.FieldsFunc(tag.Get("names"), func(r rune) bool { return r == ',' }), Defines: tag.Get("defines") != "", Binds: tag.Get("binds") != "",
			Members: tag.Get("members") != "", Folder: tag.Get("folder") != "", Family: connect.Family(tag.Get("family")),
			Fill: tag.Get("fill"), EmptyDiffers: field.Type == reflect.TypeFor[*string](), when: tag.Get("when"), index: field.Index,
		}
		if field.Type == reflect.SliceOf(t) {
			s.Editor = SubtableEditor
		} else {
			s.pickEditor(field.Type)
		}
		if tag.Get("long") != "" {
			s.Editor = LongTextEditor
		}
		settings = append(settings, s)
	}
	return settings
}

func (s *Setting) pickEditor(t reflect.Type) {
	if t == reflect.TypeFor[*bool]() {
		s.Editor, s.Choices = ChoiceEditor, []Choice{{Label: "Automatic"}, {Value: "true", Label: "Yes"}, {Value: "false", Label: "No"}}
		return
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t).Interface().(type) {
	case FieldName:
		s.Editor = FieldEditor
	case Path:
		s.Editor = PathEditor
	case Expression:
		s.Editor = ExpressionEditor
	case Code:
		s.Editor, s.Code = LongTextEditor, true
	case ConnectionName:
		s.Editor = ConnectionEditor
	case chooser:
		s.Editor, s.Choices = ChoiceEditor, zero.Choices()
	case suggester:
		s.Choices = zero.Suggestions()
	case bool:
		s.Editor = CheckEditor
	case int:
		s.Editor = NumberEditor
	case string:
	default:
		s.pickListEditor(t)
	}
}

func (s *Setting) pickListEditor(t reflect.Type) {
	if t.Kind() != reflect.Slice {
		panic(fmt.Sprintf("no editor for the setting %s of type %s", s.Key, t))
	}
	if t.Elem().Kind() == reflect.Struct {
		s.Editor, s.Columns = TableEditor, settingsOf(t.Elem())
		return
	}
	s.pickEditor(t.Elem())
	s.Editor = map[Editor]Editor{TextEditor: TextListEditor, ChoiceEditor: ChoicesEditor, FieldEditor: FieldListEditor}[s.Editor]
}

// InputIn names the input whose fields the setting uses, in the record that it stands in.
func (s Setting) InputIn(record dataflow.Value) string {
	if key, indirect := strings.CutPrefix(s.Input, "="); indirect {
		return record.Get(key).Text
	}
	return s.Input
}

// Among returns the setting as it is in a record of its neighbours.
func (s Setting) Among(record dataflow.Value, neighbours []Setting) Setting {
	if s.Input = s.InputIn(record); s.Editor == SubtableEditor {
		s.Editor, s.Columns = TableEditor, neighbours
	}
	return s
}

// Applies reports whether a setting matters, given the record that it stands in
// and the settings of that record. Beside a parameter it always may.
func (s Setting) Applies(record dataflow.Value, neighbours []Setting) bool {
	if s.when == "" {
		return true
	}
	_, values, _ := strings.Cut(s.when, "=")
	key, negated := s.depends(), strings.Contains(s.when, "!=")
	value := record.Get(key).Text
	if record.Get(key).IsAbsent() {
		value = neighbours[IndexOf(neighbours, key)].Default
	}
	return HasParameter(value) || slices.Contains(strings.Split(values, ","), strings.ToLower(value)) != negated
}

// IsAlwaysRequired reports whether the setting must be given, whatever its neighbours say.
func (s Setting) IsAlwaysRequired() bool { return s.Required && s.Default == "" && s.when == "" }

// depends is the key of the neighbour that decides whether the setting applies.
func (s Setting) depends() string {
	key, _, _ := strings.Cut(s.when, "=")
	return strings.TrimSuffix(key, "!")
}

// condition words when the setting applies.
func (s Setting) condition() string {
	return strings.NewReplacer("!=", " other than ", "=", ": ", ",", " or ").Replace("with " + s.when)
}

// IndexOf returns the place of a key among some settings, or -1.
func IndexOf(settings []Setting, key string) int {
	return slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key })
}
