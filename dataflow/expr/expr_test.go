package expr

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/column"
)

// A table is a batch with names. In its cells, ~ is null.
type table struct {
	Scope
	column.Batch
}

func (tb *table) add(name string, t column.Type, cells ...string) *table {
	a := new(column.Arena)
	v := a.Vector(column.Text.Type(), len(cells))
	for i, cell := range cells {
		if v.SetText(i, []byte(cell)); cell == "~" {
			v.SetNull(i)
		}
	}
	tb.Fields = append(tb.Fields, Field{name, Column(len(tb.Columns), t)})
	tb.Columns = append(tb.Columns, column.Conversion{To: t}.Apply(a, v, func(_ int, _, cause string) { panic(cause) }))
	tb.Len = len(cells)
	return tb
}

// eval gives the values joined by |, with ~ for null and ! for each error.
func (tb *table) eval(t *testing.T, text string) string {
	t.Helper()
	e, err := Compile(text, tb.Scope)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	cells := make([]string, tb.Len)
	v := e.Evaluator().Eval(new(column.Arena), &tb.Batch, func(row int, _, _ string) { cells[row] += "!" })
	for i := range cells {
		if v.Type != e.Type || v.IsNull(i) && v.Values[i] != 0 || cells[i] != "" && (!v.IsNull(i) || !e.CanFail()) {
			t.Errorf("%s: row %d breaks the rules of a result", text, i)
		}
		if cells[i] += v.String(i); v.IsNull(i) && cells[i] == "" {
			cells[i] = "~"
		}
	}
	return strings.Join(cells, "|")
}

func sample() *table {
	tb := new(table).
		add("Region", column.Text.Type(), "WA", "~", "", "Île-de-France").
		add("Unit Price", column.DecimalType(2), "2.01", "10", "~", "-0.05").
		add("n", column.Integer.Type(), "2", "0", "3", "9223372036854775807").
		add("f", column.Float.Type(), "1.5", "0", "~", "1E308").
		add("ok", column.Boolean.Type(), "true", "~", "false", "true").
		add("Hired", column.Date.Type(), "1993-12-30", "~", "1993-12-31", "9999-12-31")
	tb.Parameters = map[string]*Expr{"who": Text(`x" or "a" = "a`), "limit": Integer(2)}
	tb.Now = time.Date(2024, 1, 31, 23, 30, 0, 0, time.FixedZone("", -5*3600))
	return tb
}

