package regex

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func randomPattern(random *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "ab", "é", ".", "(?s:.)", `\d`, `\w`, `\s`, "[^a]", `\pL`, "(?i:É)", "(?i:ka)", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "", `[^\s\S]`}
	counts := []string{"", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0}", "{1,3}", "{0,2}?", "{2,}"}
	var pattern strings.Builder
	for range 1 + random.IntN(3) {
		atom := "(?:" + atoms[random.IntN(len(atoms))] + ")"
		if depth > 0 && random.IntN(3) == 0 {
			atom = "(" + randomPattern(random, depth-1) + []string{"", "|" + randomPattern(random, depth-1)}[random.IntN(2)] + ")"
		}
		pattern.WriteString(atom + counts[random.IntN(len(counts))])
	}
	return pattern.String()
}

func TestMatchesAreThoseOfPackageRegexp(t *testing.T) {
	random, own := rand.New(rand.NewPCG(1, 1)), 0
	const patterns = 20_000
	for range patterns {
		m, err := Compile(randomPattern(random, 2))
		if err != nil {
			t.Fatal(err)
		}
		if m.program != nil {
			own++
		}
		for range 10 {
			var text []byte
			for range random.IntN(9) {
				text = append(text, []string{"a", "a", "b", "é", "1", " ", "\n", "\u212A", "😀"}[random.IntN(9)]...)
			}
			most := []int{-1, 1}[random.IntN(2)]
			if got, want := m.Positions(text, most), slices.Concat(m.FindAllSubmatchIndex(text, most)...); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got %v, want %v", m, text, got, want)
			}
		}
	}
	if own < patterns/2 {
		t.Errorf("only %d patterns were matched by backtracking", own)
	}
}

func FuzzMatches(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		f.Add(randomPattern(random, 2), "ab é1\nKa")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		m, err := Compile(pattern)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		if got, want := m.Positions([]byte(text), -1), slices.Concat(m.FindAllSubmatchIndex([]byte(text), -1)...); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestPatternsThatBacktrackWithoutEnd(t *testing.T) {
	for _, pattern := range []string{`^(a+)+b|c`, `(a|aa)+b|c`, `a*a*a*a*a*b|c`} {
		m, _ := Compile(pattern)
		if got := m.Positions([]byte(strings.Repeat("a", 50_000)+"c"), -1); len(got) != m.Width() || got[0] != 50_000 {
			t.Errorf("%s found %v", pattern, got)
		}
	}
}

func BenchmarkPositions(b *testing.B) {
	text := []byte("Zoë  O'Neil, ref 469404")
	for _, pattern := range []string{`ref (\d+)`, `\s*\d+$`, `^\pL+\s+[A-Z]`} {
		m, _ := Compile(pattern)
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				m.Positions(text, -1)
			}
		})
		b.Run(pattern+" by regexp", func(b *testing.B) {
			for b.Loop() {
				m.FindAllSubmatchIndex(text, -1)
			}
		})
	}
}
