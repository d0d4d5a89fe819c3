package cli

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
)

// portCommand makes a command that asks something of one port. whole says whether that needs the objects after it.
func (c console) portCommand(cmd *cobra.Command, whole *bool, ask func(context.Context, *job.Job, dataflow.Port) error) *cobra.Command {
	options := flowOptions(cmd)
	if cmd.Name() == "preview" {
		engineOption(cmd, &options.Options)
	}
	cmd.Args, cmd.RunE = cobra.ExactArgs(2), func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		j, port, err := loadPort(ctx, args[0], args[1], *options, whole != nil && *whole)
		if err == nil {
			err = ask(ctx, j, port)
		}
		return c.fail(ctx, args[0], err)
	}
	return cmd
}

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

// whole is for an answer that a table shows uncut.
func (d display) whole() display {
	if d.uncut = true; d.limit == 0 && d.format == "table" {
		d.limit = math.MaxInt
	}
	return d
}

// layoutOf makes text fields, and an integer of each whose name starts with #.
func layoutOf(names ...string) column.Layout {
	layout := make(column.Layout, len(names))
	for i, name := range names {
		if layout[i] = (column.Field{Name: name, Type: column.Text.Type()}); name[0] == '#' {
			layout[i] = column.Field{Name: name[1:], Type: column.Integer.Type()}
		}
	}
	return layout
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
