package properties

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// A problem names its place by a line. The copy of a table that is checked has
// lines that stand for its rows and cells, far beyond those of any file.
const firstStamp, stampsInRow = 1 << 28, 64

// stamp is the line of a cell or, for the column -1, of its row.
func stamp(row, column int) int { return firstStamp + row*stampsInRow + column + 1 }

func rowOfStamp(line int) (row int, stamped bool) {
	return (line - firstStamp) / stampsInRow, line >= firstStamp
}

func stamped(record dataflow.Value, settings []component.Setting) dataflow.Value {
	for _, s := range settings {
		if table := record.Get(s.Key); s.Editor == component.TableEditor && len(table.Items) > 0 {
			table.Items = slices.Clone(table.Items)
			for i := range table.Items {
				row := &table.Items[i]
				row.Line, row.Entries = stamp(i, -1), slices.Clone(row.Entries)
				for j, entry := range row.Entries {
					row.Entries[j].Value.Line = stamp(i, component.IndexOf(s.Columns, entry.Key))
				}
			}
			record = record.With(s.Key, table)
		}
	}
	return record
}
