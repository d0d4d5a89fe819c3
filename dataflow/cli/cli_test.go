package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sluice/dataflow/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sluice": func() { os.Exit(cli.Main(os.Args[1:], nil)) }})
}

func TestAcceptance(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/accept", Setup: func(env *testscript.Env) error {
		env.Setenv("XDG_CONFIG_HOME", t.TempDir())
		return nil
	}})
}

func TestScripts(t *testing.T) {
	python := os.Getenv("SLUICE_PYTHON")
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PYTHON", python)
		env.Setenv("XDG_CONFIG_HOME", t.TempDir())
		return nil
	}, Condition: func(name string) (bool, error) {
		return name == "python" && python != "", nil
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// status N COMMAND... runs a command that must end with that exit status.
		"status": func(ts *testscript.TestScript, _ bool, args []string) {
			got, exit := 0, new(exec.ExitError)
			if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
				got = exit.ExitCode()
			} else {
				ts.Check(err)
			}
			if strconv.Itoa(got) != args[0] {
				ts.Fatalf("exit status %d, want %s", got, args[0])
			}
		},
	}})
}
