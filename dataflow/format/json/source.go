// Package json reads and writes JSON and JSON Lines.
package json

import (
	"bytes"
	"context"
	"fmt"

	"github.com/segmentio/asm/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/nest"
)

// A Source is a JSON file.
type Source struct {
	format.File
	Layout column.Layout
	// Records is the path to the records, or "." for the top. Left empty, it is settled for each file.
	Records   string
	Encoding  string
	NullWords []string

	// proposed is the form that a proposal found.
	proposed *form
}

// Open settles the file's form, from its first bytes.
func (s Source) Open(_ context.Context, blockSize int) (format.Reader, error) {
	return nest.Open(s.open(blockSize))
}

// Inspect returns the path to the records, or why the file cannot be read, from its first bytes.
func (s Source) Inspect() (records string, err error) {
	return nest.Inspect(s.open(format.BlockSize))
}

type reader struct {
	*nest.Reader
	form
	source Source

	within  []frame
	checked int64    // the last of the pages' lines that was looked at
	found   bool     // the path has led somewhere
	others  []string // some keys beside it
}

func (s Source) open(blockSize int) (*reader, error) {
	text, err := s.OpenText(s.Encoding, "JSON")
	if err != nil {
		return nil, err
	}
	w, err := nest.NewWindow(s.File, text)
	if err != nil {
		return nil, err
	}
	r := &reader{source: s}
	r.Reader = nest.NewReader(w, blockSize, s.Layout, r.cut)
	if s.proposed != nil {
		r.form = *s.proposed
	} else if r.form, err = s.settle(w); err != nil {
		w.Close()
		return nil, err
	}
	r.Records = r.records()
	return r, nil
}

// A block is some whole records.
type block struct {
	*reader
	text *[]byte
	// pieces are its records. With lines there is only one, which has them all.
	pieces []piece
	blank  int
}

// A piece ends where the next starts.
type piece struct {
	nest.Place
	end int
	// cause says why it is malformed, if that is known already.
	cause string
}

func (r *reader) cut(text *[]byte) (nest.Block, error) {
	b := &block{reader: r, text: text}
	if r.lines {
		return b, r.cutLines(b)
	}
	return b, r.cutValues(b)
}

// take moves the next n bytes into a block.
func (r *reader) take(b *block, n int) {
	*b.text = append(*b.text, r.Data[:n]...)
	b.pieces = append(b.pieces, piece{Place: r.Place, end: len(*b.text)})
	r.Skip(n)
}

func (r *reader) cutLines(b *block) error {
	if err := r.Fill(r.BlockSize); err != nil {
		return err
	}
	n, err := r.Measure(func(data []byte) int {
		if last := bytes.LastIndexByte(data[:min(r.BlockSize, len(data))], '\n'); last >= 0 {
			return last
		}
		return bytes.IndexByte(data, '\n')
	})
	switch {
	case err != nil:
		return err
	case n >= 0:
		r.take(b, n+1)
	case !r.Ended:
		return r.TooLong(r.Line, "each line should be one")
	default:
		r.take(b, len(r.Data))
	}
	r.Done = r.Ended && len(r.Data) == 0
	return nil
}

// each hands over the records. read scans one from a position, and returns its end.
// mistaken hears of the last one if it is malformed, and whether that ends the file.
func (b *block) each(s *scanner, read func(line int64, start int) int, mistaken func(text []byte, cause string, fatal bool)) error {
	data, start := *b.text, 0
	valid := len(data)
	if !utf8.Valid(data) {
		valid = format.FirstInvalid(data)
	}
	for _, p := range b.pieces {
		for place := p.Place; start < p.end; place.Line++ {
			end := p.end
			if b.lines {
				if length := bytes.IndexByte(data[start:], '\n'); length >= 0 {
					end = start + length
				}
			}
			if end > valid {
				return b.Text.Invalid(place.After(data[start:valid]).Line)
			}
			if p.cause != "" {
				s.reset(nil)
				read(place.Line, 0) // which starts a record, and finds nothing for it
				mistaken(bytes.TrimSpace(data[start:end]), p.cause, false)
				start = end
				break
			}
			s.reset(data[:end])
			i := s.space(start)
			b.blank += int(column.Bool(i == end))
			for i < end {
				from := i
				if i = s.space(read(place.Line, i)); i == end || s.at(i) == '{' || s.at(i) == '[' {
					continue
				}
				i = s.expected(i, "the end of the record")
				wrong := place.After(data[start:s.wrong])
				if mistaken(bytes.TrimSpace(data[from:end]), malformed(wrong, s.cause), !b.lines); !b.lines {
					return b.Errorf(wrong.Line, "%s", malformed(wrong, s.cause))
				}
			}
			start = min(end+1, p.end)
		}
	}
	return nil
}

func malformed(at nest.Place, cause string) string {
	return fmt.Sprintf("the JSON is malformed at column %d: %s", at.Column, cause)
}

func (b *block) Decode(a *column.Arena) (format.Records, error) {
	d := &decoder{Builder: nest.NewBuilder(a, b.source.Layout, b.text)}
	d.NullWords = b.source.NullWords
	d.root.add(d.Fields)
	d.leftOut = func(path string) { d.LeaveOut(b.File, "the key "+column.Quote(path)) }
	err := b.each(&d.scanner, func(line int64, start int) int {
		d.spoiled = ""
		end := d.value(&d.root, d.Record(line), start)
		if d.spoiled != "" && end != failed {
			d.Spoil(d.data[start:end], d.spoiled)
		}
		return end
	}, func(text []byte, cause string, fatal bool) {
		if fatal {
			d.Drop()
		} else {
			d.Spoil(text, cause)
		}
	})
	records := d.Records(b.File)
	records.Blank = b.blank
	return records, err
}