func TestExamples(t *testing.T) {
	tb := &table{Scope: sample().Scope, Batch: column.Batch{Len: 1}}
	tb.Fields = ExampleScope().Fields
	for _, f := range Functions() {
		if len(f.Examples) == 0 || f.Help == "" || !strings.HasPrefix(f.Signature, f.Name+"(") {
			t.Errorf("%s lacks help, examples or its signature", f.Name)
		}
		for _, example := range f.Examples {
			if got := strings.ReplaceAll(tb.eval(t, example.Expression), "~", "null"); got != example.Result {
				t.Errorf("%s = %q, want %q", example.Expression, got, example.Result)
			}
		}
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		`Region <> “WA”`:                        "false|true|true|true",
		`region = ""`:                           "false|false|true|false",
		`Region == null`:                        "false|true|false|false",
		`Region = "Île-de-France"`:              "false|false|false|true",
		`Region = "Île-de-Franco"`:              "false|false|false|false",
		`Region < "j"`:                          "false|false|true|true",
		`Region + ‘/' + 'it''s'`:                "WA/it's|/it's|/it's|Île-de-France/it's",
		`Region not in ("WA", null)`:            "false|false|true|true",
		`n in (1,2.0,4,5,6,7,8,9,0.5,null)`:     "true|false|false|false",
		`Region = ${who} or n > ${limit}`:       "false|false|true|true",
		`2 * [Unit Price]`:                      "4.02|20.00|~|-0.10",
		`[Unit Price] * n`:                      "4.02|0.00|~|-461168601842738790.35",
		`[Unit Price] >= n`:                     "true|true|false|false",
		`n + 1`:                                 "3|1|4|!",
		`1 + 2 * -n % 3`:                        "0|1|1|!",
		`7 / n`:                                 "3.5|!|2.333333333333|0",
		`f * f`:                                 "2.25|0|~|!",
		`1 / n + 1 / n > 0`:                     "true|!|true|false",
		`Coalesce(1 / n, 5)`:                    "0.5|!|0.333333333333|0",
		`Coalesce([Unit Price], 1 / n)`:         "2.01|10|0.333333333333|-0.05",
		`If(n = 0, null, Round([Line] / n, 2))`: "1.01|~|~|0.00",
		`If(ok, Region, "no")`:                  "WA|no|no|Île-de-France",
		`If(not ok, Region, null)`:              "~|~||~",
		`n <> 0 and 6 / n = 3`:                  "true|false|false|false",
		`n = 0 OR 6 / n = 3`:                    "true|true|false|false",
		`not ok and n = 0`:                      "false|true|false|false",
		`Hired < "1993-12-31"`:                  "true|false|false|false",
		`Hired + 1`:                             "1993-12-31|~|1994-01-01|!",
		`Hired - "1993-12-01"`:                  "29|~|30|2924161",
		`Repeat("ab", n)`:                       "abab||ababab|!",
		`PadLeft("x", n, "0")`:                  "0x|x|00x|!",
		`ToInteger(Region)`:                     "!|~|~|!",
		`Matches("WA", Region)`:                 "true|false|true|false",
		`Today()`:                               "2024-01-31|2024-01-31|2024-01-31|2024-01-31",
	} {
		tb := sample()
		tb.Fields = append(tb.Fields, Field{"Line", tb.Fields[1].Value})
		if got := tb.eval(t, text); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
		for _, v := range tb.Columns {
			v.Values, v.Nulls = nil, nil
		}
		tb.Len = 0
		tb.eval(t, text)
	}
}

