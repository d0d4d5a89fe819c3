package expr

import (
	"bytes"
	"fmt"

	"sluice/dataflow/column"
)

// maxFill is the most characters that Repeat and the pads make for one value.
const maxFill = 100_000

func init() {
	define("Text", []*Function{{
		Name: "Length", Signature: "Length(text)", Aliases: []string{"Len"}, Help: "The number of characters.",
		Examples: []Example{{`Length("Müller")`, "6"}},
		sql:      "length($1)",
		takes:    []param{aText}, gives: column.Integer, each: func(r *row) { r.setInteger(characters(r.text(0))) },
	}, {
		Name: "Upper", Signature: "Upper(text)", Aliases: []string{"ToUpper", "UCase"}, Help: "The text in upper case.",
		Examples: []Example{{`Upper("Straße é")`, "STRASSE É"}},
		takes:    []param{aText}, bind: Cleaning{Case: UpperCase}.bind,
	}, {
		Name: "Lower", Signature: "Lower(text)", Aliases: []string{"ToLower", "LCase"}, Help: "The text in lower case.",
		Examples: []Example{{`Lower("ÉMILE")`, "émile"}},
		takes:    []param{aText}, bind: Cleaning{Case: LowerCase}.bind,
	}, {
		Name: "Title", Signature: "Title(text)", Aliases: []string{"Proper", "InitCap"}, Help: "The text with a capital at the start of each word, and nowhere else.",
		Examples: []Example{{`Title("jean-LUC's 2nd café")`, "Jean-Luc's 2nd Café"}},
		takes:    []param{aText}, bind: Cleaning{Case: TitleCase}.bind,
	}, {
		Name: "FoldCase", Signature: "FoldCase(text)", Help: "The text in a form that is the same for any letter case, to compare.",
		Examples: []Example{{`FoldCase("Straße") = FoldCase("STRASSE")`, "true"}},
		takes:    []param{aText}, bind: Cleaning{Case: FoldedCase}.bind,
	}, {
		Name: "Trim", Signature: "Trim(text)", Aliases: []string{"Strip"}, Help: "The text without whitespace at either end.",
		Examples: []Example{{`Trim("  a  b ")`, "a  b"}},
		takes:    []param{aText}, bind: Cleaning{LeadingWhitespace: true, TrailingWhitespace: true}.bind,
	}, {
		Name: "TrimStart", Signature: "TrimStart(text)", Aliases: []string{"LTrim"}, Help: "The text without whitespace at its start.",
		Examples: []Example{{`TrimStart("  a ") + "|"`, "a |"}},
		takes:    []param{aText}, bind: Cleaning{LeadingWhitespace: true}.bind,
	}, {
		Name: "TrimEnd", Signature: "TrimEnd(text)", Aliases: []string{"RTrim"}, Help: "The text without whitespace at its end.",
		Examples: []Example{{`"|" + TrimEnd(" a  ")`, "| a"}},
		takes:    []param{aText}, bind: Cleaning{TrailingWhitespace: true}.bind,
	}, {
		Name: "RemoveAccents", Signature: "RemoveAccents(text)", Aliases: []string{"Unaccent"},
		Help:     "The text without accents. Letters of their own, such as ß and ø, stay.",
		Examples: []Example{{`RemoveAccents("José Müller-Weiß")`, "Jose Muller-Weiß"}},
		takes:    []param{aText}, bind: Cleaning{Accents: true}.bind,
	}, {
		Name: "Concat", Signature: "Concat(value, ...)", Aliases: []string{"Concatenate"},
		Help:     "Joins values of any type as text. A null counts as empty.",
		Examples: []Example{{`Concat("No. ", 7, null)`, "No. 7"}},
		sql:      "concat_ws('', $all)", sqlDoubt: Never,
		takes: []param{anyValue}, repeats: true, gives: column.Text, fails: true, kernel: everyRow(concat),
		bind: func(e *Expr) error { convertAll(e.Args, column.Conversion{To: e.Type}); return nil },
	}, {
		Name: "Left", Signature: "Left(text, count)", Help: "The first characters.",
		Examples: []Example{{`Left("Émile", 2)`, "Ém"}, {`Left("ab", 5)`, "ab"}},
		sql:      "IF($2 >= 0, left($1, $int2), NULL)",
		takes:    []param{aText, anInteger}, gives: column.Text, fails: true,
		each: func(r *row) { r.setPart(0, r.integer(1)) },
	}, {
		Name: "Right", Signature: "Right(text, count)", Help: "The last characters.",
		Examples: []Example{{`Right("Zoë", 2)`, "oë"}, {`Right("ab", 5)`, "ab"}},
		sql:      "IF($2 >= 0, right($1, $int2), NULL)",
		takes:    []param{aText, anInteger}, gives: column.Text, fails: true,
		each: func(r *row) { r.setPart(characters(r.text(0))-r.integer(1), r.integer(1)) },
	}, {
		Name: "Substring", Signature: "Substring(text, start, [count])", Aliases: []string{"Mid", "Substr"},
		Help:     "Some characters, or all the rest, from a position on. The first position is 1.",
		Examples: []Example{{`Substring("Müller", 2, 3)`, "üll"}, {`Substring("Müller", 5)`, "er"}},
		sql:      "IF($2 >= 1 AND $3 >= 0, substr($1, $int2, $int3), NULL)",
		takes:    []param{aText, anInteger, anInteger}, defaults: []*Expr{Integer(1<<31 - 1)}, gives: column.Text, fails: true,
		each: func(r *row) {
			if r.atLeast(r.integer(1), 1, "start") {
				r.setPart(r.integer(1)-1, r.integer(2))
			}
		},
	}, {
		Name: "SplitPart", Signature: "SplitPart(text, separator, number)", Aliases: []string{"Split", "TextSplit"},
		Help:     "One of the parts between separators, counted from 1. Null if there are fewer.",
		Examples: []Example{{`SplitPart("a;b;c", ";", 2)`, "b"}, {`SplitPart("a;b", ";", 3)`, "null"}},
		sql:      `get(split($1, regexp_replace($2, r'[^A-Za-z0-9]', r'\\$$0'), -1), $int3 - 1)`, sqlDoubt: "$3 < 1 OR $2 = ''",
		takes: []param{aText, aText, anInteger}, gives: column.Text, fails: true, each: splitPart,
	}, {
		Name: "Contains", Signature: "Contains(text, part)", Help: "Whether the text holds a part, in the same letter case.",
		Examples: []Example{{`Contains("Sales Manager", "Man")`, "true"}, {`Contains(null, "a")`, "false"}},
		sql:      "contains($1, $2) IS TRUE", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Boolean, kernel: textTest(bytes.Contains),
	}, {
		Name: "StartsWith", Signature: "StartsWith(text, start)", Help: "Whether the text starts so, in the same letter case.",
		Examples: []Example{{`StartsWith("Berlin", "Be")`, "true"}},
		sql:      "startswith($1, $2) IS TRUE", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Boolean, kernel: textTest(bytes.HasPrefix),
	}, {
		Name: "EndsWith", Signature: "EndsWith(text, end)", Help: "Whether the text ends so, in the same letter case.",
		Examples: []Example{{`EndsWith("a.CSV", ".csv")`, "false"}},
		sql:      "endswith($1, $2) IS TRUE", sqlDoubt: Never,
		takes: []param{aText, aText}, gives: column.Boolean, kernel: textTest(bytes.HasSuffix),
	}, {
		Name: "Position", Signature: "Position(text, part)", Aliases: []string{"Find", "Search", "IndexOf", "InStr"},
		Help:     "Where a part first stands in the text, counted from 1. 0 if it does not.",
		Examples: []Example{{`Position("Müller", "l")`, "3"}, {`Position("abc", "x")`, "0"}},
		sql:      "instr($1, $2)",
		takes:    []param{aText, aText}, gives: column.Integer,
		each: func(r *row) {
			before, _, found := bytes.Cut(r.text(0), r.text(1))
			r.setInteger((characters(before) + 1) * column.Bool(found))
		},
	}, {
		Name: "Replace", Signature: "Replace(text, find, replacement)", Aliases: []string{"Substitute"},
		Help:     "Replaces a part wherever it stands, in the same letter case.",
		Examples: []Example{{`Replace("1-800-555", "-", "")`, "1800555"}},
		sql:      "IF(octet_length($1) * (1L + octet_length($3)) < 1E6, replace($1, $2, $3), NULL)",
		takes:    []param{aText, aText, aText}, gives: column.Text, fails: true, each: replace,
	}, {
		Name: "Repeat", Signature: "Repeat(text, times)", Aliases: []string{"Rept"}, Help: "The text again and again, up to 100,000 characters.",
		Examples: []Example{{`Repeat("ab", 3)`, "ababab"}},
		sql:      "IF($2 >= 0 AND $2 * 1D * length($1) <= 1E4, repeat($1, $int2), NULL)",
		takes:    []param{aText, anInteger}, gives: column.Text, fails: true,
		each: func(r *row) {
			if r.atLeast(r.integer(1), 0, "count") {
				r.setFilled(nil, r.text(0), min(r.integer(1), maxFill+1)*characters(r.text(0)), nil)
			}
		},
	}, {
		Name: "PadLeft", Signature: "PadLeft(text, length, [padding])", Aliases: []string{"LPad"},
		Help:     "Fills the text up to a length from the left, with spaces or a padding. Longer text stays whole.",
		Examples: []Example{{`PadLeft("42", 5, "0")`, "00042"}, {`PadLeft("1234", 2)`, "1234"}},
		sql:      "CASE WHEN $2 <= length($1) OR $3 = '' THEN $1 WHEN $2 <= 1E4 THEN lpad($1, $int2, $3) END",
		takes:    []param{aText, anInteger, aText}, defaults: []*Expr{Text(" ")}, gives: column.Text, fails: true,
		each: func(r *row) { r.setFilled(nil, r.text(2), max(r.integer(1), 0)-characters(r.text(0)), r.text(0)) },
	}, {
		Name: "PadRight", Signature: "PadRight(text, length, [padding])", Aliases: []string{"RPad"},
		Help:     "Fills the text up to a length on the right, with spaces or a padding. Longer text stays whole.",
		Examples: []Example{{`PadRight("é", 4, ".-")`, "é.-."}},
		sql:      "CASE WHEN $2 <= length($1) OR $3 = '' THEN $1 WHEN $2 <= 1E4 THEN rpad($1, $int2, $3) END",
		takes:    []param{aText, anInteger, aText}, defaults: []*Expr{Text(" ")}, gives: column.Text, fails: true,
		each: func(r *row) { r.setFilled(r.text(0), r.text(2), max(r.integer(1), 0)-characters(r.text(0)), nil) },
	}})
}

