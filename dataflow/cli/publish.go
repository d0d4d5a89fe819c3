package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sluice/dataflow/job"
	"sluice/dataflow/published"
)

// version is a flag that names a published version, or the draft.
type version string

func (v *version) String() string { return string(*v) }
func (*version) Type() string     { return "NUMBER" }

func (v *version) Set(text string) error {
	*v = version(strings.ToLower(text))
	return published.Vet(string(*v))
}

func (c console) publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "publish FLOW", Short: "Check a flow and freeze it, with its subflows, as a numbered version. Prints the number", Args: cobra.ExactArgs(1),
		Long: "Check a flow and freeze it, with its subflows, as a numbered version. Prints the number.\nParameters, bindings and connections serve only the check: the version does not keep them.",
	}
	options := runOptions(cmd)
	note := cmd.Flags().String("note", "", "keep a `TEXT` with the version, such as what has changed")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		frozen, err := job.Freeze(ctx, args[0], options)
		if err != nil {
			defer c.tell("Nothing was published.")
			return c.fail(ctx, args[0], err)
		}
		for _, problem := range frozen.Open {
			c.tellProblem(args[0], problem)
		}
		v, isNew, err := frozen.Version.Store(*note)
		if err != nil {
			return c.fail(ctx, args[0], err)
		}
		if isNew {
			c.tell("Published %s as version %d.", args[0], v.Number)
		} else {
			c.tell("%s has not changed since version %d, so there is no new one.", args[0], v.Number)
		}
		for _, run := range v.Runs {
			c.tell("  %v", run)
		}
		if len(frozen.Open) > 0 {
			c.tell("What depends on these warnings is checked only when it runs. To check it now, give -p, --bind or --connection.")
		}
		fmt.Fprintln(c.out, v.Number)
		return nil
	}
	return cmd
}

func (c console) versionsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "versions FLOW", Short: "List the published versions of a flow, the latest first, and what each runs", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (status error) {
			versions, faults := published.List(args[0])
			for _, fault := range faults {
				status = c.fail(cmd.Context(), args[0], fault)
			}
			if len(versions)+len(faults) == 0 {
				c.tell("%s has not been published.", args[0])
				return nil
			}
			table := aligned(c.out)
			defer table.Flush()
			fmt.Fprintln(table, "Version\tPublished\tNote")
			for _, v := range versions {
				fmt.Fprintf(table, "%d\t%s\t%s\n", v.Number, v.Published.Local().Format(time.DateTime), visible(v.Note))
				for _, run := range v.Runs {
					fmt.Fprintf(table, "\t\t%v\n", run)
				}
			}
			return status
		},
	}
}
