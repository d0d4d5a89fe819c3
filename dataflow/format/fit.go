package format

import (
	"slices"

	"sluice/dataflow/column"
)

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

// Respell returns a sample's layout with the formats that were proposed for
// another file, or an error if a field of that file needs another type.
func Respell(sample column.Layout, file File, own Proposal) (column.Layout, error) {
	layout, name, cause := respell(sample, own.Layout, "")
	if cause == "" {
		return layout, nil
	}
	if i := slices.IndexFunc(own.Doubts, func(doubt column.Message) bool { return doubt.Field == name }); i >= 0 {
		cause += " (" + own.Doubts[i].Cause + ")"
	}
	return nil, column.Message{File: file.Label(), Field: name, Cause: cause + "; save a layout that says how to read it, or read the files by a wildcard"}
}

func respell(sample, own column.Layout, within string) (layout column.Layout, name, cause string) {
	layout, columns := slices.Clone(sample), MatchNames(sample, own.Names())
	byPosition := within == "" && len(own) == len(sample) && !slices.ContainsFunc(columns, func(c int) bool { return c >= 0 }) // as without a header
	for i, c := range columns {
		if byPosition {
			c = i
		}
		field := &layout[i]
		if c < 0 || own[c].Empty || field.Type.Kind == column.Text {
			continue
		}
		found := lift(own[c], field.Type)
		merged := mergeField(*field, found).Type
		switch {
		case field.Type.Kind.IsNested() && found.Type.Kind == field.Type.Kind:
			fields, name, cause := respell(field.Type.Fields(), found.Type.Fields(), within+field.Name+".")
			if cause != "" {
				return nil, name, cause
			}
			field.Type = field.Type.WithFields(fields)
		case merged == field.Type || merged.Kind == column.Decimal: // where a value with too many places is a record error
			field.Format = found.Format
		default:
			return nil, within + field.Name, "it is " + Phrase(own[c]) + " here, but " + Phrase(*field) + " in the sample"
		}
	}
	return layout, "", ""
}

// Phrase names a field's type, and for a number its format.
func Phrase(f column.Field) string {
	if f.Format != "" && f.Type.Kind.IsNumber() {
		return f.Type.Kind.Phrase() + " in the format " + f.Format
	}
	return f.Type.Kind.Phrase()
}
