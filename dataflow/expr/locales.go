package expr

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/message"

	"sluice/dataflow/column"
)

func init() {
	const named = " The locale's language is one of en, de, es, fr, it, nl and pt."
	english := []*Expr{Text("en")}
	define("Locales", []*Function{{
		Name: "FormatNumber", Signature: "FormatNumber(number, places, [locale])", Aliases: []string{"Fixed"},
		Help:     "Rounds a number, and writes it with the decimal mark and the groups of a locale, English if left out.",
		Examples: []Example{{`FormatNumber(-1234.567, 2)`, "-1,234.57"}, {`FormatNumber(1234567.5, 2, "de-DE")`, "1.234.567,50"}, {`FormatNumber(12345678, 0, "en-IN")`, "1,23,45,678"}},
		sqlOf:    formatNumberSQL,
		takes:    []param{aNumber, anInteger, aText}, defaults: english, gives: column.Text,
		bind: func(e *Expr) error {
			places, err := fixedPlaces(e)
			if err != nil {
				return err
			}
			marks, err := marksOf(e, 2)
			e.Args[0] = Must("Round", e.Args[0], Integer(int64(places)))
			e.kernel = eachRow(func(r *row) { r.setAppended(marks.append(r.to.Bytes, r.dec(0))) })
			return err
		},
	}, {
		Name: "ParseNumber", Signature: "ParseNumber(text, locale)", Aliases: []string{"NumberValue"}, Help: "Reads a decimal with the decimal mark and the groups of a locale.",
		Examples: []Example{{`ParseNumber("1.234,5", "de")`, "1234.5"}, {`ParseNumber("1 234,5", "fr")`, "1234.5"}, {`ParseNumber("1,234", "en")`, "1234"}},
		takes:    []param{aText, aText},
		bind: func(e *Expr) error {
			marks, err := marksOf(e, 1)
			if err != nil {
				return err
			}
			return e.become("ToDecimal", e.Args[0], Text("#"+marks.group+"##0"+marks.point+"##"))
		},
	}, {
		Name: "MonthName", Signature: "MonthName(date, [locale])", Help: "The name of a date's month." + named,
		Examples: []Example{{`MonthName("2024-03-01")`, "March"}, {`MonthName("2024-03-01", "de")`, "März"}},
		sqlOf:    nameSQL(func(v vocabulary) string { return v.months }, "month($date1) - 1"),
		takes:    []param{aDate, aText}, defaults: english, gives: column.Text,
		bind: bindName(func(v vocabulary) string { return v.months }, func(days int64) int64 { return monthNumber(days) % 12 }),
	}, {
		Name: "DayName", Signature: "DayName(date, [locale])", Aliases: []string{"WeekdayName"}, Help: "The name of a date's day of the week." + named,
		Examples: []Example{{`DayName("2024-03-01")`, "Friday"}, {`DayName("2024-03-03", "fr-CA")`, "dimanche"}},
		sqlOf:    nameSQL(func(v vocabulary) string { return v.days }, "weekday($date1)"),
		takes:    []param{aDate, aText}, defaults: english, gives: column.Text,
		bind: bindName(func(v vocabulary) string { return v.days }, weekday),
	}, {
		Name: "FormatDate", Signature: "FormatDate(date, format, locale)", Help: "Like ToText, with a locale's names for MMMM and EEEE." + named,
		Examples: []Example{{`FormatDate("2024-03-01", "EEEE, d. MMMM yyyy", "de")`, "Freitag, 1. März 2024"}, {`FormatDate("2024-03-01", "d 'de' MMMM", "es")`, "1 de marzo"}},
		takes:    []param{aDate, aText, aText}, bind: bindFormatDate,
	}, {
		Name: "ParseDate", Signature: "ParseDate(text, format, locale)", Help: "Like ToDate, with a locale's names of months, whole or cut short." + named,
		Examples: []Example{{`ParseDate("1. März 2024", "d. MMMM yyyy", "de")`, "2024-03-01"}, {`ParseDate("14 juil. 2024", "d MMM yyyy", "fr")`, "2024-07-14"}},
		takes:    []param{aText, aText, aText}, gives: column.Date, fails: true, bind: bindParseDate,
	}})
}

