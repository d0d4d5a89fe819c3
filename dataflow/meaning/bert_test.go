package meaning_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"

	"sluice/dataflow/meaning"
	"sluice/dataflow/meaning/meaningtest"
)

func open(t testing.TB, name string) *meaning.Encoder {
	t.Helper()
	e, err := meaning.OpenEncoder(meaningtest.Model(t, name))
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

// vectors.json has what Python's sentence-transformers 5.3.0 gives for each text:
// its tokens, the start of its vector, and its cosine with the first text.
func TestVectorsAreThoseOfSentenceTransformers(t *testing.T) {
	var recorded map[string][]struct {
		Text   string
		Tokens []int
		Start  []float32
		Cosine float32
	}
	data, err := os.ReadFile("testdata/vectors.json")
	must(t, err)
	must(t, json.Unmarshal(data, &recorded))
	unknownToken := map[string]int{"paraphrase-multilingual-MiniLM-L12-v2": 3, "all-MiniLM-L6-v2": 100}
	for _, model := range meaning.Models() {
		t.Run(model.Name, func(t *testing.T) {
			e := open(t, model.Name)
			first, err := e.Embed(t.Context(), recorded[model.Name][0].Text)
			must(t, err)
			for _, want := range recorded[model.Name] {
				vector, err := e.Embed(t.Context(), want.Text)
				must(t, err)
				if slices.Contains(want.Tokens, unknownToken[model.Name]) {
					if vector != nil {
						t.Errorf("%q has a vector, though the model lacks some of its characters", want.Text)
					}
					continue
				}
				if tokens, _ := e.Tokens(want.Text); !slices.Equal(tokens, want.Tokens) {
					t.Fatalf("%q has the tokens %v, want %v", want.Text, tokens, want.Tokens)
				}
				got := slices.Concat(vector[:4], []float32{vek32.Dot(vector, first)})
				if !slices.EqualFunc(got, append(want.Start, want.Cosine), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
					t.Errorf("%q gives %v, want %v and %v", want.Text, got, want.Start, want.Cosine)
				}
			}
		})
	}
}

func TestAFolderThatCannotBeRunSaysWhy(t *testing.T) {
	good := meaningtest.Model(t, "all-MiniLM-L6-v2").Folder()
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	for _, c := range []struct {
		file string
		edit func(string) string
		want string
	}{
		{"config.json", replace(`"bert"`, `"mpnet"`), `is of the type "mpnet"`},
		{"config.json", replace(`"gelu"`, `"relu"`), `has the activation "relu"`},
		{"config.json", replace(`"num_attention_heads": 12`, `"num_attention_heads": 0`), "impossible sizes"},
		{"config.json", replace(`"num_hidden_layers": 6`, `"num_hidden_layers": 2000000000`), "no tensor encoder.layer.6."},
		{"config.json", replace(`{`, ``), "config.json is damaged"},
		{"1_Pooling/config.json", replace(`mean_tokens": true`, `mean_tokens": false`), "pools in another way"},
		{"modules.json", replace(`models.Normalize`, `models.Dense`), "has a further step"},
		{"tokenizer.json", replace(`"type":"BertNormalizer"`, `"type":"NFC"`), "neither BERT's WordPiece"},
		{"model.safetensors", func(text string) string { return text[:len(text)/2] }, "not a whole safetensors file"},
		{"model.safetensors", func(string) string { return "version https://git-lfs.github.com/spec/v1\n" }, "not a whole safetensors file"},
	} {
		folder := t.TempDir()
		must(t, os.Mkdir(filepath.Join(folder, "1_Pooling"), 0o700))
		for _, name := range []string{"config.json", "1_Pooling/config.json", "modules.json", "tokenizer.json", "model.safetensors"} {
			if name != c.file {
				must(t, os.Symlink(filepath.Join(good, name), filepath.Join(folder, name)))
				continue
			}
			data, err := os.ReadFile(filepath.Join(good, name))
			must(t, err)
			must(t, os.WriteFile(filepath.Join(folder, name), []byte(c.edit(string(data))), 0o600))
		}
		model, err := meaning.InFolder(folder)
		if err == nil {
			_, err = meaning.OpenEncoder(model)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.file, err, c.want)
		}
	}
}

func BenchmarkEmbed(b *testing.B) {
	var texts []string
	for _, topic := range readTopics(b, "held-out.csv") {
		texts = append(texts, topic.values...)
	}
	for _, model := range meaning.Models() {
		b.Run(model.Name, func(b *testing.B) {
			e := open(b, model.Name)
			for b.Loop() {
				for _, text := range texts {
					_, err := e.Embed(b.Context(), text)
					must(b, err)
				}
			}
			b.ReportMetric(float64(b.N*len(texts))/b.Elapsed().Seconds(), "texts/s")
		})
	}
}
