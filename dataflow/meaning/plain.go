package meaning

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"sluice/dataflow/lazy"
)

// plain is a value as the model gets it: with single spaces, and the same whatever its letter case.
// Words start with a capital, as names do, and up to three letters are capitals, as in USA.
// In lower case the default model takes nigeria for niger.
func plain(value string) string {
	text := strings.Join(strings.Fields(norm.NFKC.String(value)), " ")
	if utf8.RuneCountInString(strings.ReplaceAll(text, ".", "")) <= 3 {
		return strings.ToUpper(text)
	}
	return cases.Title(language.Und).String(text)
}

// hasWords is false for blanks, numbers and signs, which are equal or not, but never close in meaning.
func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

var codePattern = lazy.Regexp(`\p{Nd}+|^(?:[a-z]|[ivx]+)[+#]*$`)

// codesIn lists a text's numbers, Roman numerals and lone letters. Only texts that agree in these are
// compared, because a model scores Store 12 and Store 13, or Grade A and Grade B, as nearly the same.
func codesIn(text string) string {
	var codes []string
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		codes = append(codes, codePattern().FindAllString(strings.Trim(word, "(),."), -1)...)
	}
	return strings.Join(codes, " ")
}
