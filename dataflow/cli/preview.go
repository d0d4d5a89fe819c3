package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/job"
)

// display is how records are shown.
type display struct {
	format string
	limit  int
}

const tableRows = 20

func displayOptions(cmd *cobra.Command) *display {
	d := new(display)
	cmd.Flags().StringVar(&d.format, "format", "table", "table, for the first rows and the types; or csv or json, for every row")
	cmd.Flags().IntVar(&d.limit, "limit", 0, "show at most `N` rows")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if formats := []string{"table", "csv", "json"}; !slices.Contains(formats, d.format) {
			return errors.New(component.Unknown("format", d.format, formats))
		}
		if cmd.Flags().Changed("limit") && d.limit < 1 {
			return errors.New("--limit is at least 1")
		}
		return nil
	}
	return d
}

func (c console) previewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "preview FLOW OBJECT[/PORT]", Short: "Show the records of one output, and write nothing. \"Sub > Object\" is one inside a subflow", Args: cobra.ExactArgs(2)}
	options, d := flowOptions(cmd), displayOptions(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		port := dataflow.ParsePort(args[1])
		options.Folder, options.Path = filepath.Dir(args[0]), args[0]
		flow, err := dataflow.Load(args[0])
		if err == nil {
			flow, *options, port.Object, err = job.Inside(ctx, flow, *options, port.Object)
		}
		if options.Only = port.Object; err == nil {
			err = c.show(ctx, job.Check(ctx, flow, *options), port, *d)
		}
		return c.fail(ctx, args[0], err)
	}
	return cmd
}

func (c console) peekCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "peek DATAFILE", Short: "Show a data file as a new source would read it", Args: cobra.ExactArgs(1)}
	d := displayOptions(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		const name = "Source"
		flow := &dataflow.Flow{Objects: []*dataflow.Object{{Name: name, Kind: component.SourceFor(args[0]).Name}}}
		j := job.Check(ctx, flow, job.Options{Bindings: map[string]string{name: args[0]}})
		return c.fail(ctx, "", c.show(ctx, j, dataflow.Port{Object: name}, *d))
	}
	return cmd
}

func (c console) show(ctx context.Context, j *job.Job, port dataflow.Port, d display) (err error) {
	var report *job.Report
	if d.format == "table" {
		var rows job.Rows
		if d.limit == 0 {
			d.limit = tableRows
		}
		if rows, report, err = j.Rows(ctx, port, job.RowsOptions{Limit: d.limit}); rows.Layout != nil {
			writeTable(c.out, rows, err == nil && !report.Complete)
		}
	} else {
		report, err = j.Preview(ctx, port, job.View{Stream: c.out, Limit: d.limit, Target: func(layout column.Layout) format.Target {
			if d.format == "json" {
				return jsonTarget(layout)
			}
			return delimited.Target{Layout: layout}
		}})
	}
	const mostMessages = 100
	c.tellMessages(report, err, mostMessages)
	if err == nil && c.watched {
		count, _ := report.Count(port)
		rows := counted(count, "row")
		if !report.Complete {
			rows = fmt.Sprintf("first %s", counted(int64(d.limit), "row"))
		}
		c.tell("%s in %s: %s.", rows, elapsed(report), tallies(report))
	}
	return err
}
