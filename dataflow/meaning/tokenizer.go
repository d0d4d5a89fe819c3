package meaning

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A tokenizer splits a text into the pieces that a model knows, by WordPiece or by SentencePiece's
// unigram method. The Go library for tokenizer.json loses accented words, and writes a folder at start-up.
type tokenizer struct {
	ids map[string]int
	// scores has each piece's log probability, for the unigram method.
	scores []float64
	// words normalises a text and splits it, and pieces splits one word, or returns nil if it cannot.
	words       func(text string) []string
	pieces      func(word string) []int
	first, last int
}

func readTokenizer(folder string) (*tokenizer, error) {
	var saved struct {
		Normalizer struct {
			Type string
			bertNormalizer
		}
		Model struct {
			Type  string
			Vocab json.RawMessage
		}
	}
	if err := readJSON(folder, tokenizerFile, &saved); err != nil {
		return nil, err
	}
	t := &tokenizer{}
	var err error
	switch path := filepath.Join(folder, tokenizerFile); saved.Model.Type + " " + saved.Normalizer.Type {
	case "WordPiece BertNormalizer":
		err = json.Unmarshal(saved.Model.Vocab, &t.ids)
		t.words, t.pieces, t.first, t.last = saved.Normalizer.words, t.longestPieces, t.ids["[CLS]"], t.ids["[SEP]"]
	case "Unigram Precompiled":
		err = t.readScores(saved.Model.Vocab)
		t.words, t.pieces, t.first, t.last = sentencePieceWords, t.likeliestPieces, t.ids["<s>"], t.ids["</s>"]
	default:
		return nil, fmt.Errorf("%s is neither BERT's WordPiece nor SentencePiece's Unigram, which are the tokenizers that Sluice has", path)
	}
	if err != nil || t.first == t.last {
		return nil, fmt.Errorf("the vocabulary in %s is damaged", filepath.Join(folder, tokenizerFile))
	}
	return t, nil
}

func (t *tokenizer) readScores(vocabulary []byte) error {
	var pairs [][2]any // a piece and its score
	err := json.Unmarshal(vocabulary, &pairs)
	t.ids, t.scores = make(map[string]int, len(pairs)), make([]float64, len(pairs))
	for id, pair := range pairs {
		piece, _ := pair[0].(string)
		t.ids[piece] = id
		t.scores[id], _ = pair[1].(float64)
	}
	return err
}

// tokens returns a text's pieces between the model's two markers, and whether it has pieces for all of the text.
func (t *tokenizer) tokens(text string) ([]int, bool) {
	ids := []int{t.first}
	for _, word := range t.words(text) {
		pieces := t.pieces(word)
		if pieces == nil {
			return nil, false
		}
		ids = append(ids, pieces...)
	}
	return append(ids, t.last), true
}

type bertNormalizer struct {
	Lowercase    bool
	StripAccents *bool `json:"strip_accents"`
}

// words splits at spaces. Each punctuation mark and each Chinese character is a word of its own.
func (n bertNormalizer) words(text string) []string {
	strip := n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents
	if strip {
		text = norm.NFD.String(text)
	}
	var spaced strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			spaced.WriteByte(' ')
		case r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) || strip && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r) || r >= 0x3400 && unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case n.Lowercase:
			spaced.WriteRune(unicode.ToLower(r))
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}

// longestPieces takes the longest known piece again and again.
func (t *tokenizer) longestPieces(word string) (ids []int) {
	for prefix, end := "", len(word); word != ""; end-- {
		if end == 0 {
			return nil
		}
		if id, known := t.ids[prefix+word[:end]]; known {
			ids, word, prefix, end = append(ids, id), word[end:], "##", len(word)-end+1
		}
	}
	return ids
}

// sentencePieceWords follows the rule nmt_nfkc, and puts the sign for a space before each word.
func sentencePieceWords(text string) []string {
	words := strings.Fields(norm.NFKC.String(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\t\n\f\r\u200b\u200c\u200d\u200e\u200f\ufeff\ufffd▁", r):
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, text)))
	for i, word := range words {
		words[i] = "▁" + word
	}
	return words
}

// likeliestPieces finds the split with the highest sum of scores.
func (t *tokenizer) likeliestPieces(word string) (ids []int) {
	type step struct {
		score     float64
		start, id int
	}
	const longestPiece = 16 * 4 // bytes
	best := slices.Repeat([]step{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	for start := range word {
		for end := start + 1; end <= min(start+longestPiece, len(word)); end++ {
			if id, known := t.ids[word[start:end]]; known && best[start].score+t.scores[id] > best[end].score {
				best[end] = step{best[start].score + t.scores[id], start, id}
			}
		}
	}
	if math.IsInf(best[len(word)].score, -1) {
		return nil
	}
	for end := len(word); end > 0; end = best[end].start {
		ids = append(ids, best[end].id)
	}
	slices.Reverse(ids)
	return ids
}
