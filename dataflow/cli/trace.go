package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

func (c console) traceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "trace FLOW OBJECT[/PORT] --row N", Short: "Show the source rows behind a row, or where it went. Writes nothing"}
	row := cmd.Flags().Int("row", 0, "the row, counted from 1")
	forward := cmd.Flags().Bool("forward", false, "show where the row went, or which object dropped it and why")
	d := displayOptions(cmd)
	vetDisplay := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if *row < 1 {
			return errors.New("say which row to trace, as in --row 1")
		}
		return vetDisplay(cmd, args)
	}
	return c.portCommand(cmd, forward, func(ctx context.Context, j *job.Job, port dataflow.Port) error {
		if *forward {
			trace, err := j.TraceForward(ctx, port, *row-1)
			if err != nil {
				return err
			}
			return c.list(ctx, stepTable(trace.Steps), d.whole())
		}
		trace, err := j.TraceBack(ctx, port, *row-1)
		if err != nil {
			return err
		}
		return c.list(ctx, trace.Sources, *d)
	})
}

func stepTable(steps []job.Step) *job.Table {
	records := make([][]string, len(steps))
	for i, s := range steps {
		if records[i] = []string{s.Object, s.Output, string(s.Outcome), strconv.Itoa(s.Rows), "", s.Reason}; s.Rows > 0 {
			records[i][4] = strconv.Itoa(s.First + 1)
		}
	}
	return job.TableOf(layoutOf("object", "output", "outcome", "#rows", "#first_row", "reason"), records)
}
