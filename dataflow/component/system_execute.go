package component

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/command"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/format/lines"
	"sluice/dataflow/lazy"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

var _ = declare[systemExecute](Kind{
	Name: "system-execute", Title: "System Execute", Group: Transformations, Page: "Command", Alone: true, Paths: true,
	Help:    "Runs a command or a script, alone or with records through its standard input and output. It runs once, after all records have arrived, and an exit status other than 0 fails the run. A preview and a dry run do not run it, unless it is read-only.",
	Aliases: []string{"command", "script", "shell", "program", "Run Program", "SystemExecute", "SYS_EXECUTE", "ExecuteScript"},
	Example: Example{
		Inputs:   []string{"item,price\nbolt,10\nnut,5\n"},
		Settings: "command: sed s/bolt/screw/\noutput: delimited\nread_only: true",
		Result:   "item,price\nscrew,10\nnut,5\n",
	},
})

type systemExecute struct {
	Command  string `key:"command" label:"Command" long:"true" help:"The program and its arguments, between spaces or in quotes. No shell reads it, and ${name} stays within its one argument."`
	ReadOnly bool   `key:"read_only" label:"It changes nothing" help:"Lets previews, dry runs, traces and tests run it too."`

	Script      Code   `key:"script" label:"Script" section:"Or a script" help:"In place of a command. The parameters that it names are environment variables, and nothing is pasted into its text."`
	Interpreter string `key:"interpreter" label:"Interpreter" default:"sh -e" help:"The command that gets the script's file, such as python3."`
	Arguments   string `key:"arguments" label:"Arguments" help:"For the script, written as those of a command."`

	Input        pipeInput  `key:"input" label:"Standard input" section:"Records" default:"delimited" help:"How it gets the records of a link. For lines they have one field."`
	InputHeader  bool       `key:"input_header" label:"The input has a header" when:"input=delimited" default:"true" help:"Starts the input with the fields' names."`
	IfEmpty      bool       `key:"if_empty" label:"Run it even if no record arrives" help:"Otherwise a linked command runs only if one does, as after a flow's failure."`
	Output       pipeOutput `key:"output" label:"Standard output" default:"none" help:"How its output becomes records. Their fields are those of the layout, or else the input's; lines have the field line. With none it hands on one record, whose field last_words has the end of the output."`
	OutputHeader bool       `key:"header" label:"The output has a header" when:"output=delimited" default:"true" help:"With one, fields find their columns by name; without, by position."`
	Delimiter    delimiter  `key:"delimiter" label:"Delimiter" help:"For delimited input and output. Left out, it is a comma, or what the output's header shows."`
	Encoding     encoding   `key:"encoding" label:"Encoding" help:"Of lines and delimited text. Left out, it is UTF-8."`

	Folder      Path          `key:"folder" label:"Working folder" section:"Surroundings" folder:"true" help:"Left out, it is the flow's."`
	TimeLimit   string        `key:"time_limit" label:"Time limit" default:"10m" help:"Such as 30s, 10m or 2h. Then it is stopped, with all the processes that it has started."`
	Environment []assignment  `key:"environment" label:"Environment" help:"Variables besides those that Sluice was started with."`
	Writes      []writtenFile `key:"writes" label:"Files that it writes" help:"A source of a later phase may then read them though they are not there yet, if it has a layout."`
}

type assignment struct {
	Name  string `key:"name" label:"Variable" required:"true" help:"Its name."`
	Value string `key:"value" label:"Value" help:"Its value. For a secret, set the variable before Sluice starts."`
}

type writtenFile struct {
	Path Path `key:"path" label:"File" required:"true" help:"Relative to the flow. It may have wildcards."`
}

type (
	pipeInput  string
	pipeOutput string
)

func (pipeInput) Choices() []Choice {
	return choices("delimited", "Delimited text", "lines", "Lines", "json-lines", "JSON Lines", "none", "None")
}

func (pipeOutput) Choices() []Choice { return pipeInput("").Choices() }

func (s systemExecute) summary() string {
	return connect.Hide(firstLine(cmp.Or(Code(s.Command), s.Script)))
}

