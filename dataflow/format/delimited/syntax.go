package delimited

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A syntax is a settled dialect, for text that is UTF-8 by now.
type syntax struct {
	separator      []byte
	spaced         bool // a space after the separator belongs to it
	quote          int  // or -1
	loneLF, loneCR bool // whether they end a record, as CRLF always does
}

// specials are the bytes that may end a field, the quote first.
func (s *syntax) specials() byteSet {
	if s.quote < 0 {
		return byteSet{'\n', s.separator[0], '\n', '\r'}
	}
	return byteSet{byte(s.quote), s.separator[0], '\n', '\r'}
}

// lineEndAt returns the length of the line end at data[i], or zero.
func (s *syntax) lineEndAt(data []byte, i int) int {
	switch c := data[i]; {
	case c == '\r' && i+1 < len(data) && data[i+1] == '\n':
		return 2
	case c == '\n' && s.loneLF, c == '\r' && s.loneCR:
		return 1
	}
	return 0
}

// startsLine reports whether a whole line end comes just before data[i].
func (s *syntax) startsLine(data []byte, i int) bool {
	switch data[i-1] {
	case '\n':
		return s.loneLF || i > 1 && data[i-2] == '\r'
	case '\r':
		return s.loneCR && i < len(data) && data[i] != '\n'
	}
	return false
}

// startsField reports whether a field would start at data[i], outside quotes.
func (s *syntax) startsField(data []byte, i int) bool {
	if i == 0 || s.startsLine(data, i) {
		return true
	}
	if s.spaced && data[i-1] == ' ' {
		i--
	}
	if !bytes.HasSuffix(data[:i], s.separator) {
		return false
	}
	// Separators are found from the left, so ||| does not end in the separator ||.
	from := i
	for len(s.separator) > 1 && from > 0 && bytes.IndexByte(s.separator, data[from-1]) >= 0 {
		from--
	}
	for from < i {
		if !bytes.HasPrefix(data[from:i], s.separator) {
			from++
		} else if from += len(s.separator); from == i {
			return true
		}
	}
	return len(s.separator) == 1
}

// border returns where the last whole record of data ends. If there is none, it
// also tells where a quote opened that is still open, or -1.
func (s *syntax) border(data []byte) (end, opened int) {
	for tail := 1024; 8*tail < len(data); tail *= 16 { // of which the first is nearly always enough
		if from := len(data) - tail; int(data[from-1]) != s.quote {
			if end, opened = s.borderFrom(data, from); end > 0 {
				return end, opened
			}
		}
	}
	return s.borderFrom(data, 0)
}

// borderFrom follows runs of quotes. An even run changes nothing. An odd run at
// a field's start opens or closes. Any other odd run closes or is plain text, so
// what follows it is outside quotes whatever came before: that lets the search
// start in the middle.
func (s *syntax) borderFrom(data []byte, at int) (end, opened int) {
	known, opened := at == 0, -1
	for at < len(data) {
		next := len(data)
		if s.quote >= 0 {
			if i := bytes.IndexByte(data[at:], byte(s.quote)); i >= 0 {
				next = at + i
			}
		}
		for i := next; known && opened < 0 && i > at; i-- {
			if s.startsLine(data, i) {
				end = i
				break
			}
		}
		for at = next; at < len(data) && int(data[at]) == s.quote; {
			at++
		}
		switch {
		case (at-next)%2 == 0 && (!known || opened >= 0): // where no line end counts
			at = passPairsWide(data, at, byte(s.quote))
		case (at-next)%2 == 0:
		case !s.startsField(data, next):
			known, opened = true, -1
		case opened < 0:
			opened = next
		default:
			opened = -1
		}
	}
	return end, opened
}

// A field is a part of a record, without its quotes.
type field struct {
	start, end int
	quoted     bool
	doubled    bool // it holds quotes, each written twice
}

// A record is one row, split.
type record struct {
	fields []field
	// excess counts the fields past any table's columns, which the last of fields takes in.
	excess    int
	end, next int // before and after the line end
	traits
}

// traits are what a record shows of the way that its file is spelled.
type traits struct {
	stray  int  // the first field, counted from 1, with text after its closing quote
	spaced bool // some separator has a space after it
	tight  bool // some separator has neither a space nor a quote after it
}

