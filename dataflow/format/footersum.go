package format

import (
	"bytes"
	"context"
	"math"
	"slices"

	"sluice/dataflow/column"
)

// Reread lets a total be checked against a table of several blocks. Only where the
// last rows look like totals is the source opened again, with the table that it is given.
func (b *Binding) Reread(ctx context.Context, source func(Table) Source) {
	b.reread = func(t Table) error {
		r, err := source(t).Open(ctx, BlockSize)
		if err != nil {
			return err
		}
		defer r.Close()
		for a := new(column.Arena); err == nil; a.Release(column.Level{}) {
			var block Block
			if block, err = r.Next(a); err == nil {
				_, err = block()
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil // the first reading meets any fault of the file too, and reports it
	}
}

// A tally adds up the columns above a line, in the file's order.
type tally struct {
	before  int64
	columns []columnSum
}

// A columnSum is a sum for each decimal mark, with the rows that are called totals and without.
type columnSum struct {
	all, plain [len(decimalMarks)]float64
	count      int
}

var decimalMarks = [...]byte{'.', ','}

func (t *tally) add(cells Cells) {
	for i, line := range cells.Lines.Values {
		if line >= t.before {
			return
		}
		subtotal := isSubtotal(cells, i)
		for c, text := range cells.Columns[:min(len(cells.Columns), len(t.columns))] {
			sum := &t.columns[c]
			for m, mark := range decimalMarks {
				value, _, ok := amountOf(text.Text(i), mark)
				if !ok {
					break
				}
				if sum.all[m] += value; !subtotal {
					sum.plain[m] += value
				}
				sum.count += 1 - m
			}
		}
	}
}

func isSubtotal(cells Cells, i int) bool {
	for _, text := range cells.Columns {
		if cell := text.Text(i); len(cell) > 0 {
			return bytes.Contains(cell, []byte("otal")) || bytes.Contains(cell, []byte("OTAL")) || bytes.Contains(cell, []byte("umme"))
		}
	}
	return false
}

// amountOf reads a number whatever its signs and groups, with the worth of its last digit.
func amountOf(text []byte, mark byte) (value, unit float64, ok bool) {
	sign, places := 1.0, -1
	for _, c := range text {
		switch {
		case isDigit(c):
			if value, ok = 10*value+float64(c-'0'), true; places >= 0 {
				places++
			}
		case c == mark:
			places = 0
		case c == '-' || c == '(':
			sign = -1
		}
	}
	unit = math.Pow10(-max(places, 0))
	return sign * value * unit, unit, ok
}

// equals allows for the rounding of each value, but for no more than a thousandth.
func (s columnSum) equals(cell string) bool {
	for m, mark := range decimalMarks {
		total, unit, _ := amountOf([]byte(cell), mark)
		slack := max(min(unit*float64(s.count)/2, math.Abs(total)/1000), math.Abs(total)/1e9)
		if total != 0 && min(math.Abs(total-s.all[m]), math.Abs(total-s.plain[m])) <= slack {
			return true
		}
	}
	return false
}

// equalSums counts those of a row's numbers that are the sum of their column or, in a ragged row, of any.
func (f *footer) equalSums(row tailRow, numbers []int) (equal int) {
	t := &tally{before: row.Line, columns: make([]columnSum, len(f.Names))}
	again := f.Table
	if again.tally = t; f.proposing {
		again.Layout = nil
	}
	if f.cells.First {
		t.add(f.cells)
	} else if len(numbers) == 0 || f.reread == nil || f.reread(again) != nil {
		return 0
	}
	for _, c := range numbers {
		sums := t.columns
		if !row.ragged {
			sums = sums[c : c+1]
		}
		equal += int(column.Bool(slices.ContainsFunc(sums, func(s columnSum) bool { return s.equals(row.cell(c)) })))
	}
	return equal
}
