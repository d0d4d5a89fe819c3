package engine

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
)

// rightColumns returns the carried columns of a small right input, by the numbers of its keys plus one, or nil. Once
// many more records have come on the left, they are worth making: a column takes less of the cache than rows do, and no unpacking.
func (j *join) rightColumns() *column.Batch {
	const mostColumns, mostBytes = 4, 16 << 20
	size := j.right.size + 8*j.carried*len(j.matches)
	if j.carried > mostColumns || int64(size) > min(mostBytes, j.run.budget.limit/16) || j.run.Trace || j.outputs[0].count.Load() < 4*int64(len(j.matches)) {
		return nil
	}
	j.unpacking.Do(func() {
		a := new(column.Arena)
		j.columns = j.right.loadFirst(a, slices.Concat([]ref{noRow}, j.matches), j.carried)
		for c, v := range j.columns.Columns {
			if v != nil && v.Type.Kind.HasBytes() {
				j.columns.Columns[c] = withSharedTexts(a, v)
			}
		}
	})
	return &j.columns
}

// withSharedTexts returns a vector in which equal texts are the same bytes.
func withSharedTexts(a *column.Arena, v *column.Vector) *column.Vector {
	var table keyed.Table
	numbers := a.Rows(v.Len())[:0]
	for rows := range slices.Chunk(rowsFrom(a, 0, v.Len()), 4096) { // as the table makes room for all that it is given
		level := a.Level()
		numbers = append(numbers, table.Number(a, keyed.Of(a, a.Gather(v, rows)))...)
		a.Release(level)
	}
	own := new(column.Arena)
	return own.Gather(own.Copy(a.Gather(v, keyed.Founders(a, numbers, 0))), numbers)
}

// emitFromColumns is emitSingleMatches by way of rightColumns.
func (j *join) emitFromColumns(w *worker, c chunk, ids []int32, right *column.Batch) error {
	a, n, keeps := &w.arena, 0, column.Bool(j.op.KeepLeft)
	lefts, rights := a.Rows(c.Len), a.Rows(c.Len)
	for row, id := range ids {
		lefts[n], rights[n] = int32(row), id+1
		n += int(column.Bool(id >= 0) | keeps)
	}
	if n < c.Len {
		c = w.gather(c, lefts[:n], j.outputs[0].need)
	}
	found := w.gather(chunk{Batch: *right}, rights[:n], need{columns: slices.Repeat([]bool{true}, len(right.Columns))})
	for _, v := range found.Columns {
		if v != nil && !slices.Contains(v.Nulls, true) { // as later kernels are quicker without
			v.Nulls = nil
		}
	}
	return j.emitBeside(w, c, found.Batch)
}
