package job

import (
	"cmp"
	"slices"
	"strings"
	"time"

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
	for o := range r.all() {
		for _, count := range o.counts(result) {
			if count.Object = o.path; report.phase(count.Phase).Seconds > 0 {
				seconds := report.phase(count.Phase).Seconds
				count.RecordsPerSecond, count.BytesPerSecond = int64(float64(count.Records)/seconds), int64(float64(count.Bytes)/seconds)
			}
			report.Ports = append(report.Ports, count)
		}
		if result.Complete {
			if account, ran := o.account(result.Counts); ran {
				account.Object = o.path
				report.Accounts = append(report.Accounts, account)
			}
		}
		r.listFile(report, result, o)
		listJoined(report, result, o)
	}
	return report
}

// listFile adds an object's file or table, if it was used or, where nothing ran, would have been.
func (r reporter) listFile(report *Report, result *engine.Result, o *Object) {
	node := o.own().File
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
		report.Outputs = append(report.Outputs, r.outputs(file, result, o.own())...)
	}
}

// listJoined adds the tables that an object has had the database join, and the records that came of that.
func listJoined(report *Report, result *engine.Result, o *Object) {
	if o.own().Spares == nil {
		return
	}
	for _, join := range o.nodes() {
		records, ran := result.Counts[join.Port(0)]
		if join.Use().System == "" || !ran {
			continue
		}
		for _, source := range o.own().Spares {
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
