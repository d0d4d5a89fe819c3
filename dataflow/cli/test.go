package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"sluice/dataflow/job"
)

func (c console) testCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test FLOW...", Short: "Check the pinned results of flows, and show what differs row by row. Writes nothing", Args: cobra.MinimumNArgs(1)}
	options := flowOptions(cmd)
	update := cmd.Flags().Bool("update", false, "write the results as they are now to their pinned files")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		ctx, stop := interruptible()
		defer stop()
		var worst exit
		var pinned int
		note := func(path string, err error) {
			var status exit
			if !errors.As(err, &status) {
				errors.As(c.fail(ctx, path, err), &status)
			}
			worst = max(worst, status)
		}
		for _, path := range paths {
			j, err := load(ctx, path, *options)
			if err == nil && len(j.Pins()) == 0 {
				fmt.Fprintf(c.out, "?     %s: no pinned results\n", path)
				err = j.Err()
			}
			if note(path, err); err != nil {
				continue
			}
			for _, pin := range j.Pins() {
				pinned++
				note(path, c.test(ctx, path, j, pin, *update))
			}
		}
		if pinned == 0 && worst == 0 {
			c.tell("error: nothing was tested; pin a result in the designer, or give an object the setting expected")
			worst = failed
		}
		return worst
	}
	return cmd
}

func (c console) test(ctx context.Context, path string, j *job.Job, pin job.Pin, update bool) error {
	const mostShown = 50
	if update {
		err := j.Repin(ctx, pin)
		if err == nil {
			fmt.Fprintf(c.out, "wrote %s\n", pin.Path)
		}
		return err
	}
	result, err := j.Test(ctx, pin)
	switch {
	case err != nil:
		fmt.Fprintf(c.out, "FAIL  %s: %s\n", path, pin.Port)
		return err
	case result.Count == 0:
		fmt.Fprintf(c.out, "ok    %s: %s, %s\n", path, pin.Port, counted(int64(result.Rows), "row"))
		return nil
	}
	fmt.Fprintf(c.out, "FAIL  %s: %s, %s from %s\n", path, pin.Port, counted(int64(result.Count), "difference"), pin.Path)
	for _, difference := range result.Differences[:min(result.Count, mostShown)] {
		fmt.Fprintf(c.out, "      %s\n", printable(difference.String()))
	}
	if result.Count > mostShown {
		fmt.Fprintf(c.out, "      … and %d more\n", result.Count-mostShown)
	}
	return exit(failed)
}
