//go:build unix

package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"sluice/assets/examples"
	"sluice/dataflow"
	"sluice/dataflow/cli"
	"sluice/dataflow/reference"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	codeSpan    = regexp.MustCompile("`([^`\n]+)`")
	commandLine = regexp.MustCompile(`(?m)(?:^|bin/|')(sluice [^'>#\n]+)`) // also in a schedule
)

// A page is one of the manual, by its path from the project's root.
type page string

func pages(t *testing.T) []page {
	paths, _ := filepath.Glob("../../docs/*.md")
	if len(paths) == 0 {
		t.Fatal("there are no pages")
	}
	all := []page{"README.md", "CONTRIBUTING.md"}
	for _, path := range paths {
		all = append(all, page("docs/"+filepath.Base(path)))
	}
	return all
}

// read returns a page's blocks of code, each as its whole, language and text, and the rest of the page.
func (p page) read(t *testing.T) (blocks [][]string, prose string) {
	text, err := os.ReadFile("../../" + string(p))
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.FindAllStringSubmatch(string(text), -1), codeBlock.ReplaceAllString(string(text), "")
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestDocsLinksResolve(t *testing.T) {
	link, heading, mark := regexp.MustCompile(`\]\(([^)]+)\)`), regexp.MustCompile(`(?m)^#+ (.+)`), regexp.MustCompile(`[^\pL\d _-]`)
	for _, p := range pages(t) {
		_, prose := p.read(t)
		for _, target := range captures(link, codeSpan.ReplaceAllString(prose, "")) {
			if strings.Contains(target, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(target, "#")
			to := p
			if file != "" {
				to = page(filepath.Join(filepath.Dir(string(p)), file))
			}
			if _, err := os.Stat("../../" + string(to)); err != nil {
				t.Errorf("%s: %v", p, err)
			} else if anchor != "" {
				_, text := to.read(t)
				if !slices.ContainsFunc(captures(heading, text), func(title string) bool {
					return strings.ReplaceAll(strings.ToLower(mark.ReplaceAllString(title, "")), " ", "-") == anchor
				}) {
					t.Errorf("%s: no heading is at %s", p, target)
				}
			}
		}
	}
}

// wholeFlow puts around a part of a flow what it lacks.
func wholeFlow(part string) string {
	has := func(key string) bool { return strings.Contains("\n"+part, "\n"+key) }
	switch {
	case has("sluice:"):
		return part
	case has("parameters:"):
		return "sluice: 1\n" + part
	case has("- "):
		return "sluice: 1\nobjects:\n" + part
	case !has("kind:"): // settings that every object has
		part = "kind: trash\n" + part
	}
	return "sluice: 1\nobjects:\n- name: It\n  " + strings.ReplaceAll(part, "\n", "\n  ")
}

// The schema knows every kind and setting, and needs neither the files nor the servers that a flow names.
func TestDocsFlowsLoad(t *testing.T) {
	text, err := reference.Schema()
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, compiler.AddResource("flow.json", document)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("flow.json")
	for _, p := range pages(t) {
		blocks, _ := p.read(t)
		for _, block := range blocks {
			if block[1] != "yaml" {
				continue
			}
			if strings.HasPrefix(block[2], "# connections.yaml") {
				listConnections(t, block[2])
				continue
			}
			flow := []byte(wholeFlow(block[2]))
			var value any
			_, err := dataflow.Parse(flow)
			err = errors.Join(err, yaml.Unmarshal(flow, &value))
			if err := errors.Join(err, schema.Validate(value)); err != nil {
				t.Errorf("%s: %v in\n%s", p, err, flow)
			}
		}
	}
}

func listConnections(t *testing.T, file string) {
	cmd := exec.CommandContext(t.Context(), "sluice", "connection", "list")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	if err := os.WriteFile(filepath.Join(cmd.Dir, "connections.yaml"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("://")) {
		t.Errorf("%v: %s for\n%s", err, output, file)
	}
}

// parseCommand checks a command line against the real commands and flags.
// Prose may leave out a command's arguments.
func parseCommand(line string, inProse bool) error {
	line = strings.NewReplacer("[", "", "]", "", " N ", " 1 ").Replace(line + " ")
	root := cli.Command()
	root.InitDefaultCompletionCmd()
	cmd, args, err := root.Find(regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(line, -1)[1:])
	if err := errors.Join(err, cmd.ParseFlags(args)); err != nil {
		return err
	}
	args = cmd.Flags().Args()
	if cmd.HasSubCommands() && len(args) > 0 && args[0] != strings.ToUpper(args[0]) {
		return fmt.Errorf("there is no command %s", args[0])
	}
	if inProse {
		return nil
	}
	return errors.Join(cmd.ValidateArgs(args), cmd.ValidateRequiredFlags())
}

func TestDocsCommandsParse(t *testing.T) {
	listed := map[string]bool{}
	for _, p := range pages(t) {
		blocks, prose := p.read(t)
		for _, span := range captures(codeSpan, prose) {
			if !strings.HasPrefix(span, "sluice ") || strings.HasSuffix(span, "…") {
				continue
			}
			if err := parseCommand(span, true); err != nil {
				t.Errorf("%s: %s: %v", p, span, err)
			}
			if p == "docs/command-line.md" {
				listed[strings.Fields(span)[1]] = true
			}
		}
		for _, block := range blocks {
			// An argument's opening quote would end the match.
			for _, line := range captures(commandLine, strings.ReplaceAll(block[2], " '", " ")) {
				if err := parseCommand(line, false); err != nil {
					t.Errorf("%s: %s: %v", p, line, err)
				}
			}
		}
	}
	for _, cmd := range cli.Command().Commands() {
		if !listed[cmd.Name()] {
			t.Errorf("docs/command-line.md lacks %s", cmd.Name())
		}
	}
}

// TestDocsCommandsRun follows the pages that need only the gallery. It saves each block that starts
// with a file's name, and runs the commands of the others in turn.
func TestDocsCommandsRun(t *testing.T) {
	fileName := regexp.MustCompile(`^# (\w+\.\w+)\n`)
	for _, c := range []struct {
		page          page
		example       string // the folder to work in, or none for an empty one
		before, after string // for the shell; $LAST is the output of the last command
	}{
		{page: "README.md", after: "grep -x QUEBEC,40136.74 gallery/regional-summary/regional_approved_totals.csv"},
		{
			page:   "docs/first-flow.md",
			before: "printf 'customer_id|amount|status\n1|2.50|APPROVED\n' > february.txt",
			after:  "grep -x QUEBEC,2.50 totals.csv && test -s february.json",
		},
		{page: "docs/flow-file.md", example: "constant-department", after: "grep -x 'Ada Quill,Marketing' marketing.csv"},
		{page: "docs/why.md", example: "regional-summary", after: `echo "$LAST" | grep written`},
		{page: "docs/workbooks.md", example: "regional-summary", after: "sluice peek report.xlsx --format csv 2>&1 | grep 'line 1002: .Total.* it is the sum'"},
		{page: "docs/workflows.md", example: "published-workflow", after: "ls totals-2024-03.csv.gz totals-2024-04.csv.gz totals-2024-05.csv.gz"},
	} {
		t.Run(filepath.Base(string(c.page)), func(t *testing.T) {
			t.Parallel()
			folder, settings, last := t.TempDir(), t.TempDir(), ""
			if c.example != "" {
				if _, err := examples.Write(folder); err != nil {
					t.Fatal(err)
				}
				folder = filepath.Join(folder, c.example)
			}
			run := func(line string) {
				cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
				cmd.Dir, cmd.Env = folder, append(os.Environ(), "XDG_CONFIG_HOME="+settings, "MONTH=2024-05", "LAST="+last)
				output, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", line, err, output)
				}
				last = string(output[max(0, len(output)-4096):]) // a variable's size is limited
			}
			run(c.before)
			blocks, _ := c.page.read(t)
			for _, block := range blocks {
				for _, name := range captures(fileName, block[2]) {
					if err := os.WriteFile(filepath.Join(folder, name), []byte(block[2]), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				for _, line := range captures(commandLine, block[2]) {
					run(line)
				}
			}
			run(c.after)
		})
	}
}
