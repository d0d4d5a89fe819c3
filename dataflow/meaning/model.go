// Package meaning finds the text that is closest in meaning to another, with a
// sentence-embedding model that runs in this process.
package meaning

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
)

// A Model is one that Sluice can download, or a folder of the user's.
type Model struct {
	Name, About string
	// Rule was set on testdata/tuning.csv. It is zero for a model that Sluice does not know.
	Rule Rule

	revision string
	files    []file
	// chosen is the user's folder.
	chosen string
}

type file struct {
	path   string
	size   int64
	sha256 string
}

const (
	configFile    = "config.json"
	modulesFile   = "modules.json"
	poolingFile   = "1_Pooling/config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// Models lists those that can be downloaded, the default first.
func Models() []Model {
	pooling := file{poolingFile, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"}
	return []Model{{
		Name: "paraphrase-multilingual-MiniLM-L12-v2", About: "Many languages", Rule: Rule{Threshold: 910, Margin: 30},
		revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		files: []file{
			{configFile, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
			{modulesFile, 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"},
			pooling,
			{tokenizerFile, 9081518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
			{weightsFile, 470641600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
		},
	}, {
		Name: "all-MiniLM-L6-v2", About: "English only, and twice as fast", Rule: Rule{Threshold: 880, Margin: 110},
		revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		files: []file{
			{configFile, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
			{modulesFile, 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"},
			pooling,
			{tokenizerFile, 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
			{weightsFile, 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		},
	}}
}

// Find returns the model of that name among Models. No name is the default.
func Find(name string) (Model, bool) {
	for _, m := range Models() {
		if m.Name == name || name == "" {
			return m, true
		}
	}
	return Model{}, false
}

// InFolder returns the model in a folder, or says why Sluice cannot run it. It does not read the weights.
func InFolder(folder string) (Model, error) {
	for _, name := range []string{configFile, modulesFile, poolingFile, tokenizerFile, weightsFile} {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return Model{}, fmt.Errorf("%s has no file %s; choose the folder of a sentence-transformers model", folder, name)
		}
	}
	if _, err := readConfig(folder); err != nil {
		return Model{}, err
	}
	for _, m := range Models() {
		if m.chosen = folder; m.Present() && m.files[0].isIn(folder) {
			return m, nil
		}
	}
	return Model{Name: filepath.Base(folder), chosen: folder}, nil
}

// Folder is where the model's files are, or will be. It is empty for a user without a cache folder.
func (m Model) Folder() string {
	cache, err := os.UserCacheDir()
	if m.chosen != "" || err != nil {
		return m.chosen
	}
	return filepath.Join(cache, "sluice", "models", m.Name)
}

// Present reports whether the model is on this machine.
func (m Model) Present() bool {
	folder := m.Folder()
	return folder != "" && !slices.ContainsFunc(m.files, func(f file) bool {
		info, err := os.Stat(filepath.Join(folder, f.path))
		return err != nil || info.Size() != f.size
	})
}

// Size is the number of bytes to download.
func (m Model) Size() (size int64) {
	for _, f := range m.files {
		size += f.size
	}
	return size
}

// Version changes when the model's files do.
func (m Model) Version() string {
	info, err := os.Stat(filepath.Join(m.Folder(), weightsFile))
	if err != nil {
		return ""
	}
	return fmt.Sprint(m.Folder(), info.Size(), info.ModTime().UnixNano())
}

// A MissingError says that a model has yet to be downloaded.
type MissingError struct{ Model Model }

func (e *MissingError) Error() string {
	command := "sluice model download"
	if e.Model.Name != Models()[0].Name {
		command += " " + e.Model.Name
	}
	return fmt.Sprintf("the model %s is not on this machine; download its %s with %q, or set model_folder",
		e.Model.Name, humanize.Bytes(uint64(e.Model.Size())), command)
}
