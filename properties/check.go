package properties

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

const (
	pause      = 150 * time.Millisecond // after a key, before the settings are checked
	resultRows = 200
)

// checker holds a wizard's work in the background.
type checker struct {
	filler
	options job.Options
	output  string      // the one that the result shows, if the object has it
	found   *job.Object // by the last check
	// busy says that the check and the result of the present settings have not both come.
	busy bool

	checks, origin kit.Latest
	types          []*kit.Latest
	originAsked    bool
}

func (c *checker) stop() {
	for _, latest := range append(c.types, &c.checks, &c.origin, &c.reading) {
		latest.Cancel()
	}
}

// optionsFor checks the wizard's object alone, from samples.
func (w *wizard) optionsFor(flow *dataflow.Flow) job.Options {
	options := w.options
	options.Only, options.Sample, options.Parameters = w.draft.object.Name, true, maps.Clone(options.Parameters)
	maps.DeleteFunc(options.Parameters, func(name, _ string) bool {
		return !slices.ContainsFunc(flow.Parameters, func(p dataflow.Parameter) bool { return p.Name == name })
	})
	return options
}

// check checks and previews the draft after a while: from samples, and then, if there were any, from whole files.
func (w *wizard) check(after time.Duration) {
	flow := w.draft.trial()
	options, wanted, aside := w.optionsFor(flow), w.output, w.aside
	var shown dataflow.Port
	other := flow
	if aside != nil {
		other, shown = aside.of(flow)
	}
	w.current, w.busy, w.draft.confirmed = false, true, false
	w.result.SetStale()
	w.join.wait()
	w.checks.Go(func(ctx context.Context, post func(func())) {
		if !kit.Sleep(ctx, after) {
			return
		}
		for again := true; again && ctx.Err() == nil; options.Sample = false {
			checked := job.Check(ctx, flow, options)
			port, ports := dataflow.Port{Object: options.Only, Output: wanted}, checked.Object(options.Only).Ports
			if !slices.Contains(checked.Object(options.Only).OutputNames(), wanted) {
				port.Output = ports.Outputs[0]
			}
			post(func() {
				w.showOutput(port.Output, checked.Object(options.Only))
				w.showCheck(checked)
			})
			showing := checked
			if only := options; aside != nil {
				only.Only = shown.Object
				showing, port = job.Check(ctx, other, only), shown
			}
			rows, report, err := showing.Rows(ctx, port, job.RowsOptions{Limit: resultRows})
			post(func() {
				w.busy = checked.Sampled
				w.showResult(rows, report, err)
			})
			if again = checked.Sampled && options.Sample; !again {
				w.checkJoin(ctx, checked, options.Only, post)
			}
		}
	})
}

func (w *wizard) showCheck(checked *job.Job) {
	d := w.draft
	if w.found == nil && w.page == ownPage && w.window.Canvas().Focused() == w.firstFocus { // a list of fields has only now got its rows
		defer w.focus(w.pages[ownPage].form.body)
	}
	w.checked, w.found, w.current = checked, checked.Object(d.object.Name), true
	w.proposed, w.offers, w.problems = w.found.Proposed, w.found.Offers, slices.Clone(w.found.Problems)
	w.problems = slices.DeleteFunc(w.problems, func(p job.Problem) bool { return p.Inside != "" }) // their settings are not this object's
	w.offerConsent(checked)
	if d.arriving == nil {
		d.arriving = w.found.Inputs
	}
	w.sound = checked.Err() == nil
	w.join.applies = w.join.applies || w.sound && w.found.HasJoin()
	if d.proposes = d.proposes || !w.proposed.Get(layoutKey).IsAbsent() && d.connects(); !d.isSource() {
		d.offered = d.tagged(component.LayoutValue(w.found.Unshaped))
	} else if d.settings.Get(layoutKey).IsAbsent() {
		if d.offered = w.proposed.Get(layoutKey); d.offered.IsAbsent() {
			d.offered = d.released
		}
		d.confirmed = !checked.Sampled && len(d.offered.Items) > 0
	}
	if d.adopt(w.proposed) {
		w.problems = nil
		w.check(0)
	}
	w.learn()
	w.update()
	w.proposeValues()
	w.offerSought()
}

// showOutput names the result's output on the button that picks another, if there are several.
func (w *wizard) showOutput(shown string, found *job.Object) {
	label := func(output string) string { return cmp.Or(output, "main") }
	var items []item
	for _, output := range found.OutputNames() {
		if output != component.ErrorsOutput {
			items = append(items, item{label: label(output), value: output})
		}
	}
	w.outputs.Label, w.outputs.OnTapped = "Output: "+label(shown), func() {
		w.showMenu(w.outputs, offer{items: items, current: shown, choose: func(it item) {
			w.output = it.value
			w.check(0)
		}})
	}
	show(w.outputs, len(items) > 1 && w.aside == nil)
	w.outputs.Refresh()
}

