package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/job"
)

func (c console) previewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "preview FLOW OBJECT[/PORT]", Short: "Show the records of one output, and write nothing. \"Sub > Object\" is one inside a subflow"}
	d := displayOptions(cmd)
	return c.portCommand(cmd, nil, func(ctx context.Context, j *job.Job, port dataflow.Port) error { return c.show(ctx, j, port, *d) })
}

func (c console) peekCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "peek DATAFILE", Short: "Show a data file as a new source would read it", Args: cobra.ExactArgs(1)}
	d, connections, settings := displayOptions(cmd), assignments{}, assignments{}
	cmd.Flags().Var(settings, "set", "give the source a setting, such as sheet=May or skip_rows=4, as `KEY=VALUE`; any number of times")
	cmd.Flags().Var(connections, "connection", "for a path such as sftp://NAME/file, give the connection an address, as `NAME=ADDRESS`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		const name = "Source"
		kind := component.SourceAt(ctx, connect.Shelf{Overrides: connections, Folders: []string{"."}}, args[0])
		source := &dataflow.Object{Name: name, Kind: kind.Name}
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			source.Settings = source.Settings.With(key, component.LiteralValue(settings[key]))
		}
		flow := &dataflow.Flow{Objects: []*dataflow.Object{source}}
		j := job.Check(ctx, flow, job.Options{Bindings: map[string]string{name: args[0]}, Connections: connections})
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
			d.writeTable(c.out, rows, err == nil && !report.Complete)
		}
	} else {
		report, err = j.Preview(ctx, port, job.View{Stream: c.out, Limit: d.limit, Target: d.target})
	}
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
