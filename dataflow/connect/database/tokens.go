package database

// This file reads the SQL that users write, just far enough to tell code from quoted text.

import (
	"iter"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/lazy"
)

type tokenKind uint8

const (
	other tokenKind = iota
	blank           // or a comment
	word
	quoted
	parameter
	field
)

var (
	comment    = lazy.Regexp(`^(\s+|--.*|/\*(?s:.*?)\*/)`)
	quotedText = lazy.Regexp(`^('[^']*'|"[^"]*")`)
	dollars    = lazy.Regexp(`^\$(?:[\pL_][\pL\d_]*)?\$`)
	fieldToken = lazy.Regexp(`^:([\pL_][\pL\d_]*|\[[^\]]+\])`)
	tokens     = []struct {
		kind    tokenKind
		pattern lazy.Pattern
	}{
		{blank, comment}, {quoted, quotedText},
		{parameter, lazy.Regexp(`^\$\{` + dataflow.ParameterName + `\}`)},
		{field, fieldToken},
		{word, lazy.Regexp(`^[\pL\d_]+`)},
		{other, lazy.Regexp(`^(::|(?s:.))`)},
	}
)

// tokens cuts a text into parts that together are all of it. A doubled quote makes two, which is as good.
func (d *dialect) tokens(text string) iter.Seq2[tokenKind, string] {
	next := func() (tokenKind, string) {
		if tag := dollars().FindString(text); tag != "" {
			if end := strings.Index(text[len(tag):], tag); end >= 0 {
				return quoted, text[:end+2*len(tag)]
			}
		}
		if d.opaque != nil {
			if token := d.opaque().FindString(text); strings.HasPrefix(token, "#") {
				return blank, token
			} else if token != "" {
				return quoted, token
			}
		}
		for _, t := range tokens {
			if token := t.pattern().FindString(text); token != "" {
				return t.kind, token
			}
		}
		return other, text
	}
	return func(yield func(tokenKind, string) bool) {
		for text != "" {
			kind, token := next()
			if text = text[len(token):]; !yield(kind, token) {
				return
			}
		}
	}
}

// bracketStep is how a token changes the depth in brackets.
var bracketStep = map[string]int{"(": 1, ")": -1}

// keywords lists a statement's words outside any brackets, in capitals.
func (d *dialect) keywords(text string) (words []string) {
	depth := 0
	for kind, token := range d.tokens(text) {
		if depth += bracketStep[token]; kind == word && (depth == 0 || len(words) == 0) {
			words = append(words, strings.ToUpper(token))
		}
	}
	return words
}

func fieldName(token string) string {
	return strings.TrimSuffix(strings.TrimPrefix(token[1:], "["), "]")
}

// RenameFields returns SQL with each :field under the name that it has now.
func RenameFields(text string, rename func(string) string) string {
	var out strings.Builder
	for kind, token := range new(dialect).tokens(text) {
		if kind == field && rename(fieldName(token)) != fieldName(token) {
			if token = ":" + rename(fieldName(token)); fieldToken().FindString(token) != token {
				token = ":[" + token[1:] + "]"
			}
		}
		out.WriteString(token)
	}
	return out.String()
}
