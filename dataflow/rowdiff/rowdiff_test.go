package rowdiff_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sluice/dataflow/rowdiff"
)

func TestCompare(t *testing.T) {
	for _, c := range [][3]string{
		{"\ufeffk,n\r|a,1\r|", "k,n|a,1|", ""},
		{"k,n|a,1|b,2|c,3|", "k,n|a,1|b,2.0|c,3|", "row 2: n is 2.0, expected 2 (k b)"},
		{`k,t|a,""|`, "k,t|a,|", `row 1: t is null, expected "" (k a)`},
		{"k|a|b|c|", "k|a|c|d|", "row 2: missing: b/row 3: not expected: d"},
		{"k|a|a|", "k|a|", "row 2: missing: a"},
		{"k|a|b|c|", "k|c|a|b|", "row 1: expected later: c"},
		{"k|a|", "k|a||", "row 2: not expected: "},
		{`k,t|a,"x,|y"|`, `k,t|b,"x,|y"|`, "row 1: k is b, expected a"},
		{"k,n|a,1|b,2|", "k,x,n|a,0,1|b,0,3|", "the fields are k,x,n, expected k,n/row 2: n is 3, expected 2 (k b)"},
	} {
		var got []string
		for _, d := range rowdiff.Compare(strings.ReplaceAll(c[0], "|", "\n"), strings.ReplaceAll(c[1], "|", "\n")).Differences {
			got = append(got, d.String())
		}
		if strings.Join(got, "/") != c[2] {
			t.Errorf("%q against %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestOnlyEqualTablesHaveNoDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := func() string {
		text := "k\n"
		for range random.IntN(6) {
			text += string(rune('a'+random.IntN(3))) + "\n"
		}
		return text
	}
	for range 20_000 {
		if x, y := table(), table(); (rowdiff.Compare(x, y).Count == 0) != (x == y) {
			t.Fatalf("%q against %q gives %v", y, x, rowdiff.Compare(x, y))
		}
	}
}
