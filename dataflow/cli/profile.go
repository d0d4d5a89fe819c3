package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/dataflow/profile"
)

func (c console) profileCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "profile FLOW OBJECT[/PORT]", Short: "Sum up each field of an output: nulls, distinct values, range and the commonest values"}
	d := displayOptions(cmd)
	return c.portCommand(cmd, nil, func(ctx context.Context, j *job.Job, port dataflow.Port) error {
		table, report, err := j.Table(ctx, port, job.TableOptions{})
		if c.tellMessages(report, err, mostMessages); err != nil {
			return err
		} else if table.Cut() {
			c.tell("warning: there is room for only the first %s, and the profile is of those", counted(int64(table.Len()), "record"))
		}
		profiles, err := table.Profiles(ctx)
		if err != nil {
			return err
		}
		var records [][]string
		for i, field := range table.Layout() {
			records = append(records, profileRecord(field, profiles[i]))
			for _, set := range profiles[i].Lookalikes {
				c.tell("note: %s has values that differ only in letter case, spaces or accents: %s", field.Name, valueList(set))
			}
		}
		layout := layoutOf("field", "type", "#records", "#nulls", "#distinct", "estimated", "least", "greatest", "values")
		layout[layout.Index("estimated")].Type = column.Boolean.Type()
		return c.list(ctx, job.TableOf(layout, records), d.whole())
	})
}

func profileRecord(field column.Field, p profile.Profile) []string {
	values := []string{valueList(p.Commonest)}
	if p.Histogram != nil {
		values = nil
	}
	for _, bin := range p.Histogram {
		if bin.Records > 0 {
			values = append(values, fmt.Sprintf("%s to %s: %d", bin.Least, bin.Greatest, bin.Records))
		}
	}
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	return []string{
		field.Name, field.Type.String(), number(p.Records), number(p.Nulls), number(p.Distinct), strconv.FormatBool(p.Estimated),
		p.Least, p.Greatest, strings.Join(values, "; "),
	}
}

func valueList(values []profile.Value) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprintf("%s: %d", visible(value.Text), value.Records)
	}
	return strings.Join(words, "; ")
}