// learn tells the editors what they can pick from.
func (w *wizard) learn() {
	d := w.draft
	w.parameters, w.inputs = parametersOf(d.parameters), map[string]input{}
	ports := d.kind.Ports(nil, d.object)
	names := slices.Concat(inputsNamedBy(d.declared), ports.Inputs)
	if w.found != nil {
		names = append(names, w.found.Tables()...)
	}
	for _, name := range names {
		port := name
		if name == "" && len(ports.Inputs) > 0 {
			port = ports.Inputs[0]
		}
		link, _ := d.object.Link(port)
		in := input{from: link.From.String()}
		if w.found != nil {
			in.Fields = w.found.Input(name)
		}
		if layout := layoutOf(d.settings.Get(layoutKey)); d.kind.KeepsFields && len(layout) > 0 && slices.Contains(ports.Inputs, port) {
			in.Layout, in.Known = layout, true
		}
		w.inputs[name] = in
	}
}

// inputsNamedBy lists the inputs and tables whose fields some settings name.
func inputsNamedBy(settings []component.Setting) (names []string) {
	for _, s := range settings {
		names = append(append(names, s.Input), inputsNamedBy(s.Columns)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// showResult leaves out of the result what is said beside a setting, and the warnings of other objects.
func (w *wizard) showResult(rows job.Rows, report *job.Report, err error) {
	name := w.draft.object.Name
	pageOf := func(p job.Problem) int {
		return slices.IndexFunc(w.pages, func(page *wizardPage) bool {
			return p.Object == name && p.Inside == "" && component.IndexOf(page.settings, p.Setting) >= 0
		})
	}
	w.count.SetText("")
	w.fault.SetText("")
	defer relayout(w.stage)
	if problems := (job.Problems{}); errors.As(err, &problems) {
		if others := slices.DeleteFunc(slices.Clone(problems), func(p job.Problem) bool { return pageOf(p) >= 0 || p.Asks != "" }); len(others) > 0 {
			w.result.SetRows(rows, nil, others)
		} else if len(Asking(problems)) > 0 {
			w.result.SetHint("The result shows here once you agree.")
		} else {
			w.result.SetHint("The result shows here once the page " + w.pages[pageOf(problems[0])].title + " is finished.")
		}
		return
	}
	report.Messages = slices.DeleteFunc(report.Messages, func(m column.Message) bool {
		isOfKeys := w.join.applies && m.Line > 0 // which the join check tells better
		missing, isInBanner := MissingModel(w.found.Problems)
		return (m.Object != name || isOfKeys) && m.Severity == column.Warning || isInBanner && m.Cause == missing.Detail() ||
			slices.ContainsFunc(w.problems, func(p job.Problem) bool { return pageOf(p) >= 0 && m.Cause == p.Detail() })
	})
	before := w.result.Grid.Table().Layout()
	if w.result.SetRows(rows, report, err); err != nil {
		return
	}
	// A field that the object has just made or changed comes into sight. A join makes none, and its keys come first.
	if in := w.inputs[""].Layout; len(in) > 0 && (!w.join.applies || w.draft.kind.RecordLevel) && w.aside == nil {
		for i, field := range slices.Backward(rows.Layout) {
			if !slices.Contains(before, field) && !slices.Contains(in, field) {
				w.result.Grid.RevealColumn(i)
				break
			}
		}
	}
	count := kit.Count(len(rows.Records), "row")
	if len(rows.Records) == resultRows {
		count = "First " + count
	}
	if i := slices.IndexFunc(report.Messages, func(m column.Message) bool { return m.Severity == column.Error }); i >= 0 {
		w.fault.SetText(report.Messages[i].Error())
	}
	w.count.SetText(count)
}

// findType proposes a type from all the values of a field.
func (w *wizard) findType(field string, done func(column.Field, string)) {
	flow, latest := w.draft.trial(), new(kit.Latest)
	options := w.optionsFor(flow)
	w.types = append(w.types, latest)
	latest.Go(func(ctx context.Context, post func(func())) {
		options.Sample = false
		proposed, doubt, err := job.Check(ctx, flow, options).ProposeType(ctx, options.Only, field)
		post(func() {
			w.types = slices.DeleteFunc(w.types, func(other *kit.Latest) bool { return other == latest })
			if err == nil { // the result shows what is wrong with the input
				done(proposed, kit.Sentence(doubt))
			}
		})
	})
}

// releaseLayout lets a source's saved layout follow its settings, if it is just what
// was proposed for the file that it had. One that the user has edited stays.
func (w *wizard) releaseLayout() {
	d := w.draft
	saved := d.object.Settings.Get(layoutKey)
	if !d.isSource() || saved.IsAbsent() || w.originAsked {
		return
	}
	w.originAsked = true
	flow := d.flow.WithSettings(d.object.Name, d.object.Settings.With(layoutKey, absent))
	options := w.optionsFor(flow)
	options.Sample = false
	w.origin.Go(func(ctx context.Context, post func(func())) {
		proposed := job.Check(ctx, flow, options).Object(options.Only).Proposed.Get(layoutKey)
		post(func() {
			if proposed.Equal(saved) && d.settings.Get(layoutKey).Equal(saved) {
				d.offered, d.released = saved, saved
				w.set(layoutKey, absent)
			}
		})
	})
}
