package component

import (
	"cmp"
	"strings"

	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
)

// This file has the settings that say how text is spelled.

type (
	delimiter string
	quote     string
	encoding  string
	lineEnd   string
)

func (delimiter) Suggestions() []Choice {
	return []Choice{{Value: ",", Label: "Comma"}, {Value: ";", Label: "Semicolon"}, {Value: "tab", Label: "Tab"}, {Value: "|", Label: "Pipe"}, {Value: "space", Label: "Space"}}
}

func (quote) Suggestions() []Choice {
	return []Choice{{Value: `"`, Label: "Double quote"}, {Value: "'", Label: "Single quote"}, {Value: delimited.NoQuote, Label: "None"}}
}

func (encoding) Suggestions() []Choice {
	return []Choice{
		{Value: "utf-8", Label: "UTF-8"}, {Value: "utf-8-bom", Label: "UTF-8 with a byte order mark"}, {Value: "utf-16le", Label: "UTF-16"},
		{Value: "windows-1252", Label: "Western"}, {Value: "windows-1250", Label: "Central European"}, {Value: "windows-1251", Label: "Cyrillic"},
		{Value: "shift_jis", Label: "Japanese"}, {Value: "gb18030", Label: "Chinese"},
	}
}

func (lineEnd) Choices() []Choice {
	return []Choice{{Label: "Automatic"}, {Value: "lf", Label: "LF (Linux, macOS)"}, {Value: "crlf", Label: "CRLF (Windows)"}, {Value: "cr", Label: "CR"}}
}

// delimiterWords name the delimiters that cannot be seen.
var delimiterWords = map[delimiter]string{"tab": "\t", "space": " "}

func delimiterOf(characters string) delimiter {
	for word, meant := range delimiterWords {
		if meant == characters {
			return word
		}
	}
	return delimiter(characters)
}

func (d delimiter) characters() string {
	return cmp.Or(delimiterWords[delimiter(strings.ToLower(string(d)))], strings.ReplaceAll(string(d), `\t`, "\t"))
}

func (e lineEnd) characters() string {
	return map[lineEnd]string{"lf": "\n", "crlf": "\r\n", "cr": "\r"}[e]
}

func dialect(b *Builder, separator delimiter, q quote, end lineEnd, e encoding) delimited.Dialect {
	d := delimited.Dialect{Delimiter: separator.characters(), Quote: string(q), Encoding: string(e), LineEnd: end.characters()}
	if q == "" {
		d.Quote = delimited.NoQuote
	}
	b.refuse("", d.Check())
	return d
}

// namedCharset reports an encoding that there is not.
func namedCharset(b *Builder, e encoding) format.Charset {
	c, err := format.CharsetNamed(string(e))
	b.refuse("encoding", err)
	return c
}
