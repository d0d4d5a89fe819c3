package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
)

func (c console) sequenceCommand() *cobra.Command {
	cmd := subcommands("sequence", "List, set and remove the sequences that a database keeps in a table")
	s := shelvingOf(cmd)
	// inDatabase hands on the database and its counters.
	inDatabase := func(do func(context.Context, database.DB, []database.Counter, []string) error) func(*cobra.Command, []string) error {
		return c.on(s, func(ctx context.Context, to connect.Connection, args []string) error {
			if to.Family != connect.Database {
				return fmt.Errorf("%v is a %s, but sequences need a %s", to, to.Family, connect.Database)
			}
			counters, err := database.At(to).Counters(ctx)
			if err != nil {
				return err
			}
			return do(ctx, database.At(to), counters, args)
		})
	}
	set := &cobra.Command{Use: "set CONNECTION NAME", Short: "Add a sequence, or change what is given of one", Args: cobra.ExactArgs(2)}
	next, step := set.Flags().Int64("next", 1, "the next number that it gives"), set.Flags().Int64("step", 1, "what is added for each further number; it may be negative")
	set.PreRunE = func(*cobra.Command, []string) error {
		if *step == 0 {
			return errors.New("a sequence needs a step other than 0")
		}
		return nil
	}
	set.RunE = inDatabase(func(ctx context.Context, db database.DB, counters []database.Counter, args []string) error {
		counter := database.Counter{Name: args[0], Next: *next, Step: *step}
		if at := slices.IndexFunc(counters, func(old database.Counter) bool { return old.Name == args[0] }); at >= 0 {
			if !set.Flags().Changed("next") {
				counter.Next = counters[at].Next
			}
			if !set.Flags().Changed("step") {
				counter.Step = counters[at].Step
			}
		}
		err := db.SetCounter(ctx, counter)
		if err == nil {
			c.tell("%s gives %d next, in steps of %d.", counter.Name, counter.Next, counter.Step)
		}
		return err
	})
	cmd.AddCommand(set, &cobra.Command{
		Use: "list CONNECTION", Short: "List them with their next numbers and steps, and then the database's sequence objects", Args: cobra.ExactArgs(1),
		RunE: inDatabase(c.listSequences),
	}, &cobra.Command{
		Use: "remove CONNECTION NAME", Short: "Remove a sequence", Args: cobra.ExactArgs(2), RunE: inDatabase(c.removeSequence),
	})
	return cmd
}

func (c console) listSequences(ctx context.Context, db database.DB, counters []database.Counter, _ []string) error {
	objects, err := db.AnySequenceObjects(ctx)
	if err != nil {
		return err
	} else if len(counters)+len(objects) == 0 {
		c.tell("%v has no sequences.", db)
		return nil
	}
	table := aligned(c.out)
	for _, counter := range counters {
		fmt.Fprintf(table, "%s\tnext %d\tstep %d\n", counter.Name, counter.Next, counter.Step)
	}
	for _, name := range objects {
		fmt.Fprintf(table, "%s\tsequence object\n", name)
	}
	return table.Flush()
}

func (c console) removeSequence(ctx context.Context, db database.DB, counters []database.Counter, args []string) error {
	var names []string
	for _, counter := range counters {
		if names = append(names, counter.Name); counter.Name != args[0] {
			continue
		} else if err := db.SetCounter(ctx, database.Counter{Name: counter.Name}); err != nil {
			return err
		}
		c.tell("Removed %s, which would have given %d next, in steps of %d.", counter.Name, counter.Next, counter.Step)
		return nil
	}
	return errors.New(component.Unknown("sequence", args[0], names))
}
