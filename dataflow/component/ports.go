package component

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
)

// Ports are the inputs and outputs of one object.
type Ports struct {
	// Inputs each need a link. An only input is called "".
	Inputs []string
	// Spare names a further input that linking would add, if the kind takes any number.
	Spare string
	// Groups are mapping groups. They take no link: map entries with a group as
	// their port feed it from the link into the first input, or from beside that.
	Groups []string
	// Stacked says that fields of one name in several groups are one field of the output.
	Stacked bool
	// Outputs has the main one first, if there is one, and ErrorsOutput last. A
	// destination's main output is what it would write, and cannot be linked.
	Outputs []string
}

// Results lists the outputs besides ErrorsOutput.
func (p Ports) Results() []string { return p.Outputs[:len(p.Outputs)-1] }

// A porter has ports that follow from its settings, which may be unfinished.
// env is nil where no file may be read.
type porter interface {
	ports(p *Ports, object *dataflow.Object, env *Environment)
}

// Ports returns an object's ports. Without an environment it reads no file and
// leaves parameters as they are written, so a check may find others.
func (k *Kind) Ports(env *Environment, object *dataflow.Object) Ports {
	p := Ports{Inputs: k.Inputs, Outputs: k.Outputs}
	if !k.NoMain {
		p.Outputs = slices.Concat([]string{""}, p.Outputs)
	}
	if k.MorePorts != "" {
		k.skim(env, object.Settings).(porter).ports(&p, object, env)
	}
	p.Outputs = slices.Concat(p.Outputs, []string{ErrorsOutput})
	return p
}

// GroupWith is the kind's group, but Transformations for a source with an input.
func (k *Kind) GroupWith(p Ports) Group {
	if k.Group == Sources && len(p.Inputs) > 0 {
		return Transformations
	}
	return k.Group
}

// portNames drops the names that no port can have, which checkPortNames reports.
func portNames(names []string, reserved ...string) (usable []string) {
	for _, name := range names {
		if name != "" && !strings.Contains(name, "/") && !slices.Contains(usable, name) && !slices.Contains(reserved, name) {
			usable = append(usable, name)
		}
	}
	return usable
}

func (b *Builder) checkPortNames(setting string, names []string, reserved ...string) {
	for i, name := range names {
		if portNames([]string{name}, slices.Concat(names[:i], reserved)...) == nil {
			b.Problem(setting, "%s cannot name a port: it is taken, empty, or has a /", column.Quote(name))
		}
	}
}

// mostPorts bounds the ports that a number in a setting can ask for.
const mostPorts = 1000

func numbered(prefix string, count int) []string {
	names := make([]string, min(count, mostPorts))
	for i := range names {
		names[i] = fmt.Sprint(prefix, "-", i+1)
	}
	return names
}

// severalInputs is the setting of kinds that take any number of inputs.
type severalInputs struct {
	Inputs []string `key:"inputs" label:"Inputs" help:"The inputs' names, in order. Any other name that from gives is an input too, after these."`
}

const severalInputsHelp = "It takes any number of inputs, under the names that `from` gives them."

func (s severalInputs) ports(p *Ports, object *dataflow.Object, _ *Environment) {
	names := slices.Clone(s.Inputs)
	for _, link := range object.From {
		names = append(names, link.Input)
	}
	p.Inputs = portNames(names)
	for n := 1; p.Spare == ""; n++ {
		switch name := fmt.Sprint("input-", n); {
		case slices.Contains(p.Inputs, name):
		case len(p.Inputs) < 2:
			p.Inputs = append(p.Inputs, name)
		default:
			p.Spare = name
		}
	}
	if len(s.Inputs) == 0 && len(object.From) == 1 && object.From[0].Input == "input-2" {
		slices.Reverse(p.Inputs) // the second was linked first
	}
}

func (s severalInputs) propose(b *Builder) {
	b.checkPortNames("inputs", s.Inputs)
	b.Propose("inputs", dataflow.Text(strings.Join(b.ports.Inputs, ", ")))
}
