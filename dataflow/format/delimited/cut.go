package delimited

import (
	"bytes"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// fill reads until data has that size, or the file ends. It then adds a last
// line end if there is none, so that every record has one.
func (r *reader) fill(data []byte, size int) (_ []byte, err error) {
	if r.text.Ended {
		return data, nil
	} else if data, err = r.text.Fill(data, size); !r.text.Ended {
		return data, err
	}
	if last := len(data) - 1; last > 0 && data[last] == 0x1A && (data[last-1] == '\n' || data[last-1] == '\r') {
		data = data[:last] // DOS ends a file with it
	}
	if len(data) > 0 && !r.syntax.startsLine(data, len(data)) {
		data = append(bytes.TrimSuffix(data, []byte{'\r'}), "\r\n"...)
	}
	return data, nil
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	if r.started && r.text.Ended && len(r.pending) == 0 {
		return nil, io.EOF
	}
	buffer := a.Buffer()
	end, err := r.cut(a, buffer)
	if err != nil {
		r.pending, r.started, r.text.Ended = nil, true, true
		return nil, err
	}
	b := &block{reader: r, arena: a, data: (*buffer)[:end], line: r.line, first: !r.started, last: r.text.Ended && len(r.pending) == 0}
	b.warnings, r.text.Warnings = r.text.Warnings, nil
	b.lines = countLines(a, b.data)
	r.line, r.started = r.line+int64(b.lines), true
	return b.decode, nil
}

// cut fills the buffer with one whole record or more, and returns where the last ends.
func (r *reader) cut(a *column.Arena, buffer *[]byte) (int, error) {
	size := r.usualSize()
	if err := r.load(buffer, size); err != nil {
		return 0, err
	}
	// Each line takes a value in every column, however short it is.
	const mostCells = 1 << 24
	if safe := max(mostCells/len(r.table.Names), 1); len(*buffer) > safe && countLines(a, *buffer)*len(r.table.Names) > mostCells {
		*buffer, r.pending, size = (*buffer)[:safe], slices.Concat((*buffer)[safe:], r.pending), safe
	}
	for ; ; size *= 2 {
		if err := r.load(buffer, size); err != nil {
			return 0, err
		}
		data, all := *buffer, r.text.Ended && len(r.pending) == 0
		if len(data) == 0 {
			return 0, nil
		}
		end, opened := 0, -1
		if !all {
			end = r.holdBack(data[:len(data)-1])
		}
		if end == 0 {
			if end, opened = r.syntax.border(data[:len(data)-int(column.Bool(!all))]); !all && end > 0 && r.mayGrow(a, data, end) {
				continue
			}
		}
		switch {
		case end > 0 && len(r.pending) == 0:
			r.pending = append(r.pending, data[end:]...)
			return end, nil
		case end > 0:
			r.pending = slices.Concat(data[end:], r.pending)
			return end, nil
		case all || len(data) > format.MaxRecord:
			return 0, r.endless(a, data, opened, all)
		}
		size = min(size, format.MaxRecord/2+1)
	}
}

// load fills the buffer up to a size, with what is pending first.
func (r *reader) load(buffer *[]byte, size int) (err error) {
	n := min(len(r.pending), max(size-len(*buffer), 0))
	if *buffer, r.pending = append(*buffer, r.pending[:n]...), r.pending[n:]; len(r.pending) == 0 {
		*buffer, err = r.fill(*buffer, size+1) // one byte more shows whether this block is the last
	}
	return err
}

// usualSize is that of a block. Many short rows would not stay in the cache, and long ones need more bytes for a block to pay.
func (r *reader) usualSize() int {
	const usualRow = 96
	return r.blockSize*min(max(r.rowSize, usualRow/2), 4*usualRow)/usualRow + 1
}

// holdBack returns where to cut so that the records which may be the footer are left
// for the last block, or zero if there are too few. The last of data's may be cut off.
func (r *reader) holdBack(data []byte) int {
	for held := r.held; held < len(data) && r.table.TailRows() > 0; {
		end, _ := r.syntax.border(data[:len(data)-held])
		if r.syntax.hasRows(data[end:], r.table.TailRows()+1) {
			r.held = min(held, r.usualSize()/2+1<<10)
			return end
		}
		held = max(held+held/2, len(data)-end+1) // a long record is passed at once
	}
	return 0
}

// mayGrow reports whether a block whose records may all be the footer is to wait for more. They end at end.
func (r *reader) mayGrow(a *column.Arena, data []byte, end int) bool {
	const mostBytes, mostCells = format.MaxRecord / 2, 1 << 25
	return r.table.TailRows() > 0 && max(end, len(data)-end) <= mostBytes && countLines(a, data[:end])*len(r.table.Names) <= mostCells
}

const quoteAdvice = "close it, or set quote: none if quotes are plain text in this file"

// endless is the error of a record that data holds only the start of.
func (r *reader) endless(a *column.Arena, data []byte, opened int, all bool) error {
	if opened < 0 {
		return r.source.Errorf(r.line, "the record is longer than %d MiB, which is the most that one may have", format.MaxRecord>>20)
	}
	line := r.line + int64(countLines(a, data[:opened]))
	if all {
		return r.source.Errorf(line, "a quote opens here and is never closed; %s", quoteAdvice)
	}
	return r.source.Errorf(line, "a quote opens here and is not closed within %d MiB, the most that a record may have; %s", format.MaxRecord>>20, quoteAdvice)
}
