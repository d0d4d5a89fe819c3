package history_test

import (
	"testing"
	"time"

	"sluice/dataflow/history"
	"sluice/dataflow/job"
)

func TestTheLastRunsAreKept(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	add := func(flow string, n int64, status job.Status) (history.Run, bool) {
		return history.Add(flow, &job.Report{Status: status, Started: time.Unix(n, 0), Phases: []job.Phase{{}}, Ports: []job.Count{{Object: "In", Records: n}}})
	}
	for n := range int64(120) {
		add("a.flow", n, job.Succeeded)
	}
	if _, compared := add("a.flow", 120, job.Failed); compared {
		t.Error("the counts of a failed run are compared")
	}
	if last, _ := add("a.flow", 121, job.Succeeded); last.Counts[0].Records != 119 {
		t.Errorf("it is compared with %+v, and not with the last success", last)
	}
	if runs := history.List("a.flow"); len(runs) != 100 || runs[0].Counts[0].Records != 121 || runs[99].Counts[0].Records != 22 {
		t.Errorf("%d runs are kept", len(runs))
	}
	if runs := history.List("b.flow"); runs != nil {
		t.Errorf("another flow has the runs %v", runs)
	}
}

func TestWhatStandsOut(t *testing.T) {
	for change, want := range map[history.Change]bool{
		{Was: 100, Now: 50}: true, {Was: 100, Now: 76}: false, {Was: 75, Now: 100}: true, {Now: 1}: true, {}: false, {Now: 9, New: true}: false,
	} {
		if change.StandsOut() != want {
			t.Errorf("%d after %d: want %t", change.Now, change.Was, want)
		}
	}
}
