package properties

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// fillable returns the setting of an object that its input's values can fill.
func fillable(kind *component.Kind, settings dataflow.Value) (component.Setting, bool) {
	for _, s := range kind.Settings {
		if s.Fill != "" && s.Applies(settings, kind.Settings) {
			return s, true
		}
	}
	return component.Setting{}, false
}

// CanFill reports whether an object has a list that its input's values can fill.
func CanFill(object *dataflow.Object) bool {
	_, ok := fillable(component.Find(object.Kind), object.Settings)
	return ok
}

// ShowFilled is Show, with the input's values added to the object's list.
func ShowFilled(win fyne.Window, flow *dataflow.Flow, setup Setup, object string, done func(edited *dataflow.Flow)) {
	o := flow.Object(object)
	if s, ok := fillable(component.Find(o.Kind), o.Settings); ok {
		open(win, newDraft(flow, o, component.Find(o.Kind), setup.Folder), setup, done).fill(s, false)
	}
}

// filler is the state of a wizard's list that is filled from the input.
type filler struct {
	reading   kit.Latest
	isReading bool
	outcome   *note
	// proposedFrom names the fields whose values were last proposed, and proposal is the list that they made.
	proposedFrom []string
	proposal     dataflow.Value
}

// mostProposedValues is how many values are put in a list unasked.
const mostProposedValues = 200

// fillRow is the button below a list, and what came of pressing it.
func (w *wizard) fillRow(s component.Setting) fyne.CanvasObject {
	return kit.Row(8, kit.NewLink("Fill with unique input values", func() { w.fill(s, false) }), kit.Grow(w.outcome))
}

// proposeValues fills a plain list that is empty, or is still the proposal for another field.
func (w *wizard) proposeValues() {
	d := w.draft
	s, ok := fillable(d.kind, d.settings)
	fields, list := texts(d.settings.Get(s.Fill)), d.settings.Get(s.Key)
	if ok && s.Editor == component.TextListEditor && len(fields) > 0 && !slices.Equal(fields, w.proposedFrom) && (list.IsAbsent() || list.Equal(w.proposal)) {
		w.proposedFrom = fields
		w.fill(s, true)
	}
}

// fill adds the input's values that a list lacks. A proposal takes the place of the last one.
func (w *wizard) fill(s component.Setting, proposing bool) {
	d := w.draft
	say := func(text string, tone assets.Tone) {
		w.outcome.set(text, tone)
		relayout(w.stage)
	}
	from, flow := d.settings.Get(s.Fill), d.trial()
	if len(texts(from)) == 0 {
		say("First choose: "+d.declared[component.IndexOf(d.declared, s.Fill)].Label, assets.Warning)
		return
	}
	options := w.optionsFor(flow)
	options.Sample, w.isReading = false, true
	say("Reading all the input…", assets.Muted)
	w.reading.Go(func(ctx context.Context, post func(func())) {
		values, err := job.Check(ctx, flow, options).DistinctValues(ctx, options.Only, texts(from)...)
		post(func() {
			list := d.settings.Get(s.Key)
			switch w.isReading = false; {
			case err != nil:
				say(kit.Sentence(err.Error()), assets.Error)
				return
			case !from.Equal(d.settings.Get(s.Fill)), proposing && !list.IsAbsent() && !list.Equal(w.proposal): // the user was quicker
				say("", assets.Muted)
				return
			case proposing && len(values) > mostProposedValues:
				say("The input has "+kit.Count(len(values), "different value")+".", assets.Warning)
				values, list = nil, absent
			case proposing:
				list = absent
			}
			filled, added := withValues(s, list, values, w.foldsCase())
			if proposing {
				w.proposal = plain(s, filled)
			}
			if values != nil || !proposing {
				say("The input has "+kit.Count(len(values), "different value")+": "+strconv.Itoa(added)+" added.", assets.Muted)
			}
			w.set(s.Key, plain(s, filled))
		})
	})
}

// foldsCase reports whether the object takes values that differ only in case for the same.
func (w *wizard) foldsCase() bool {
	return strings.EqualFold(w.draft.settings.Get("case_sensitive").Text, "false")
}

// withValues adds to a list, or to the first column of a table, the values that it lacks.
func withValues(s component.Setting, list dataflow.Value, values [][]string, foldCase bool) (filled dataflow.Value, added int) {
	identity := func(parts []string) string {
		if foldCase {
			return strings.ToLower(strings.Join(parts, "\x00"))
		}
		return strings.Join(parts, "\x00")
	}
	items := slices.DeleteFunc(slices.Clone(list.Items), absent.Equal)
	if list.Shape == dataflow.Scalar {
		items = []dataflow.Value{list}
	}
	listed := map[string]bool{}
	for _, it := range items {
		if s.Editor == component.TableEditor {
			it = it.Get(s.Columns[0].Key)
		}
		listed[identity(texts(it))] = !it.IsAbsent()
	}
	for _, parts := range values {
		for i := range parts {
			parts[i] = component.Literal(parts[i])
		}
		if listed[identity(parts)] {
			continue
		}
		it := dataflow.Text(parts[0])
		if len(parts) > 1 {
			it = listOf(parts)
		}
		if s.Editor == component.TableEditor {
			it = absent.With(s.Columns[0].Key, it)
		}
		items, listed[identity(parts)], added = append(items, it), true, added+1
	}
	return dataflow.ListOf(items...), added
}