// split reads the record at data[at:] field by field. A quote that is never closed runs to the end.
func (s *syntax) split(data []byte, at int, r *record) {
	*r = record{fields: r.fields[:0]}
	for {
		f := field{start: at}
		if at < len(data) && int(data[at]) == s.quote {
			f = field{start: at + 1, quoted: true}
			f.end, f.doubled = closingQuote(data, f.start, byte(s.quote))
			at = min(f.end+1, len(data))
		}
		after := at
		for at = skipPlain(data, at, s.separator[0]); at < len(data); at = skipPlain(data, at+1, s.separator[0]) {
			if data[at] == s.separator[0] && (len(s.separator) == 1 || bytes.HasPrefix(data[at:], s.separator)) || s.lineEndAt(data, at) > 0 {
				break
			}
		}
		if !f.quoted {
			f.end = at
		} else if at > after && r.stray == 0 && len(bytes.TrimLeft(data[after:at], " ")) > 0 {
			r.stray = len(r.fields) + 1
		}
		if len(r.fields) <= format.MaxColumns {
			r.fields = append(r.fields, f)
		} else {
			r.fields[format.MaxColumns].end, r.excess = at, r.excess+1
		}
		if r.end, r.next = at, at; at == len(data) {
			return
		}
		if r.next += s.lineEndAt(data, at); r.next > at {
			return
		}
		if at += len(s.separator); s.spaced && at < len(data) && s.lineEndAt(data, at) == 0 {
			if data[at] == ' ' {
				r.spaced, at = true, at+1
			} else if int(data[at]) != s.quote {
				r.tight = true
			}
		}
	}
}

// isBlank reports whether the line that text starts with has only spaces and separators.
func (s *syntax) isBlank(text []byte) bool {
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case c == s.separator[0] && bytes.HasPrefix(text[at:], s.separator):
			at += len(s.separator)
		case c == ' ' || c == '\t':
			at++
		default:
			return s.lineEndAt(text, at) > 0
		}
	}
	return true
}

// hasRows reports whether whole records hold that many rows with values.
func (s *syntax) hasRows(data []byte, count int) bool {
	var r record
	for at := 0; at < len(data) && count > 0; at = r.next {
		if r.next = s.plainRow(data, at); r.next > 0 {
			count--
			continue
		}
		s.split(data, at, &r)
		count -= int(column.Bool(slices.ContainsFunc(r.fields, func(f field) bool { return len(bytes.TrimSpace(data[f.start:f.end])) > 0 })))
	}
	return count == 0
}

// plainRow returns what follows the row at data[at], if that starts with a value and is one line. Otherwise it returns zero.
func (s *syntax) plainRow(data []byte, at int) (next int) {
	if c := data[at]; c <= ' ' || c >= utf8.RuneSelf || int(c) == s.quote || c == s.separator[0] {
		return 0
	}
	line := data[at : at+bytes.IndexByte(data[at:], '\n')+1]
	if end, _ := s.borderFrom(line, 0); end == 0 || end < len(line) || bytes.IndexByte(line[:end-2], '\r') >= 0 {
		return 0
	}
	return at + len(line)
}

// appendCells adds the fields of a record, which was split from the bytes of data.
func (s *syntax) appendCells(cells []string, data string, r *record) []string {
	for _, f := range r.fields {
		text := data[f.start:f.end]
		if f.doubled {
			copied := []byte(text)
			text = string(copied[:s.undouble(copied)])
		}
		cells = append(cells, text)
	}
	return cells
}

// cellsOf splits the text of one row.
func (s *syntax) cellsOf(text string) []string {
	var r record
	s.split([]byte(text), 0, &r)
	return s.appendCells(nil, text, &r)
}

// countLines counts line ends as an editor does, inside quotes too.
func countLines(a *column.Arena, data []byte) int {
	lines := bytes.Count(data, []byte{'\n'})
	if bytes.IndexByte(data, '\r') < 0 {
		return lines
	}
	defer a.Release(a.Level())
	for _, at := range index(a, data, byteSet{'\r', '\r', '\r', '\r'}) {
		lines += int(column.Bool(int(at)+1 == len(data) || data[at+1] != '\n'))
	}
	return lines
}
