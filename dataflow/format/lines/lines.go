// Package lines cuts a text file into blocks of whole lines, for the formats whose records are lines.
package lines

import (
	"bytes"
	"io"
	"slices"

	"github.com/segmentio/asm/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// longest is the size that shows a line to be too long.
const longest = format.MaxRecord + len("\r\n")

// A Reader hands out a file's lines. LF, CRLF and CR all end one.
type Reader struct {
	// Cut, if set, stands for line ends: it returns the size of the first record of data, or zero if that is not whole.
	Cut func(data []byte) int
	// Hold is how many of the last lines with values the last block must have.
	Hold int

	file    format.File
	text    *format.Text
	pending []byte // read, and not yet in a block
	line    int64  // of the first pending byte
	started bool
}

// A Block is some lines, as UTF-8.
type Block struct {
	Data []byte
	// Spans has each line, less its end.
	Spans []int64
	// Line is the number of the first.
	Line        int64
	First, Last bool
	Charset     format.Charset
	Warnings    []column.Message

	text *format.Text
}

// Open starts reading. as names what the file should be.
func Open(file format.File, encoding, as string) (*Reader, error) {
	text, err := file.OpenText(encoding, as)
	if err != nil {
		return nil, err
	}
	return &Reader{file: file, text: text, line: 1}, nil
}

// Close closes the file.
func (r *Reader) Close() error { return r.text.Close() }

// Charset is the encoding, as far as it is known.
func (r *Reader) Charset() format.Charset { return r.text.Charset }

// Progress is the share of the file that has been handed out.
func (r *Reader) Progress() float64 { return r.text.Passed(r.pending) }

func (r *Reader) fill(data []byte, size int) (_ []byte, err error) {
	if r.text.Ended {
		return data, nil
	} else if data, err = r.text.Fill(data, size); r.text.Ended {
		data = bytes.TrimSuffix(data, []byte{0x1A}) // DOS ends a file with it
	}
	return data, err
}

// Start returns the bytes that come next, up to the size of a sample, and whether they are all.
func (r *Reader) Start() (data []byte, all bool, err error) {
	r.pending, err = r.fill(r.pending, format.SampleSize)
	return r.pending, r.text.Ended, err
}

// Peek returns up to that many of the next lines, and leaves them to be read.
func (r *Reader) Peek(count int) (Block, error) {
	for size := format.SampleSize; ; size = min(4*size, longest) {
		var err error
		if r.pending, err = r.fill(r.pending, size); err != nil {
			return Block{}, err
		}
		spans, _ := r.split(r.pending, r.text.Ended, nil)
		if len(spans) >= min(count, 3) || r.text.Ended || len(spans) > 0 && size > format.MaxRecord {
			return Block{Data: r.pending, Spans: spans[:min(len(spans), count)], Line: r.line, Charset: r.text.Charset, text: r.text}, nil
		} else if size > format.MaxRecord {
			return Block{}, r.tooLong()
		}
	}
}

// Skip passes over lines.
func (r *Reader) Skip(count int) error {
	for count > 0 {
		b, err := r.Peek(min(count, format.SampleSize) + 1)
		n := min(count, len(b.Spans)-1) // the next one's start shows where these end
		switch {
		case err != nil:
			return err
		case n < 1 && r.text.Ended:
			r.pending = nil
			return nil
		case n < 1:
			return r.tooLong()
		}
		start, _ := column.Unspan(b.Spans[n])
		r.pending, r.line, count = r.pending[start:], r.line+int64(n), count-n
	}
	return nil
}

func (r *Reader) tooLong() error {
	return r.file.Errorf(r.line, "the line is longer than %d MiB, which is the most that one may have", format.MaxRecord>>20)
}

// split appends the whole lines of data, and returns where the next starts. If data is all that is left, its rest is a line too.
func (r *Reader) split(data []byte, all bool, spans []int64) (_ []int64, at int) {
	lf := -1 // the next, once it has been looked for
	for at < len(data) {
		end, next := len(data), 0
		if r.Cut != nil {
			if size := r.Cut(data[at:]); size > 0 {
				end, next = at+size, at+size
			}
		} else {
			if lf < at {
				lf = at + indexOrEnd(data[at:], '\n')
			}
			switch end = at + indexOrEnd(data[at:lf], '\r'); {
			case end+1 == lf && lf < len(data):
				next = lf + 1
			case end+1 < len(data), end == lf && lf < len(data):
				next = end + 1
			}
		}
		if next == 0 && !all {
			break
		} else if next == 0 {
			next = len(data)
		}
		spans, at = append(spans, column.Span(at, end)), next
	}
	return spans, at
}

func indexOrEnd(data []byte, c byte) int {
	if i := bytes.IndexByte(data, c); i >= 0 {
		return i
	}
	return len(data)
}

// Next returns a block of about that size, or io.EOF. Each of its lines will take a value in each of some columns.
func (r *Reader) Next(a *column.Arena, size, columns int) (b Block, err error) {
	if r.started && r.text.Ended && len(r.pending) == 0 {
		return b, io.EOF
	}
	buffer, spans := a.Buffer(), a.Vector(column.Integer.Type(), 0)
	for size = max(min(size, 1<<24/max(columns, 1)), 1); ; size = min(2*size, longest) {
		n := min(len(r.pending), size-len(*buffer))
		*buffer, r.pending = append(*buffer, r.pending[:n]...), r.pending[n:]
		if *buffer, err = r.fill(*buffer, size); err != nil {
			break
		}
		all, end := r.text.Ended && len(r.pending) == 0, 0
		spans.Values, end = r.split(*buffer, all, spans.Values[:0])
		b = Block{Data: *buffer, Spans: spans.Values, Line: r.line, First: !r.started, Last: all, Charset: r.text.Charset, text: r.text}
		if !all && size <= format.MaxRecord/2 && len(b.Spans)*columns < 1<<25 {
			end = b.holdBack(r.Hold, end)
		}
		if all || end > 0 {
			r.pending, b.Data = slices.Concat(b.Data[end:], r.pending), b.Data[:end]
			r.line, r.started = r.line+int64(len(b.Spans)), true
			b.Warnings, r.text.Warnings = r.text.Warnings, nil
			return b, nil
		} else if size > format.MaxRecord {
			err = r.tooLong()
			break
		}
	}
	r.pending, r.started, r.text.Ended = nil, true, true
	return Block{}, err
}

// holdBack takes that many lines with values off the block, and returns its new end.
func (b *Block) holdBack(count, end int) int {
	for count > 0 && len(b.Spans) > 0 {
		last := len(b.Spans) - 1
		count -= int(column.Bool(!IsBlank(b.Text(last))))
		end, _ = column.Unspan(b.Spans[last])
		b.Spans = b.Spans[:last]
	}
	return end
}

// Text returns a line.
func (b *Block) Text(i int) []byte {
	start, length := column.Unspan(b.Spans[i])
	return b.Data[start : start+length]
}

// Strings returns the lines, to be shown.
func (b *Block) Strings() (lines []string) {
	for i := range b.Spans {
		lines = append(lines, string(bytes.ToValidUTF8(b.Text(i), []byte("?"))))
	}
	return lines
}

// Check ends the block before any line whose bytes do not fit the encoding, and returns the error for that.
func (b *Block) Check() error {
	if utf8.Valid(b.Data) {
		return nil
	}
	for i := range b.Spans {
		if !utf8.Valid(b.Text(i)) {
			b.Spans, b.Last = b.Spans[:i], false
			return b.text.Invalid(b.Line + int64(i))
		}
	}
	return nil
}

// IsBlank reports whether a line has only white space.
func IsBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

// IsRule reports whether a line is only drawn, as one under headings is.
func IsRule(line []byte) bool {
	return len(bytes.Trim(line, "-=_*+| \t")) == 0 && (bytes.Contains(line, []byte("--")) || bytes.Contains(line, []byte("==")) || bytes.Contains(line, []byte("__")))
}
