package dataflow

import (
	"bytes"
	"slices"
	"strings"

	"sluice/dataflow/staged"
)

// Save writes the flow's file. If it fails, an earlier file stays as it was.
func (f *Flow) Save(path string) error { return staged.WriteFile(path, f.Bytes()) }

// Bytes returns the text of the flow's file. Whatever was not edited since the
// flow was read keeps its bytes, comments included.
func (f *Flow) Bytes() []byte {
	value := f.encode()
	if f.source != nil {
		if value.Equal(f.source.value) {
			return bytes.Clone(f.source.data)
		}
		// Editing an anchor's text would also change its aliases, and YAML has forms
		// that cannot be spliced by lines. So a splice counts only if it reads back.
		for _, expandAliases := range []bool{false, true} {
			data := f.source.splice(value, expandAliases)
			if read, err := Parse(data); err == nil && sameContent(read.source.value, value) {
				return data
			}
		}
	}
	return []byte(strings.Join(recordLines(value, topLevel), "\n") + "\n")
}

// sameContent compares two values without regard to the order of keys.
func sameContent(a, b Value) bool {
	if a.isEmpty() && b.isEmpty() {
		return true
	}
	others := byKey(b)
	for _, entry := range a.Entries {
		if !sameContent(entry.Value, others[entry.Key]) {
			return false
		}
	}
	return a.Shape == b.Shape && a.Text == b.Text && len(present(a.Entries)) == len(present(b.Entries)) &&
		slices.EqualFunc(a.Items, b.Items, sameContent)
}

func byKey(record Value) map[string]Value {
	values := make(map[string]Value, len(record.Entries))
	for _, entry := range record.Entries {
		values[entry.Key] = entry.Value
	}
	return values
}
