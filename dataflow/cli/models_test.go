package cli_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sluice/dataflow/meaning/meaningtest"
)

// TestWithModels runs the cases that need the real models. $ENGLISH is the folder of the small one.
func TestWithModels(t *testing.T) {
	meaningtest.Model(t, "")
	english := meaningtest.Model(t, "all-MiniLM-L6-v2")
	testscript.Run(t, testscript.Params{Dir: "testdata/models", Setup: func(env *testscript.Env) error {
		env.Setenv("XDG_CONFIG_HOME", t.TempDir())
		env.Setenv("ENGLISH", english.Folder())
		for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
			env.Setenv(name, os.Getenv(name))
		}
		return nil
	}})
}
