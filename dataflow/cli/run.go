package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/dataflow/staged"
)

func (c console) runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run FLOW", Short: "Run a flow. Its files change only if all of it succeeds", Args: cobra.ExactArgs(1)}
	options := flowOptions(cmd)
	reportPath := cmd.Flags().String("report", "", "write what happened as JSON to `FILE`, also after a failure")
	dryRun := cmd.Flags().Bool("dry-run", false, "read, compute and count everything, but write nothing")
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
			return c.finish(ctx, args[0], job.Unstarted(ctx, err), err, *reportPath)
		}
		if *reportPath != "" && slices.ContainsFunc(append(j.Files(), args[0]), sameFile(*reportPath)) {
			return fmt.Errorf("the report would replace %s, which the run needs", *reportPath)
		}
		progress, clear := c.progressBar()
		report, err := j.Run(ctx, job.RunOptions{DryRun: *dryRun, Progress: progress})
		clear()
		return c.finish(ctx, args[0], report, err, *reportPath)
	}
	return cmd
}

func sameFile(path string) func(string) bool {
	return func(other string) bool { return staged.Resolve(other) == staged.Resolve(path) }
}

func (c console) finish(ctx context.Context, path string, report *job.Report, err error, reportPath string) error {
	const mostMessages = 20
	if len(report.Ports) > 0 {
		c.tellMessages(report, err, mostMessages)
	}
	status := c.fail(ctx, path, err)
	switch report.Status {
	case job.Succeeded:
		c.summarize(report)
	case job.Failed:
		c.tell("The run failed. Nothing was written.")
	}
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

func (c console) summarize(report *job.Report) {
	files := map[string]string{}
	for _, file := range report.Inputs {
		files[file.Object] = "from " + file.Path
	}
	for _, file := range report.Outputs {
		files[file.Object] = "to " + file.Path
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

	outcome := "Done in %s: %s."
	if report.DryRun {
		outcome = "Dry run done in %s: %s. Nothing was written."
	} else if len(report.Outputs) == 0 {
		outcome = "Done in %s: %s. The flow has no destination, so nothing was written."
	}
	c.tell(outcome, elapsed(report), tallies(report))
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
		if bar == nil {
			bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(c.err), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false))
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
