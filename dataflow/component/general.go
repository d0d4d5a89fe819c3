package component

import (
	"reflect"
	"slices"

	"sluice/dataflow"
)

// general holds the settings that every object has, besides its layout.
type general struct {
	SkipErrors    bool   `key:"skip_errors" label:"Do not process records with errors" help:"Leaves out records that arrive with an error, or get one here. The run counts them."`
	KeepErrors    bool   `key:"keep_errors" label:"Let records with errors pass" help:"A value that cannot be read or computed here becomes null, and its record goes on, marked. Otherwise the first error stops the run."`
	ClearMessages bool   `key:"clear_messages" label:"Clear incoming record messages" help:"Takes earlier errors and warnings off the records as they arrive."`
	KeepDefaults  bool   `key:"keep_defaults" label:"Do not overwrite default values with nulls" help:"A null in a field of the layout gives way to the field's default. Otherwise only a field that nothing feeds takes it."`
	Phase         *int   `key:"phase" label:"Phase" help:"Phases run in ascending order, and each writes its files before the next starts. Left out, it is that of the objects that it reads, or else of those that read it, or else 0."`
	Expected      []Pin  `key:"expected" label:"Pinned results" help:"The records that its outputs must have for sluice test to pass."`
	Comments      string `key:"comments" label:"Comments" long:"true" help:"Notes for whoever reads the flow."`
}

// A Pin names the file with the records that an output is expected to have.
type Pin struct {
	File   Path   `key:"file" label:"File" required:"true" help:"The records, as sluice preview prints them in CSV."`
	Output string `key:"output" label:"Output" help:"Left out, it is the main one."`
}

// GeneralSettings are those that every object has, besides LayoutSetting.
var GeneralSettings = settingsOf(reflect.TypeFor[general]())

// CommonSettings are all those that every object has.
var CommonSettings = slices.Concat(GeneralSettings, []Setting{LayoutSetting})

// PhaseOf returns the phase that an object's settings give, if they do.
func PhaseOf(env *Environment, object *dataflow.Object) (int, bool) {
	var g general
	decoder{report: func(Problem) {}, substitute: env.Substitute}.record(object.Settings, GeneralSettings, reflect.ValueOf(&g).Elem(), place{})
	if g.Phase == nil {
		return 0, false
	}
	return *g.Phase, true
}
