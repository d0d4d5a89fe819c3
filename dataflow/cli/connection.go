package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/probe"
)

// A shelving is where a command finds named connections: in a folder's file, and then in the user's.
type shelving struct{ folder string }

func shelvingOf(cmd *cobra.Command) *shelving {
	s := new(shelving)
	cmd.PersistentFlags().StringVar(&s.folder, "folder", "", "use the connections beside the flows in `DIR`; left out, names are looked up in the working directory and then in your own")
	return s
}

func (s *shelving) shelf() connect.Shelf { return connect.Shelf{Folders: []string{s.folder}} }

// book is the one that a command changes.
func (s *shelving) book() (connect.Book, error) {
	if s.folder != "" {
		_, err := os.Stat(s.folder)
		book, unread := connect.OpenBook(s.folder)
		return book, errors.Join(err, unread)
	}
	folder, err := connect.UserFolder()
	if err != nil {
		return connect.Book{}, err
	}
	return connect.OpenBook(folder)
}

func (s *shelving) find(name string) (connect.Connection, error) {
	c, err := s.shelf().Find(name)
	if errors.Is(err, connect.ErrUnknown) {
		err = errors.New(component.Unknown("connection", name, s.shelf().Names("")))
	}
	return c, err
}

// on makes a command whose first argument is a connection. A wrong one is a wrong call, and any other error a failure.
func (c console) on(s *shelving, do func(ctx context.Context, to connect.Connection, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		to, err := s.find(args[0])
		if err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		return c.fail(ctx, "", do(ctx, to, args[1:]))
	}
}

// subcommands makes a command that is only its children.
func subcommands(use, short string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
}

func (c console) connectionCommand() *cobra.Command {
	cmd := subcommands("connection", "List, add, remove and test named connections, and store their passwords")
	s := shelvingOf(cmd)
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the connections: name, address and the file that has it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.fail(cmd.Context(), "", c.listConnections(s.shelf()))
		},
	}, &cobra.Command{
		Use: "add NAME ADDRESS", Short: "Add a connection for all your flows or, with --folder, for those in a folder", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			added, err := connect.Parse(args[1])
			if err = errors.Join(connect.CheckName(args[0]), err); err != nil {
				return err
			}
			return c.fail(cmd.Context(), "", c.addConnection(s, args[0], added))
		},
	}, &cobra.Command{
		Use: "remove NAME", Short: "Remove one of your own connections or, with --folder, one of a folder's", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.fail(cmd.Context(), "", c.removeConnection(s, args[0]))
		},
	}, &cobra.Command{
		Use: "test CONNECTION", Short: "Log in, by a name or an address, and say what answered", Args: cobra.ExactArgs(1),
		RunE: c.on(s, func(ctx context.Context, to connect.Connection, _ []string) error {
			description, err := probe.Test(ctx, to)
			if err == nil {
				fmt.Fprintln(c.out, description)
			}
			return err
		}),
	}, c.passwordCommand(s))
	return cmd
}

func (c console) listConnections(shelf connect.Shelf) error {
	entries, err := shelf.Entries()
	table := aligned(c.out)
	for _, entry := range entries {
		where := entry.Book.Path
		if entry.Shadowed {
			where += " (not used here, as the folder has that name)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Name, connect.Hide(entry.Book.Addresses[entry.Name]), where)
		err = errors.Join(err, entry.Err)
	}
	return errors.Join(table.Flush(), err)
}

func (c console) addConnection(s *shelving, name string, added connect.Connection) error {
	book, err := s.book()
	if err != nil {
		return err
	} else if _, has := book.Addresses[name]; has {
		return fmt.Errorf("%s has a connection %s already; remove that first", book.Path, name)
	} else if err := book.Put(name, added.In(".")); err != nil {
		return err
	}
	c.tell("Added %s to %s", name, book.Path)
	return nil
}

func (c console) removeConnection(s *shelving, name string) error {
	book, err := s.book()
	if err != nil {
		return err
	} else if _, has := book.Addresses[name]; !has {
		return fmt.Errorf("%s: %s", book.Path, component.Unknown("connection", name, book.Names()))
	} else if err := book.Set(name, ""); err != nil {
		return err
	}
	c.tell("Removed %s from %s", name, book.Path)
	return nil
}
