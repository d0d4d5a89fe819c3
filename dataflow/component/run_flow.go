package component

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/plan"
	"sluice/dataflow/published"
)

var _ = declare[runFlow](Kind{
	Name: RunFlow, Title: "Run Flow", Group: Transformations, Page: "Flow", Alone: true, HandsOnFields: true,
	Help:       "Runs another flow, as a published version or as its draft: once, or once for each record. The record then goes to success or failure with the fields run_status, run_error, run_flow, run_version, run_read, run_written, run_skipped, run_errors and run_warnings. Each run commits by itself. A preview and a dry run run nothing.",
	Aliases:    []string{"workflow", "session", "job", "Run Dataflow", "Run Workflow", "RunGraph", "RUN_GRAPH", "ExecuteGraph"},
	Extensions: []string{dataflow.Extension}, NoMain: true, Outputs: []string{successOutput, FailureOutput},
	Example: Example{
		Inputs: []string{"file\nnorth.csv\n"},
		Files: map[string]string{"copy.flow": `sluice: 1
objects:
  - {name: Sales, kind: delimited-source}
  - {name: Copy, kind: delimited-destination, from: Sales, path: copy.csv}
`},
		Settings: "path: copy.flow\nbindings:\n  - {object: Sales, field: file}\nlayout: [{name: file}, {name: run_flow}, {name: run_status}]",
		Output:   successOutput,
		Result:   "file,run_flow,run_status\nnorth.csv,copy.flow,not run\n",
	},
})

// The kind that runs a flow, and its outputs.
const (
	RunFlow       = "run-flow"
	successOutput = "success"
	FailureOutput = "failure"
)

type runFlow struct {
	Path     Path   `key:"path" label:"Flow" required:"true" help:"The flow file to run. Its own paths are relative to itself."`
	Version  string `key:"version" label:"Version" default:"draft" help:"A published version's number, latest, or draft for the file as it is. Publishing this flow settles the last two."`
	Tolerate bool   `key:"tolerate_failure" label:"A failure does not fail the workflow" help:"Otherwise a failure stops the run or, if the output failure is linked, lets it go on and then end as failed."`

	Bindings    []flowBinding    `key:"bindings" label:"Files" help:"Other files for the flow's sources and destinations. They are relative to this flow."`
	Parameters  []flowArgument   `key:"parameters" label:"Parameters" help:"Values for the flow's parameters. The others keep their defaults."`
	Connections []flowConnection `key:"connections" label:"Connections" help:"Other addresses for the flow's named connections. Those given for this run hold for the rest."`
}

type flowBinding struct {
	Object string    `key:"object" label:"Source or destination" required:"true" help:"Its name in the flow."`
	Path   Path      `key:"path" label:"File" help:"Its file in this run."`
	Field  FieldName `key:"field" label:"Or from the field" help:"The incoming field that has the path."`
}

type flowArgument struct {
	Name  string    `key:"name" label:"Parameter" required:"true" help:"The name that the flow gives it."`
	Value string    `key:"value" label:"Value" help:"Its value in this run."`
	Field FieldName `key:"field" label:"Or from the field" help:"The incoming field that has the value."`
}

type flowConnection struct {
	Name    string `key:"name" label:"Connection" required:"true" help:"The name that the flow uses."`
	Address string `key:"address" label:"Stands for" required:"true" help:"An address, or the name of a connection of this flow."`
}

func (r runFlow) summary() string {
	if r.Path == "" {
		return ""
	} else if _, err := strconv.Atoi(r.Version); err == nil {
		return fileName(r.Path) + ", version " + r.Version
	}
	return fileName(r.Path) + ", " + r.Version
}

func (r runFlow) which() string { return strings.ToLower(strings.TrimSpace(r.Version)) }

// prepare offers and checks the flow's names, even while the object's other settings have no values.
func (r runFlow) prepare(b *Builder) {
	if _, bound := b.env.Bindings[b.object.Name]; r.Path == "" && !bound {
		return
	}
	versions := []string{published.Draft}
	numbers, _ := published.Numbers(b.Path(r.Path)) // opening tells of a fault
	for i, number := range slices.Backward(numbers) {
		if i == len(numbers)-1 {
			versions = append(versions, published.Latest)
		}
		versions = append(versions, strconv.Itoa(number))
	}
	if b.Offer("version", versions); r.Version == "" && HasParameter(b.object.Settings.Get("version").Text) {
		return
	} else if err := published.Vet(r.which()); err != nil {
		b.Problem("version", "%v", err)
		return
	}
	child, err := b.env.Children.Open(b.Path(r.Path), r.which())
	if err != nil {
		setting := "version"
		if r.which() == published.Draft {
			setting = "path"
		}
		b.unreachable(setting, err)
		return
	}
	parameters, others := child.parameters()
	b.Offer("parameters", parameters)
	b.Offer("bindings", child.files())
	connections, allConnections := child.connections()
	b.Offer("connections", connections)
	b.result.Connections = slices.Concat(connections, connect.Shelf{Folders: []string{filepath.Dir(child.Path)}}.Names(""))
	for _, p := range r.Parameters {
		if p.Name != "" && !slices.Contains(parameters, p.Name) && !slices.Contains(others, p.Name) {
			b.Problem("parameters", "%s: %s", child.Title(), Unknown("parameter", p.Name, parameters))
		}
	}
	for _, binding := range r.Bindings {
		if binding.Object != "" && !strings.Contains(binding.Object, PathSeparator) && !slices.Contains(child.files(), binding.Object) {
			b.Problem("bindings", "%s: %s", child.Title(), Unknown("source or destination", binding.Object, child.files()))
		}
	}
	for _, c := range r.Connections { // a misspelt name would leave the flow on its own database
		if allConnections && c.Name != "" && !slices.Contains(connections, c.Name) {
			b.Problem("connections", "%s: %s", child.Title(), Unknown("connection", c.Name, connections))
		}
	}
}

