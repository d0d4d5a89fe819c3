package excel

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/segmentio/asm/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// The size of a sheet.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
)

// A cell is one that has a value, or should have.
type cell struct {
	column int   // from 0
	span   int64 // of the scanner's text
	typed  bool  // a number, date or boolean, and spelled plainly
	fault  error
}

// A scanner reads rows of a sheet, and spells their cells as text.
type scanner struct {
	markup
	calendar
	styles     []style
	shared     *sharedStrings
	known      stringTable
	uncomputed bool

	text  []byte
	row   int    // the number of the last row read, from 1
	cells []cell // of that row
	err   error
}

// scan starts on some whole rows, which follow the row of that number.
func (o *openSheet) scan(rows []byte, after int, text []byte) *scanner {
	s := &scanner{markup: markup{data: rows}, styles: o.book.styles, shared: o.strings, uncomputed: o.book.uncomputed, text: text, row: after}
	s.date1904 = o.book.date1904
	if !utf8.Valid(rows) {
		s.stop(damaged(errNotUTF8))
	}
	return s
}

func (s *scanner) stop(err error) {
	if s.fail(); s.err == nil {
		s.err = err
	}
}

// next reads a row, and reports whether there was one. If not, there may be an error.
func (s *scanner) next() bool {
	s.cells = s.cells[:0]
	name, isEnd := s.tag()
	for name != nil && !isEnd && string(name) != "row" {
		s.skipElement()
		name, isEnd = s.tag()
	}
	if isEnd {
		s.fail()
	} else if name != nil {
		s.readRow()
	}
	if s.failed {
		s.stop(damaged(errMarkup))
	}
	return name != nil && !s.failed
}

// rowNumber reads a row's attributes. It returns zero for a row without a number.
func (m *markup) rowNumber() (number int) {
	for name, value := m.attribute(); name != nil; name, value = m.attribute() {
		if string(name) == "r" {
			number, _ = natural(value)
		}
	}
	return number
}

func (s *scanner) readRow() {
	number := s.rowNumber()
	if number == 0 {
		number = s.row + 1
	}
	if number > MaxRows {
		s.stop(damaged(fmt.Errorf("it has more than the %d rows of a sheet", MaxRows)))
	} else if number <= s.row {
		s.stop(damaged(fmt.Errorf("row %d follows row %d", number, s.row)))
	}
	if s.row = number; s.closed {
		return
	}
	for c := 0; ; {
		if !s.skip("<c ") {
			name := s.child()
			if name == nil {
				return
			}
			if string(name) != "c" {
				s.skipElement()
				continue
			}
		}
		c = s.readCell(c) + 1
	}
}

// readCell returns the cell's column, which is c unless it names another.
func (s *scanner) readCell(c int) int {
	var (
		kind   []byte
		look   style
		lowest = c
	)
	for name, value := s.attribute(); name != nil; name, value = s.attribute() {
		switch string(name) {
		case "r":
			c = columnOf(value)
		case "t":
			kind = value
		case "s":
			if i, _ := natural(value); i < len(s.styles) {
				look = s.styles[i]
			}
		}
	}
	if c >= MaxColumns {
		s.stop(damaged(fmt.Errorf("row %d has more than the %d columns of a sheet", s.row, MaxColumns)))
	} else if c < 0 || c < lowest && s.hasCell(c) {
		s.stop(damaged(fmt.Errorf("a cell in row %d has no place of its own", s.row)))
	}
	if s.closed {
		return c
	}
	start := len(s.text)
	typed, fault := s.readContent(kind, look)
	if len(s.text) > start || fault != nil {
		s.cells = append(s.cells, cell{c, column.Span(start, len(s.text)), typed, fault})
	}
	return c
}

func (s *scanner) hasCell(c int) bool {
	for _, cell := range s.cells {
		if cell.column == c {
			return true
		}
	}
	return false
}

// columnOf reads the letters of a reference such as AB12.
func columnOf(reference []byte) (c int) {
	for _, letter := range reference {
		if letter = (letter | ' ') - 'a'; letter >= 26 || c > MaxColumns {
			break
		}
		c = 26*c + int(letter) + 1
	}
	return c - 1
}

var errNoResult = errors.New("the cell's formula has no saved result; open the workbook in a spreadsheet program and save it")

func (s *scanner) readContent(kind []byte, look style) (typed bool, fault error) {
	var formula, valued bool
	start := len(s.text)
	for {
		if !s.skip("<v>") {
			name := s.child()
			if name == nil {
				break
			}
			if string(name) != "v" && string(name) != "is" {
				formula = formula || string(name) == "f"
				s.skipElement()
				continue
			}
			if !s.enter() {
				valued = string(kind) == "str"
				continue
			}
			if string(name) == "is" {
				if valued && string(kind) != "inlineStr" {
					s.appendRuns(nil)
				} else { // in place of any <v> before it
					s.text, valued = s.appendRuns(s.text[:start]), true
				}
				continue
			}
		}
		if len(kind) > 1 { // str or inlineStr
			s.text, valued = s.appendText(s.text), true
			continue
		}
		if raw := s.raw(); len(raw) > 0 && (!formula || !s.uncomputed || string(raw) != "0") {
			typed, fault = s.appendValue(raw, kind, look)
			valued = true
		}
		if s.skip("</v></c>") {
			break
		}
		if s.child() != nil {
			s.fail()
		}
	}
	if formula && !valued {
		return false, errNoResult
	}
	return typed, fault
}

func (s *scanner) appendValue(raw, kind []byte, look style) (typed bool, fault error) {
	start := len(s.text)
	switch string(kind) {
	case "s":
		s.appendShared(raw)
		return false, nil
	case "b":
		s.text = strconv.AppendBool(s.text, string(raw) == "1" || string(raw) == "true")
	case "d":
		s.text = s.appendISO(s.text, raw, look)
	case "e":
		fault = fmt.Errorf("the cell holds the error %s; mend it, or add that to null_words", raw)
	default:
		if look.date || look.clock {
			s.text, fault = s.appendSerial(s.text, raw, look)
		} else {
			s.text, fault = appendNumber(s.text, raw, look)
		}
	}
	if fault != nil {
		s.text = append(s.text[:start], raw...)
	}
	return true, fault
}

func (s *scanner) appendShared(raw []byte) {
	i, ok := natural(bytes.TrimSpace(raw))
	if ok && !s.known.has(i) {
		var err error
		if s.known, err = s.shared.reach(i); err != nil {
			s.stop(err)
		}
	}
	if !ok || !s.known.has(i) {
		s.stop(damaged(fmt.Errorf("a cell in row %d refers to a text that is not there", s.row)))
	} else if text := s.known.at(i); len(s.text)+len(text) > format.MaxBlockText {
		s.stop(fmt.Errorf("the texts of a few rows, up to row %d, come to more than %d MiB, which is the most that is read at once", s.row, format.MaxBlockText>>20))
	} else {
		s.text = append(s.text, text...)
	}
}

func (s *scanner) textOf(c cell) []byte {
	start, length := column.Unspan(c.span)
	return s.text[start : start+length]
}
