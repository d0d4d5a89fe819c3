package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/published"
)

// assignments is a flag of NAME=VALUE that may be given many times.
type assignments map[string]string

func (assignments) String() string { return "" }
func (assignments) Type() string   { return "NAME=VALUE" }

func (a assignments) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	if _, twice := a[name]; twice {
		return fmt.Errorf("%s is given twice", name)
	} else if !found || name == "" {
		return errors.New("write it as NAME=VALUE")
	}
	a[name] = value
	return nil
}

// flowFlags are those that every command on a flow has.
type flowFlags struct {
	job.Options
	version version
}

func flowOptions(cmd *cobra.Command) *flowFlags {
	flags := &flowFlags{runOptions(cmd), published.Draft}
	cmd.Flags().Var(&flags.version, "version", "use a published version, by its `NUMBER` or as latest")
	return flags
}

// runOptions adds the flags for what a flow is given.
func runOptions(cmd *cobra.Command) job.Options {
	parameters, bindings, connections := assignments{}, assignments{}, assignments{}
	cmd.Flags().VarP(parameters, "parameter", "p", "set a parameter, as `NAME=VALUE`; any number of times")
	cmd.Flags().Var(memoryFlag{}, "memory", "spill to temporary files beyond that `SIZE`, such as 500MB (default half of the machine's memory)")
	cmd.Flags().Var(bindings, "bind", "give a source or destination another file, as `OBJECT=PATH`; any number of times")
	cmd.Flags().Var(connections, "connection", "give a named connection another address, or another's name, as `NAME=ADDRESS`; any number of times")
	return job.Options{Parameters: parameters, Bindings: bindings, Connections: connections}
}

func load(ctx context.Context, path string, flags flowFlags) (*job.Job, error) {
	flow, options, err := job.Open(path, string(flags.version), flags.Options)
	if err != nil {
		return nil, err
	}
	j := job.Check(ctx, flow, options)
	return j, j.VetConnections()
}

// loadPort checks the flow, or the subflow, that has a port: whole, or as far as that port.
func loadPort(ctx context.Context, path, name string, flags flowFlags, whole bool) (*job.Job, dataflow.Port, error) {
	port := dataflow.ParsePort(name)
	flow, options, err := job.Open(path, string(flags.version), flags.Options)
	if err == nil {
		flow, options, port.Object, err = job.Inside(ctx, flow, options, port.Object)
	}
	if err != nil {
		return nil, port, err
	} else if !whole {
		options.Only = port.Object
	}
	return job.Check(ctx, flow, options), port, nil
}

func (c console) checkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "check FLOW", Short: "Find every problem of a flow, without running it", Args: cobra.ExactArgs(1)}
	options := flowOptions(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		j, err := load(ctx, args[0], *options)
		if err != nil {
			return c.fail(ctx, args[0], err)
		}
		for _, problem := range j.Problems {
			if problem.Level == component.Notice {
				c.tellProblem(args[0], problem)
			}
		}
		if len(j.Problems) == 0 {
			c.tell("%s: %s, no problems", args[0], counted(int64(len(j.Flow.Objects)), "object"))
		}
		return c.fail(ctx, args[0], j.Err())
	}
	return cmd
}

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