func characters(text []byte) int64 { return int64(column.Characters(text)) }

// cutAfter splits text behind a number of characters.
func cutAfter(text []byte, count int64) (head, tail []byte) {
	if count <= 0 {
		return text[:0], text
	}
	size, _ := column.Advance(text, int(min(count, int64(len(text)))))
	return text[:size], text[size:]
}

// atLeast reports whether n is, and fails the row if not.
func (r *row) atLeast(n, least int64, what string) bool {
	if n < least {
		r.fail(fmt.Sprintf("the %s of %s is %d, but must be %d or more", what, r.Function.Name, n, least))
	}
	return n >= least
}

// setPart skips some characters of the first argument, and keeps the next.
func (r *row) setPart(skip, count int64) {
	if r.atLeast(count, 0, "count") {
		_, rest := cutAfter(r.text(0), skip)
		part, _ := cutAfter(rest, count)
		r.setText(part)
	}
}

// setFilled puts count characters of a repeated filling between two texts.
func (r *row) setFilled(before, filling []byte, count int64, after []byte) {
	each := characters(filling)
	if count = max(count, 0); each == 0 {
		count, each = 0, 1
	}
	if count > maxFill {
		r.fail(fmt.Sprintf("%s makes at most %d characters", r.Function.Name, maxFill))
		return
	}
	last, _ := cutAfter(filling, count%each)
	if r.hasRoom(len(before) + int(count/each)*len(filling) + len(last) + len(after)) {
		text := r.to.Bytes
		text = append(text, before...)
		for range count / each {
			text = append(text, filling...)
		}
		r.setAppended(append(append(text, last...), after...))
	}
}