// A vocabulary is a language's names, between spaces.
type vocabulary struct {
	months, days string
	countries    *display.Dictionary
}

var vocabularies = map[string]vocabulary{
	"en": {"January February March April May June July August September October November December", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday", display.English},
	"de": {"Januar Februar März April Mai Juni Juli August September Oktober November Dezember", "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag", display.German},
	"es": {"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre", "lunes martes miércoles jueves viernes sábado domingo", display.Spanish},
	"fr": {"janvier février mars avril mai juin juillet août septembre octobre novembre décembre", "lundi mardi mercredi jeudi vendredi samedi dimanche", display.French},
	"it": {"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre", "lunedì martedì mercoledì giovedì venerdì sabato domenica", display.Italian},
	"nl": {"januari februari maart april mei juni juli augustus september oktober november december", "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag", display.Dutch},
	"pt": {"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro", "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo", display.Portuguese},
}

func localeOf(e *Expr, arg int) (language.Tag, error) {
	name, err := constantText(e, arg, "locale")
	if err != nil {
		return language.Und, err
	}
	tag, err := language.Parse(name)
	if err != nil {
		return tag, &argumentError{arg, column.Quote(name) + " is not a locale; one looks like de or en-GB"}
	}
	return tag, nil
}

func vocabularyOf(e *Expr, arg int) (vocabulary, error) {
	tag, err := localeOf(e, arg)
	base, _ := tag.Base()
	v, known := vocabularies[base.String()]
	if err == nil && !known {
		err = &argumentError{arg, fmt.Sprintf("%s has names only in %s", e.Function.Name, strings.Join(slices.Sorted(maps.Keys(vocabularies)), ", "))}
	}
	return v, err
}

// numberMarks is how a locale writes numbers.
type numberMarks struct {
	point, group string
	upper        int // the digits of each group but the last, which has three
}

// marksOf reads them off a sample, as x/text writes floats and not exact decimals.
func marksOf(e *Expr, arg int) (numberMarks, error) {
	tag, err := localeOf(e, arg)
	if err != nil {
		return numberMarks{}, err
	}
	tag, _ = tag.SetTypeForKey("nu", "latn")
	sample := message.NewPrinter(tag).Sprintf("%.1f", 111111111.1)
	marks := strings.FieldsFunc(sample, unicode.IsDigit)
	digits := strings.FieldsFunc(sample, func(c rune) bool { return !unicode.IsDigit(c) })
	if len(digits) < 4 {
		return numberMarks{}, &argumentError{arg, "this locale does not group digits; use ToText or ToDecimal with a format"}
	}
	return numberMarks{point: marks[len(marks)-1], group: marks[0], upper: len(digits[1])}, nil
}

func (m numberMarks) append(to []byte, d column.Dec) []byte {
	var buffer [2 * column.MaxDigits]byte
	whole, fraction, _ := bytes.Cut(d.Append(buffer[:0]), []byte("."))
	for i, c := range whole {
		if left := len(whole) - i - 3; i > 0 && whole[i-1] != '-' && left >= 0 && left%m.upper == 0 {
			to = append(to, m.group...)
		}
		to = append(to, c)
	}
	if len(fraction) > 0 {
		to = append(append(to, m.point...), fraction...)
	}
	return to
}

func bindName(list func(vocabulary) string, index func(days int64) int64) func(*Expr) error {
	return func(e *Expr) error {
		v, err := vocabularyOf(e, 1)
		names := strings.Fields(list(v))
		e.kernel = eachRow(func(r *row) { r.setString(names[index(r.days(0))]) })
		return err
	}
}

var nameInFormat = regexp.MustCompile(`'[^']*'|M{3,}|m{3,}|E+|[dD]{3,}`)

// bindFormatDate joins the names with the rest of the format, as ToText writes that.
func bindFormatDate(e *Expr) error {
	date, locale := e.Args[0], e.Args[2]
	format, err := constantText(e, 1, "format")
	if err != nil {
		return err
	}
	if _, err := Call("ToText", date, e.Args[1]); err != nil {
		return err
	}
	if _, err := vocabularyOf(e, 2); err != nil {
		return err
	}
	var parts []*Expr
	done := 0
	plainUpTo := func(end int) {
		if end > done || format == "" {
			parts = append(parts, Must("ToText", date, Text(format[done:end])))
		}
	}
	for _, at := range nameInFormat.FindAllStringIndex(format, -1) {
		letters, function := format[at[0]:at[1]], "DayName"
		switch {
		case letters[0] == '\'' || strings.Count(format[:at[0]], "'")%2 == 1:
			continue
		case len(letters) < 4:
			return &argumentError{1, "FormatDate writes whole names only; use MMMM or EEEE, or ToText for short English ones"}
		case letters[0] == 'M' || letters[0] == 'm':
			function = "MonthName"
		}
		plainUpTo(at[0])
		parts, done = append(parts, Must(function, date, locale)), at[1]
	}
	plainUpTo(len(format))
	return e.become("If", Must("IsNotNull", date), Must("Concat", parts...))
}

// bindParseDate puts English names in place of the locale's, and converts that.
func bindParseDate(e *Expr) error {
	model, err := Call("ToDate", Column(0, column.Text.Type()), e.Args[1])
	if err != nil {
		return err
	}
	v, err := vocabularyOf(e, 2)
	months, english := strings.Fields(strings.ToLower(v.months)), strings.Fields(vocabularies["en"].months)
	e.kernel = func(s *step) *column.Vector {
		from, text := s.arg(0), s.arena.Vector(column.Text.Type(), s.rows)
		for i := range s.rows {
			text.SetAppended(i, translateMonth(text.Bytes, from.Text(i), months, english))
		}
		return model.Conversion.Apply(s.arena, text, func(row int, translated, cause string) {
			s.report(row, from.String(row), strings.Replace(cause, column.Quote(translated), column.Quote(from.String(row)), 1))
		})
	}
	return err
}

// translateMonth changes each word of three letters or more that starts just one month's name.
func translateMonth(to, text []byte, months, english []string) []byte {
	for len(text) > 0 {
		rest := bytes.TrimLeftFunc(text, unicode.IsLetter)
		if len(rest) == len(text) {
			rest = bytes.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) })
		}
		word := text[:len(text)-len(rest)]
		lower := string(bytes.ToLower(word))
		starts := func(month string) bool { return strings.HasPrefix(month, lower) }
		if month := slices.IndexFunc(months, starts); month >= 0 && utf8.RuneCount(word) >= 3 && !slices.ContainsFunc(months[month+1:], starts) {
			if to = append(to, english[month]...); months[month] != lower && bytes.HasPrefix(rest, []byte(". ")) {
				rest = rest[1:] // the point of an abbreviation
			}
		} else {
			to = append(to, word...)
		}
		text = rest
	}
	return to
}

func nameSQL(list func(vocabulary) string, index string) func(*Expr) string {
	return func(e *Expr) string {
		v, _ := vocabularyOf(e, 1)
		return "get(split(" + textSQL(list(v)) + ", ' '), " + index + ")"
	}
}

func formatNumberSQL(e *Expr) string {
	marks, _ := marksOf(e, 2)
	return fmt.Sprintf(`translate(regexp_replace($text1, r'(?<=\d)(?<!\.\d{0,38})(?=(?:\d{%d})*\d{3}(?!\d))', ','), ',.', %s)`, marks.upper, textSQL(marks.group+marks.point))
}
