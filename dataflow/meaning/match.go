package meaning

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/viterin/vek/vek32"
	"golang.org/x/sync/errgroup"
)

const (
	// MaxReference is the most distinct values that a reference may have. Each takes a vector of 1.5 kB.
	MaxReference = 100_000
	// maxBytes spares the tokenizer texts that have no chance of fitting maxTokens.
	maxBytes = 4096
	// memoryBytes bounds the answers that a Matcher remembers, at about entryBytes besides each text.
	memoryBytes, entryBytes = 256 << 20, 100
)

// A Score is the cosine of two vectors in thousandths, so what a user sees is what decides.
type Score int32

// Same is the score of equal texts.
const Same Score = 1000

// A Rule says when a value is replaced: the closest reference value must score
// at least Threshold, and lead the runner-up by at least Margin.
type Rule struct{ Threshold, Margin Score }

// An Outcome says what becomes of a value.
type Outcome uint8

// The outcomes. Only Matched replaces the value.
const (
	Unmatched Outcome = iota
	Matched
	Tied
	TooLong
	// Illegible is a value with characters that the model lacks.
	Illegible
)

// A Candidate is a reference value, by its index. Where there is none, that is -1.
type Candidate struct {
	Index int32
	Score Score
}

// A Match is the answer for one value.
type Match struct {
	Outcome           Outcome
	Closest, RunnerUp Candidate
}

var noMatch = Match{Closest: Candidate{Index: -1}, RunnerUp: Candidate{Index: -1}}

// consider ranks a candidate. Of equal ones the earlier stays ahead.
func (m *Match) consider(c Candidate) {
	switch {
	case m.Closest.Index < 0 || c.Score > m.Closest.Score:
		m.Closest, m.RunnerUp = c, m.Closest
	case m.RunnerUp.Index < 0 || c.Score > m.RunnerUp.Score:
		m.RunnerUp = c
	}
}

func (r Rule) decide(m Match) Match {
	switch {
	case m.Closest.Index < 0 || m.Closest.Score < r.Threshold:
		m.Outcome = Unmatched
	case m.RunnerUp.Index >= 0 && m.Closest.Score-m.RunnerUp.Score < max(r.Margin, 1):
		m.Outcome = Tied
	default:
		m.Outcome = Matched
	}
	return m
}

// A Matcher matches values with one reference. It opens the model when the first value needs it.
// It is for one goroutine at a time, and spreads its own work over all cores.
type Matcher struct {
	model Model
	rule  Rule
	// plain has the reference's distinct plain forms, and entries what is known of each.
	plain   []string
	entries map[string]*entry
	// byCodes lists the entries that the model can read, once it is open.
	byCodes map[string][]*entry
	encoder *encoder
	// byValue and byPlain remember answers, while there is room.
	byValue, byPlain map[string]Match
	room             int
}

// An entry is the reference values that have one plain form.
type entry struct {
	indexes []int32
	vector  []float32
}

// NewMatcher takes a reference of distinct values.
func NewMatcher(model Model, rule Rule, reference []string) *Matcher {
	m := &Matcher{model: model, rule: rule, entries: map[string]*entry{}, byValue: map[string]Match{}, byPlain: map[string]Match{}, room: memoryBytes}
	for i, value := range reference {
		m.byValue[value] = Match{Matched, Candidate{int32(i), Same}, noMatch.RunnerUp}
		text := plain(value)
		if m.entries[text] == nil {
			m.entries[text], m.plain = &entry{}, append(m.plain, text)
		}
		m.entries[text].indexes = append(m.entries[text].indexes, int32(i))
	}
	return m
}

// Match answers for count values. Its error is a *MissingError if one needs a model that is not there.
func (m *Matcher) Match(ctx context.Context, count int, value func(i int) []byte) ([]Match, error) {
	matches := make([]Match, count)
	// A question is a plain form that needs the model, and the rows that wait for it.
	var questions []string
	waiting := map[string][]int{}
	for i := range matches {
		var known bool
		if matches[i], known = m.byValue[string(value(i))]; known {
			continue
		}
		text := plain(string(value(i)))
		if matches[i], known = m.withoutModel(text); known {
			m.remember(m.byValue, string(value(i)), matches[i])
		} else if waiting[text] = append(waiting[text], i); len(waiting[text]) == 1 {
			questions = append(questions, text)
		}
	}
	if len(questions) == 0 {
		return matches, nil
	}
	if err := m.open(ctx); err != nil {
		return nil, err
	}
	answers, err := inParallel(ctx, questions, m.byMeaning)
	if err != nil {
		return nil, err
	}
	for q, text := range questions {
		m.remember(m.byPlain, text, answers[q])
		for _, i := range waiting[text] {
			matches[i] = answers[q]
		}
	}
	return matches, nil
}

func (m *Matcher) remember(answers map[string]Match, text string, match Match) {
	if size := len(text) + entryBytes; size <= m.room {
		answers[text], m.room = match, m.room-size
	}
}

func (m *Matcher) withoutModel(text string) (Match, bool) {
	match := noMatch
	switch e := m.entries[text]; {
	case e != nil:
		e.offer(&match, Same)
		return m.rule.decide(match), true
	case len(m.entries) == 0 || !hasWords(text):
		return match, true
	case len(text) > maxBytes:
		match.Outcome = TooLong
		return match, true
	}
	match, known := m.byPlain[text]
	return match, known
}

func (e *entry) offer(to *Match, score Score) {
	for _, index := range e.indexes {
		to.consider(Candidate{index, score})
	}
}

// open loads the model, and embeds the reference.
func (m *Matcher) open(ctx context.Context) (err error) {
	if m.encoder == nil {
		m.encoder, err = openEncoder(m.model)
	}
	if err != nil || m.byCodes != nil {
		return err
	}
	texts := slices.DeleteFunc(slices.Clone(m.plain), func(text string) bool { return len(text) > maxBytes || !hasWords(text) })
	vectors, err := inParallel(ctx, texts, func(ctx context.Context, text string) ([]float32, error) {
		vector, _, err := m.encoder.embed(ctx, text)
		return vector, err
	})
	if err != nil {
		return err
	}
	m.byCodes = map[string][]*entry{}
	for i, text := range texts {
		if e, codes := m.entries[text], codesIn(text); vectors[i] != nil {
			e.vector, m.byCodes[codes] = vectors[i], append(m.byCodes[codes], e)
		}
	}
	return nil
}

func (m *Matcher) byMeaning(ctx context.Context, text string) (Match, error) {
	match := noMatch
	vector, why, err := m.encoder.embed(ctx, text)
	if vector == nil {
		match.Outcome = why
		return match, err
	}
	for _, e := range m.byCodes[codesIn(text)] {
		e.offer(&match, Score(math.Round(float64(vek32.Dot(vector, e.vector))*float64(Same))))
	}
	return m.rule.decide(match), nil
}

// Close frees the model.
func (m *Matcher) Close() error {
	if m.encoder == nil {
		return nil
	}
	return m.encoder.Close()
}

func inParallel[T any](ctx context.Context, texts []string, work func(context.Context, string) (T, error)) ([]T, error) {
	results := make([]T, len(texts))
	group, going := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(texts) && going.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = work(going, texts[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, ctx.Err()
}
