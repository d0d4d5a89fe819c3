package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sluice/dataflow/history"
)

func (c console) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "history FLOW", Short: "List the runs of a flow, and show the last one's counts beside those before", Args: cobra.ExactArgs(1),
		Run: func(_ *cobra.Command, args []string) {
			runs := history.List(args[0])
			if len(runs) == 0 {
				c.tell("%s has not been run by this user on this machine.", args[0])
				return
			}
			table := aligned(c.out)
			defer table.Flush()
			fmt.Fprintln(table, "Started\tStatus\tInputs\tParameters")
			for _, run := range runs {
				var inputs, parameters []string
				for _, file := range run.Inputs {
					inputs = append(inputs, fmt.Sprintf("%s (%s)", file.Path, humanize.Comma(file.Records)))
				}
				for _, name := range slices.Sorted(maps.Keys(run.Parameters)) {
					parameters = append(parameters, name+"="+visible(run.Parameters[name]))
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", run.Started.Local().Format(time.DateTime), run.Status, strings.Join(inputs, ", "), strings.Join(parameters, " "))
			}
			if before, ok := history.Before(runs, 0); ok {
				fmt.Fprintln(table, "\nPort\tLast run\tRun before\tChange")
				for _, change := range history.Compare(before, runs[0]) {
					mark := ""
					if change.StandsOut() {
						mark = " !"
					}
					fmt.Fprintf(table, "%s\t%s\t%s\t%v%s\n", change.Port, humanize.Comma(change.Now), humanize.Comma(change.Was), change, mark)
				}
			}
		},
	}
}

// tellChanges names the first count that stands out from the last run's.
func (c console) tellChanges(changes []history.Change) {
	if i := slices.IndexFunc(changes, history.Change.StandsOut); i >= 0 {
		c.tell("note: %s has %s, and had %s in the last run; sluice history shows all counts.",
			changes[i].Port, counted(changes[i].Now, "record"), humanize.Comma(changes[i].Was))
	}
}
