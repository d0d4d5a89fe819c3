package meaning

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// config is the shape of a model, from the files that sentence-transformers saves.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Position   string  `json:"position_embedding_type"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Positions  int     `json:"max_position_embeddings"`
	Words      int     `json:"vocab_size"`
	Segments   int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`

	Pooling     string `json:"pooling_mode"`
	MeanPooling bool   `json:"pooling_mode_mean_tokens"`
}

type module struct{ Type string }

func readConfig(folder string) (config, error) {
	c := config{Position: "absolute"}
	var modules []module
	if err := errors.Join(readJSON(folder, configFile, &c), readJSON(folder, poolingFile, &c), readJSON(folder, modulesFile, &modules)); err != nil {
		return c, err
	}
	further := slices.IndexFunc(modules, func(m module) bool {
		return !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, m.Type[strings.LastIndex(m.Type, ".")+1:])
	})
	var found string
	switch {
	case c.Type != "bert":
		found = fmt.Sprintf("is of the type %q", c.Type)
	case c.Activation != "gelu" || c.Position != "absolute":
		found = fmt.Sprintf("has the activation %q and %s positions", c.Activation, c.Position)
	case !c.MeanPooling && c.Pooling != "mean":
		found = "pools in another way"
	case further >= 0:
		found = "has a further step, " + modules[further].Type
	case min(c.Width, c.Inner, c.Heads, c.Layers, c.Positions, c.Words, c.Segments) < 1 || c.Width%c.Heads != 0:
		found = "has impossible sizes in " + configFile
	default:
		return c, nil
	}
	return c, fmt.Errorf("the model in %s %s; Sluice runs plain BERT models with mean pooling, such as all-MiniLM-L12-v2", folder, found)
}

func readJSON(folder, name string, into any) error {
	path := filepath.Join(folder, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
