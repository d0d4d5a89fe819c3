package nest

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// SampleSize is how much of a file's text settles where its records are.
const SampleSize = 256 << 10

// A Place is a line and a column, in characters. Both count from 1.
type Place struct{ Line, Column int64 }

// After returns the place at the end of a text that starts here.
func (p Place) After(text []byte) Place {
	if lines := bytes.Count(text, []byte{'\n'}); lines > 0 {
		p, text = Place{p.Line + int64(lines), 1}, text[bytes.LastIndexByte(text, '\n')+1:]
	}
	if ascii.Valid(text) {
		p.Column += int64(len(text))
	} else {
		p.Column += int64(utf8.RuneCount(text))
	}
	return p
}

// A Window is the part of a file's text that has been read and not yet passed.
type Window struct {
	format.File
	Text *format.Text
	Data []byte
	// Place is that of the first byte of Data.
	Place
	// Ended says that Data is all that is left.
	Ended bool

	buffer []byte
}

// NewWindow reads a sample. If that fails, it closes the text.
func NewWindow(file format.File, text *format.Text) (*Window, error) {
	w := &Window{File: file, Text: text, Place: Place{1, 1}}
	if err := w.Fill(SampleSize); err != nil {
		text.Close()
		return nil, err
	}
	return w, nil
}

// Fill reads until Data has at least that size, or the file ends. What Data held before may move.
func (w *Window) Fill(size int) error {
	if w.Ended || len(w.Data) >= size {
		return nil
	}
	w.buffer = append(w.buffer[:0], w.Data...)
	data, err := w.Text.Fill(w.buffer, max(size, SampleSize))
	if err == nil {
		w.buffer = data
	}
	w.Data, w.Ended = w.buffer, w.Text.Ended
	return err
}

// Measure reads until length, which is negative for a text that stops short, finds the end
// of what Data starts with. It is negative if the file ends first, or a record's limit is passed.
func (w *Window) Measure(length func(data []byte) int) (int, error) {
	for {
		n := length(w.Data)
		if n >= 0 || w.Ended || len(w.Data) > format.MaxRecord {
			return n, nil
		}
		if err := w.Fill(min(2*len(w.Data), format.MaxRecord) + 1); err != nil {
			return 0, err
		}
	}
}

// Skip passes n bytes.
func (w *Window) Skip(n int) { w.Place, w.Data = w.After(w.Data[:n]), w.Data[n:] }

// TooLong is the error of a record that starts at a line.
func (w *Window) TooLong(line int64, advice string) error {
	return w.Errorf(line, "the record is longer than %d MiB, which is the most that one may have; %s", format.MaxRecord>>20, advice)
}

// Progress is the share of the file that has been passed.
func (w *Window) Progress() float64 { return w.Text.Passed(w.Data) }

// Close closes the file.
func (w *Window) Close() error { return w.Text.Close() }

// mostOmissions is how many different things a block's warnings name as left out.
const mostOmissions = 100

// Omissions words a warning for each thing that is left out, once.
type Omissions struct{ told map[string]bool }

// Note adds the warning, unless it has been given.
func (o *Omissions) Note(warnings []column.Message, file format.File, line int64, cause string) []column.Message {
	switch {
	case o.told[cause] || len(o.told) > mostOmissions:
		return warnings
	case o.told == nil:
		o.told = map[string]bool{}
	case len(o.told) == mostOmissions:
		cause = fmt.Sprintf("more is left out than the %d things that are named", mostOmissions)
	}
	o.told[cause] = true
	return append(warnings, file.Warningf(line, "%s", cause))
}

var identifier = regexp.MustCompile(`(^|[_-])(?i:id|number)$|[a-z](Id|ID|Number|No)$`)

// Identifies reports whether a name is like id or orderNumber. What has such a
// value is a record with a collection, and no mere wrapper of records.
func Identifies(name string) bool {
	lower := strings.ToLower(name)
	return identifier.MatchString(name) && !strings.Contains(lower, "request") && !strings.Contains(lower, "page")
}
