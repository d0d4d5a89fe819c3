//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"sluice/assets/examples"
)

// TestTheWorkflowsPage writes the flows of docs/workflows.md, and runs each of its Sluice commands in turn.
func TestTheWorkflowsPage(t *testing.T) {
	page, err := os.ReadFile("../../docs/workflows.md")
	if err != nil {
		t.Fatal(err)
	}
	gallery := t.TempDir()
	if _, err := examples.Write(gallery); err != nil {
		t.Fatal(err)
	}
	folder, commands := filepath.Join(gallery, "published-workflow"), 0
	for _, block := range regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllSubmatch(page, -1) {
		if name := regexp.MustCompile(`^# (\w+\.flow)\n`).FindSubmatch(block[1]); name != nil {
			if err := os.WriteFile(filepath.Join(folder, string(name[1])), block[1], 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, line := range regexp.MustCompile(`\bsluice [a-z]+ [^'>\n]+`).FindAll(block[1], -1) {
			cmd := exec.CommandContext(t.Context(), "sh", "-c", string(line))
			cmd.Dir, cmd.Env = folder, append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir(), "MONTH=2024-05")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", line, err, output)
			}
			commands++
		}
	}
	if packed, _ := filepath.Glob(filepath.Join(folder, "totals-2024-0[345].csv.gz")); commands < 11 || len(packed) != 3 {
		t.Errorf("%d commands made %q", commands, packed)
	}
}
