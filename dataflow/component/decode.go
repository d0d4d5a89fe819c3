package component

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
)

// A decoder fills a settings struct from the values as written, and reports every mistake.
type decoder struct {
	report func(Problem)
	// substitute replaces the parameters in a text. Without it they stay as written.
	substitute func(text string) (string, error)
	// fields lists an input's fields, if they are known.
	fields func(input string, members bool) (names []string, known bool)
}

func (d decoder) fail(level Level, at place, cause string, args ...any) {
	d.report(Problem{Level: level, Setting: at.setting, Line: at.line, Cause: fmt.Sprintf(cause, args...), Lacks: LackIn(args...)})
}

// refuseUnknown reports the keys of a record, and of its tables' rows, that no setting has.
func (d decoder) refuseUnknown(record dataflow.Value, settings []Setting, within string) {
	for _, entry := range record.Entries {
		i := IndexOf(settings, entry.Key)
		if i < 0 {
			keys := make([]string, len(settings))
			for j, s := range settings {
				keys[j] = s.Key
			}
			d.fail(Refused, place{setting: within, line: entry.Line}, "%s", Unknown("setting", entry.Key, keys))
		} else if s := settings[i].Among(record, settings); s.Editor == TableEditor {
			for _, row := range entry.Value.Items {
				d.refuseUnknown(row, s.Columns, cmp.Or(within, entry.Key))
			}
		}
	}
}

func (d decoder) record(record dataflow.Value, settings []Setting, target reflect.Value, at place) {
	for _, s := range settings {
		value, field := record.Get(s.Key), target.FieldByIndex(s.index)
		here := place{cmp.Or(at.setting, s.Key), cmp.Or(value.Line, at.line), at.row}
		applies := s.Applies(d.substituted(record, s.depends()), settings)
		if !applies && !value.IsAbsent() {
			// It would be ignored. That is no mistake where a parameter decides, or where it says nothing.
			if !s.Applies(record, settings) && (value.Text != s.Default || len(value.Items) > 0) && value.Text != "false" {
				d.fail(Invalid, here, "%s counts only %s; remove it, or change that", s.Key, s.condition())
			}
			value = dataflow.Value{}
		}
		if value.IsAbsent() && s.Default != "" {
			value = dataflow.Text(s.Default)
		}
		failures := 0
		if !value.IsAbsent() && (!s.Required || value.Text != "" || value.Shape != dataflow.Scalar) {
			counting := d
			counting.report = func(p Problem) { failures++; d.report(p) }
			counting.value(value, s.Among(record, settings), field, here)
		}
		switch empty := value.IsAbsent() || field.Kind() != reflect.Int && field.IsZero(); {
		case !empty || !s.Required || !applies || failures > 0:
		case at.setting == "" && s.Key == "path":
			d.report(Problem{Level: Invalid, Setting: here.setting, Line: here.line, Cause: "not set yet", Lacks: LacksFile})
		case at.setting == "":
			d.fail(Invalid, here, "not set yet")
		default:
			d.fail(Invalid, here, "a row has no %s", s.Key)
		}
	}
}

// substituted returns a record with the parameters put into one setting, if they can be.
func (d decoder) substituted(record dataflow.Value, key string) dataflow.Value {
	if text := record.Get(key).Text; d.substitute != nil && HasParameter(text) {
		if text, err := d.substitute(text); err == nil {
			return record.With(key, dataflow.Text(text))
		}
	}
	return record
}

func (d decoder) value(value dataflow.Value, s Setting, target reflect.Value, at place) {
	switch {
	case target.Kind() == reflect.Slice:
		d.list(value, s, target, at)
	case value.Shape != dataflow.Scalar:
		d.fail(Invalid, at, "%s takes one value here; put it in quotes if it starts with [ or {", s.Key)
	case s.Editor == ExpressionEditor:
		target.Set(reflect.ValueOf(Expression{value.Text, at}))
	case target.Type() == reflect.TypeFor[Code]():
		target.SetString(value.Text)
	default:
		if text, ok := d.text(value, at); ok {
			d.scalar(text, s, target, at)
		}
	}
}

func (d decoder) text(value dataflow.Value, at place) (string, bool) {
	if d.substitute == nil {
		return value.Text, true
	}
	text, err := d.substitute(value.Text)
	if err != nil {
		d.fail(Invalid, at, "%v", err)
	}
	return text, err == nil
}

func (d decoder) list(value dataflow.Value, s Setting, target reflect.Value, at place) {
	add := func() reflect.Value {
		target.Set(reflect.Append(target, reflect.Zero(target.Type().Elem())))
		return target.Index(target.Len() - 1)
	}
	switch {
	case value.Shape == dataflow.List:
		for _, item := range value.Items {
			here := place{at.setting, cmp.Or(item.Line, at.line), cmp.Or(item.Get("name").Text, item.Get("field").Text)}
			switch {
			case s.Editor != TableEditor:
				d.value(item, s, add(), here)
			case item.Shape == dataflow.Scalar:
				d.fail(Invalid, here, "write each row as {%s: %s}", s.Columns[0].Key, item.Text)
			default:
				d.record(item, s.Columns, add(), here)
			}
		}
	case value.Shape == dataflow.Record || s.Editor == TableEditor:
		d.fail(Invalid, at, "this is a list: start each row with a dash")
	case HasParameter(value.Text): // it may hold several items, between commas
		if text, ok := d.text(value, at); ok && text != "" {
			for item := range strings.SplitSeq(text, ",") {
				d.scalar(strings.TrimSpace(item), s, add(), at)
			}
		}
	default:
		d.value(value, s, add(), at)
	}
}

func (d decoder) scalar(text string, s Setting, target reflect.Value, at place) {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch target.Kind() {
	case reflect.Bool:
		value, err := column.Conversion{To: column.Boolean.Type()}.Read(text)
		if err != nil || value.IsNull(0) {
			d.fail(Invalid, at, "%s is not true or false", column.Quote(text))
		}
		target.SetBool(value.Values[0] != 0)
	case reflect.Int:
		number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
		if err != nil {
			d.fail(Invalid, at, "%s is not a whole number from 0 up", column.Quote(text))
		}
		target.SetInt(int64(number))
	default:
		target.SetString(d.name(text, s, at))
	}
}

// name checks a text that must be one of the choices, or a field.
func (d decoder) name(text string, s Setting, at place) string {
	switch s.Editor {
	case ChoiceEditor, ChoicesEditor:
		var values []string
		for _, choice := range s.Choices {
			if strings.EqualFold(choice.Value, text) {
				return choice.Value
			} else if choice.Value != "" {
				values = append(values, choice.Value)
			}
		}
		d.fail(Invalid, at, "%s", Unknown(strings.ToLower(s.Label), text, values))
	case FieldEditor, FieldListEditor:
		if d.fields == nil || text == "" && s.Editor == FieldEditor && !s.Required {
			break
		}
		if names, known := d.fields(s.Input, s.Members); known && !slices.Contains(names, text) {
			d.fail(Invalid, at, "%s", Unknown(strings.TrimSpace(s.Input+" field"), text, names))
		}
	}
	return text
}
