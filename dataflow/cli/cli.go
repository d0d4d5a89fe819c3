// Package cli is the command line. Data goes to standard output; progress,
// problems, messages and the summary go to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/remote"
	"sluice/dataflow/engine"
)

// Exit statuses.
const (
	failed      = 1 // a failed run, or a missing file or column
	misused     = 2 // a wrong call, or an invalid flow
	interrupted = 130
)

// An exit ends the program with a status, after the cause has been told.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// A console is where a command writes.
type console struct {
	out, err io.Writer
	// watched says that err is a terminal.
	watched bool
}

func (c console) tell(format string, args ...any) { fmt.Fprintf(c.err, format+"\n", args...) }

// Main runs the command line, and returns the exit status. designer opens the
// window on some files; a build without one passes nil.
func Main(args []string, designer func(files []string) error) int {
	c := console{out: os.Stdout, err: os.Stderr, watched: term.IsTerminal(int(os.Stderr.Fd()))}
	root := c.rootCommand(designer)
	root.SetArgs(args)
	limitHeap(engine.DefaultMemory())
	defer remote.Close()

	cmd, err := root.ExecuteC()
	var status exit
	if err != nil && !errors.As(err, &status) {
		c.tell("sluice: %v\nSee %s --help.", connect.Hide(err.Error()), cmd.CommandPath())
		return misused
	}
	return int(status)
}

// Command is the tree of commands, for the manual pages.
func Command() *cobra.Command { return console{}.rootCommand(nil) }

func (c console) rootCommand(designer func(files []string) error) *cobra.Command {
	var version bool
	root := &cobra.Command{
		Use:           "sluice [FILE...]",
		Short:         "Sluice designs dataflows, and runs them. Without a command it opens the designer.",
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, files []string) error {
			if build, known := debug.ReadBuildInfo(); version && known {
				_, err := fmt.Fprintln(c.out, versionLine(build))
				return err
			}
			return c.design(cmd, files, designer)
		},
	}
	root.Flags().BoolVar(&version, "version", false, "print the version and the commit")
	root.AddCommand(c.runCommand(), c.previewCommand(), c.checkCommand(), c.peekCommand(),
		c.traceCommand(), c.profileCommand(), c.joinCheckCommand(), c.testCommand(), c.historyCommand(), c.publishCommand(), c.versionsCommand(),
		c.componentsCommand(), c.functionsCommand(), c.schemaCommand(), c.examplesCommand(), c.modelCommand(), c.connectionCommand(), c.sequenceCommand())
	return root
}

func (c console) design(cmd *cobra.Command, files []string, designer func([]string) error) error {
	for _, file := range files {
		if _, err := os.Stat(file); err == nil {
			continue
		}
		cmd.SuggestionsMinimumDistance = 2
		if near := cmd.SuggestionsFor(file); len(near) > 0 {
			return fmt.Errorf("there is no command or file %q; did you mean %s?", file, near[0])
		}
		return fmt.Errorf("there is no command or file %q", file)
	}
	if designer == nil {
		return errors.New("this build has no designer, so it needs a command")
	}
	if err := designer(files); err != nil {
		c.tell("sluice: %v", err)
		return exit(failed)
	}
	return nil
}

// interruptible returns a context that Ctrl-C cancels. A second one ends the program at once.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
