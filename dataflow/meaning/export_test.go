package meaning

import (
	"context"
	"crypto/sha256"
	"fmt"
)

type Encoder = encoder

var (
	NoMatch     = noMatch
	OpenEncoder = openEncoder
)

func (m *Match) Consider(c Candidate) { m.consider(c) }

func (r Rule) Decide(m Match) Match { return r.decide(m) }

func (e *encoder) Tokens(text string) ([]int, bool) { return e.tokenizer.tokens(text) }

func (e *encoder) Embed(ctx context.Context, text string) ([]float32, error) {
	vector, _, err := e.embed(ctx, text)
	return vector, err
}

// Forget leaves the matcher no room to remember answers.
func (m *Matcher) Forget() { m.room = 0 }

// OneFile is a model to download that has only weights.
func OneFile(content string) Model {
	return Model{Name: "tiny", revision: "r1", files: []file{{weightsFile, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}}
}
