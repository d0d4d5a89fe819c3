package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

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
