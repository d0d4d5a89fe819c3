//go:build unix

package job_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/published"
)

// checkOf writes flows, each given as its objects, and checks the one named 0.
func checkOf(t *testing.T, options job.Options, flows ...string) (*job.Job, string) {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	for i, objects := range flows {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".flow")), []byte("sluice: 1\nobjects: ["+objects+"]\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	flow, options, err := job.Open(filepath.Join(folder, "0.flow"), published.Draft, options)
	if err != nil {
		t.Fatal(err)
	}
	return job.Check(t.Context(), flow, options), folder
}

func TestAChildAsksForTrustThroughItsWorkflow(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		j, folder := checkOf(t, job.Options{Trusts: func(string) bool { return trusted }},
			"{name: Step, kind: run-flow, path: 1.flow, tolerate_failure: true}", `{name: Touch, kind: system-execute, command: touch "a b"}`)
		act := `run the command touch "a b" in ` + folder
		if asks := slices.ContainsFunc(j.Problems, func(p job.Problem) bool { return p.Asks == act }); asks == trusted || !slices.Equal(j.Acts(), []string{act}) {
			t.Errorf("trusted %t: it wants to %q, with the problems %v", trusted, j.Acts(), j.Problems)
		}
		_, err := j.Run(t.Context(), job.RunOptions{})
		if _, missing := os.Stat(filepath.Join(folder, "a b")); (err == nil) != trusted || (missing == nil) != trusted {
			t.Errorf("trusted %t: %v, %v", trusted, err, missing)
		}
	}
}

func TestATraceRunsNoStep(t *testing.T) {
	const touch = "{name: Touch, kind: system-execute, command: touch made}"
	j, folder := checkOf(t, job.Options{}, touch+", {name: Step, kind: run-flow, from: Touch, path: 1.flow}", touch)
	if _, err := j.TraceBack(t.Context(), dataflow.Port{Object: "Step", Output: "success"}, 0); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(folder, "made")); err == nil {
		t.Error("the command ran")
	}
}

func TestStepsTakeTurnsOverManyBlocks(t *testing.T) {
	const note = "{name: Note, kind: system-execute, script: printf %s >> order}"
	j, folder := checkOf(t, job.Options{Threads: 4, BlockSize: 64},
		"{name: Rows, kind: data-generator, records: 6, fields: [{name: n}]}, {name: A, kind: run-flow, from: Rows, path: 1.flow}, {name: B, kind: run-flow, from: A/success, path: 2.flow}",
		fmt.Sprintf(note, "a"), fmt.Sprintf(note, "b"))
	report, err := j.Run(t.Context(), job.RunOptions{})
	if order, _ := os.ReadFile(filepath.Join(folder, "order")); err != nil || string(order) != "aaaaaabbbbbb" || len(report.Effects) != 12 {
		t.Errorf("they ran as %s, and told of %q: %v", order, report.Effects, err)
	}
}

func TestWorkflowsThatNestOrMultiplyTooFar(t *testing.T) {
	for _, c := range []struct{ depth, each int }{{60, 1}, {30, 2}} {
		flows := make([]string, c.depth+1)
		for i := range c.depth {
			for n := range c.each {
				flows[i] += fmt.Sprintf("{name: S%d, kind: run-flow, path: %d.flow},", n, i+1)
			}
		}
		if j, _ := checkOf(t, job.Options{}, flows...); !strings.Contains(fmt.Sprint(j.Err()), "more than 50 deep, or come to more than") {
			t.Errorf("%v: %.300v", c, j.Err())
		}
	}
}