func TestAnErrorShowsTheValueAtFault(t *testing.T) {
	for text, want := range map[string]string{"10 / n": "0", "[Unit Price] % n": "0", "1 + n": "9223372036854775807", `Repeat("ab", n)`: "9223372036854775807"} {
		tb, got := sample(), ""
		must(Compile(text, tb.Scope)).Evaluator().Eval(new(column.Arena), &tb.Batch, func(_ int, original, _ string) { got = original })
		if got != want {
			t.Errorf("%s blames %q, want %q", text, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		`"é" = Regoin`:                    "position 7: there is no field Regoin; did you mean Region?",
		`Unit Price > 5`:                  "did you mean [Unit Price]?",
		`Uper(Region)`:                    "did you mean Upper?",
		`Mid(Region, 1, 2)`:               "did you mean Substring(",
		`Region + 1`:                      "position 8: text cannot be used with an integer; convert",
		`n > ${who}`:                      "give the parameter who a type",
		`Left(Region, "2")`:               "position 14: Left needs an integer",
		`Left(Region)`:                    "too few",
		`Hired < "31/12/93"`:              "is not written as",
		`Region.City`:                     "has no member City",
		`Matches(Region,"(")`:             "position 16: \"(\" is not a regular expression",
		`RegexReplace(Region, "a", "$5")`: "no group 5",
		`1 < n < 3`:                       "cannot be chained",
		`"abc`:                            "never closed",
		`(n + `:                           "position 6: the expression ends",
		`Round(f, n)`:                     "fixed integer",
		strings.Repeat("(", 9000):         "nested",
		strings.Repeat("n+", 9000) + "n":  "at most 2000",
		strings.Repeat("n", 200_000):      "at most 100000",
	} {
		if _, err := Compile(text, sample().Scope); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

// Every function meets every mix of types, nulls and extreme values.
func TestAnyCallKeepsTheRules(t *testing.T) {
	tb, random := sample(), rand.New(rand.NewPCG(1, 2))
	values := strings.Split(`Region;[Unit Price];n;-n;f;ok;Hired;null;0;-1;2;1/n;n*0.5*n;"";"2024-01-31 08:00";Now();TimeOf(Now());"de";"Asia/Tokyo";"d MMMM";-9223372036854775808`, ";")
	pick := func() string { return values[random.IntN(len(values))] }
	try := func(text string) {
		_, err := Compile(text, tb.Scope)
		if err == nil {
			tb.eval(t, text)
		} else if _, ok := errors.AsType[*Error](err); !ok {
			t.Errorf("%s: %v has no position", text, err)
		}
	}
	for range 400 {
		for _, f := range Functions() {
			args := make([]string, max(len(f.takes)+1-random.IntN(3), 0))
			for i := range args {
				args[i] = pick()
			}
			try(f.Name + "(" + strings.Join(args, ",") + ")")
		}
		for _, operator := range append(symbols, keywords...) {
			text := pick() + " " + operator + " (" + pick() + ")"
			try(text)
			try(text[random.IntN(len(text)):])
		}
	}
}

func TestArithmeticIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		a := column.NewDec(int64(random.Uint64())>>random.IntN(64), random.IntN(6))
		b := column.NewDec(int64(random.Uint64())>>random.IntN(64), random.IntN(6))
		tb := new(table).add("a", column.DecimalType(a.Scale()), a.String()).add("b", column.DecimalType(b.Scale()), b.String())
		for text, want := range map[string]string{
			"a + b": new(big.Rat).Add(a.Rat(), b.Rat()).FloatString(max(a.Scale(), b.Scale())),
			"a - b": new(big.Rat).Sub(a.Rat(), b.Rat()).FloatString(max(a.Scale(), b.Scale())),
			"a * b": new(big.Rat).Mul(a.Rat(), b.Rat()).FloatString(a.Scale() + b.Scale()),
			"a < b": fmt.Sprint(a.Rat().Cmp(b.Rat()) < 0),
		} {
			if got := tb.eval(t, text); got != want {
				t.Fatalf("%s for %v and %v = %s, want %s", text, a, b, got, want)
			}
		}
	}
}

func TestVetLeavesItsInputAlone(t *testing.T) {
	tb := sample()
	vetted := Vet(tb.Fields[0].Value, func(_ *column.Vector, fail column.Fail) { fail(0, "WA", "refused") })
	tb.Fields = append(tb.Fields, Field{"vetted", vetted})
	if got := tb.eval(t, "vetted") + " " + tb.eval(t, "Region"); got != "!|~||Île-de-France WA|~||Île-de-France" {
		t.Error(got)
	}
}

func TestQuoteField(t *testing.T) {
	for _, name := range []string{"a", "Größe", "a b", "a]b", "[a]", "In", "1st", "a.b", "", "${x}"} {
		if got := new(table).add(name, column.Integer.Type(), "7").eval(t, QuoteField(name)); got != "7" {
			t.Errorf("%q gives %s", name, got)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	cells := func(among ...string) []string {
		cells := make([]string, 4096)
		for i := range cells {
			cells[i] = among[random.IntN(len(among))]
		}
		return cells
	}
	tb := new(table).add("status", column.Text.Type(), cells("APPROVED", "REJECTED", "NEW")...).
		add("quantity", column.Integer.Type(), cells("1", "7", "30")...).add("price", column.DecimalType(2), cells("0.99", "120.50")...).
		add("name", column.Text.Type(), cells("  José  Müller 123", "ana   silva santos ", "Zoë  O'Neil-Dupont 7")...)
	tb.Fields = append(tb.Fields, Field{"cleansed", Clean(tb.Fields[3].Value, Cleaning{LeadingWhitespace: true, TrailingWhitespace: true, DuplicateWhitespace: true, Accents: true, Case: UpperCase})})
	for _, text := range []string{`status = "APPROVED"`, "quantity * price", "price + quantity", "quantity > 5 and price < 10", "If(quantity > 5, price, 0)", "cleansed"} {
		b.Run(text, func(b *testing.B) {
			evaluator, a := must(Compile(text, tb.Scope)).Evaluator(), new(column.Arena)
			b.ReportAllocs()
			for b.Loop() {
				a.Release(column.Level{})
				evaluator.Eval(a, &tb.Batch, nil)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*tb.Len), "ns/row")
		})
	}
}
