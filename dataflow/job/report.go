package job

import (
	"context"
	"errors"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// A Status is how a run stands.
type Status string

// The statuses.
const (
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
	Parameters map[string]string `json:"parameters"`
	Inputs     []File            `json:"inputs"`
	Outputs    []File            `json:"outputs"`
	// Ports has the count of every output that was run, in the flow's order.
	Ports []Count `json:"ports"`

	Errors         int64 `json:"errors"`
	Warnings       int64 `json:"warnings"`
	SkippedRecords int64 `json:"skipped_records"`
	BlankLines     int64 `json:"blank_lines"`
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

// A File is a source's or a destination's.
type File struct {
	Object  string `json:"object"`
	Path    string `json:"path"`
	Records int64  `json:"records"`
	// Written says that an output is in place.
	Written *bool `json:"written,omitempty"`
}

// A Count is the records of one output. The main one has no name.
type Count struct {
	Object  string `json:"object"`
	Output  string `json:"output"`
	Records int64  `json:"records"`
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

func (r *Report) end(ctx context.Context, err error) {
	switch {
	case err == nil:
		r.Status = Succeeded
		for _, output := range r.Outputs {
			*output.Written = !r.DryRun
		}
	case ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.As(err, new(Problems))):
		r.Status = Cancelled
	default:
		r.Status, r.Error = Failed, err.Error()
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
		Inputs: []File{}, Outputs: []File{}, Ports: []Count{}, Messages: []column.Message{},
		Errors: result.Errors, Warnings: result.Warnings, SkippedRecords: result.Skipped, BlankLines: result.Blank,
		Started: r.started, Finished: now, CheckSeconds: r.checked.Seconds(), Seconds: (r.checked + now.Sub(r.began)).Seconds(),
		Progress: result.Progress, Complete: result.Complete,
	}
	for name, value := range r.env.Parameters {
		if value != nil {
			report.Parameters[name] = value.String(0)
		}
	}
	ran := map[string]bool{}
	for _, node := range r.nodes {
		ran[node.Object] = true
	}
	for _, p := range r.Problems {
		message := column.Message{Object: p.Object, Cause: p.Detail()}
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
	for _, object := range r.Flow.Objects {
		if o := r.objects[object.Name]; o != nil && o.Kind != nil {
			report.Ports = append(report.Ports, o.counts(result)...)
		}
	}
	r.listFiles(report, result)
	return report
}

func (r reporter) listFiles(report *Report, result *engine.Result) {
	nodes := r.nodes
	if nodes == nil { // those that it would have read and written
		for _, object := range r.Flow.Objects {
			if o := r.objects[object.Name]; o != nil && len(o.lowerings) > 0 && o.lowerings[0].File != nil {
				nodes = append(nodes, o.lowerings[0].File)
			}
		}
	}
	for _, node := range nodes {
		file := File{Object: node.Object, Records: result.Counts[node.Port(0)]}
		switch op := node.Op.(type) {
		case plan.Scan:
			file.Path = op.Path
			report.Inputs = append(report.Inputs, file)
		case plan.Write:
			if file.Path, file.Written = op.Path, new(bool); op.Path != "" {
				report.Outputs = append(report.Outputs, file)
			}
		}
	}
}

func (o *Object) counts(result *engine.Result) []Count {
	var counts []Count
	for _, output := range o.Kind.AllOutputs() {
		for _, lowered := range o.lowerings {
			ports := []plan.Port{lowered.Outputs[output].Port}
			if output == component.ErrorsOutput {
				ports = lowered.Caught
			}
			count, ran := Count{Object: o.Name, Output: output}, false
			for _, port := range ports {
				records, ok := result.Counts[port]
				count.Records, ran = count.Records+records, ran || ok
			}
			if ran {
				counts = append(counts, count)
				break
			}
		}
	}
	return counts
}
