package properties

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

const layoutKey = "layout"

// A draft is the copy of an object that a wizard edits.
type draft struct {
	flow     *dataflow.Flow // as it was when the wizard opened, but for the fixes of a join check
	object   *dataflow.Object
	kind     *component.Kind
	declared []component.Setting
	folder   string
	fixed    bool // it has such fixes

	settings   dataflow.Value
	parameters dataflow.Value // as the table of parameterTable
	// adopted is the object's settings with the proposals that were taken, which are no edits.
	adopted dataflow.Value

	// offered is what the Layout Builder shows while there is no layout.
	offered dataflow.Value
	// proposes says that a check has proposed a layout.
	proposes bool
	// confirmed says that offered is the proposal for the present settings, from the whole file.
	confirmed bool
	// released is a saved layout that has given way to proposals. It comes back while there is none.
	released dataflow.Value
	// layoutSeen and leaveOpen decide whether a source's proposal is saved.
	layoutSeen, leaveOpen bool

	// fieldNames are those that the layout's rows started with, and arriving the inputs' fields before any was renamed.
	fieldNames []string
	arriving   []job.Fields
}

func newDraft(flow *dataflow.Flow, object *dataflow.Object, kind *component.Kind, folder string) *draft {
	d := &draft{
		flow: flow, object: object, kind: kind, folder: folder, declared: kind.AllSettings(),
		settings: object.Settings.Numbered(), adopted: object.Settings, parameters: parameterRows(flow.Parameters),
	}
	d.settings = d.settings.With(layoutKey, d.tagged(d.settings.Get(layoutKey)))
	return d
}

// isSource reports whether the object proposes its layout from a file, a table or the like.
func (d *draft) isSource() bool {
	return d.kind.Group == component.Sources && (len(d.kind.Extensions) > 0 || d.proposes || d.connects() && !d.object.Settings.Get(layoutKey).IsAbsent())
}

func (d *draft) connects() bool { return component.IndexOf(d.kind.Settings, "connection") >= 0 }

// adopt fills the empty tables that must be given and have a proposal, and reports whether there were any.
// A table that may be left out only shows its proposal.
func (d *draft) adopt(proposed dataflow.Value) (changed bool) {
	for _, s := range d.kind.Settings {
		if rows := proposed.Get(s.Key); s.Editor == component.TableEditor && s.Required && len(rows.Items) > 0 && s.Applies(d.settings, d.declared) &&
			len(d.adopted.Get(s.Key).Items) == 0 && d.settings.Get(s.Key).Equal(d.adopted.Get(s.Key)) {
			d.settings, d.adopted, changed = d.settings.With(s.Key, rows), d.adopted.With(s.Key, rows), true
		}
	}
	return changed
}

// written returns the object's settings with those changes that mean something. The rest stay as they were written.
func (d *draft) written(settings dataflow.Value) dataflow.Value {
	result := d.object.Settings
	settings = tidy(settings, d.declared)
	for _, s := range d.declared {
		before, after := d.object.Settings.Get(s.Key), plain(s, settings.Get(s.Key))
		if after.Equal(plain(s, before)) && s.Applies(settings, d.declared) {
			continue
		}
		if s.Editor == component.PathEditor {
			after.Text = NearPath(d.folder, after.Text)
		}
		after.Items = untagged(after.Items)
		result = put(result, d.declared, s.Key, after)
	}
	return result
}

// differs reports whether the user has changed any of some settings.
func (d *draft) differs(settings []component.Setting) bool {
	before, after := d.written(d.adopted), d.written(d.settings)
	return slices.ContainsFunc(settings, func(s component.Setting) bool { return !before.Get(s.Key).Equal(after.Get(s.Key)) })
}

func (d *draft) edited() bool {
	return d.fixed || d.differs(d.declared) || parametersDiffer(d.flow, d.parameters)
}

// result is the flow for OK. A source's proposal is saved, unless the wizard was only glanced at.
func (d *draft) result() (*dataflow.Flow, error) {
	settings := d.settings
	if d.isSource() && settings.Get(layoutKey).IsAbsent() && d.confirmed && !d.leaveOpen && (d.layoutSeen || d.edited()) {
		settings = settings.With(layoutKey, d.offered)
	}
	return withParameters(d.with(d.written(settings)), d.parameters)
}

// losses lists the saved lists and mappings that a result drops, though the user did not delete them.
func (d *draft) losses(result *dataflow.Flow) (lost []string) {
	after := result.Object(d.object.Name)
	for _, s := range d.declared {
		if len(d.object.Settings.Get(s.Key).Items) > 0 && len(d.settings.Get(s.Key).Items) > 0 && !s.Applies(d.settings, d.declared) {
			lost = append(lost, "the earlier "+strings.ToLower(s.Label))
		}
	}
	if gone := len(d.keptFed(d.flow).Object(d.object.Name).Map) - len(after.Map); gone > 0 {
		lost = append(lost, kit.Count(gone, "field mapping"))
	}
	return lost
}

// with returns the flow with other settings, and with its links kept where they rename a port or a field.
func (d *draft) with(settings dataflow.Value) *dataflow.Flow {
	return job.Reconnect(d.flow, d.keptFed(d.flow).WithSettings(d.object.Name, settings), d.object.Name)
}

// trial is the flow to check, whose problems tell their rows.
func (d *draft) trial() *dataflow.Flow {
	flow := d.with(tidy(stamped(d.settings, d.declared), d.declared))
	if with, err := withParameters(flow, d.parameters); err == nil {
		return with
	}
	return flow
}
