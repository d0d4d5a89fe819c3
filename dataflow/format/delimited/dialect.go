// Package delimited reads and writes text files whose fields stand between separators.
package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/format"
)

// NoQuote is the Quote of a file in which no character is special but the separator.
const NoQuote = "none"

// A Dialect is how a file is spelled. A reader settles what is left empty for
// each file. A writer takes commas, double quotes, LF and UTF-8.
type Dialect struct {
	Delimiter string
	Quote     string // one character, or NoQuote
	LineEnd   string // "\n", "\r\n" or "\r"
	Encoding  string
}

// Check reports a dialect that no file can have.
func (d Dialect) Check() error {
	if _, err := format.CharsetNamed(d.Encoding); err != nil {
		return err
	}
	s := d.syntax()
	switch {
	case d.Quote != NoQuote && (len(d.Quote) > 1 || strings.ContainsAny(d.Quote, " \r\n")):
		return fmt.Errorf(`the quote %q is neither one plain character, such as " or ', nor the word %s`, d.Quote, NoQuote)
	case strings.ContainsAny(d.Delimiter, "\r\n") || !utf8.ValidString(d.Delimiter):
		return errors.New("the delimiter cannot hold a line end")
	case s.quote >= 0 && bytes.IndexByte(s.separator, byte(s.quote)) >= 0:
		return errors.New("the delimiter cannot hold the quote")
	}
	return nil
}

func (d Dialect) syntax() *syntax {
	s := &syntax{separator: []byte(d.Delimiter), quote: '"', loneLF: d.LineEnd == "" || d.LineEnd == "\n", loneCR: d.LineEnd == "" || d.LineEnd == "\r"}
	if d.Delimiter == "" {
		s.separator = []byte{','}
	}
	if d.Quote == NoQuote {
		s.quote = -1
	} else if d.Quote != "" {
		s.quote = int(d.Quote[0])
	}
	return s
}
