package meaning_test

import (
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"sluice/dataflow/meaning"
	"sluice/dataflow/meaning/meaningtest"
)

var evaluate = flag.Bool("evaluate", false, "set each model's rule on one list, and measure it on the other")

// A topic is a reference, and values with the reference value that each means, if any. The labels are a model's.
type topic struct {
	name                     string
	reference, values, means []string
}

func readTopics(t testing.TB, name string) (topics []*topic) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	must(t, err)
	for _, row := range rows[1:] {
		if len(topics) == 0 || topics[len(topics)-1].name != row[0] {
			topics = append(topics, &topic{name: row[0]})
		}
		last, value, means := topics[len(topics)-1], row[2], row[3]
		if means != "" && !slices.Contains(last.reference, means) {
			last.reference = append(last.reference, means)
		}
		if value != "" {
			last.values, last.means = append(last.values, value), append(last.means, means)
		}
	}
	return topics
}

// A trial is one value with its two closest reference values.
type trial struct {
	meaning.Match
	value, closest, means string
}

type method func(reference, values []string) []meaning.Match

func (m method) try(topics ...*topic) (trials []trial) {
	for _, topic := range topics {
		for i, match := range m(topic.reference, topic.values) {
			trials = append(trials, trial{match, topic.values[i], topic.reference[max(match.Closest.Index, 0)], topic.means[i]})
		}
	}
	return trials
}

// byEdits scores 1 − edits / the longer length, ignoring letter case.
func byEdits(reference, values []string) (matches []meaning.Match) {
	for _, value := range values {
		match := meaning.NoMatch
		for i, other := range reference {
			edits := levenshtein.ComputeDistance(strings.ToLower(value), strings.ToLower(other))
			length := max(utf8.RuneCountInString(value), utf8.RuneCountInString(other))
			match.Consider(meaning.Candidate{Index: int32(i), Score: meaning.Score(1000 - 1000*edits/length)})
		}
		matches = append(matches, match)
	}
	return matches
}

type tally struct {
	right, matchable int
	wrong            []string
}

func count(trials []trial, rule meaning.Rule) (c tally) {
	for _, trial := range trials {
		if trial.means != "" {
			c.matchable++
		}
		if replaced := rule.Decide(trial.Match).Outcome == meaning.Matched; replaced && trial.closest == trial.means {
			c.right++
		} else if replaced {
			c.wrong = append(c.wrong, trial.value+" → "+trial.closest)
		}
	}
	return c
}

func (c tally) String() string {
	return fmt.Sprintf("precision %d/%d, recall %d/%d, wrong %q", c.right, c.right+len(c.wrong), c.right, c.matchable, c.wrong)
}

// tune finds the lowest threshold that replaces nothing wrongly, and then the widest margin that loses nothing, in steps of 0.01.
func tune(trials []trial) meaning.Rule {
	rule := meaning.Rule{}
	for len(count(trials, rule).wrong) > 0 {
		rule.Threshold += 10
	}
	for right := count(trials, rule).right; rule.Margin < meaning.Same && count(trials, meaning.Rule{Threshold: rule.Threshold, Margin: rule.Margin + 10}).right == right; {
		rule.Margin += 10
	}
	return rule
}

// TestEvaluation gives the figures in docs/ai-match.md.
func TestEvaluation(t *testing.T) {
	if !*evaluate {
		t.Skip("takes a while; run it with -evaluate -v")
	}
	tuning, heldOut := readTopics(t, "tuning.csv"), readTopics(t, "held-out.csv")
	measure := func(t *testing.T, m method) (meaning.Rule, tally) {
		tuned := m.try(tuning...)
		rule := tune(tuned)
		t.Logf("%+v on the tuning list: %v", rule, count(tuned, rule))
		var all []trial
		for _, topic := range heldOut {
			trials := m.try(topic)
			all = append(all, trials...)
			t.Logf("held out, %s: %v", topic.name, count(trials, rule))
		}
		t.Logf("held out: %v", count(all, rule))
		for _, threshold := range []meaning.Score{850, 800} {
			t.Logf("held out, from %d: %v", threshold, count(all, meaning.Rule{Threshold: threshold, Margin: rule.Margin}))
		}
		return rule, count(all, rule)
	}
	var edits tally
	t.Run("edit distance", func(t *testing.T) { _, edits = measure(t, byEdits) })
	for _, model := range meaning.Models() {
		t.Run(model.Name, func(t *testing.T) {
			meaningtest.Model(t, model.Name)
			rule, found := measure(t, func(reference, values []string) []meaning.Match { return matchAll(t, model, reference, values) })
			if rule != model.Rule || found.right <= edits.right {
				t.Errorf("the model has the rule %+v, and must find more than edit distance", model.Rule)
			}
		})
	}
}
