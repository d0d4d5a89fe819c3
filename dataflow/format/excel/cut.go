package excel

// This file cuts a sheet into blocks. Each ends with a row that has values, and the
// table's last rows are held back for the last block, which looks for totals and notes in them.

import (
	"fmt"
	"io"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	if r.ended {
		return nil, io.EOF
	}
	b := &block{reader: r, arena: a, first: !r.started, after: r.row, from: max(r.row+1, r.area.Top)}
	buffer := a.Buffer()
	*buffer = append((*buffer)[:0], r.held...)
	if r.started {
		more, err := r.rows.next(&r.held, max(r.blockSize, len(*buffer)))
		if r.ended = err != nil; r.ended {
			return nil, r.source.Errorf(0, "%v", err)
		}
		*buffer = append(*buffer, more...)
	}
	b.data, r.started = *buffer, true
	last := r.numberOf(b.data, lastStart(b.data, r.rows.open))
	if last > r.area.Bottom && !r.rows.ended {
		if err := r.rows.finish(); err != nil {
			r.ended = true
			return nil, r.source.Errorf(0, "%v", err)
		}
	}
	if b.last, r.ended = r.rows.ended, r.rows.ended; !b.last {
		b.data = r.holdTail(b.data, last)
	}
	return b.decode, nil
}

// holdTail returns the rows that cannot be among the table's last, and keeps the others.
// Blank rows at the end, of which formats can make a million, are kept as just one.
func (r *reader) holdTail(rows []byte, last int) []byte {
	end, filledEnd := len(rows), 0
	var text []byte
	for wanted := r.table.TailRows(); ; {
		at := lastStart(rows[:end], r.rows.open)
		if at < 0 {
			end = 0
			break
		}
		s := r.scan(rows[at:end], 0, text[:0])
		if s.next(); s.err != nil || !r.isBlank(s) {
			if filledEnd, wanted = max(filledEnd, end), wanted-1; wanted < 0 {
				r.row = r.numberOf(rows, at)
				break
			}
		}
		end, text = at, s.text
	}
	if r.held = append(r.held[:0], rows[end:filledEnd]...); filledEnd < len(rows) && last > r.row {
		r.held = fmt.Appendf(r.held, `%s r="%d"/>`, r.rows.open, last)
	}
	return rows[:end]
}

// numberOf returns the number of the row at rows[at], counting from an earlier one if it has none.
func (r *reader) numberOf(rows []byte, at int) int {
	unnumbered := 0
	for ; at >= 0; at = lastStart(rows[:at], r.rows.open) {
		m := markup{data: rows, at: at + len(r.rows.open)}
		if number := m.rowNumber(); number > 0 {
			return number + unnumbered
		}
		unnumbered++
	}
	return r.row + unnumbered
}
