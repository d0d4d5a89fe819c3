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
	"sluice/dataflow/connect"
	"sluice/dataflow/engine"
	"sluice/dataflow/lazy"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// secretName fits the parameters whose values stay out of reports, and so out of the history.
var secretName = lazy.Regexp(`(?i)(pass(word|wd|phrase)|pwd|secret|token|(api|access|secret|private).?key)$`)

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

// A reporter puts the engine's results in the flow's words.
type reporter struct {
	*Job
	nodes  []*plan.Node
	began  time.Time
	dryRun bool
}

func (r reporter) report(result *engine.Result) *Report {
	now := time.Now()
	report := &Report{
		Status: Running, DryRun: r.dryRun, Parameters: map[string]string{},
		Inputs: []File{}, Outputs: []File{}, Ports: []Count{}, Accounts: []Account{}, Phases: []Phase{}, Messages: []column.Message{},
		Errors: result.Errors, Warnings: result.Warnings, SkippedRecords: result.Skipped, BlankLines: result.Blank,
		Started: r.started, Finished: now, CheckSeconds: r.checked.Seconds(), Seconds: (r.checked + now.Sub(r.began)).Seconds(),
		Progress: result.Progress, Spilled: result.Spilled, Complete: result.Complete,
	}
	if r.options.Version != nil && !r.options.isDraft {
		report.Version = r.options.Version.Number
	}
	for name, value := range r.env.Parameters {
		if value != nil && secretName().MatchString(name) {
			report.Parameters[name] = "***"
		} else if value != nil {
			report.Parameters[name] = connect.Hide(value.String(0))
		}
	}
	ran := map[string]bool{}
	for _, node := range r.nodes {
		outer, _, _ := strings.Cut(node.Object, component.PathSeparator)
		ran[outer], ran[node.Object] = true, true
	}
	for _, p := range r.Problems {
		message := column.Message{Object: p.Object, Cause: p.Detail()}
		if p.Inside != "" {
			message.Object += component.PathSeparator + p.Inside
			message.Cause = strings.TrimPrefix(message.Cause, p.Inside+": ")
		}
		switch {
		case r.nodes != nil && (p.Level != component.Notice || !ran[p.Object]):
			continue // it is not in the way of this preview
		case p.Level == component.Notice:
			message.Severity = column.Warning
			report.Warnings++
		default:
			report.Errors++
		}
		report.Messages = append(report.Messages, message)
	}
	report.Messages = append(report.Messages, result.Messages...)
	for _, phase := range result.Phases {
		status := Waiting
		switch {
		case phase.Ended && phase.Succeeded:
			status = Succeeded
		case phase.Ended:
			status = Failed
		case !phase.Started.IsZero():
			status = Running
		}
		report.Phases = append(report.Phases, Phase{phase.Number, status, phase.Elapsed.Seconds(), phase.Memory})
		report.Effects = append(report.Effects, phase.Effects...)
	}
	r.each(func(owner *Job, o *Object) {
		for _, count := range o.counts(result) {
			if count.Object = owner.env.Prefix + o.Name; report.phase(count.Phase).Seconds > 0 {
				seconds := report.phase(count.Phase).Seconds
				count.RecordsPerSecond, count.BytesPerSecond = int64(float64(count.Records)/seconds), int64(float64(count.Bytes)/seconds)
			}
			report.Ports = append(report.Ports, count)
		}
		if result.Complete {
			if account, ran := o.account(result.Counts); ran {
				account.Object = owner.env.Prefix + o.Name
				report.Accounts = append(report.Accounts, account)
			}
		}
		r.listFile(report, result, o)
		listJoined(report, result, o)
	})
	return report
}

func (r *Report) phase(number int) Phase {
	if i := slices.IndexFunc(r.Phases, func(p Phase) bool { return p.Number == number }); i >= 0 {
		return r.Phases[i]
	}
	return Phase{}
}

// listFile adds an object's file or table, if it was used or, where nothing ran, would have been.
func (r reporter) listFile(report *Report, result *engine.Result, o *Object) {
	node := o.lowerings[0].File
	path, hasFile := o.file()
	if node == nil || !hasFile && node.Use().Part == "" {
		return
	}
	file, used := File{Object: node.Object, Path: cmp.Or(node.Use().Part, path), System: node.Use().System, Phase: node.Phase}, r.nodes == nil
	for _, lowered := range o.lowerings {
		if lowered.File == nil {
			continue
		} else if records, ran := result.Counts[lowered.File.Port(0)]; ran {
			file.Records, used = records, true
		}
	}
	if scan, isScan := node.Op.(plan.Scan); used && isScan {
		file.Size = scan.Size
		report.Inputs = append(report.Inputs, file)
	} else if used {
		report.Outputs = append(report.Outputs, r.outputs(file, result, o.lowerings[0])...)
	}
}

// listJoined adds the tables that an object has had the database join, and the records that came of that.
func listJoined(report *Report, result *engine.Result, o *Object) {
	if o.lowerings[0].Spares == nil {
		return
	}
	for _, join := range o.nodes() {
		records, ran := result.Counts[join.Port(0)]
		if join.Use().System == "" || !ran {
			continue
		}
		for _, source := range o.lowerings[0].Spares {
			_, wasRead := result.Counts[source.Port(0)]
			if !wasRead && !slices.ContainsFunc(report.Inputs, func(f File) bool { return f.Object == source.Object }) {
				report.Inputs = append(report.Inputs, File{Object: source.Object, Path: source.Use().Part, System: source.Use().System, Phase: join.Phase, JoinedBy: join.Object})
			}
		}
		report.Inputs = append(report.Inputs, File{Object: join.Object, Path: join.Use().Part, System: join.Use().System, Phase: join.Phase, Records: records})
	}
}

// outputs says what became of a destination's records.
func (r reporter) outputs(file File, result *engine.Result, lowered lowering) (outputs []File) {
	var phase engine.Phase
	if i := slices.IndexFunc(result.Phases, func(p engine.Phase) bool { return p.Number == file.Phase }); i >= 0 && !r.dryRun {
		phase = result.Phases[i]
	}
	if file.System != "" {
		own := func(c staged.Claim) bool { return c.System == file.System && c.Turn != staged.Receipts }
		if records, ran := result.Counts[lowered.Outputs[""].Port]; ran { // without those that it refused
			file.Records = records
		}
		file.Written, file.InDoubt = new(phase.Succeeded || slices.ContainsFunc(phase.Committed, own)), slices.ContainsFunc(phase.InDoubt, own)
		return []File{file}
	}
	file.Written = new(phase.Placed)
	parts, split := result.Split[lowered.File]
	if !split {
		return []File{file}
	}
	for _, part := range parts {
		file.Path, file.Records = part.Path, part.Records
		outputs = append(outputs, file)
	}
	return outputs
}

func (o *Object) counts(result *engine.Result) []Count {
	var counts []Count
	for _, output := range o.OutputNames() {
		for _, lowered := range o.lowerings {
			ports := []plan.Port{lowered.Outputs[output].Port}
			if output == component.ErrorsOutput {
				ports = lowered.Caught
			}
			count, ran := Count{Output: output, Phase: o.Phase}, false
			for _, port := range ports {
				records, ok := result.Counts[port]
				count.Records, count.Bytes, ran = count.Records+records, count.Bytes+result.Bytes[port], ran || ok
			}
			if ran {
				counts = append(counts, count)
				break
			}
		}
	}
	return counts
}
