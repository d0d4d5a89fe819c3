package properties

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

var absent dataflow.Value

// plain leaves out a value that says no more than its setting's default.
func plain(s component.Setting, v dataflow.Value) dataflow.Value {
	switch {
	case v.Shape == dataflow.List && len(v.Items) == 0:
	case v.Shape != dataflow.Scalar:
		return v
	case s.Editor == component.CheckEditor && !component.HasParameter(v.Text):
		if isTrue(v.Text) != isTrue(s.Default) {
			return v
		}
	case v.Text != s.Default || v.Text == "" && s.EmptyDiffers:
		return v
	}
	return absent
}

func isTrue(text string) bool {
	value, err := column.Conversion{To: column.Boolean.Type()}.Read(text)
	return err == nil && value.Values[0] != 0
}

func textOrAbsent(text string) dataflow.Value {
	if text == "" {
		return absent
	}
	return dataflow.Text(text)
}

// texts returns the items of a list, which may be written as its only item.
func texts(v dataflow.Value) []string {
	if v.Shape == dataflow.Scalar {
		return []string{v.Text}
	}
	all := make([]string, len(v.Items))
	for i, item := range v.Items {
		all[i] = item.Text
	}
	return all
}

func listOf(texts []string) dataflow.Value {
	list := dataflow.ListOf()
	for _, text := range texts {
		list.Items = append(list.Items, dataflow.Text(text))
	}
	return list
}

// put sets a key of a record. A new one goes where the declaration has it, and not last.
func put(record dataflow.Value, settings []component.Setting, key string, value dataflow.Value) dataflow.Value {
	if value.IsAbsent() || !record.Get(key).IsAbsent() {
		return record.With(key, value)
	}
	record = record.With(key, absent)
	at := len(record.Entries)
	for at > 0 && component.IndexOf(settings, record.Entries[at-1].Key) > component.IndexOf(settings, key) {
		at--
	}
	record.Entries = slices.Insert(record.Entries, at, dataflow.Entry{Key: key, Value: value})
	return record
}

// tidy drops the settings of a record that do not apply, and the empty rows of its tables.
func tidy(record dataflow.Value, settings []component.Setting) dataflow.Value {
	for _, s := range settings {
		switch value := record.Get(s.Key); {
		case value.IsAbsent():
		case !s.Applies(record, settings):
			record = record.With(s.Key, absent)
		case s.Among(record, settings).Editor == component.TableEditor && len(value.Items) > 0:
			rows := value.Items
			value.Items = nil
			for _, row := range rows {
				if row = tidy(row, s.Among(record, settings).Columns); !row.Equal(absent) {
					value.Items = append(value.Items, row)
				}
			}
			record = record.With(s.Key, plain(s, value))
		}
	}
	return record
}
