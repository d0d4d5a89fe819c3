package meaning_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"testing"
	"time"

	"sluice/dataflow/meaning"
	"sluice/dataflow/meaning/meaningtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ask(t *testing.T, m *meaning.Matcher, values ...string) []meaning.Match {
	t.Helper()
	matches, err := m.Match(t.Context(), len(values), func(i int) []byte { return []byte(values[i]) })
	must(t, err)
	return matches
}

func matchAll(t *testing.T, model meaning.Model, reference, values []string) []meaning.Match {
	t.Helper()
	m := meaning.NewMatcher(model, model.Rule, reference)
	defer m.Close()
	return ask(t, m, values...)
}

func TestTheRuleAtItsBorders(t *testing.T) {
	rule := meaning.Rule{Threshold: 900, Margin: 30}
	for scores, want := range map[[2]meaning.Score]meaning.Outcome{
		{900, 870}: meaning.Matched, {900, 871}: meaning.Tied, {899, 0}: meaning.Unmatched, {899, 899}: meaning.Unmatched,
	} {
		match := meaning.Match{Closest: meaning.Candidate{Score: scores[0]}, RunnerUp: meaning.Candidate{Index: 1, Score: scores[1]}}
		if got := rule.Decide(match).Outcome; got != want {
			t.Errorf("%v gives %d, want %d", scores, got, want)
		}
	}
}

func TestOnlyAValueThatNeedsTheModelMissesIt(t *testing.T) {
	model := mirror(t, func(http.ResponseWriter, *http.Request) { t.Error("something was downloaded unasked") })
	m := meaning.NewMatcher(model, meaning.Rule{Threshold: 900}, []string{"Germany"})
	if got := ask(t, m, " GERMANY", "", "12"); got[0].Outcome != meaning.Matched || got[1] != meaning.NoMatch || got[2] != meaning.NoMatch {
		t.Errorf("got %v", got)
	}
	var missing *meaning.MissingError
	if _, err := m.Match(t.Context(), 1, func(int) []byte { return []byte("Deutschland") }); !errors.As(err, &missing) {
		t.Errorf("got %v", err)
	}
}

func TestAnswersDependOnNoOtherValues(t *testing.T) {
	model, countries := meaningtest.Model(t, ""), readTopics(t, "tuning.csv")[0]
	reference, values := countries.reference[:8], slices.Concat(countries.values[:20], []string{"DEUTSCHLAND", "Deutschland", "usa"})
	together := matchAll(t, model, reference, values)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := meaning.NewMatcher(model, model.Rule, reference)
	defer alone.Close()
	alone.Forget()
	for i, value := range slices.Backward(values) {
		if got := ask(t, alone, value)[0]; got != together[i] {
			t.Errorf("%q gives %v alone, but %v among others", value, got, together[i])
		}
	}
}

func TestAValueIsEmbeddedOnce(t *testing.T) {
	model := meaningtest.Model(t, "all-MiniLM-L6-v2")
	m := meaning.NewMatcher(model, model.Rule, []string{"Germany", "France"})
	first := ask(t, m, "French Republic")[0]
	must(t, m.Close()) // so that nothing more can be embedded
	if again := ask(t, m, "French Republic", "FRENCH  republic"); again[0] != first || again[1] != first || first.Closest.Index != 1 {
		t.Errorf("got %v, and then %v", first, again)
	}
}

func TestMatchingCanBeStopped(t *testing.T) {
	model := meaningtest.Model(t, "all-MiniLM-L6-v2")
	m := meaning.NewMatcher(model, model.Rule, []string{"Germany"})
	defer m.Close()
	ctx, stop := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer stop()
	if _, err := m.Match(ctx, 100_000, func(i int) []byte { return fmt.Append(nil, "Store ", i) }); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
