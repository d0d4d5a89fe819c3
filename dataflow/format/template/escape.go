package template

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/column"
)

// An Escape is the language of the text that values go into.
type Escape string

// The languages.
const (
	None  Escape = "none"
	XML   Escape = "xml"
	HTML  Escape = "html"
	JSON  Escape = "json"
	SQL   Escape = "sql"
	MySQL Escape = "mysql" // in which a backslash is special too
)

// EscapeFor returns the language that a file's name says.
func EscapeFor(path string) Escape {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".xml", ".kml", ".gpx", ".rss", ".atom":
		return XML
	case ".html", ".htm", ".shtml", ".xhtml", ".xht", ".svg": // all of which a browser runs
		return HTML
	case ".json", ".jsonl", ".ndjson", ".geojson":
		return JSON
	case ".sql":
		return SQL
	}
	return None
}

// An escaper appends a value's text.
type escaper func(dst, text []byte) []byte

func verbatim(dst, text []byte) []byte { return append(dst, text...) }

// replacing returns an escaper of some ASCII characters, given as pairs.
func replacing(pairs ...string) escaper {
	var table [256]string
	for i := 0; i < len(pairs); i += 2 {
		table[pairs[i][0]] = pairs[i+1]
	}
	return func(dst, text []byte) []byte {
		for _, c := range text {
			if table[c] == "" {
				dst = append(dst, c)
			} else {
				dst = append(dst, table[c]...)
			}
		}
		return dst
	}
}

func (e escaper) between(quote byte) escaper {
	return func(dst, text []byte) []byte { return append(e(append(dst, quote), text), quote) }
}

var (
	inMarkup = replacing("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")

	// These match whole pieces of a language, and at the end one that is still open.
	jsonStrings = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*(?:"|(\\?)$)`)
	sqlPieces   = regexp.MustCompile("(?s)'[^']*(?:'|()$)|\"[^\"]*(?:\"|()$)|`[^`]*(?:`|()$)|--[^\n]*(?:\n|()$)|/\\*.*?(?:\\*/|()$)")
	openTag     = regexp.MustCompile(`<(?:[\pL/?](?:[^<>"']|"[^"]*"|'[^']*')*)?$`)
	withinTag   = regexp.MustCompile(`<[\pL/?](?:[^<>"']|"[^"]*"|'[^']*')*(?:"[^"]*|'[^']*)?$`)
	rawMarkup   = regexp.MustCompile(`(?is)<!\[CDATA\[.*?(?:\]\]>|()$)|<(?:script|style)\b.*?(?:</(?:script|style)|()$)`)
	liveMarkup  = regexp.MustCompile(`(?i)\s(?:on\w+|style|srcdoc)\s*=\s*(?:"[^"]*|'[^']*)$`)
	addressAt   = regexp.MustCompile(`(?i)\s(?:(?:\w+:)?href|src|data|action|formaction)\s*=\s*["']\s*$`)
	runnable    = regexp.MustCompile(`(?i)^(javascript|vbscript|data):`)
)

func inJSON(dst, text []byte) []byte {
	quoted := column.AppendJSONString(dst, text)
	return append(quoted[:len(dst)], quoted[len(dst)+1:len(quoted)-1]...)
}

// openPiece returns the piece that a text ends inside of, or "".
func openPiece(pieces *regexp.Regexp, text string) string {
	for _, found := range pieces.FindAllStringSubmatchIndex(text, -1) {
		for _, at := range found[2:] {
			if at >= 0 {
				return text[found[0]:]
			}
		}
	}
	return ""
}

// unsettled returns a text that ends in a value, or "" if nothing in it is open, so that it has no bearing on what follows.
func (e Escape) unsettled(text string) string {
	var open bool
	switch e {
	case XML, HTML:
		open = openPiece(rawMarkup, text) != "" || withinTag.MatchString(text) || liveMarkup.MatchString(text)
	case JSON:
		open = openPiece(jsonStrings, text) != ""
	case SQL, MySQL:
		open = openPiece(sqlPieces, text) != ""
	}
	if open {
		return text
	}
	return ""
}

// at returns how a field's values and nulls are written after some text. Outside
// quotes, JSON and SQL get a whole literal, so that no value can be taken for code.
func (e Escape) at(before string, field column.Field) (escape escaper, null string, err error) {
	kind := field.Type.Kind
	bare := field.Format == "" && (kind.IsNumber() || kind == column.Boolean)
	switch e {
	case XML, HTML:
		if !bare && (openPiece(rawMarkup, before) != "" || openTag.MatchString(before) || e == HTML && liveMarkup.MatchString(before)) {
			return nil, "", errors.New("a value would not stay text here; put it between tags or in the quotes of an attribute, and not in a script, a style or CDATA")
		} else if e == HTML && addressAt.MatchString(before) {
			return inAddress, "", nil
		}
		return inMarkup, "", nil
	case JSON:
		if openPiece(jsonStrings, before) != "" {
			return inJSON, "", nil
		} else if bare || kind.IsNested() {
			return verbatim, "null", nil
		}
		return column.AppendJSONString, "null", nil
	case SQL, MySQL:
		return e.inSQL(before, bare)
	}
	return verbatim, "", nil
}

// inAddress makes a relative link of one that would run code.
func inAddress(dst, text []byte) []byte {
	if runnable.MatchString(strings.Join(strings.Fields(string(text)), "")) {
		dst = append(dst, "./"...)
	}
	return inMarkup(dst, text)
}

func (e Escape) inSQL(before string, bare bool) (escape escaper, null string, err error) {
	inQuotes := func(quote string) escaper {
		if e == MySQL && quote != "`" {
			return replacing(quote, quote+quote, `\`, `\\`)
		}
		return replacing(quote, quote+quote)
	}
	switch open := openPiece(sqlPieces, before); {
	case bare && strings.HasSuffix(before, "-"): // a second hyphen would start a comment
		return escaper(verbatim).between(' '), "NULL", nil
	case open == "" && bare:
		return verbatim, "NULL", nil
	case open == "":
		return inQuotes("'").between('\''), "NULL", nil
	case open[0] != '-' && open[0] != '/':
		return inQuotes(open[:1]), "", nil
	case bare:
		return verbatim, "", nil
	}
	return nil, "", errors.New("a value would not stay text in a comment")
}

// refuse says why the language cannot hold a text, if it cannot.
func (e Escape) refuse(text []byte) string {
	for _, r := range string(text) {
		markup := r < ' ' && r != '\t' && r != '\n' && r != '\r' || r > utf8.RuneError && r <= 0xFFFF
		if markup && (e == XML || e == HTML) || r == 0 && (e == SQL || e == MySQL) {
			return fmt.Sprintf("%s holds the character %U, which %s cannot; take it out first", column.Quote(string(text)), r, strings.ToUpper(string(e)))
		}
	}
	return ""
}
