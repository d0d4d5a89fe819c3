package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/job"
)

// display is how records are shown.
type display struct {
	format string
	limit  int
	// uncut shows the cells of a table whole.
	uncut bool
}

const tableRows, mostMessages = 20, 100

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

func (d display) target(layout column.Layout) format.Target {
	if d.format == "json" {
		return jsonTarget(layout)
	}
	return delimited.Target{Layout: layout}
}

// list shows records that are at hand.
func (c console) list(ctx context.Context, table *job.Table, d display) error {
	if d.format != "table" {
		return table.Write(ctx, job.View{Stream: c.out, Limit: d.limit, Target: d.target})
	}
	rows := job.Rows{Layout: table.Layout()}
	for row := range min(table.Len(), cmp.Or(d.limit, tableRows)) {
		rows.Records = append(rows.Records, table.Record(row))
	}
	d.writeTable(c.out, rows, len(rows.Records) < table.Len())
	return nil
}

// jsonTarget writes records as an array of objects, one on each line, whatever formats their fields have.
func jsonTarget(layout column.Layout) format.Target {
	plain := make(column.Layout, len(layout))
	for i, field := range layout {
		plain[i] = field.Plain()
	}
	return json.Target{Layout: plain, Style: json.Spaced}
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
