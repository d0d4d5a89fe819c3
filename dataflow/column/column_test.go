package column

import (
	"bytes"
	"flag"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"seed": "1", "checks": "3000", "nofailfile": "true"} {
		if err := flag.Set("rapid."+name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// texts makes a vector with room behind it, as a block has, so that words can be read.
func texts(values ...string) *Vector {
	v := new(Arena).Vector(Text.Type(), len(values))
	for i, value := range values {
		v.SetText(i, []byte(value))
	}
	v.Bytes = append(v.Bytes, "1234567890"...)
	return v
}

func convert(c Conversion, from *Vector) (to *Vector, ok bool) {
	ok = true
	return c.Apply(new(Arena), from, func(int, string, string) { ok = false }), ok
}

func written(v *Vector) string { return Spelling{}.Write(new(Arena), v).String(0) }

func drawDec(t *rapid.T) (Dec, *big.Rat) {
	count := rapid.IntRange(1, MaxDigits).Draw(t, "digits")
	digits := rapid.StringOfN(rapid.RuneFrom([]rune("0959123")), count, count, -1).Draw(t, "number")
	text := rapid.SampledFrom([]string{"", "-"}).Draw(t, "sign") + digits + "E-" + strconv.Itoa(rapid.IntRange(0, MaxDigits).Draw(t, "scale"))
	d, err := ParseDec([]byte(text))
	if err != nil {
		t.Fatal(text, err)
	}
	r, _ := new(big.Rat).SetString(text)
	return d, r
}

// spelled rounds half away from zero, and reports whether a decimal holds the result.
func spelled(r *big.Rat, places int, trim bool) (string, bool) {
	text := r.FloatString(places)
	if trim {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	digits := strings.TrimLeft(strings.ReplaceAll(text, ".", ""), "-0")
	if digits == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return text, len(digits) <= MaxDigits && places <= MaxDigits
}

func TestDecimalsAgainstBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, x := drawDec(t)
		b, y := drawDec(t)
		check := func(name string, op func(Dec) (Dec, bool), exact *big.Rat, places int) {
			got, ok := op(b)
			if want, fits := spelled(exact, places, name == "/"); ok != fits || ok && got.String() != want {
				t.Fatalf("%v %s %v = %v %v, want %s %v", a, name, b, got, ok, want, fits)
			}
		}
		larger := max(a.Scale(), b.Scale())
		check("+", a.Add, new(big.Rat).Add(x, y), larger)
		check("*", a.Mul, new(big.Rat).Mul(x, y), a.Scale()+b.Scale())
		check("at the scale of", func(b Dec) (Dec, bool) { d, _, ok := a.Rescale(b.Scale()); return d, ok }, x, b.Scale())
		if y.Sign() != 0 {
			quotient := new(big.Rat).Quo(x, y)
			check("/", a.Quo, quotient, QuotientPlaces)
			taken := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
			check("%", a.Rem, taken.Sub(x, taken.Mul(taken, y)), larger)
		}
		if nearest, _ := x.Float64(); a.Float() != nearest {
			t.Fatalf("%v as a float is %v", a, a.Float())
		}
		if a.Cmp(b) != x.Cmp(y) || bytes.Compare(a.AppendKey(nil), b.AppendKey(nil)) != x.Cmp(y) {
			t.Fatalf("%v and %v are out of order", a, b)
		}
	})
}

func TestNumbersReadAndWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.StringMatching(`-?\d{0,9}(\.\d{0,5})?`), rapid.StringMatching(`[-+.,:é\d]{1,9}`), rapid.StringMatching(`-?\d{15,30}`)).Draw(t, "text")
		scale := rapid.IntRange(0, 12).Draw(t, "scale")
		got, ok := convert(Conversion{To: DecimalType(scale)}, texts(text))
		want, valid := "", text == ""
		if r, isNumber := new(big.Rat).SetString(text); isNumber {
			want, valid = spelled(r, scale, false)
			places, _ := r.FloatPrec()
			valid = valid && places <= scale
		}
		if ok != valid || ok && written(got) != want {
			t.Fatalf("%q gives %q %v, want %q %v", text, written(got), ok, want, valid)
		}
	})
}

func TestKeysOrderAsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		to := rapid.SampledFrom([]Type{Integer.Type(), Float.Type(), DecimalType(20), Decimal.Type()}).Draw(t, "type")
		number := rapid.StringMatching(`-?[019]{1,5}`)
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a + ".0")
		y, _ := new(big.Rat).SetString(b + ".0")
		v, _ := convert(Conversion{To: to}, texts(a, b))
		var o Order
		if o.Compare(v, 0, v, 1) != x.Cmp(y) || bytes.Compare(o.AppendKey(nil, v, 0), o.AppendKey(nil, v, 1)) != x.Cmp(y) || x.Cmp(y) == 0 && !v.Wide && v.Values[0] != v.Values[1] {
			t.Fatal("out of order")
		}
	})
	var o Order
	v := texts("", "\x00", "apple", "Apple", "apples", "Émile", "Zoe")
	for i := range v.Len() - 1 {
		if o.Compare(v, i, v, i+1) >= 0 || bytes.Compare(o.AppendKey(nil, v, i), o.AppendKey(nil, v, i+1)) >= 0 {
			t.Errorf("%q is not before %q", v.String(i), v.String(i+1))
		}
	}
}

func TestDatesAgainstTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`\d{3}[1-9]-[01]\d[-.][0-3][\d:]`).Draw(t, "date")
		want, err := time.Parse(time.DateOnly, text)
		if got, ok := convert(Conversion{To: Date.Type()}, texts(text)); ok != (err == nil) || ok && (got.Values[0]*86400 != want.Unix() || written(got) != text) {
			t.Fatalf("%s gives %s %v", text, written(got), ok)
		}
		micros := rapid.Int64Range(FirstDay*Day, (LastDay+1)*Day-1).Draw(t, "moment")
		for pattern, layout := range map[string]string{"": "2006-01-02 15:04:05.999999", "EEE d MMMM yyyy h:mm:ss.SSSSSS a": "Mon 2 January 2006 3:04:05.000000 PM", "yyyyMMddHHmmssSSSSSS": ""} {
			moment := time.UnixMicro(micros).UTC()
			text := moment.Format(layout)
			if layout == "" {
				text = strings.ReplaceAll(moment.Format("20060102150405.000000"), ".", "")
			}
			spelling, _ := NewSpelling(DateTime, pattern)
			got, ok := convert(Conversion{To: DateTime.Type(), Spelling: spelling}, texts(text))
			if !ok || got.Values[0] != micros || string(spelling.Append(nil, got, 0)) != text {
				t.Fatalf("%s does not come back through %q", text, pattern)
			}
		}
	})
}

func TestReading(t *testing.T) {
	for _, test := range []struct {
		to                 Type
		format, text, want string // no want is a fault
	}{
		{Integer.Type(), "", "2.75", ""},
		{Integer.Type(), "", "1.000", ""},
		{Integer.Type(), "", " -9223372036854775808 ", "-9223372036854775808"},
		{Integer.Type(), "", "9223372036854775808", ""},
		{Float.Type(), "", "NaN", ""},
		{Float.Type(), "", "1E999", ""},
		{Float.Type(), "", "1E-999", ""},
		{Float.Type(), "", "0.0E5", "0"},
		{DecimalType(2), "#.##0,00", "1.234,5", "1234.50"},
		{DecimalType(2), "#.##0,00", "12.5", ""},
		{DecimalType(2), "$#,##0.00", "($1,234.50)", "-1234.50"},
		{DecimalType(2), "#,##0.00", "0,123", ""},
		{Decimal.Type(), "0.0%", "12.5%", "0.125"},
		{Date.Type(), "dd/mm/yy", "5/3/30", "1930-03-05"},
		{Date.Type(), "", "2024-01-31 08:00", ""},
		{Instant.Type(), "", "2024-01-01T00:30:00+01:00", "2023-12-31T23:30:00Z"},
		{Time.Type(), "", "24:00", ""},
		{Binary.Type(), "", "0aFF", "0aff"},
	} {
		spelling, err := NewSpelling(test.to.Kind, test.format)
		if got, ok := convert(Conversion{To: test.to, Spelling: spelling}, texts(test.text)); err != nil || ok != (test.want != "") || written(got) != test.want {
			t.Errorf("%+v gives %q, %v", test, written(got), err)
		}
	}
}

func BenchmarkReadAndWrite(b *testing.B) {
	for to, value := range map[Type]string{Integer.Type(): "123456 ", DecimalType(2): "120.50 ", Date.Type(): "2024-01-31 "} {
		b.Run(to.String(), func(b *testing.B) {
			from, a := texts(strings.Fields(strings.Repeat(value, 4096))...), new(Arena)
			for b.Loop() {
				a.Release(Level{})
				Spelling{}.Write(a, Conversion{To: to}.Apply(a, from, nil))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*from.Len()), "ns/row")
		})
	}
}
