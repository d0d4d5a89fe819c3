package component

import (
	"reflect"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// general holds the settings that every object has, besides its layout.
type general struct {
	SkipErrors    bool   `key:"skip_errors" label:"Do not process records with errors" help:"Leaves out records that arrive with an error, or get one here. The run counts them."`
	KeepErrors    bool   `key:"keep_errors" label:"Let records with errors pass" help:"A value that cannot be read or computed here becomes null, and its record goes on, marked. Otherwise the first error stops the run."`
	ClearMessages bool   `key:"clear_messages" label:"Clear incoming record messages" help:"Takes earlier errors and warnings off the records as they arrive."`
	Comments      string `key:"comments" label:"Comments" long:"true" help:"Notes for whoever reads the flow."`
}

// GeneralSettings are those that every object has, besides LayoutSetting.
var GeneralSettings = settingsOf(reflect.TypeFor[general]())

// Lowered is an object as plan operations.
type Lowered struct {
	// Outputs lacks those that could not be worked out. With a problem, the others only show fields.
	Outputs map[string]Stream
	// Unshaped is the fields that the object would hand on without its layout.
	Unshaped column.Layout
	// File is a source's Scan, or a destination's Write.
	File *plan.Node
	// Caught are the ports that together make up the errors output.
	Caught   []plan.Port
	Problems []Problem
	// Proposed holds what settings that were left out come to, or should be.
	Proposed dataflow.Value
	// Offers lists the values that some text settings can have.
	Offers map[string][]string
	// Sampled says that the layout was proposed from the start of the file alone.
	Sampled bool
}

// Failed reports whether a problem keeps the object from running.
func (l *Lowered) Failed() bool {
	return slices.ContainsFunc(l.Problems, func(p Problem) bool { return p.Level > Notice })
}

// Vet returns the settings of an object that its kind does not have. It reads no file.
func (k *Kind) Vet(object *dataflow.Object) []Problem {
	b := Builder{object: object, result: &Lowered{}}
	decoder{report: b.report}.refuseUnknown(object.Settings, slices.Concat(k.Settings, GeneralSettings, []Setting{LayoutSetting}), "")
	return b.result.Problems
}

// Lower checks an object, and turns it into plan operations on its inputs. With
// an input that is not known it only checks. errorsLinked says that something
// reads its errors output.
func (k *Kind) Lower(env *Environment, object *dataflow.Object, inputs map[string]Stream, errorsLinked bool) *Lowered {
	b := &Builder{
		env: env, object: object, inputs: map[string]Stream{},
		result: &Lowered{Outputs: map[string]Stream{}, Offers: map[string][]string{}},
	}
	settings := object.Settings
	if _, bound := env.Bindings[object.Name]; bound {
		settings = settings.With("path", dataflow.Text("bound"))
	}
	d := decoder{report: b.report, substitute: env.Substitute, fields: func(input string) ([]string, bool) {
		return b.inputs[input].Layout().Names(), b.inputs[input].Known()
	}}
	d.record(settings, GeneralSettings, reflect.ValueOf(&b.general).Elem(), place{})
	b.decodeLayout(d)
	b.divert = b.general.SkipErrors || errorsLinked
	if b.general.KeepErrors && b.divert {
		b.Problem("keep_errors", "records with errors cannot both pass and be left out; turn off one of the two")
	}

	known := true
	for _, name := range k.Inputs {
		b.inputs[name] = b.receive(k, inputs[name])
		known = known && b.inputs[name].Known()
	}
	target := reflect.New(k.settingsType).Elem()
	d.record(settings, k.Settings, target, place{})
	if p, ok := target.Interface().(proposer); ok && known {
		p.propose(b)
	}
	if known && !b.Failed() {
		target.Interface().(definition).lower(b)
	}
	b.finish(k)
	return b.result
}

func (b *Builder) receive(k *Kind, s Stream) Stream {
	if !s.Known() {
		return s
	}
	if b.general.ClearMessages {
		s.Port = b.Add(plan.Unmark{}, s.Port).Port(0)
	} else {
		s = b.Screen(s)
	}
	if k.KeepsFields {
		s = b.shape(s)
	}
	return s
}

func (b *Builder) finish(k *Kind) {
	outputs := b.result.Outputs
	switch main, ok := outputs[""]; {
	case k.KeepsFields && !ok: // so that later objects can still be checked
		for _, name := range slices.Concat([]string{""}, k.Outputs) {
			outputs[name] = b.inputs[""]
		}
	case ok && !k.KeepsFields && k.Group != Sources:
		outputs[""] = b.shape(main)
	}
	if main := outputs[""]; main.Known() && b.divert {
		if len(b.caught) == 0 {
			b.Screen(main)
		}
		outputs[ErrorsOutput] = b.errorsOutput()
	}
}

// errorsOutput joins the records that the object's screens caught.
func (b *Builder) errorsOutput() Stream {
	var taken column.Layout
	for _, s := range b.caught {
		taken = append(taken, s.Layout()...)
	}
	described := slices.Clone(plan.ErrorFields)
	for i := range described {
		described[i].Name = taken.UnusedName(described[i].Name)
	}
	streams := make([]Stream, len(b.caught))
	for i, s := range b.caught {
		b.result.Caught = append(b.result.Caught, s.Port)
		streams[i] = s.With(fieldsFrom(len(s.Port.Types())-len(described), described)...)
	}
	all := b.union(streams)
	var own, about []Field
	for _, field := range all.Fields {
		if described.Index(field.Name) >= 0 {
			about = append(about, field)
		} else {
			own = append(own, field)
		}
	}
	return Stream{all.Port, slices.Concat(own, about)}
}
