package expr

import (
	"regexp"
	"testing"
	"unicode/utf8"

	"sluice/dataflow/column"
)

// FuzzExpressions checks the rules of a result for whatever compiles, and that sharing its parts changes nothing.
func FuzzExpressions(f *testing.F) {
	text, number := regexp.MustCompile(`"[^"]*"`), regexp.MustCompile(`\b\d+\b`)
	for _, function := range Functions() {
		for _, example := range function.Examples {
			f.Add(example.Expression)
			f.Add(text.ReplaceAllString(example.Expression, "Region"))
			f.Add(number.ReplaceAllString(example.Expression, "n"))
		}
	}
	f.Add(`If(ok and f > 1E3 or not Hired in ("1993-12-30"), -[Unit Price] % ${limit}, null)`)
	f.Fuzz(func(t *testing.T, text string) {
		tb := sample()
		e, err := Compile(text, tb.Scope)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		tb.eval(t, text)
		value := func(e *Expr) *column.Vector {
			return e.Evaluator().Eval(new(column.Arena), &tb.Batch, func(int, string, string) {})
		}
		plain, shared := value(e), value(new(Sharing).Share(e, len(tb.Columns)))
		for i := range tb.Len {
			if got, want := shared.String(i), plain.String(i); got != want || !utf8.ValidString(want) {
				t.Errorf("row %d is %q, and %q with its parts shared", i, want, got)
			}
		}
	})
}
