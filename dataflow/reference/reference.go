// Package reference describes the kinds and functions from their declarations: in Markdown,
// and as a JSON Schema. The command line prints both, and a test keeps docs/reference equal to the first.
package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow/component"
	"sluice/dataflow/expr"
)

// FirstSentence returns the start of a help text.
func FirstSentence(help string) string {
	if first, _, found := strings.Cut(help, ". "); found {
		return first + "."
	}
	return help
}

// Components is the page of all kinds.
func Components() string {
	var b strings.Builder
	b.WriteString("# Components\n\nGenerated from the declarations by `make reference`. `sluice components KIND` prints one section.\n\n")
	b.WriteString("| Kind | What it does |\n|---|---|\n")
	for _, kind := range component.Kinds() {
		fmt.Fprintf(&b, "| [`%s`](#%[1]s) | %s |\n", kind.Name, FirstSentence(kind.Help))
	}
	b.WriteString("\n## Settings of every object\n\n")
	writeSettings(&b, component.CommonSettings)
	for _, kind := range component.Kinds() {
		b.WriteString("\n" + Kind(kind))
	}
	return b.String()
}

// Kind describes one kind.
func Kind(kind *component.Kind) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n**%s.** %s\n\n", kind.Name, kind.Title, kind.Help)
	if len(kind.Inputs) > 1 {
		fmt.Fprintf(&b, "Inputs: %s. ", codes(kind.Inputs))
	}
	fmt.Fprintf(&b, "Named outputs: %s.", codes(slices.Concat(kind.Outputs, []string{component.ErrorsOutput})))
	for _, note := range []struct {
		applies bool
		text    string
	}{{kind.NoMain, "It has no main output."}, {kind.MorePorts != "", kind.MorePorts}, {kind.RecordLevel, "It may stand beside a link."}, {kind.Alone, "It needs no link."}} {
		if note.applies {
			b.WriteString(" " + note.text)
		}
	}
	b.WriteString("\n\n")
	if len(kind.Settings) > 0 {
		writeSettings(&b, kind.Settings)
	}

	b.WriteString("\n**Example**\n")
	for i, input := range kind.Example.Inputs {
		title := "Input"
		switch {
		case strings.ContainsRune(input, 0):
			continue // a file that is no text
		case kind.Group == component.Sources && kind.Example.Server != "":
			title = "The server holds"
		case kind.Group == component.Sources && kind.Example.Made != "":
			title = "The file holds"
		case kind.Group == component.Sources && len(kind.Extensions) > 0:
			title = "File"
		case len(kind.Inputs) > 1:
			title += " `" + kind.Inputs[i] + "`"
		}
		writeBlock(&b, title, "", input)
	}
	for _, name := range slices.Sorted(maps.Keys(kind.Example.Files)) {
		writeBlock(&b, "File `"+name+"`", "", kind.Example.Files[name])
	}
	if kind.Example.Database != "" {
		writeBlock(&b, "The database", "sql", kind.Example.Database)
	}
	writeBlock(&b, "Settings", "yaml", kind.Example.Settings)
	title := "Result"
	switch {
	case kind.Example.Output != "":
		title = "Output `" + kind.Example.Output + "`"
	case kind.Group == component.Destinations && kind.Example.Database != "":
		title = "The table afterwards"
	case kind.Group == component.Destinations && kind.Example.Server != "":
		title = "Read again from the server"
	case kind.Group == component.Destinations && kind.Example.Made != "":
		title = "The file, read again"
	}
	writeBlock(&b, title, "", kind.Example.Result)
	return b.String()
}

func writeBlock(b *strings.Builder, title, language, text string) {
	fmt.Fprintf(b, "\n%s:\n\n```%s\n%s\n```\n", title, language, strings.TrimSuffix(text, "\n"))
}

func writeSettings(b *strings.Builder, settings []component.Setting) {
	b.WriteString("| Setting | Takes | Default | Meaning |\n|---|---|---|---|\n")
	var write func(prefix string, settings []component.Setting)
	write = func(prefix string, settings []component.Setting) {
		for _, s := range settings {
			fallback := ""
			if s.Required {
				fallback = "required"
			} else if s.Default != "" {
				fallback = "`" + s.Default + "`"
			}
			cells := []string{"`" + prefix + s.Key + "`", takes(s), fallback, s.Label + ". " + s.Help}
			for i := range cells {
				cells[i] = strings.ReplaceAll(cells[i], "|", `\|`)
			}
			fmt.Fprintf(b, "| %s |\n", strings.Join(cells, " | "))
			write(prefix+s.Key+"[].", s.Columns)
		}
	}
	write("", settings)
}

// valuesOf lists the choices that can be written.
func valuesOf(s component.Setting) (values []string) {
	for _, choice := range s.Choices {
		if choice.Value != "" {
			values = append(values, choice.Value)
		}
	}
	return values
}

func takes(s component.Setting) string {
	values := valuesOf(s)
	return map[component.Editor]string{
		component.TextEditor: "text", component.LongTextEditor: "text", component.TextListEditor: "a list of texts",
		component.NumberEditor: "a whole number", component.CheckEditor: "`true`, `false`",
		component.ChoiceEditor: codes(values), component.ChoicesEditor: "a list of " + codes(values),
		component.FieldEditor: "a field", component.FieldListEditor: "a list of fields",
		component.ExpressionEditor: "an expression", component.PathEditor: "a path", component.TableEditor: "a list of rows",
		component.SubtableEditor: "a list of rows like this one", component.ConnectionEditor: "a connection",
	}[s.Editor]
}

func codes(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

// Functions is the page of all functions.
func Functions() string {
	var b strings.Builder
	b.WriteString("# Functions\n\nGenerated from the function table by `make reference`. `sluice functions NAME` prints one section.\n")
	var categories []string
	for _, function := range expr.Functions() {
		if !slices.Contains(categories, function.Category) {
			categories = append(categories, function.Category)
		}
	}
	for _, category := range categories {
		if fmt.Fprintf(&b, "\n## %s\n", category); category == "Collections" {
			fmt.Fprintf(&b, "\nIn the examples, `Orders` is `%s`.\n", expr.ExampleCollection)
		}
		for _, function := range expr.Functions() {
			if function.Category == category {
				b.WriteString("\n" + Function(function))
			}
		}
	}
	return b.String()
}

// Function describes one function.
func Function(function *expr.Function) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n`%s`\n\n%s", function.Name, function.Signature, function.Help)
	if len(function.Aliases) > 0 {
		fmt.Fprintf(&b, " Elsewhere called %s.", strings.Join(function.Aliases, ", "))
	}
	b.WriteString("\n\n```\n")
	for _, example := range function.Examples {
		fmt.Fprintf(&b, "%s  →  %s\n", example.Expression, example.Result)
	}
	b.WriteString("```\n")
	return b.String()
}
