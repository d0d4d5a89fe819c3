package meaning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/viterin/vek/vek32"
)

// maxTokens is the longest text that the default model was trained on.
const maxTokens = 128

// An encoder turns a text into a vector, with a BERT network. It takes one text at a time,
// without padding, so a vector never depends on other texts. It is safe for concurrent use.
type encoder struct {
	config
	tokenizer *tokenizer
	// words stays in the file: it is four fifths of the default model, and a text needs a few of its rows.
	words               io.ReaderAt
	positions, segments []float32
	norm                affine
	layers              []layer
	io.Closer
}

type layer struct {
	query, key, value, mixed, mixedNorm, widened, narrowed, narrowedNorm affine
}

// An affine is the weights and biases of a dense layer, or of a normalisation.
type affine struct{ weight, bias []float32 }

func openEncoder(m Model) (*encoder, error) {
	if !m.Present() {
		return nil, &MissingError{m}
	}
	c, err := readConfig(m.Folder())
	if err != nil {
		return nil, err
	}
	t, err := readTokenizer(m.Folder())
	if err != nil {
		return nil, err
	}
	w, err := openWeights(filepath.Join(m.Folder(), weightsFile))
	if err != nil {
		return nil, err
	}
	load := func(name string, shape ...int) affine {
		return affine{w.load(name+".weight", shape...), w.load(name+".bias", shape[0])}
	}
	e := &encoder{
		config: c, tokenizer: t, Closer: w.file,
		words:     w.find("embeddings.word_embeddings.weight", c.Words, c.Width),
		positions: w.load("embeddings.position_embeddings.weight", c.Positions, c.Width),
		segments:  w.load("embeddings.token_type_embeddings.weight", c.Segments, c.Width),
		norm:      load("embeddings.LayerNorm", c.Width),
	}
	for i := 0; i < c.Layers && w.err == nil; i++ {
		in := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, layer{
			query:        load(in+"attention.self.query", c.Width, c.Width),
			key:          load(in+"attention.self.key", c.Width, c.Width),
			value:        load(in+"attention.self.value", c.Width, c.Width),
			mixed:        load(in+"attention.output.dense", c.Width, c.Width),
			mixedNorm:    load(in+"attention.output.LayerNorm", c.Width),
			widened:      load(in+"intermediate.dense", c.Inner, c.Width),
			narrowed:     load(in+"output.dense", c.Width, c.Inner),
			narrowedNorm: load(in+"output.LayerNorm", c.Width),
		})
	}
	if w.err != nil {
		return nil, errors.Join(w.err, e.Close())
	}
	return e, nil
}

// embed returns a text's vector, of length 1. It has none for a text that is TooLong or
// Illegible: texts that differ only in what the model does not see would get the same one.
func (e *encoder) embed(ctx context.Context, text string) (vector []float32, whyNot Outcome, err error) {
	tokens, known := e.tokenizer.tokens(text)
	if !known {
		return nil, Illegible, nil
	} else if len(tokens) > min(maxTokens, e.Positions) {
		return nil, TooLong, nil
	}
	vector, err = e.forward(ctx, tokens)
	return vector, Unmatched, err
}

func (e *encoder) forward(ctx context.Context, tokens []int) ([]float32, error) {
	rows := func(width int) []float32 { return make([]float32, len(tokens)*width) }
	x, query, key, value, attended, inner := rows(e.Width), rows(e.Width), rows(e.Width), rows(e.Width), rows(e.Width), rows(e.Inner)
	for i, token := range tokens {
		row := x[i*e.Width:][:e.Width]
		if err := readFloats(e.words, token*e.Width, row); err != nil {
			return nil, err
		}
		vek32.Add_Inplace(row, e.segments[:e.Width])
	}
	e.addAndNormalise(x, e.positions[:len(x)], e.norm)
	for _, l := range e.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l.query.apply(query, x)
		l.key.apply(key, x)
		l.value.apply(value, x)
		e.attend(attended, query, key, value)
		l.mixed.apply(value, attended)
		e.addAndNormalise(x, value, l.mixedNorm)
		l.widened.apply(inner, x)
		for i, v := range inner {
			inner[i] = v / 2 * float32(1+math.Erf(float64(v)/math.Sqrt2))
		}
		l.narrowed.apply(value, inner)
		e.addAndNormalise(x, value, l.narrowedNorm)
	}
	sum := make([]float32, e.Width)
	for row := range slices.Chunk(x, e.Width) {
		vek32.Add_Inplace(sum, row)
	}
	return vek32.DivNumber(sum, vek32.Norm(sum)), nil
}

// apply runs a dense layer on each row of in. A row of weights serves all tokens while it is in cache.
func (a affine) apply(out, in []float32) {
	outputs, inputs := len(a.bias), len(a.weight)/len(a.bias)
	for o, bias := range a.bias {
		weights := a.weight[o*inputs:][:inputs]
		for from, to := 0, o; from < len(in); from, to = from+inputs, to+outputs {
			out[to] = vek32.Dot(weights, in[from:][:inputs]) + bias
		}
	}
}

// attend gives each token, for each head, the mean of all values, weighted by how well their keys fit its query.
func (e *encoder) attend(out, query, key, value []float32) {
	size := e.Width / e.Heads
	shares, scale := make([]float32, len(out)/e.Width), float32(1/math.Sqrt(float64(size)))
	clear(out)
	for at := 0; at < len(out); at += size {
		head, mean := at%e.Width, out[at:][:size]
		for t := range shares {
			shares[t] = vek32.Dot(query[at:][:size], key[t*e.Width+head:][:size]) * scale
		}
		highest, total := slices.Max(shares), float32(0)
		for t, fit := range shares {
			shares[t] = float32(math.Exp(float64(fit - highest)))
			total += shares[t]
		}
		for t, share := range shares {
			share /= total
			for i, v := range value[t*e.Width+head:][:size] {
				mean[i] += share * v
			}
		}
	}
}

// addAndNormalise adds y to x, and then gives each row a mean of 0 and a variance of 1, before norm scales it.
func (e *encoder) addAndNormalise(x, y []float32, norm affine) {
	vek32.Add_Inplace(x, y)
	for row := range slices.Chunk(x, e.Width) {
		vek32.SubNumber_Inplace(row, vek32.Mean(row))
		vek32.DivNumber_Inplace(row, float32(math.Sqrt(float64(vek32.Dot(row, row)/float32(e.Width)+e.Epsilon))))
		vek32.Mul_Inplace(row, norm.weight)
		vek32.Add_Inplace(row, norm.bias)
	}
}
