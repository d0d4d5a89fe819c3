package ui

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/job"
	"sluice/dataflow/published"
	"sluice/ui/kit"
)

// A publishing is the dialog of Flow > Publish: what the check found, a note, and the versions so far.
type publishing struct {
	*editor
	path     string
	modal    *kit.Modal
	checking kit.Latest
	verdict  *kit.Text
	rows     *fyne.Container
	note     *kit.Entry
	button   *kit.Button
	// frozen is set while there is something to publish.
	frozen *job.Publication
}

// publish saves the flow first, as a version is of files.
func (e *editor) publish() {
	e.whenSettled(func() {
		if e.hasFile() && !e.doc.Unsaved() {
			e.showPublishing()
		} else {
			e.save(e.showPublishing)
		}
	})
}

func (e *editor) showPublishing() {
	p := &publishing{
		editor: e, path: e.doc.Path(), verdict: kit.NewText("Checking…", assets.Muted).Shrinking(),
		rows: kit.Column(0), note: kit.NewEntry("What has changed (optional)"),
	}
	p.button = kit.NewButton("Publish", kit.Primary, p.store)
	p.button.SetEnabled(false)
	title := kit.NewTitle("Publish " + e.title()).Shrinking()
	p.modal = kit.ShowModal(e.designer.window, kit.Column(0,
		kit.Inset(16, 20, 14, 20, kit.Column(6, title, p.verdict)), kit.NewRule(),
		kit.Grow(container.NewVScroll(kit.Pad(12, 6, p.rows))), kit.NewRule(),
		kit.Pad(20, 12, kit.Row(12, kit.NewText("Note", assets.Ink), kit.Grow(p.note))),
		kit.Footer(kit.NewButton("Cancel", kit.Outlined, p.close), p.button),
	), fyne.NewSize(720, 480))
	p.modal.OnAccept, p.modal.OnCancel = p.store, p.close
	e.designer.window.Canvas().Focus(p.note)

	options := e.options()
	options.Caller, options.Results = nil, nil
	p.checking.Go(func(ctx context.Context, post func(func())) {
		frozen, err := job.Freeze(ctx, p.path, options)
		versions, faults := published.List(p.path)
		post(func() { p.show(frozen, err, versions, faults) })
	})
}

func (p *publishing) close() {
	p.checking.Cancel()
	p.modal.Close()
}

func (p *publishing) show(frozen *job.Publication, err error, versions []*published.Version, faults []error) {
	switch problems, _ := errors.AsType[job.Problems](err); {
	case problems != nil:
		p.verdict.Set("The flow has problems, so it cannot be published.", assets.Error)
		p.listProblems(true, problems)
	case err != nil:
		p.verdict.Set("The flow cannot be published.", assets.Error)
		p.rows.Add(remark(true, p.title(), err.Error(), nil))
	case faults == nil && len(versions) > 0 && versions[0].SameAs(frozen.Version):
		p.verdict.SetText(fmt.Sprintf("Nothing has changed since version %d.", versions[0].Number))
	default:
		p.frozen = frozen
		p.verdict.SetText("It is frozen with its subflows, as a version that later edits do not touch.")
		p.button.SetEnabled(true)
		p.listContent(frozen)
	}
	if len(versions)+len(faults) > 0 {
		p.heading("Published so far")
	}
	for _, fault := range faults {
		p.rows.Add(remark(true, "Refused", fault.Error(), nil))
	}
	const mostVersions = 50
	for _, v := range versions[:min(len(versions), mostVersions)] {
		p.line("Version "+strconv.Itoa(v.Number), v.Published.Local().Format(time.DateTime)+"   "+v.Note)
		for _, run := range v.Runs {
			p.line("", run.String())
		}
	}
	p.modal.Refresh()
}

func (p *publishing) listContent(frozen *job.Publication) {
	p.heading("The new version")
	for _, file := range frozen.Version.Files {
		p.line("Freezes", file.Path)
		if other := p.designer.editorOf(frozen.Version.Locate(file.Path)); other != nil && other.doc.Unsaved() {
			p.rows.Add(remark(false, other.title(), "It is frozen as it was saved, without the changes in its tab.", nil))
		}
	}
	for _, run := range frozen.Version.Runs {
		p.line("Runs", run.String())
	}
	if len(frozen.Open) > 0 {
		p.heading("Checked only when it runs")
		p.listProblems(false, frozen.Open)
	}
}

func (p *publishing) listProblems(areErrors bool, problems []job.Problem) {
	for _, problem := range problems[:min(len(problems), maxRemarks)] {
		p.rows.Add(remark(areErrors, problem.Object, problem.Detail(), func() { p.close(); p.reveal(problem.Object) }))
	}
}

func (p *publishing) heading(text string) { p.rows.Add(kit.Inset(12, 8, 4, 8, kit.NewCaption(text))) }

func (p *publishing) line(name, text string) {
	p.rows.Add(kit.Pad(8, 3, kit.Row(8, kit.Sized(90, 0, kit.NewText(name, assets.Ink)), kit.Grow(kit.NewText(text, assets.Muted).Shrinking()))))
}

func (p *publishing) store() {
	if p.frozen == nil {
		return
	}
	version, note := p.frozen.Version, p.note.Text
	p.frozen = nil
	p.close()
	inBackground(func() (*published.Version, error) {
		v, _, err := version.Store(note)
		return v, err
	}, func(v *published.Version, err error) {
		if err != nil {
			kit.Tell(p.designer.window, "Cannot publish "+p.title(), kit.Sentence(err.Error()))
			return
		}
		for _, e := range p.designer.editors { // a workflow may run the latest version
			e.check()
		}
		p.say(fmt.Sprint("published as version ", v.Number))
	})
}
