package expr

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sluice/dataflow/column"
)

// These functions pick parts and characters out of text, and change them.
func init() {
	define("Text", []*Function{{
		Name: "TextBefore", Signature: "TextBefore(text, separator)", Help: "What stands before the first separator. Null if there is none.",
		Examples: []Example{{`TextBefore("al@example.org", "@")`, "al"}, {`TextBefore("al", "@")`, "null"}},
		sql:      "IF(contains($1, $2), left($1, instr($1, $2) - 1), NULL)", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Text,
		each: func(r *row) {
			before, _, found := bytes.Cut(r.text(0), r.text(1))
			r.setFound(before, found)
		},
	}, {
		Name: "TextAfter", Signature: "TextAfter(text, separator)", Help: "What stands after the first separator. Null if there is none.",
		Examples: []Example{{`TextAfter("a.tar.gz", ".")`, "tar.gz"}},
		sql:      "IF(contains($1, $2), substr($1, instr($1, $2) + length($2)), NULL)", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Text,
		each: func(r *row) {
			_, after, found := bytes.Cut(r.text(0), r.text(1))
			r.setFound(after, found)
		},
	}, {
		Name: "TextAfterLast", Signature: "TextAfterLast(text, separator)", Help: "What stands after the last separator. Null if there is none.",
		Examples: []Example{{`TextAfterLast("a.tar.gz", ".")`, "gz"}, {`TextAfterLast("a", "..")`, "null"}},
		sql:      "IF(contains($1, $2), right($1, instr(reverse($1), reverse($2)) - 1), NULL)", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Text,
		each: func(r *row) {
			text, at := r.text(0), bytes.LastIndex(r.text(0), r.text(1))
			r.setFound(text[min(at+len(r.text(1)), len(text)):], at >= 0)
		},
	}, {
		Name: "TextBetween", Signature: "TextBetween(text, start, end)", Help: "What stands between the first start and the next end. Null if either is missing.",
		Examples: []Example{{`TextBetween("Al <al@example.org>", "<", ">")`, "al@example.org"}},
		takes:    []param{aText, aText, aText}, gives: column.Text,
		bind: func(e *Expr) error { return e.become("TextBefore", Must("TextAfter", e.Args[:2]...), e.Args[2]) },
	}, {
		Name: "LastPosition", Signature: "LastPosition(text, part)", Aliases: []string{"LastIndexOf", "InStrRev"},
		Help:     "Where a part last stands in the text, counted from 1. 0 if it does not.",
		Examples: []Example{{`LastPosition("Müller", "l")`, "4"}, {`LastPosition("abc", "x")`, "0"}},
		sql:      "IF(contains($1, $2), length($1) - length($2) + 2 - instr(reverse($1), reverse($2)), 0)",
		takes:    []param{aText, aText}, gives: column.Integer,
		each: func(r *row) {
			at := bytes.LastIndex(r.text(0), r.text(1))
			r.setInteger((characters(r.text(0)[:max(at, 0)]) + 1) * column.Bool(at >= 0))
		},
	}, {
		Name: "Occurrences", Signature: "Occurrences(text, part)", Aliases: []string{"CountChar", "CountText"}, Help: "How often a part stands in the text, without overlap.",
		Examples: []Example{{`Occurrences("banana", "an")`, "2"}, {`Occurrences("banana", "")`, "0"}},
		sql:      "IF($2 = '', 0, (length($1) - length(replace($1, $2))) div length($2))",
		takes:    []param{aText, aText}, gives: column.Integer,
		each: func(r *row) { r.setInteger(int64(bytes.Count(r.text(0), r.text(1))) * column.Bool(len(r.text(1)) > 0)) },
	}, {
		Name: "WordCount", Signature: "WordCount(text)", Aliases: []string{"CountWords"}, Help: "The number of words between whitespace.",
		Examples: []Example{{`WordCount(" Ana  da Silva ")`, "3"}},
		sql:      "regexp_count($1, r'[^$space]+')",
		takes:    []param{aText}, gives: column.Integer, each: func(r *row) { r.setInteger(wordCount(r.text(0))) },
	}, {
		Name: "Word", Signature: "Word(text, number)", Aliases: []string{"GetWord"}, Help: "One word, counted from 1, or from the end if the number is negative. Null if there is no such word.",
		Examples: []Example{{`Word("Ana  da Silva", 2)`, "da"}, {`Word("Ana da Silva", -1)`, "Silva"}, {`Word("Ana", 2)`, "null"}},
		sql:      "IF($2 = 0, NULL, try_element_at(regexp_extract_all($1, r'[^$space]+', 0), $int2))", sqlDoubt: Never,
		takes: []param{aText, anInteger}, gives: column.Text, each: nthWord,
	}, {
		Name: "ByteLength", Signature: "ByteLength(value)", Aliases: []string{"Octet_Length", "LenB"}, Help: "The number of bytes of a binary value, or of text in UTF-8.",
		Examples: []Example{{`ByteLength("Müller")`, "7"}},
		sql:      "octet_length($1)",
		takes:    []param{someBytes}, gives: column.Integer, each: func(r *row) { r.setInteger(int64(len(r.text(0)))) },
	}, {
		Name: "Char", Signature: "Char(code)", Aliases: []string{"Unichar", "Chr"}, Help: "The character with a Unicode code point. 9 is a tab, and 10 a line end.",
		Examples: []Example{{`Char(8364)`, "€"}},
		sql:      "IF($1 BETWEEN 0 AND 55295, decode(unhex(lpad(hex($1), 4, '0')), 'UTF-16BE'), NULL)",
		takes:    []param{anInteger}, gives: column.Text, fails: true,
		each: func(r *row) {
			if code := r.integer(0); code >= 0 && code <= unicode.MaxRune && utf8.ValidRune(rune(code)) {
				r.setAppended(utf8.AppendRune(r.to.Bytes, rune(code)))
			} else {
				r.fail(fmt.Sprintf("no character has the code %d", code))
			}
		},
	}, {
		Name: "CodePoint", Signature: "CodePoint(text)", Aliases: []string{"Code", "Unicode", "Ascii"}, Help: "The Unicode code point of the first character. Null for empty text.",
		Examples: []Example{{`CodePoint("€5")`, "8364"}, {`CodePoint("")`, "null"}},
		sql:      "IF($1 = '', NULL, ascii($1))", sqlDoubt: Never,
		takes: []param{aText}, gives: column.Integer,
		each: func(r *row) {
			first, size := utf8.DecodeRune(r.text(0))
			if r.setInteger(int64(first)); size == 0 {
				r.setNull()
			}
		},
	}, {
		Name: "Reverse", Signature: "Reverse(text)", Aliases: []string{"StrReverse"}, Help: "The characters from last to first.",
		Examples: []Example{{`Reverse("Zoë")`, "ëoZ"}},
		sql:      "reverse($1)",
		takes:    []param{aText}, gives: column.Text,
		each: appending(func(to, text []byte) []byte {
			for len(text) > 0 {
				_, size := utf8.DecodeLastRune(text)
				to, text = append(to, text[len(text)-size:]...), text[:len(text)-size]
			}
			return to
		}),
	}, {
		Name: "CollapseSpaces", Signature: "CollapseSpaces(text)", Aliases: []string{"Squish", "NormalizeSpace"},
		Help:     "The text trimmed, with one space for each run of whitespace, as a spreadsheet's TRIM leaves it.",
		Examples: []Example{{`CollapseSpaces("  a   b ")`, "a b"}},
		takes:    []param{aText}, bind: Cleaning{LeadingWhitespace: true, TrailingWhitespace: true, DuplicateWhitespace: true}.bind,
	}, {
		Name: "RemoveControls", Signature: "RemoveControls(text)", Aliases: []string{"Clean", "RemoveNonPrintable"},
		Help:     "The text without control characters, such as tabs and line ends, and without zero-width spaces, soft hyphens and byte order marks.",
		Examples: []Example{{`RemoveControls("a" + Char(9) + "b" + Char(8203))`, "ab"}},
		sql:      `regexp_replace($1, r'[\x00-\x1f\x7f-\x9f\xad\x{200b}\x{feff}]', '')`,
		takes:    []param{aText}, gives: column.Text,
		each: keeping(func(_ *row, c rune) bool {
			return !unicode.IsControl(c) && c != '\u200B' && c != '\u00AD' && c != '\uFEFF'
		}),
	}, {
		Name: "KeepCharacters", Signature: "KeepCharacters(text, characters)", Aliases: []string{"KeepChar"}, Help: "The text with only these characters.",
		Examples: []Example{{`KeepCharacters("+49 (30) 12-3", "+0123456789")`, "+4930123"}},
		sql:      "array_join(filter(regexp_extract_all($1, '(?s).', 0), x -> contains($2, x)), '')",
		takes:    []param{aText, aText}, gives: column.Text, each: keeping(func(r *row, c rune) bool { return bytes.ContainsRune(r.text(1), c) }),
	}, {
		Name: "RemoveCharacters", Signature: "RemoveCharacters(text, characters)", Aliases: []string{"PurgeChar"}, Help: "The text without any of these characters.",
		Examples: []Example{{`RemoveCharacters("€ 1,200", "€ ,")`, "1200"}},
		sql:      "array_join(filter(regexp_extract_all($1, '(?s).', 0), x -> NOT contains($2, x)), '')",
		takes:    []param{aText, aText}, gives: column.Text, each: keeping(func(r *row, c rune) bool { return !bytes.ContainsRune(r.text(1), c) }),
	}, {
		Name: "TrimCharacters", Signature: "TrimCharacters(text, characters)", Aliases: []string{"BTrim"}, Help: "The text without any of these characters at either end.",
		Examples: []Example{{`TrimCharacters("«a-b»-", "-«»")`, "a-b"}},
		sql:      "btrim($1, $2)",
		takes:    []param{aText, aText}, gives: column.Text, each: func(r *row) { r.setText(bytes.Trim(r.text(0), string(r.text(1)))) },
	}, {
		Name: "Translate", Signature: "Translate(text, from, to)",
		Help:     "Changes each character of from into the one at the same position of to, or removes it if to is shorter.",
		Examples: []Example{{`Translate("1.234,5 €", ",. €", ".")`, "1234.5"}, {`Translate("Größe", "öß", "os")`, "Grose"}},
		sql:      "array_join(transform(regexp_extract_all($1, '(?s).', 0), x -> IF(contains($2, x), substr($3, instr($2, x), 1), x)), '')",
		takes:    []param{aText, aText, aText}, gives: column.Text, each: translate,
	}, {
		Name: "ReplaceAt", Signature: "ReplaceAt(text, start, count, replacement)", Aliases: []string{"Overlay", "Stuff"},
		Help:     "Replaces some characters from a position on, as a spreadsheet's REPLACE does. With a count of 0 it inserts.",
		Examples: []Example{{`ReplaceAt("abcdefghijk", 6, 5, "*")`, "abcde*k"}, {`ReplaceAt("äc", 2, 0, "b")`, "äbc"}},
		sql:      "IF($2 >= 1 AND $3 >= 0, left($1, $int2 - 1) || $4 || substr($1, $int2 + $int3), NULL)",
		takes:    []param{aText, anInteger, anInteger, aText}, gives: column.Text, fails: true,
		each: func(r *row) {
			if r.atLeast(r.integer(1), 1, "start") && r.atLeast(r.integer(2), 0, "count") && r.hasRoom(len(r.text(0))+len(r.text(3))) {
				head, rest := cutAfter(r.text(0), r.integer(1)-1)
				_, tail := cutAfter(rest, r.integer(2))
				r.setAppended(append(append(append(r.to.Bytes, head...), r.text(3)...), tail...))
			}
		},
	}, {
		Name: "Mask", Signature: "Mask(text, [shown])", Aliases: []string{"Redact"}, Help: "The text with an asterisk for each character but the last few, 4 if left out.",
		Examples: []Example{{`Mask("4111111111111111")`, "************1111"}, {`Mask("Zoë", 0)`, "***"}},
		sql:      "IF($2 >= 0 AND length($1) <= 1E4, repeat('*', length($1) - $int2) || right($1, $int2), NULL)",
		takes:    []param{aText, anInteger}, defaults: []*Expr{Integer(4)}, gives: column.Text, fails: true,
		each: func(r *row) {
			if r.atLeast(r.integer(1), 0, "count") {
				hidden := characters(r.text(0)) - r.integer(1)
				_, shown := cutAfter(r.text(0), hidden)
				r.setFilled(nil, []byte("*"), hidden, shown)
			}
		},
	}, {
		Name: "TextJoin", Signature: "TextJoin(separator, value, ...)", Aliases: []string{"Concat_WS", "Join"},
		Help:     "Joins values of any type with a separator between them. Nulls and empty texts are passed over.",
		Examples: []Example{{`TextJoin(", ", "Main St", null, "", 10115)`, "Main St, 10115"}},
		sql:      "array_join(filter(array($rest), x -> x <> ''), coalesce($1, ''))", sqlDoubt: Never,
		takes: []param{aText, anyValue}, repeats: true, gives: column.Text, fails: true, kernel: everyRow(joinTexts),
		bind: func(e *Expr) error { convertAll(e.Args, column.Conversion{To: e.Type}); return nil },
	}, {
		Name: "Normalize", Signature: "Normalize(text)", Aliases: []string{"NFKC", "Asc"},
		Help:     "The text in Unicode's form NFKC, where characters that are drawn alike are equal: accents join their letters, and ligatures and full-width forms become plain.",
		Examples: []Example{{`Normalize("ﬁ１２")`, "fi12"}},
		sql:      `IF($1 RLIKE r'[^\x00-\x7f\xc0-\x{131}\x{391}-\x{3c9}\x{400}-\x{45f}\x{4e00}-\x{9fff}]', NULL, $1)`,
		takes:    []param{aText}, gives: column.Text, each: func(r *row) { r.setText(norm.NFKC.Bytes(r.text(0))) },
	}, {
		Name: "EqualsIgnoreCase", Signature: "EqualsIgnoreCase(text, other)", Help: "Whether two texts are equal in any letter case.",
		Examples: []Example{{`EqualsIgnoreCase("Straße", "STRASSE")`, "true"}},
		takes:    []param{aText, aText}, bind: func(e *Expr) error { return e.become("=", Fold(e.Args[0]), Fold(e.Args[1])) },
	}})
}

