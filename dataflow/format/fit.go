package format

import "sluice/dataflow/column"

// Fitted gives the records of a file that has its own types those that Adopt gave its fields.
func Fitted(source Source, adopted column.Layout) Source {
	return Changed{source, func(a *column.Arena, records *Records) {
		for c, field := range adopted {
			records.Batch.Columns[c] = fit(a, records.Batch.Columns[c], field.Type, func(row int, text, cause string) {
				records.Faults = append(records.Faults, Fault{Row: row, Field: field.Name, Text: text, Cause: cause})
			})
		}
	}}
}

// fit converts fields by their position. A single value becomes the only item of a collection, or the own value of a member.
func fit(a *column.Arena, from *column.Vector, to column.Type, fail column.Fail) (fitted *column.Vector) {
	if from.Type == to || !to.Kind.IsNested() {
		return column.Conversion{To: to}.Apply(a, from, fail)
	}
	present, ends := make([]int32, 0, from.Len()), make([]int32, from.Len())
	for i := range ends {
		if !from.IsNull(i) {
			present = append(present, int32(i))
		}
		ends[i] = int32(len(present))
	}
	switch {
	case len(present) == 0: // as in a field that is Empty, whose type says nothing
		return a.Nulls(to, from.Len())
	case to.Kind == column.Collection:
		var items *column.Vector
		if from.Type.Kind == column.Collection {
			items, ends = column.Items(a, from)
		} else {
			items = a.Gather(from, present)
		}
		fitted = column.Collect(a, fit(a, items, to.Item(), func(item int, text, cause string) { fail(column.OwnerOf(ends, item), text, cause) }), ends)
	default:
		fields := []*column.Vector{from}
		if from.Type.Kind == column.Member {
			fields = column.Fields(a, from)
		}
		for i, field := range to.Fields() {
			fields[i] = fit(a, fields[i], field.Type, fail)
		}
		fitted = column.Pack(a, to, fields, from.Len())
	}
	fitted.SetNullsOf(from)
	return fitted
}
