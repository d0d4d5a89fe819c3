// Package history keeps what each run of a flow was given and what it counted,
// in the user's own folder of settings, and compares one run with another.
package history

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/staged"
)

// Most is how many runs of one flow are kept.
const Most = 100

const version = 1

// A stored run has the version of its format. One of a newer version is neither read nor removed.
type stored struct {
	Version int `json:"sluice"`
	Run
}

// A Run is what is kept of a report. It has no value of any record.
type Run struct {
	Started    time.Time         `json:"started"`
	Seconds    float64           `json:"seconds"`
	Status     job.Status        `json:"status"`
	Parameters map[string]string `json:"parameters"`
	Inputs     []job.File        `json:"inputs"`
	Counts     []Count           `json:"counts"`
	Errors     int64             `json:"errors"`
	Warnings   int64             `json:"warnings"`
	// Aftermath says what lasts of a run that did not succeed.
	Aftermath string `json:"aftermath,omitempty"`
}

// A Count is the records of one port.
type Count struct {
	Port    string `json:"port"`
	Records int64  `json:"records"`
}

// Of returns what is kept of a report.
func Of(r *job.Report) Run {
	run := Run{Started: r.Started, Seconds: r.Seconds, Status: r.Status, Parameters: r.Parameters, Inputs: r.Inputs, Errors: r.Errors, Warnings: r.Warnings}
	if r.Status != job.Succeeded {
		run.Aftermath = r.Aftermath()
	}
	for _, count := range r.Ports {
		run.Counts = append(run.Counts, Count{dataflow.Port{Object: count.Object, Output: count.Output}.String(), count.Records})
	}
	return run
}

// filesOf returns a flow's folder and its files, the newest first. Each run has its own, so that runs at once need no lock.
func filesOf(flow string) (folder string, paths []string) {
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", nil
	}
	sum := sha256.Sum256([]byte(staged.Resolve(flow)))
	folder = filepath.Join(settings, "sluice", "history", fmt.Sprintf("%x", sum[:12]))
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return folder, paths
}

func load(path string) (s stored, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}

func read(path string) (Run, bool) {
	s, err := load(path)
	return s.Run, err == nil && s.Version <= version
}

// List returns the runs of a flow's file, the newest first.
func List(flow string) (runs []Run) {
	_, paths := filesOf(flow)
	for _, path := range paths {
		if run, ok := read(path); ok {
			runs = append(runs, run)
		}
	}
	return runs
}

// Add keeps a run, unless it was a dry one or never started. If it succeeded, it returns the last earlier one that did.
// A run that cannot be kept, as for a user without a home, is no worse a run.
func Add(flow string, report *job.Report) (last Run, found bool) {
	folder, paths := filesOf(flow)
	if report.DryRun || len(report.Phases) == 0 || flow == "" || folder == "" || os.MkdirAll(folder, 0o700) != nil {
		return Run{}, false
	}
	data, _ := json.Marshal(stored{version, Of(report)})
	_ = os.WriteFile(filepath.Join(folder, fmt.Sprintf("%020d-%d.json", report.Started.UnixNano(), os.Getpid())), data, 0o600)
	for i, path := range paths {
		if i >= Most-1 {
			if old, _ := load(path); old.Version <= version {
				os.Remove(path)
			}
		} else if !found && report.Status == job.Succeeded {
			last, found = read(path)
			found = found && last.Status == job.Succeeded
		}
	}
	return last, found
}

// Before returns the last run that succeeded before one of a list.
func Before(runs []Run, i int) (Run, bool) {
	at := slices.IndexFunc(runs[i+1:], func(r Run) bool { return r.Status == job.Succeeded })
	if at < 0 {
		return Run{}, false
	}
	return runs[i+1+at], true
}

// A Change is one port's count beside that of an earlier run.
type Change struct {
	Port     string
	Was, Now int64
	// New says that the earlier run had no such port.
	New bool
}

// StandsOut reports whether the smaller count is at most three quarters of the larger.
func (c Change) StandsOut() bool {
	return !c.New && c.Was != c.Now && 4*min(c.Was, c.Now) <= 3*max(c.Was, c.Now)
}

// String is the change as a share, such as -50.0%.
func (c Change) String() string {
	switch {
	case c.New:
		return "new"
	case c.Was == c.Now:
		return "same"
	case c.Was == 0:
		return "was none"
	}
	return fmt.Sprintf("%+.1f%%", 100*float64(c.Now-c.Was)/float64(c.Was))
}

// Compare has a change for each port of the later run.
func Compare(earlier, later Run) []Change {
	before := map[string]int64{}
	for _, count := range earlier.Counts {
		before[count.Port] = count.Records
	}
	changes := make([]Change, len(later.Counts))
	for i, count := range later.Counts {
		was, known := before[count.Port]
		changes[i] = Change{count.Port, was, count.Records, !known}
	}
	return changes
}
