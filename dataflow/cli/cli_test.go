package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sluice/dataflow/cli"
	"sluice/dataflow/connect/servertest"
)

// programs are on the tests' path.
var programs = map[string]func(){"sluice": func() { os.Exit(cli.Main(withEngine(os.Args[1:]), nil)) }}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

func TestAcceptance(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/accept", Setup: func(env *testscript.Env) error {
		env.Setenv("XDG_CONFIG_HOME", t.TempDir())
		return nil
	}})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// TestServerScripts runs each folder of testdata/servers against the server of its name, whose address is in $SERVER.
func TestServerScripts(t *testing.T) {
	folders, _ := filepath.Glob("testdata/servers/*")
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			runScripts(t, folder, "SERVER="+servertest.Address(t, strings.ToUpper(filepath.Base(folder))))
		})
	}
}

func runScripts(t *testing.T, folder string, variables ...string) {
	python := os.Getenv("SLUICE_PYTHON")
	testscript.Run(t, testscript.Params{Dir: folder, Setup: func(env *testscript.Env) error {
		env.Vars = slices.Concat(env.Vars, variables, slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "SLUICE_TEST_") }))
		env.Setenv("PYTHON", python)
		env.Setenv("XDG_CONFIG_HOME", t.TempDir())
		return nil
	}, Condition: func(name string) (bool, error) {
		return name == "python" && python != "", nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status}})
}

// status N COMMAND... runs a command that must end with that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, exit := 0, new(exec.ExitError)
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
