package trust_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/connect"
	"sluice/dataflow/staged"
	"sluice/dataflow/trust"
)

// settle gives the user a file of trust, and returns its path and that of a flow, which is FLOW in the text.
func settle(t *testing.T, text string) (file, flow string) {
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	folder, _ := connect.UserFolder()
	file, flow = filepath.Join(folder, "trust.json"), staged.Resolve(filepath.Join(t.TempDir(), "a.flow"))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "FLOW", strings.ReplaceAll(flow, `\`, `\\`))), 0o600); err != nil {
		t.Fatal(err)
	}
	return file, flow
}

func TestGrantsAreOfOneFileAndLast(t *testing.T) {
	_, flow := settle(t, `{"sluice": 1, "flows": {"FLOW": ["connect to a"]}}`)
	g := trust.Of(flow)
	g.Grant("run b", "run curl ftp://ana:secret@host")
	if err := g.Keep(flow); err != nil || !g.Trusts("run curl ftp://ana:secret@host") || g.Trusts("run") {
		t.Fatal(g.Acts(), err)
	}
	if kept, other := trust.Of(flow).Acts(), trust.Of(flow+"2").Acts(); !slices.Equal(kept, []string{"connect to a", "run b"}) || other != nil {
		t.Errorf("the flow has %q, and another %q", kept, other)
	}
	unread := trust.Of(flow)
	unread.Revoke()
	if err := unread.Keep(flow); err != nil || trust.Of(flow).Acts() != nil {
		t.Error(trust.Of(flow).Acts(), err)
	}
}

func TestAFileThatCannotBeReadGrantsNothingAndStays(t *testing.T) {
	for text, want := range map[string]string{`{"sluice": 2, "flows": {"FLOW": ["run a"]}}`: "needs a newer Sluice", `{"flows": {"FLOW": ["run a"]`: "cannot be read"} {
		file, flow := settle(t, text)
		before, _ := os.ReadFile(file)
		g := trust.Of(flow)
		g.Grant("run b")
		err := g.Keep(flow)
		if after, _ := os.ReadFile(file); g.Trusts("run a") || err == nil || !strings.Contains(err.Error(), want) || string(after) != string(before) {
			t.Errorf("%s: %q, %v", text, g.Acts(), err)
		}
	}
}