// onString makes a function of one text from a function of a string.
func onString(change func(string) string) func(*row) {
	return func(r *row) { r.setString(change(string(r.text(0)))) }
}

// appending makes a function of one text from one that appends its result.
func appending(change func(to, text []byte) []byte) func(*row) {
	return func(r *row) { r.setAppended(change(r.to.Bytes, r.text(0))) }
}

func keeping(keeps func(*row, rune) bool) func(*row) {
	return func(r *row) {
		text := r.to.Bytes
		for _, c := range string(r.text(0)) {
			if keeps(r, c) {
				text = utf8.AppendRune(text, c)
			}
		}
		r.setAppended(text)
	}
}

func (r *row) setFound(text []byte, found bool) {
	if found {
		r.setText(text)
	} else {
		r.setNull()
	}
}

func wordCount(text []byte) (count int64) {
	for range bytes.FieldsSeq(text) {
		count++
	}
	return count
}

func nthWord(r *row) {
	number := r.integer(1)
	if number < 0 {
		number += wordCount(r.text(0)) + 1
	}
	for word := range bytes.FieldsSeq(r.text(0)) {
		if number--; number == 0 {
			r.setText(word)
			return
		}
	}
	r.setNull()
}

func translate(r *row) {
	text, from := r.to.Bytes, r.text(1)
	for _, c := range string(r.text(0)) {
		if at := bytes.IndexRune(from, c); at < 0 {
			text = utf8.AppendRune(text, c)
		} else {
			_, rest := cutAfter(r.text(2), characters(from[:at]))
			other, _ := cutAfter(rest, 1)
			text = append(text, other...)
		}
	}
	r.setAppended(text)
}

func joinTexts(r *row) {
	text := r.to.Bytes
	for arg := 1; arg < len(r.in); arg++ {
		part, size := r.text(arg), len(text)-len(r.to.Bytes)
		if !r.hasRoom(size + len(r.text(0)) + len(part)) {
			return
		}
		if size > 0 && len(part) > 0 {
			text = append(text, r.text(0)...)
		}
		text = append(text, part...)
	}
	r.setAppended(text)
}
