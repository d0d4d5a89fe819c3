package job

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
)

// A Status is how a run stands.
type Status string

// The statuses.
const (
	Waiting   Status = "not started" // of a phase
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// A Report says what a run or a preview has done. As JSON it is the file of --report.
type Report struct {
	Status     Status            `json:"status"`
	DryRun     bool              `json:"dry_run"`
	Error      string            `json:"error,omitempty"`
	Version    int               `json:"version,omitempty"` // the published one, if it is not a draft
	Parameters map[string]string `json:"parameters"`
	Inputs     []File            `json:"inputs"`
	Outputs    []File            `json:"outputs"`
	// Archived lists the sources' files that were moved.
	Archived []Move `json:"archived,omitempty"`
	// Effects tells of what took place at once and was not held back for a commit, such as a command.
	Effects []string `json:"effects,omitempty"`
	// Ports has the count of every output that was run, in the flow's order.
	Ports []Count `json:"ports"`
	// Accounts has one for each object that ran, once all records have gone through.
	Accounts []Account `json:"accounts"`
	Phases   []Phase   `json:"phases"`

	Errors         int64 `json:"errors"`
	Warnings       int64 `json:"warnings"`
	SkippedRecords int64 `json:"skipped_records"`
	BlankLines     int64 `json:"blank_lines"`
	// Spilled is the bytes that went to temporary files, for lack of memory.
	Spilled int64 `json:"spilled"`
	// Messages are the check's, and then the first engine.MaxMessages of the records.
	Messages []column.Message `json:"messages"`

	Started      time.Time `json:"started"`
	Finished     time.Time `json:"finished"`
	Seconds      float64   `json:"seconds"`
	CheckSeconds float64   `json:"check_seconds"`

	// Progress is the share of the sources that has been read, from 0 to 1.
	Progress float64 `json:"-"`
	// Complete says that all records went through, so the counts are totals.
	Complete bool `json:"-"`
}

// A File is a source's or a destination's, or else what it uses of an outside system.
type File struct {
	Object string `json:"object"`
	Path   string `json:"path"`
	// System is the address of that system. Path then names the part, in words.
	System  string `json:"system,omitempty"`
	Records int64  `json:"records"`
	Phase   int    `json:"phase"`
	// JoinedBy names the object that had the database join this input, so that none of its records came by themselves.
	JoinedBy string `json:"joined_by,omitempty"`
	// Size is that of an input's files on disk.
	Size int64 `json:"size,omitempty"`
	// Written says that an output is in place.
	Written *bool `json:"written,omitempty"`
	// InDoubt says that the system was lost while it committed, so it may be written after all.
	InDoubt bool `json:"in_doubt,omitempty"`
}

// A Count is the records of one output. The main one has no name. An object in
// a subflow has its whole path as its name.
type Count struct {
	Object  string `json:"object"`
	Output  string `json:"output"`
	Phase   int    `json:"phase"`
	Records int64  `json:"records"`
	// Bytes is the size of those of the values that are read later, if the run weighs them.
	Bytes int64 `json:"bytes"`
	// The rates are over the time of the whole phase.
	RecordsPerSecond int64 `json:"records_per_second"`
	BytesPerSecond   int64 `json:"bytes_per_second"`
}

// A Phase is how one phase of a run went.
type Phase struct {
	Number  int     `json:"phase"`
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds"`
	// Memory is the most bytes that the whole program was seen to hold during it.
	Memory int64 `json:"memory"`
}

// Written lists the outputs that are in place or committed.
func (r *Report) Written() (paths []string) {
	for _, output := range r.Outputs {
		if *output.Written && !slices.Contains(paths, output.Path) {
			paths = append(paths, output.Path)
		}
	}
	return paths
}

// Aftermath says in sentences exactly what lasts of a run that did not succeed.
func (r *Report) Aftermath() string {
	var lost, doubtful, sentences []string
	partly := false
	for _, output := range r.Outputs {
		if partly = partly || *output.Written && (r.Complete || r.phase(output.Phase).Status != Succeeded); output.InDoubt {
			doubtful = append(doubtful, output.Path)
		} else if !*output.Written {
			lost = append(lost, output.Path)
		}
	}
	tell := func(words string, parts []string) {
		if len(parts) > 0 {
			sentences = append(sentences, words+strings.Join(slices.Compact(parts), ", ")+".")
		}
	}
	if partly {
		tell("Written: ", r.Written())
		tell("Not written: ", lost)
	} else {
		tell("Only earlier phases wrote their outputs: ", r.Written())
	}
	tell("Not known whether written, so look before you run it again: ", doubtful)
	if len(r.Effects) > 0 {
		tell("Done, and not undone: ", []string{strings.Join(r.Effects, "; ")})
	}
	return cmp.Or(strings.Join(sentences, " "), "Nothing was written.")
}

// Count returns the records of a port, if it was run.
func (r *Report) Count(port dataflow.Port) (int64, bool) {
	for _, count := range r.Ports {
		if count.Object == port.Object && count.Output == port.Output {
			return count.Records, true
		}
	}
	return 0, false
}

// Unstarted returns the report of a flow that could not even be loaded.
func Unstarted(ctx context.Context, err error) *Report {
	return (&Job{Flow: new(dataflow.Flow), env: new(component.Environment), started: time.Now()}).refused(ctx, err)
}

func (r *Report) warn(object, cause string) {
	r.Warnings++
	r.Messages = append(r.Messages, column.Message{Severity: column.Warning, Object: object, Cause: cause})
}

func (r *Report) end(ctx context.Context, err error) {
	switch {
	case err == nil:
		r.Status = Succeeded
	case ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.As(err, new(Problems))):
		r.Status = Cancelled
	default:
		r.Status, r.Error = Failed, err.Error()
	}
	for i, phase := range r.Phases {
		if phase.Status == Failed {
			r.Phases[i].Status = r.Status
		}
	}
}

func (r *Report) phase(number int) Phase {
	if i := slices.IndexFunc(r.Phases, func(p Phase) bool { return p.Number == number }); i >= 0 {
		return r.Phases[i]
	}
	return Phase{}
}

// lasting says how a run ended and what lasts of it, in words that follow "which".
func (r *Report) lasting() string {
	var deeds, doubtful []string
	add := func(verb string, things []string) {
		if len(things) > 0 {
			deeds = append(deeds, verb+strings.Join(things, " and "))
		}
	}
	for _, output := range r.Outputs {
		if output.InDoubt {
			doubtful = append(doubtful, output.Path)
		}
	}
	add("wrote ", r.Written())
	add("may have written ", doubtful)
	for _, move := range r.Archived {
		add("moved ", []string{move.From + " to " + move.To})
	}
	if len(r.Effects) > 0 {
		add("did this: ", []string{"(" + strings.Join(r.Effects, "; ") + ")"})
	} else if deeds == nil {
		add("wrote ", []string{"nothing"})
	}
	return map[Status]string{Failed: "failed and ", Cancelled: "was stopped and "}[r.Status] + strings.Join(deeds, " and ")
}

// Account returns that of an object, by its whole path, if all its records went through.
func (r *Report) Account(object string) (Account, bool) {
	if i := slices.IndexFunc(r.Accounts, func(a Account) bool { return a.Object == object }); i >= 0 {
		return r.Accounts[i], true
	}
	return Account{}, false
}
