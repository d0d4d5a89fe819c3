package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sluice/assets/examples"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
	"sluice/dataflow/reference"
)

// An entry is a kind or a function.
type entry struct {
	name, about string
	aliases     []string
	page        func() string
}

func (c console) componentsCommand() *cobra.Command {
	cmd := c.catalogueCommand("components [KIND]", "kind", "List the kinds of object, or describe one", func() (entries []entry) {
		for _, kind := range component.Kinds() {
			entries = append(entries, entry{kind.Name, kind.Help, append([]string{kind.Title}, kind.Aliases...), func() string { return reference.Kind(kind) }})
		}
		return entries
	})
	list := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && strings.EqualFold(args[0], "SimpleCopy") {
			_, err := fmt.Fprintln(c.out, "Copying needs no component: an output feeds any number of links.")
			return err
		}
		return list(cmd, args)
	}
	return cmd
}

func (c console) functionsCommand() *cobra.Command {
	return c.catalogueCommand("functions [NAME]", "function", "List the functions of expressions, or describe one", func() (entries []entry) {
		for _, function := range expr.Functions() {
			entries = append(entries, entry{function.Name, function.Help, function.Aliases, func() string { return reference.Function(function) }})
		}
		return entries
	})
}

func (c console) catalogueCommand(use, what, short string, entries func() []entry) *cobra.Command {
	complete := func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, e := range entries() {
			names = append(names, cobra.CompletionWithDesc(e.name, reference.FirstSentence(e.about)))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return &cobra.Command{Use: use, Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: complete, RunE: func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			table := aligned(c.out)
			for _, e := range entries() {
				fmt.Fprintf(table, "%s\t%s\n", e.name, reference.FirstSentence(e.about))
			}
			return table.Flush()
		}
		asked := func(name string) bool { return strings.EqualFold(name, args[0]) }
		var names []string
		var found []entry // by its own name, or else all that have it as another
		for _, e := range entries() {
			if names = append(names, e.name); asked(e.name) {
				found = []entry{e}
				break
			} else if slices.ContainsFunc(e.aliases, asked) {
				found = append(found, e)
			}
		}
		for _, e := range found {
			fmt.Fprintln(c.out, e.page())
		}
		if found != nil {
			return nil
		}
		return errors.New(component.Unknown(what, args[0], names))
	}}
}

func (c console) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of flow files, with which editors complete and check them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := reference.Schema()
			if err == nil {
				_, err = fmt.Fprintf(c.out, "%s\n", schema)
			}
			return err
		},
	}
}

func (c console) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "examples DIR", Short: "Write out the built-in examples, and list their flows", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			flows, err := examples.Write(args[0])
			if err != nil {
				c.tell("error: %v", err)
				return exit(failed)
			}
			_, err = fmt.Fprintln(c.out, strings.Join(flows, "\n"))
			return err
		},
	}
}
