package format

import (
	"context"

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

// Changed is a source whose records are changed as they are decoded, if a block has any.
type Changed struct {
	Source
	Change func(*column.Arena, *Records)
}

// Open opens the source.
func (c Changed) Open(ctx context.Context, blockSize int) (Reader, error) {
	r, err := c.Source.Open(ctx, blockSize)
	if err != nil {
		return nil, err
	}
	return changedReader{r, c.Change}, nil
}

type changedReader struct {
	Reader
	change func(*column.Arena, *Records)
}

func (r changedReader) Next(a *column.Arena) (Block, error) {
	block, err := r.Reader.Next(a)
	return func() (Records, error) {
		records, err := block()
		if records.Batch.Len > 0 {
			r.change(a, &records)
		}
		return records, err
	}, err
}

// Widened gives the records of one file's layout that of several files, which was made by Merge.
func Widened(source Source, own, all column.Layout) Source {
	return Changed{source, func(a *column.Arena, records *Records) {
		b, columns := &records.Batch, make([]*column.Vector, len(all))
		for i, c := range MatchNames(all, own.Names()) {
			if c < 0 {
				columns[i] = a.Nulls(all[i].Type, b.Len)
			} else {
				columns[i] = column.Conversion{To: all[i].Type}.Apply(a, b.Columns[c], nil) // this only adds fields
			}
		}
		b.Columns = columns
	}}
}
