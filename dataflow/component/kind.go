// Package component is the catalogue of object kinds. A kind is one declaration
// in one file: its ports, a typed struct of settings, and a method that lowers
// them to plan operations. The toolbox, the wizard, the check and the reference
// page all come from that declaration.
package component

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/lazy"
)

// A Group is a section of the toolbox.
type Group uint8

// The groups, in the toolbox's order.
const (
	Sources Group = iota
	Transformations
	Destinations
	// SubflowEnds are the kinds that only a subflow has.
	SubflowEnds
)

func (g Group) String() string {
	return [...]string{"Sources", "Transformations", "Destinations", "Subflow"}[g]
}

// ErrorsOutput is the output that every object has for its records with errors.
const ErrorsOutput = "errors"

// A Kind declares a component.
type Kind struct {
	Name    string // in flow files
	Title   string // in the window
	Help    string // its first sentence stands alone
	Group   Group
	Aliases []string // other words that find it in a search
	Page    string   // the title of its own page in the wizard

	// Inputs names the inputs. Left empty, a source has none and any other kind one, called "".
	Inputs []string
	// Outputs names those besides the main output and ErrorsOutput.
	Outputs []string
	// NoMain says that there is no main output. MorePorts says in a sentence which
	// ports come from the settings; the settings struct then has the method ports.
	NoMain    bool
	MorePorts string
	// RecordLevel kinds only add fields to the records of their first input. That
	// needs no link, and they may stand beside a link.
	RecordLevel bool
	// Alone kinds need no link. Without one they get one record that has no fields.
	Alone bool
	// KeepsFields kinds hand on the fields that arrive, so their layout applies
	// before they work. For other kinds it applies afterwards.
	KeepsFields bool
	// HandsOnFields kinds have every field that arrives in their output, by its name. The last two sorts do.
	HandsOnFields bool
	// Extensions are those of the files that it reads or writes, the usual one first.
	Extensions []string
	// Starts matches the first bytes of a source's files, and NeedsSettings says that its files do not describe themselves.
	Starts        lazy.Pattern
	NeedsSettings bool
	// Paths says that the fields of its layout have paths.
	Paths bool

	Example Example
	// Settings is filled in from the settings struct.
	Settings []Setting

	settingsType reflect.Type
}

// An Example is shown on a kind's reference page, and run by a test.
type Example struct {
	// Inputs holds each input's records as CSV, or nested ones as JSON Lines. For a source it is the content
	// of the file at its path; a workbook is given as CSV.
	Inputs []string
	// Settings is the object's own settings, as YAML.
	Settings string
	// Files are others that it reads, by name.
	Files map[string]string
	// Database is the SQL that makes shop.db, for SQLite. The Result of a destination is then its table items.
	Database string
	// Made, for a source of files that are no text, is the destination that makes its file of Inputs.
	// For such a destination it is the source that reads the file back as Result.
	Made string
	// Server, for a kind that needs one, is its name in package servertest. The connection server then stands for it,
	// Files are those in its folder, and MadeWith has the settings of Made.
	Server, MadeWith string
	// Output names the one that Result shows, if not the main one.
	Output string
	// Result is that output as CSV. For a destination it is the content of the file.
	Result string
}

// A definition is a kind's settings struct; see Setting for its tags.
type definition interface {
	// summary is the line on a collapsed object. The settings may be unfinished.
	summary() string
	// lower adds the object's operations. Required settings are there, and every FieldName exists.
	lower(b *Builder)
}

// A proposer suggests settings from the object's inputs, even while its own are unfinished.
type proposer interface{ propose(b *Builder) }

// A preparer reads a table of its own, whose fields its other settings name. It
// is called before those are checked, with settings that may be unfinished.
type preparer interface{ prepare(b *Builder) }

var catalogue []*Kind

func declare[S definition](kind Kind) *Kind {
	kind.settingsType = reflect.TypeFor[S]()
	kind.Settings = settingsOf(kind.settingsType)
	if kind.Inputs == nil && kind.Group != Sources { // an empty list is none
		kind.Inputs = []string{""}
	}
	if _, hasPorts := any(*new(S)).(porter); hasPorts && kind.Group == Sources {
		kind.MorePorts = strings.TrimSpace(kind.MorePorts + " " + fileOptionsHelp)
	}
	kind.KeepsFields = kind.KeepsFields || kind.Group == Destinations
	kind.HandsOnFields = kind.HandsOnFields || kind.KeepsFields || kind.RecordLevel
	catalogue = append(catalogue, &kind)
	return &kind
}

// Kinds lists the catalogue by group and title.
func Kinds() []*Kind {
	return slices.SortedFunc(slices.Values(catalogue), func(a, b *Kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Title, b.Title))
	})
}

// Find returns the kind of that name, or nil.
func Find(name string) *Kind {
	if i := slices.IndexFunc(catalogue, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return catalogue[i]
	}
	return nil
}

// AllSettings lists the kind's own settings, and then the common ones.
func (k *Kind) AllSettings() []Setting { return slices.Concat(k.Settings, CommonSettings) }

// IsEnd reports whether the kind's records leave the flow, so that its main output takes no link.
func (k *Kind) IsEnd() bool { return k.Group == Destinations || k.Name == SubflowOutput }

// Summary is one line about an object's settings as they are written.
func (k *Kind) Summary(settings dataflow.Value) string { return k.skim(nil, settings).summary() }

// IsPlain reports whether every setting that is given can be read as it stands, without a parameter.
func (k *Kind) IsPlain(settings dataflow.Value) bool {
	plain := len(ParametersIn(settings)) == 0
	d := decoder{report: func(p Problem) { plain = plain && settings.Get(p.Setting).IsAbsent() }}
	d.record(settings, k.Settings, reflect.New(k.settingsType).Elem(), place{})
	return plain
}

// skim decodes settings as far as it can, and reports nothing. Without an
// environment, parameters stay as they are written.
func (k *Kind) skim(env *Environment, settings dataflow.Value) definition {
	target := reflect.New(k.settingsType).Elem()
	d := decoder{report: func(Problem) {}}
	if env != nil {
		d.substitute = env.Substitute
	}
	d.record(settings, k.Settings, target, place{})
	return target.Interface().(definition)
}
