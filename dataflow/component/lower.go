package component

import (
	"reflect"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/plan"
)

// Vet returns the settings of an object that its kind does not have. It reads no file.
func (k *Kind) Vet(object *dataflow.Object) []Problem {
	b := Builder{object: object, result: &Lowered{}}
	decoder{report: b.report}.refuseUnknown(object.Settings, k.AllSettings(), "")
	return b.result.Problems
}

// A Request is an object in its place in a flow.
type Request struct {
	Object *dataflow.Object
	Ports  Ports
	// Inputs has the records of each input and mapping group.
	Inputs map[string]Stream
	// ErrorsLinked says that something reads its errors output.
	ErrorsLinked bool
	Phase        int
	// Copy says that another lowering of the object counts its messages.
	Copy bool
	// Others are the objects that stand before it beside the same link, and do not feed it.
	// Their messages are not its business.
	Others []string
}

// Lower checks an object, and turns it into plan operations on its inputs. With
// an input that is not known it only checks.
func (k *Kind) Lower(env *Environment, request Request) (lowered *Lowered) {
	b := &Builder{
		env: env, kind: k, object: request.Object, ports: request.Ports, phase: request.Phase, quiet: request.Copy, others: request.Others, inputs: map[string]Stream{},
		result: &Lowered{Outputs: map[string]Stream{}, Offers: map[string][]string{}, Tables: map[string]Stream{}},
	}
	defer func() { // a fault in Sluice itself must not cost the window its unsaved work
		if cause := recover(); cause != nil {
			b.Problem("", "internal error: %v", cause)
			lowered = b.result
		}
	}()
	settings := b.object.Settings
	if _, bound := env.Bindings[b.object.Name]; bound {
		settings = settings.With("path", dataflow.Text("bound"))
	}
	d := decoder{report: b.report, substitute: env.Substitute, fields: b.fieldNames}
	d.record(settings, GeneralSettings, reflect.ValueOf(&b.general).Elem(), place{})
	b.decodeLayout(d)
	for _, pin := range b.general.Expected {
		b.result.Pins = append(b.result.Pins, Pin{Path(env.locate(pin.File)), pin.Output})
	}
	b.divert = b.general.SkipErrors || request.ErrorsLinked
	inherits := !b.divert && !b.general.KeepErrors
	if inherits {
		b.divert, b.general.KeepErrors = env.Rule.Divert, env.Rule.Keep
	}
	if b.general.KeepErrors && b.divert {
		b.Problem("keep_errors", "records with errors cannot both pass and be left out; turn off one of the two")
	}

	known := b.receive(request.Inputs)
	b.vetServerPaths()
	if p, ok := k.skim(env, settings).(preparer); ok {
		p.prepare(b)
	}
	target := reflect.New(k.settingsType).Elem()
	d.record(settings, k.Settings, target, place{})
	if p, ok := target.Interface().(proposer); ok && known {
		p.propose(b)
	}
	if known && !b.Failed() {
		target.Interface().(definition).lower(b)
		b.presorted = nil
	}
	if b.finish(); inherits {
		b.result.ForCaller = b.caught
	}
	return b.result
}

// fieldNames lists the fields that a setting can name. An input that is not named is the first.
func (b *Builder) fieldNames(input string, members bool) ([]string, bool) {
	s, isTable := b.result.Tables[input]
	if !isTable {
		s = b.Input(input)
	}
	if members {
		s.Fields = slices.Concat(s.Fields, s.within)
	}
	return s.Layout().Names(), s.Known()
}

// receive takes the inputs in, and reports whether all are known.
func (b *Builder) receive(inputs map[string]Stream) bool {
	known := true
	for _, name := range b.ports.Inputs {
		s := inputs[name]
		switch {
		case !s.Known():
		case b.general.ClearMessages:
			s.Port = b.Add(plan.Unmark{Except: b.others}, s.Port).Port(0)
		default:
			s = b.Screen(s)
		}
		if s.Known() && b.kind.KeepsFields {
			s = b.shape(s)
		}
		if s.Known() && reachesMembers(b.kind.Settings) {
			s = s.WithMembers()
		}
		b.inputs[name], known = s, known && s.Known()
	}
	for _, name := range b.ports.Groups {
		b.inputs[name], known = inputs[name].At(b.Input("").Port), known && inputs[name].Known()
	}
	return known
}

func reachesMembers(settings []Setting) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Members || reachesMembers(s.Columns) })
}

func (b *Builder) finish() {
	outputs := b.result.Outputs
	_, hasMain := outputs[""]
	for _, name := range b.ports.Outputs {
		switch s, ok := outputs[name]; {
		case name == ErrorsOutput:
		case b.kind.KeepsFields && !ok && b.Failed(): // so that later objects can still be checked
			outputs[name] = b.Input("")
		case ok && !b.kind.KeepsFields && !b.shaped && (name == "" || !hasMain):
			outputs[name] = b.shape(s)
		}
	}
	if b.divert && len(b.caught) == 0 && outputs[b.ports.Outputs[0]].Known() {
		b.Screen(outputs[b.ports.Outputs[0]])
	} else if b.divert && len(b.caught) == 0 && len(b.ports.Outputs) == 1 && !b.Failed() {
		b.Screen(Stream{Port: b.Add(plan.Series{}).Port(0)})
	}
	if len(b.caught) > 0 {
		outputs[ErrorsOutput] = b.errorsOutput()
	}
	for _, name := range b.ports.Results() {
		if outputs[name].Known() && b.kind.Group != Destinations {
			b.result.Collections = append(b.result.Collections, b.collectionsIn(Collection{Name: name, Stream: outputs[name]})...)
		}
	}
	b.result.Collections = slices.DeleteFunc(b.result.Collections, func(c Collection) bool { return slices.Contains(b.ports.Outputs, c.Name) })
	for _, c := range b.result.Collections {
		outputs[c.Name] = c.Stream
	}
}

// errorsOutput joins the records that the object's screens caught, and describes their errors.
func (b *Builder) errorsOutput() Stream {
	for _, s := range b.caught {
		b.result.Caught = append(b.result.Caught, s.Port)
	}
	all, described := b.describe(b.union(b.caught), plan.Describe{ErrorsOnly: true})
	for _, field := range described[plan.Description.Index("message"):] {
		all = all.Adding(field.Named("error_" + field.Name))
	}
	return all
}
