package column

import (
	"math/big"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"
)

// FuzzValues reads a text as every type, in a format or plainly. All kernels must agree with the portable
// code, plain numbers with the standard library, and what is written must read back.
func FuzzValues(f *testing.F) {
	for _, seed := range [][2]string{
		{"-1234.50", ""}, {"0.1234567890123456", ""}, {"1.5E3", ""}, {"2024-02-29", ""}, {"2024-02-29T08:05:00.25+01:00", ""}, {"23:59", ""}, {"ff00", ""},
		{"(1.234,50 €)", "#.##0,00 €"}, {"12.5%", "0.0%"}, {"Thu Feb 29 2024 8:05 PM", "EEE MMM d yyyy h:mm a"}, {"29/02/24", "dd/MM/yy"}, {"ja", "ja/nein"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, format string) {
		defer func(had bool) { HasAVX2 = had }(HasAVX2)
		types, wide := []Type{DecimalType(0), DecimalType(2), DecimalType(20)}, HasAVX2
		for _, kind := range Kinds() {
			types = append(types, kind.Type())
		}
		for _, to := range types {
			spelling, err := NewSpelling(to.Kind, format)
			if err != nil || to.Kind == Text || !utf8.ValidString(text+" "+format) {
				continue
			}
			var told []string
			for _, HasAVX2 = range []bool{wide, false} {
				read, _ := convert(Conversion{To: to, Spelling: spelling}, texts(slices.Repeat([]string{text}, 40)...))
				plain := Spelling{}.Write(new(Arena), read)
				told = append(told, plain.String(0), plain.String(38), read.String(39))
				if back, _ := convert(Conversion{To: to}, plain); back.String(0) != told[0] {
					t.Fatalf("as %v it is %q, which reads back as %q", to, told[0], back.String(0))
				}
				spelling.Write(new(Arena), read)
			}
			if len(slices.Compact(told)) > 1 {
				t.Fatalf("as %v it is any of %q", to, told)
			}
			want, err := strconv.ParseFloat(text, 64)
			if format != "" || told[0] == "" || err != nil || !to.Kind.IsNumber() || len(text) > 200 {
				continue
			}
			if got, _ := strconv.ParseFloat(told[0], 64); got != want {
				t.Fatalf("as %v it is %s", to, told[0])
			} else if exact, ok := new(big.Rat).SetString(text); ok && to.Kind != Float {
				if got, _ := new(big.Rat).SetString(told[0]); got.Cmp(exact) != 0 {
					t.Fatalf("as %v it is %s", to, told[0])
				}
			}
		}
	})
}
