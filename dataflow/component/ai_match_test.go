package component_test

import (
	"testing"

	"sluice/dataflow/component"
)

func TestTheCheckNamesAMissingModel(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	const name = "all-MiniLM-L6-v2"
	example := component.Find("ai-match").Example
	example.Settings += "\nmodel: " + name
	problems := jobOf(t, t.TempDir(), "ai-match", example).Problems
	if len(problems) != 1 || problems[0].Model != name || problems[0].Level != component.Notice {
		t.Errorf("the problems are %v", problems)
	}
}
