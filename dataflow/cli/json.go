package cli

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/json"
)

// jsonTarget writes records as an array of objects, one on each line, whatever formats their fields have.
func jsonTarget(layout column.Layout) format.Target {
	plain := make(column.Layout, len(layout))
	for i, field := range layout {
		plain[i] = field.Plain()
	}
	return json.Target{Layout: plain, Style: json.Spaced}
}