func (s systemExecute) lower(b *Builder) {
	pipe := &command.Pipe{Command: s.command(b), Object: b.fullName(), Harmless: s.ReadOnly}
	layout := s.layout(b)
	if b.Failed() {
		return
	}
	code, program := "command", "command"
	if s.Script != "" {
		code, program = "script", "interpreter"
	}
	b.may(code, "run "+pipe.String())
	if err := pipe.Find(); err != nil {
		b.report(Problem{Level: Unwritable, Setting: program, Cause: err.Error()})
	}
	start := s.collect(b, pipe)
	ended, answer := b.step(start, start.Fields, plan.Call{Service: format.ServiceFunc(pipe.Execute), Layout: command.Executed}, nil)
	for _, file := range s.Writes {
		b.env.Written = append(b.env.Written, Written{Path: staged.Resolve(b.env.locate(file.Path)), Phase: b.phase})
	}
	if ended = b.unmarked(ended); layout == nil {
		b.Output("", Stream{Port: ended.Port, Fields: answer[1:]})
		return
	}
	pipe.Read, b.shaped = s.reader(b, layout), true
	ended, _ = b.Split(ended, isNotNull(answer[0].Value()))
	out, fields := b.appended(ended, plan.Read{Names: []int{answer[0].Column}, Source: pipe.Output, Layout: layout}, layout.Names()...)
	b.Output("", b.Screen(Stream{Port: out.Port, Fields: fields}))
}

func (s systemExecute) command(b *Builder) command.Command {
	c := command.Command{Script: string(s.Script), Limit: s.limit(b), Folder: staged.Resolve(b.env.locate(s.Folder))}
	switch forScript := s.Arguments != "" || !b.object.Settings.Get("interpreter").IsAbsent(); {
	case s.Script == "" && forScript:
		b.Problem("script", "interpreter and arguments count only for a script; a command's arguments are part of its line")
	case s.Script == "":
		c.Words = b.commandLine("command", "")
	case s.Command != "":
		b.Problem("command", "there is a script too; keep one of the two")
	default:
		c.Words, c.Arguments, c.Variables = b.commandLine("interpreter", s.Interpreter), b.splitWords("arguments", ""), s.parameters(b)
	}
	for _, variable := range s.Environment {
		if strings.Contains(variable.Name, "=") {
			b.Problem("environment", "%s cannot name a variable, as it has a =", column.Quote(variable.Name))
		}
		c.Variables = append(c.Variables, variable.Name+"="+variable.Value)
	}
	return c
}

func (b *Builder) commandLine(setting, otherwise string) []string {
	words := b.splitWords(setting, otherwise)
	if !b.Failed() && (len(words) == 0 || words[0] == "") {
		b.Problem(setting, "not set yet")
	}
	return words
}

// splitWords splits a setting as it was written, and only then puts in the parameters, so that no value adds a word.
func (b *Builder) splitWords(setting, otherwise string) []string {
	written, err := command.Split(cmp.Or(b.object.Settings.Get(setting).Text, otherwise))
	if err != nil {
		b.Problem(setting, "%v", err)
	} else if len(ParametersIn(dataflow.Text(strings.Join(command.ShellCode(written), " ")))) > 0 {
		b.Problem(setting, "a shell would read a parameter's value as code; write a script, which gets it as a variable")
	}
	for i, word := range written {
		written[i], _ = b.env.Substitute(word) // decoding has told of any fault
	}
	return written
}

var wordInScript = lazy.Regexp(dataflow.ParameterName)

// parameters are only those that the script names, so that no other replaces a variable such as PATH.
func (s systemExecute) parameters(b *Builder) (variables []string) {
	named := wordInScript().FindAllString(string(s.Script), -1)
	for _, name := range slices.Sorted(maps.Keys(b.env.Parameters)) {
		if !slices.Contains(named, name) {
			continue
		} else if value, err := b.env.parameter(name); err != nil {
			b.Problem("script", "%v", err)
		} else {
			variables = append(variables, name+"="+value.String(0))
		}
	}
	return variables
}

