package act

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
	"sluice/dataflow/job"
)

// Filter keeps the records that have a value or, without keep, all the others.
func Filter(value job.Cell, keep bool) Action {
	return Action{Name: "Filter", kind: "filter", title: "Filter", amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
		condition := comparison(at.field, value, keep)
		if old := strings.TrimSpace(settings.Get("condition").Text); old != "" {
			if slices.ContainsFunc(expr.Tokens(old), func(t expr.Token) bool { return t.Kind == expr.KeywordToken && t.Value == "or" }) {
				old = "(" + old + ")"
			}
			condition = old + " and " + condition
		}
		return settings.With("condition", dataflow.Text(condition)), true
	}}
}

var readers = map[column.Kind]string{
	column.Float: "ToFloat", column.Date: "ToDate", column.Time: "ToTime", column.DateTime: "ToDateTime", column.Instant: "ToInstant",
}

func comparison(field column.Field, value job.Cell, equal bool) string {
	name, operator, test := expr.QuoteField(field.Name), " = ", "IsNull"
	if !equal {
		operator, test = " <> ", "IsNotNull"
	}
	switch kind := field.Type.Kind; {
	case value.Null:
		return test + "(" + name + ")"
	case kind == column.Text:
		return name + operator + expr.QuoteText(value.Text)
	case kind == column.Integer, kind == column.Decimal, kind == column.Boolean:
		return name + operator + value.Text
	case readers[kind] != "":
		return name + operator + readers[kind] + "(" + expr.QuoteText(value.Text) + ")"
	}
	return "ToText(" + name + ")" + operator + expr.QuoteText(value.Text)
}

// Sort orders the records by the column first.
func Sort(descending bool) Action {
	return Action{Name: "Sort", kind: "sort", title: "Sort", amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
		key, keys := dataflow.Value{}.With("field", component.LiteralValue(at.field.Name)), slices.Clone(settings.Get("keys").Items)
		if descending {
			key = key.With("order", dataflow.Text("descending"))
		}
		if i := rowFor(keys, at.field.Name); i >= 0 {
			keys = slices.Delete(keys, i, i+1)
		}
		distinct := settings.Get("distinct") // by its keys, so another key would keep other records
		return settings.With("keys", dataflow.ListOf(slices.Insert(keys, 0, key)...)), distinct.IsAbsent() || distinct.Text == "false"
	}}
}

// Types lists those that a field can be changed to.
func Types(field column.Field) []column.Kind {
	return slices.DeleteFunc(column.Kinds(), func(to column.Kind) bool {
		return to == column.Null || to.IsNested() || to == field.Type.Kind || !column.CanConvert(field.Type.Kind, to)
	})
}

// Convert changes the column's type. Text is read in the format, and with the scale, that all its values fit.
func Convert(to column.Kind) Action {
	retyped := func(row dataflow.Value) dataflow.Value {
		return component.TypeValue(row, column.Field{Type: to.Type()})
	}
	return Action{
		Name: "Change Type", kind: "convert", title: "Convert", breaks: true, inLayout: retyped,
		amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
			return withRow(settings, at.field.Name, retyped), true
		},
		finish: func(e *Edit, at target) {
			settings := e.Flow.Object(e.Object).Settings
			rows := settings.Get("fields").Items
			i := rowFor(rows, at.field.Name)
			if at.options.Only = e.Object; i < 0 || to == column.Text {
				return
			}
			checked, from := job.Check(at.ctx, e.Flow, at.options), rows[i].Get("field").Text
			proposed, _, err := checked.ProposeType(at.ctx, e.Object, from)
			if err != nil || proposed.Type.Kind != to && (!proposed.Type.Kind.IsNumber() || !to.IsNumber()) {
				return // the preview marks the values that do not fit
			} else if proposed.Type.Kind != to {
				proposed.Type = to.Type()
			}
			e.Flow = e.Flow.WithSettings(e.Object, withRow(settings, at.field.Name, func(row dataflow.Value) dataflow.Value { return component.TypeValue(row, proposed) }))
		},
	}
}

// withRow changes the row of the setting fields that makes a field, or a new last one.
func withRow(settings dataflow.Value, field string, change func(row dataflow.Value) dataflow.Value) dataflow.Value {
	rows := slices.Clone(settings.Get("fields").Items)
	i := rowFor(rows, field)
	if i < 0 {
		i, rows = len(rows), append(rows, dataflow.Value{}.With("field", component.LiteralValue(field)))
	}
	rows[i] = change(rows[i])
	return settings.With("fields", dataflow.ListOf(rows...))
}

// Rename gives the column another name, which all later objects then use.
func Rename(to string) Action {
	named := func(settings dataflow.Value, field, name string) dataflow.Value {
		return withRow(settings, field, func(row dataflow.Value) dataflow.Value { return row.With("as", component.LiteralValue(name)) })
	}
	return Action{
		Name: "Rename Field", kind: "rename", title: "Rename",
		// At first the object keeps the name, so that the renaming is an edit of that object alone.
		amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
			return named(settings, at.field.Name, at.field.Name), true
		},
		finish: func(e *Edit, at target) {
			renamed := e.Flow.WithSettings(e.Object, named(e.Flow.Object(e.Object).Settings, at.field.Name, to))
			e.Flow, _ = job.FollowRenames(at.ctx, e.Flow, renamed, at.options, e.Object)
		},
	}
}

// Remove leaves the column out.
func Remove() Action {
	return Action{
		Name: "Remove Field", kind: "select", title: "Select", breaks: true,
		inLayout: func(dataflow.Value) dataflow.Value { return dataflow.Value{} },
		amend: func(settings dataflow.Value, at target) (dataflow.Value, bool) {
			listed := settings.Get("fields")
			if listed.IsAbsent() {
				listed = names(at.layout.Names())
			}
			rest := slices.DeleteFunc(slices.Clone(listed.Items), component.LiteralValue(at.field.Name).Equal)
			return settings.With("fields", dataflow.ListOf(rest...)), len(rest) > 0 && len(rest) < len(listed.Items)
		},
	}
}
