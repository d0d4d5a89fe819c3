package component

// This file finds the fields that an object's settings name, from their declarations.

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/expr"
)

// A Renamer returns the name that a field of an input has now. "" is the first input.
type Renamer func(input, field string) string

// WithFields returns settings in which each field's name has gone through rename.
func (k *Kind) WithFields(settings dataflow.Value, rename Renamer) dataflow.Value {
	return withFields(settings, k.Settings, rename, nil)
}

// FieldsNamed lists the fields of an input that settings name.
func (k *Kind) FieldsNamed(settings dataflow.Value, inputs ...string) (names []string) {
	k.WithFields(settings, func(input, field string) string {
		if slices.Contains(inputs, input) && !slices.Contains(names, field) {
			names = append(names, field)
		}
		return field
	})
	return names
}

// withFields leaves alone, in expressions, the names that the rows above have defined.
func withFields(record dataflow.Value, settings []Setting, rename Renamer, defined []string) dataflow.Value {
	record.Entries = slices.Clone(record.Entries)
	written := record
	for i, entry := range written.Entries {
		at := IndexOf(settings, entry.Key)
		if at < 0 {
			continue
		}
		s, value := settings[at].Among(written, settings), entry.Value
		value.Items = slices.Clone(value.Items)
		named := func(name string) string {
			if HasParameter(name) {
				return name
			}
			return renamePath(name, func(field string) string { return rename(s.Input, field) })
		}
		switch s.Editor {
		case FieldEditor, FieldListEditor:
			if value.Shape == dataflow.Scalar {
				value.Text = named(value.Text)
			}
			for j := range value.Items {
				value.Items[j].Text = named(value.Items[j].Text)
			}
		case ExpressionEditor:
			value.Text = expr.RenameFields(value.Text, func(field string) string {
				if slices.Contains(defined, field) || slices.Contains(s.Names, field) {
					return field
				}
				return rename(s.Input, field)
			})
		case LongTextEditor:
			if s.Binds {
				value.Text = database.RenameFields(value.Text, func(field string) string { return rename(s.Input, field) })
			}
		case TableEditor:
			value.Items = rowsWithFields(value.Items, s, rename)
		}
		record.Entries[i].Value = value
	}
	return record
}

// rowsWithFields also renames a row that replaces the field of its name, so that it still does.
func rowsWithFields(rows []dataflow.Value, table Setting, rename Renamer) []dataflow.Value {
	var defined []string
	defines := slices.IndexFunc(table.Columns, func(s Setting) bool { return s.Defines })
	for i, row := range rows {
		if rows[i] = withFields(row, table.Columns, rename, defined); defines < 0 {
			continue
		}
		key := table.Columns[defines].Key
		if name := row.Get(key).Text; name != "" && rename("", name) != name {
			rows[i] = rows[i].With(key, dataflow.Text(rename("", name)))
		} else {
			defined = append(defined, name)
		}
	}
	return rows
}

// renamePath renames a field, or else the first field of a path such as Address.City or Orders/Details.
func renamePath(path string, rename func(string) string) string {
	end := strings.IndexAny(path, "./")
	if renamed := rename(path); renamed != path || end < 0 {
		return renamed
	}
	return rename(path[:end]) + path[end:]
}

// RenamePath is how a map's field, or a collection's output, follows a renamed field.
func RenamePath(path string, names map[string]string) string {
	return renamePath(path, func(field string) string {
		if to, renamed := names[field]; renamed {
			return to
		}
		return field
	})
}
