package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/history"
	"sluice/dataflow/job"
	"sluice/dataflow/staged"
)

func (c console) runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run FLOW", Short: "Run a flow. A phase's files change only if all of it succeeds", Args: cobra.ExactArgs(1)}
	options := flowOptions(cmd)
	engineOption(cmd, &options.Options)
	reportPath := cmd.Flags().String("report", "", "write what happened as JSON to `FILE`, also after a failure")
	dryRun := cmd.Flags().Bool("dry-run", false, "read, compute and count everything, but write nothing")
	track := cmd.Flags().Bool("track", false, "end with the tracking log: each port's records, bytes and rates, each phase's time and memory, and each object's account")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *reportPath != "" {
			if err := staged.Probe(*reportPath); err != nil {
				c.tell("error: cannot write the report %s: %v", *reportPath, err)
				return exit(failed)
			}
		}
		ctx, stop := interruptible()
		defer stop()
		j, err := load(ctx, args[0], *options)
		if err != nil {
			return c.finish(ctx, args[0], job.Unstarted(ctx, err), err, *reportPath, false)
		}
		if *reportPath != "" && slices.ContainsFunc(append(j.Files(), args[0]), sameFile(*reportPath)) {
			return fmt.Errorf("the report would replace %s, which the run needs", *reportPath)
		}
		progress, clear := c.progressBar()
		report, err := j.Run(ctx, job.RunOptions{DryRun: *dryRun, Weigh: *track || *reportPath != "", Progress: progress})
		clear()
		if last, ok := history.Add(args[0], report); ok {
			defer c.tellChanges(history.Compare(last, history.Of(report)))
		}
		return c.finish(ctx, args[0], report, err, *reportPath, *track)
	}
	return cmd
}

func sameFile(path string) func(string) bool {
	return func(other string) bool { return staged.Resolve(other) == staged.Resolve(path) }
}