// textTest makes a condition of two texts, which is false on null.
func textTest(test func(a, b []byte) bool) kernel {
	return condition(func(r *row) { r.setBool(test(r.text(0), r.text(1))) })
}

func concat(r *row) {
	size := 0
	for arg := range r.in {
		size += len(r.text(arg))
	}
	if r.hasRoom(size) {
		text := r.to.Bytes
		for arg := range r.in {
			text = column.AppendShort(text, r.text(arg))
		}
		r.setAppended(text)
	}
}

func splitPart(r *row) {
	number := r.integer(2)
	if !r.atLeast(number, 1, "number") {
		return
	}
	for part := range bytes.SplitSeq(r.text(0), r.text(1)) {
		if number--; number == 0 {
			r.setText(part)
			return
		}
	}
	r.setNull()
}

func replace(r *row) {
	rest, find, replacement := r.text(0), r.text(1), r.text(2)
	count := 0
	if len(find) > 0 {
		count = bytes.Count(rest, find)
	}
	if !r.hasRoom(len(rest) + count*(len(replacement)-len(find))) {
		return
	}
	text := r.to.Bytes
	for range count {
		before, after, _ := bytes.Cut(rest, find)
		text, rest = append(append(text, before...), replacement...), after
	}
	r.setAppended(append(text, rest...))
}