func (s systemExecute) limit(b *Builder) time.Duration {
	text := strings.ReplaceAll(s.TimeLimit, " ", "")
	if _, err := strconv.Atoi(text); err == nil {
		b.Problem("time_limit", "%s needs its unit, as in %[1]ss or %[1]sm", text)
		return 0
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		b.Problem("time_limit", "%s is no length of time such as 30s, 10m or 2h", column.Quote(s.TimeLimit))
	}
	return limit
}

// collect returns the one record that starts the command, with the ticket of its input if it has any.
func (s systemExecute) collect(b *Builder, pipe *command.Pipe) Stream {
	in := b.Input("")
	if len(b.object.From) == 0 {
		return in
	}
	measures := []plan.Measure{recordCount}
	if s.Input != "none" {
		var ticket []Field
		in, pipe.Input = s.writer(b, in)
		b.under(Rule{}, func() {
			in, ticket = b.ask(in, in.Fields, plan.Call{Service: format.ServiceFunc(pipe.Collect), Layout: command.Collected})
		})
		measures = append(measures, firsts(ticket)...)
	}
	all := b.aggregate(b.unmarked(in), plan.Aggregate{Measures: measures})
	if !s.IfEmpty {
		all, _ = b.Split(all, call(">", all.Fields[0].Value(), integer(0)))
	}
	return Stream{Port: all.Port, Fields: all.Fields[1:]}
}

// writer returns the records that can be written, and the way to.
func (s systemExecute) writer(b *Builder, in Stream) (Stream, format.Target) {
	switch s.Input {
	case "json-lines":
		return in, json.Target{Layout: in.Layout(), Style: json.Lines}
	case "delimited":
		target := delimited.Target{Layout: in.Layout(), NoHeader: !s.InputHeader, Dialect: dialect(b, cmp.Or(s.Delimiter, ","), `"`, "", s.Encoding)}
		return vetted(b, in, target.CheckOf, format.Check.Vector), target
	}
	if len(in.Fields) != 1 {
		b.Problem("input", "a line is one field, but %d arrive; map only one, or choose another format", len(in.Fields))
		return in, nil
	}
	const unitSeparator = "\x1F" // one field needs no delimiter, so this is one that text does not have
	target := delimited.Target{Layout: in.Layout(), NoHeader: true, Dialect: dialect(b, unitSeparator, "", "", s.Encoding)}
	return vetted(b, in, func(int) format.Check {
		fits := target.CheckOf(0)
		return func(v *column.Vector, i int) string {
			if v.Type.Kind == column.Text && bytes.ContainsAny(v.Text(i), "\r\n") {
				return "it has a line end, so it would be several lines; choose another format for the input"
			}
			return fits(v, i)
		}
	}, format.Check.Vector), target
}

// layout is that of the output, and nil if that is not read. A check does not run the command to propose one.
func (s systemExecute) layout(b *Builder) column.Layout {
	switch layout := b.Layout(); {
	case s.Output == "none":
		return nil
	case s.Output == "lines" && layout == nil:
		return column.Layout{{Name: "line", Type: column.Text.Type()}}
	case s.Output == "lines" && len(layout) > 1:
		b.Problem("layout", "a line is one field, but the layout has %d; for more, choose another format for the output", len(layout))
	case layout != nil:
		return layout
	case len(b.Input("").Fields) == 0:
		b.Problem("layout", "list the fields of the output, as a check does not run the command")
	}
	return b.Input("").Layout()
}

func (s systemExecute) reader(b *Builder, layout column.Layout) func(format.File) format.Source {
	if !s.OutputHeader {
		s.Delimiter = cmp.Or(s.Delimiter, ",")
	}
	spelled := dialect(b, s.Delimiter, `"`, "", s.Encoding)
	b.result.Unshaped = layout
	return func(file format.File) format.Source {
		switch s.Output {
		case "lines":
			return lines.Source{File: file, Field: layout[0], Encoding: spelled.Encoding}
		case "json-lines":
			return json.Source{File: file, Layout: layout, Records: "."}
		}
		table := format.Table{File: file, Layout: layout, Header: &s.OutputHeader, FooterRows: new(0), Units: new(false)}
		return delimited.Source{Table: table, Skip: new(0), Dialect: spelled}
	}
}