func (c console) finish(ctx context.Context, path string, report *job.Report, err error, reportPath string, track bool) error {
	const mostMessages = 20
	if len(report.Ports) > 0 {
		c.tellMessages(report, err, mostMessages)
	}
	status := c.fail(ctx, path, err)
	if track && len(report.Phases) > 0 {
		c.track(report)
		c.listAccounts(report)
	} else if report.Status == job.Succeeded {
		c.listCounts(report)
	}
	c.listEffects(path, report)
	c.conclude(report)
	if reportPath == "" {
		return status
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err == nil {
		err = staged.WriteFile(reportPath, append(data, '\n'))
	}
	if err != nil {
		c.tell("error: %v", err)
		return exit(failed)
	}
	return status
}

func (c console) listCounts(report *job.Report) {
	files := map[string]string{}
	for _, file := range report.Inputs {
		files[file.Object] = "from " + file.Path
	}
	parts := map[string]int64{}
	for _, file := range report.Outputs {
		if files[file.Object], parts[file.Object] = "to "+file.Path, parts[file.Object]+1; parts[file.Object] > 1 {
			files[file.Object] = fmt.Sprintf("to %s in %s", counted(parts[file.Object], "file"), filepath.Dir(file.Path))
		}
	}
	widest := 0
	for _, count := range report.Ports {
		widest = max(widest, len(humanize.Comma(count.Records)))
	}
	table := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', 0)
	for _, count := range report.Ports {
		port := dataflow.Port{Object: count.Object, Output: count.Output}
		if port.Output == "" || count.Records > 0 {
			fmt.Fprintln(table, strings.TrimSpace(fmt.Sprintf("%s\t%*s  %s", port, widest, humanize.Comma(count.Records), files[port.String()])))
		}
	}
	table.Flush()
}

func (c console) track(report *job.Report) {
	table := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', tabwriter.AlignRight)
	widest := len("Port")
	for _, count := range report.Ports {
		widest = max(widest, utf8.RuneCountInString(count.Object+"/"+count.Output))
	}
	for _, phase := range report.Phases {
		fmt.Fprintf(table, "Phase %d: %s, %.3f s, %s of memory\n", phase.Number, phase.Status, phase.Seconds, humanize.Bytes(uint64(phase.Memory)))
		fmt.Fprintf(table, "%-*s\tRecords\tBytes\tRecords/s\tBytes/s\t\n", widest, "Port")
		for _, n := range report.Ports {
			if n.Phase == phase.Number {
				fmt.Fprintf(table, "%-*s\t%s\t%s\t%s\t%s\t\n", widest, dataflow.Port{Object: n.Object, Output: n.Output},
					humanize.Comma(n.Records), humanize.Bytes(uint64(n.Bytes)), humanize.Comma(n.RecordsPerSecond), humanize.Bytes(uint64(n.BytesPerSecond)))
			}
		}
	}
	table.Flush()
}

func (c console) listAccounts(report *job.Report) {
	table := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', tabwriter.AlignRight)
	for i, a := range report.Accounts {
		if i == 0 {
			fmt.Fprintln(table, "In\tOut\tFiltered\tUnmatched\tMerged\tMultiplied\tSkipped\t  Object")
		}
		for _, n := range []int64{a.In, a.Out, a.Filtered, a.Unmatched, a.Merged, a.Multiplied, a.Skipped} {
			fmt.Fprint(table, humanize.Comma(n), "\t")
		}
		fmt.Fprintln(table, " ", a.Object)
	}
	table.Flush()
}

func (c console) conclude(report *job.Report) {
	written := report.Aftermath()
	switch {
	case report.Status == job.Failed:
		c.tell("The run failed. %s", written)
	case report.Status == job.Cancelled:
		c.tell("%s", written)
	case report.DryRun:
		c.tell("Dry run done in %s: %s. %s", elapsed(report), tallies(report), written)
	case len(report.Outputs) == 0 && len(report.Effects) == 0:
		c.tell("Done in %s: %s. The flow has no file to write.", elapsed(report), tallies(report))
	default:
		c.tell("Done in %s: %s.", elapsed(report), tallies(report))
	}
}

func elapsed(report *job.Report) time.Duration {
	return time.Duration(report.Seconds * float64(time.Second)).Round(time.Millisecond)
}

func tallies(report *job.Report) string {
	parts := []string{counted(report.Errors, "error"), counted(report.Warnings, "warning")}
	if report.SkippedRecords > 0 {
		parts = append(parts, counted(report.SkippedRecords, "record")+" skipped")
	}
	if report.BlankLines > 0 {
		parts = append(parts, counted(report.BlankLines, "blank line")+" skipped")
	}
	if report.Spilled > 0 {
		parts = append(parts, humanize.Bytes(uint64(report.Spilled))+" spilled to disk")
	}
	return strings.Join(parts, ", ")
}

// progressBar shows a bar on a terminal, once a run has taken a moment.
func (c console) progressBar() (update func(*job.Report), clear func()) {
	if !c.watched {
		return nil, func() {}
	}
	const steps = 1000
	var bar *progressbar.ProgressBar
	update = func(report *job.Report) {
		if report.Seconds < 0.3 {
			return
		}
		if reading := report.Progress < 1; bar == nil || !reading && bar.GetMax() > 0 {
			// Once the sources are read, what is left is not known, and the bar gives way to a spinner.
			if bar != nil {
				_ = bar.Clear()
			}
			bar = progressbar.NewOptions(map[bool]int{true: steps, false: -1}[reading], progressbar.OptionSetSpinnerChangeInterval(0),
				progressbar.OptionSetWriter(c.err), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false))
		}
		var read, written int64
		for _, file := range report.Inputs {
			read += file.Records
		}
		for _, file := range report.Outputs {
			written += file.Records
		}
		bar.Describe(fmt.Sprintf("%s read, %s written", humanize.Comma(read), humanize.Comma(written)))
		_ = bar.Set(min(int(report.Progress*steps), steps-1)) // a terminal that is gone stops no run
	}
	return update, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