func (r runFlow) lower(b *Builder) {
	child, err := b.env.Children.Open(b.Path(r.Path), r.which())
	if err != nil {
		b.unreachable("version", err)
		return
	}
	in := b.Input("")
	runs := &childRuns{env: b.env, object: b.fullName(), Child: child, numbered: len(b.object.From) > 0}
	runs.goesOn = r.Tolerate || b.env.Children.IsRead(dataflow.Port{Object: b.object.Name, Output: FailureOutput})
	r.give(b, runs)
	if b.Failed() {
		return
	}
	writes := r.inspect(b, runs)
	out, answer := b.step(in, runs.fields(in), plan.Call{Service: runs, Layout: runOutcome}, writes)
	succeeded, failed := b.Split(out.With(answer[1:]...), answer[0].Value())
	b.Output(successOutput, succeeded)
	b.Output(FailureOutput, failed)
	b.result.FailsRun = !r.Tolerate
}

// give settles what the child is given, and what each record adds to that.
func (r runFlow) give(b *Builder, runs *childRuns) {
	runs.Parameters, runs.Bindings, runs.Connections = map[string]string{}, map[string]string{}, map[string]string{}
	seen := map[[2]string]bool{}
	once := func(setting, name string, hasBoth bool) {
		if seen[[2]string{setting, name}] {
			b.Problem(setting, "%s is given twice", column.Quote(name))
		} else if seen[[2]string{setting, name}] = true; hasBoth {
			b.Problem(setting, "%s has both a value and a field; keep one", column.Quote(name))
		}
	}
	for _, p := range r.Parameters {
		if once("parameters", p.Name, p.Field != "" && p.Value != ""); p.Field != "" {
			runs.late = append(runs.late, lateValue{name: p.Name, field: p.Field})
		} else {
			runs.Parameters[p.Name] = p.Value
		}
	}
	for _, binding := range r.Bindings {
		switch once("bindings", binding.Object, binding.Field != "" && binding.Path != ""); {
		case binding.Field != "":
			runs.late = append(runs.late, lateValue{name: binding.Object, field: binding.Field, isFile: true})
		case binding.Path == "":
			b.Problem("bindings", "%s has neither a file nor a field", column.Quote(binding.Object))
		default:
			runs.Bindings[binding.Object] = b.env.locate(binding.Path)
		}
	}
	maps.Copy(runs.Connections, b.env.Connections.Overrides)
	for _, c := range r.Connections {
		once("connections", c.Name, false)
		if found, err := b.env.Connections.Find(c.Address); err != nil {
			b.Problem("connections", "%s: %v", c.Name, err)
		} else {
			runs.Connections[c.Name] = found.Address()
		}
	}
}

// inspect checks the child, as far as that can be done before the earlier steps have run and
// the records have come. It returns what the child writes, if that is known.
func (r runFlow) inspect(b *Builder, runs *childRuns) *Writes {
	child := runs.Child
	child.Bindings = maps.Clone(child.Bindings)
	unset := child.unset()
	for _, late := range runs.late {
		if late.isFile {
			child.Bindings[late.name] = StandIn(filepath.Dir(child.Path), child.Flow.Object(late.name), late.name)
		} else {
			unset = slices.DeleteFunc(unset, func(name string) bool { return name == late.name })
		}
	}
	writes, known := b.writtenBefore()
	known = known && len(runs.late) == 0
	found := b.env.Children.Check(child, writes)
	b.result.Acts = append(b.result.Acts, found.Acts...)
	const mostProblems = 20
	for _, p := range found.Problems {
		own := Problem{Level: min(p.Level, Invalid), Setting: "path", Asks: p.Asks, Model: p.Model, Cause: child.explain(p)}
		if p.Lacks == LacksConnection { // the others are for this object to give
			own.Lacks = p.Lacks
		}
		switch {
		case p.Asks != "" || p.Model != "":
		case p.Level == Notice, p.Level < Invalid && !known, p.Lacks == LacksValue && len(unset) == 0:
			continue // the run tells of these, if they hold then
		case p.Level < Invalid && runs.goesOn:
			own.Level = Notice
		case p.Level < Invalid:
			own.Level = Unwritable
		}
		if len(b.result.Problems) < mostProblems || own.Level > Notice && !b.Failed() {
			b.report(own)
		}
	}
	if len(runs.late) > 0 || slices.ContainsFunc(found.Problems, func(p Problem) bool { return p.Level > Notice }) {
		return nil
	}
	return writes
}
