package expr

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/column"
)

func TestEachNameFindsOneFunction(t *testing.T) {
	seen := map[string]string{}
	for _, f := range Functions() {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			if other, taken := seen[strings.ToLower(name)]; taken {
				t.Errorf("%s names both %s and %s", name, other, f.Name)
			}
			seen[strings.ToLower(name)] = f.Name
		}
	}
	for name, want := range map[string]string{
		"PROPER": "Title", "LEN": "Length", "MID": "Substring", "SUBSTITUTE": "Replace", "EOMONTH": "EndOfMonth",
		"NETWORKDAYS": "WorkingDays", "VALUE": "ToDecimal", "TEXT": "ToText", "MROUND": "RoundToMultiple", "PMT": "Pmt",
	} {
		if f := Find(name); f == nil || f.Name != want {
			t.Errorf("%s does not find %s", name, want)
		}
	}
}

func TestFunctionsOnFields(t *testing.T) {
	for text, want := range map[string]string{
		`Switch(n, 0, null, 2, 4 / n, 1 / (n - 3))`:                 "2|~|!|0",
		`Ifs(n = 0, 0, ok, 6 / n)`:                                  "3|0|~|0",
		`Choose(n, "a", "b", "c")`:                                  "b|~|c|~",
		`IfError(6 / n, -1)`:                                        "3|-1|2|0",
		`IfError(n + 1, 1 / n)`:                                     "3|1|4|0",
		`IsNumber(Region)`:                                          "false|false|false|false",
		`IsInteger(6 / n)`:                                          "true|!|true|true",
		`Require(Region, ok, "no")`:                                 "WA|!|!|Île-de-France",
		`Total([Unit Price], 1)`:                                    "3.01|11.00|1.00|0.95",
		`Mean([Unit Price], 1)`:                                     "1.505|5.5|1|0.475",
		`Upper(TrimCharacters(Region, "W")) + Title(Trim(" a B "))`: "AA B|A B|A B|ÎLE-DE-FRANCEA B",
		`Lower(RemoveAccents(Region))`:                              "wa|~||ile-de-france",
		`Mod(7, n)`:                                                 "1|!|1|7",
		`RoundToMultiple(7, n)`:                                     "8|!|6|0",
		`Like(Region, "_%A")`:                                       "true|false|false|false",
		`CountryCode(Region)`:                                       "!|~|~|!",
		`FormatDate(Hired, "MMMM yyyy", "it")`:                      "dicembre 1993|~|dicembre 1993|dicembre 9999",
		`WorkingDays("1993-12-27", "1994-01-02", Hired)`:            "4|5|4|5",
		`AddWorkingDays(Hired, 1)`:                                  "1993-12-31|~|1994-01-03|!",
		`Ln(f)> 0`:                                                  "true|!|false|true",
	} {
		if got := sample().eval(t, text); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestValuesThatAreErrors(t *testing.T) {
	for _, text := range []string{
		`FromZone("2024-03-31 02:30", "Europe/Berlin")`, `FromZone("2024-10-27 02:30", "Europe/Berlin")`, `Irr(1, 2)`, `Rate(10, 5, 5)`,
		`IPmt(0.1, 4, 3, 8000)`, `Factorial(21)`, `Combinations(200, 100)`, `Base64Decode("/w==")`, `HexDecode("f")`, `UrlDecode("%ff")`,
		`Char(55296)`, `Time(24, 0)`, `FromSerial(60)`, `FromBase("2", 2)`, `ParseNumber("1.5", "de")`, `ParseDate("1 jui 2024", "d MMM yyyy", "fr")`,
		`Log(8, 1)`, `DistanceKm(91, 0, 0, 0)`, `AddHours("9999-12-31 23:00", 1)`,
	} {
		if got := (&table{Batch: column.Batch{Len: 1}}).eval(t, text); got != "!" {
			t.Errorf("%s = %s", text, got)
		}
	}
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	iso := func(day time.Time) string { return day.Format(time.DateOnly) }
	for range 1500 {
		start := time.Date(1900+random.IntN(200), time.Month(1+11*random.IntN(2)), random.IntN(40), 0, 0, 0, 0, time.UTC)
		var holidays []string
		for range random.IntN(9) {
			holidays = append(holidays, iso(start.AddDate(0, 0, random.IntN(21)-10)))
		}
		works := func(day time.Time) bool { return day.Weekday()%6 != 0 && !slices.Contains(holidays, iso(day)) }
		count, way, end := 1+random.IntN(12), 1-2*random.IntN(2), start
		for left := count; left > 0; left -= int(column.Bool(works(end))) {
			end = end.AddDate(0, 0, way)
		}
		year, week := start.ISOWeek()
		tb := new(table).add("a", column.Date.Type(), iso(start)).add("b", column.Date.Type(), iso(end))
		text := fmt.Sprintf(`TextJoin(" ", IsoYear(a), IsoWeek(a), DayOfYear(a), DayName(a), AddWorkingDays(a, %d, "%s"), WorkingDays(a, b, "%[2]s"))`, way*count, strings.Join(holidays, ","))
		want := fmt.Sprintln(year, week, start.YearDay(), start.Weekday(), iso(end), way*(count+int(column.Bool(works(start)))))
		if got := tb.eval(t, text); got+"\n" != want {
			t.Fatalf("%s for %v = %s, want %s", text, start, got, want)
		}
	}
}

func TestRoundingAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 2000 {
		d, unit := column.NewDec(random.Int64N(400)-200, random.IntN(3)), column.NewDec(1+random.Int64N(10), random.IntN(3))
		times := new(big.Rat).Quo(d.Rat(), unit.Rat())
		floor := new(big.Int).Div(times.Num(), times.Denom()).Int64()
		nearest, _ := new(big.Rat).SetString(times.FloatString(0))
		multiple := func(n int64) string { return new(big.Rat).Mul(big.NewRat(n, 1), unit.Rat()).FloatString(unit.Scale()) }
		tb := new(table).add("a", column.DecimalType(d.Scale()), d.String()).add("b", column.DecimalType(unit.Scale()), unit.String())
		for text, want := range map[string]string{
			"FloorToMultiple(a, b)": multiple(floor), "CeilingToMultiple(a, b)": multiple(floor + column.Bool(!times.IsInt())),
			"RoundToMultiple(a, b)": multiple(nearest.Num().Int64()),
			"RoundHalfEven(a)":      strings.Replace(fmt.Sprintf("%.0f", d.Float()), "-0", "0", 1), // halves are exact as floats
		} {
			if got := tb.eval(t, text); got != want {
				t.Fatalf("%s for %v and %v = %s, want %s", text, d, unit, got, want)
			}
		}
	}
}

func TestEveryCountryIsFoundByItsNames(t *testing.T) {
	var codes []string
	for key, country := range countries() {
		if key == strings.ToLower(country.String()) {
			codes = append(codes, key)
		}
	}
	if len(codes) != 250 { // those of ISO 3166, and Kosovo
		t.Errorf("there are %d countries", len(codes))
	}
	tb := new(table).add("a", column.Text.Type(), codes...)
	for _, text := range []string{"CountryName(a)", "CountryCode3(a)", "CountryNumber(a)"} {
		for i, got := range strings.Split(tb.eval(t, "Lower(CountryCode("+text+"))"), "|") {
			if got != codes[i] {
				t.Errorf("%s of %s leads to %s", text, codes[i], got)
			}
		}
	}
}

func TestEverydayKernelsAllocateNothingForARow(t *testing.T) {
	const rows = 1000
	tb := new(table).add("day", column.Date.Type(), slices.Repeat([]string{"2024-01-31"}, rows)...).
		add("note", column.Text.Type(), slices.Repeat([]string{"see ref 12, France"}, rows)...)
	for _, text := range []string{
		`Year(day) + IsoWeek(day) + IsoYear(day) + WorkingDays(day, EndOfQuarter(day), "2024-02-01")`, `ToText(day, "EEE dd MMM yyyy")`,
		`FormatDate(day, "d MMMM", "de")`, `FormatNumber(Year(day), 2, "de")`, `ToZone(day, "Asia/Tokyo")`, `Md5(note)`,
		`Matches(note, "\d")`, `RegexExtract(note, "ref (\d+)")`, `RegexReplace(note, "(\w+) ", "$1_")`, `CountryCode(Word(note, -1))`,
	} {
		evaluator, a := must(Compile(text, tb.Scope)).Evaluator(), new(column.Arena)
		allocations := testing.AllocsPerRun(10, func() {
			a.Release(column.Level{})
			evaluator.Eval(a, &tb.Batch, nil)
		})
		if allocations > 10 {
			t.Errorf("%s allocates %v times for %d rows", text, allocations, rows)
		}
	}
}
