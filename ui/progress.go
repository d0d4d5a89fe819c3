package ui

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/storage"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// progress is the Job Progress panel: how the run stands and what it wrote, beside the tracking log.
type progress struct {
	editor  *editor
	content *fyne.Container
	empty   fyne.CanvasObject
	filled  fyne.CanvasObject

	icon             *fyne.Container
	headline, detail *kit.Text
	stop             *kit.Button
	bar              *fyne.Container
	results          *fyne.Container
	tracking         *tracking
}

func newProgress(e *editor) *progress {
	p := &progress{
		editor: e, icon: container.NewStack(), results: kit.Column(0), tracking: newTracking(),
		headline: kit.NewText("", assets.Ink).Bold(), detail: kit.NewText("", assets.Muted).Shrinking(),
		stop: kit.NewButton("Stop", kit.Danger, e.stop),
	}
	p.stop.Small = true
	track, fill := kit.NewBox(assets.Rule, nil), kit.NewBox(assets.Accent, nil)
	track.Radius, fill.Radius = 3, 3
	p.bar = container.New(meter(0), track, fill)
	head := kit.Inset(10, 16, 4, 16, kit.Column(8, kit.Sized(0, 24, kit.Row(10, p.icon, p.headline, kit.Grow(p.detail), p.stop)), p.bar))
	p.filled = kit.Panes(
		kit.Grow(kit.Column(0, head, kit.Grow(container.NewVScroll(kit.Pad(8, 2, p.results))))), kit.NewRule(),
		p.tracking.content,
	)
	p.filled.Hide()
	p.empty = container.NewCenter(kit.NewText("Run the flow to see its counts and the files that it writes", assets.Muted))
	p.content = container.NewStack(p.empty, p.filled)
	return p
}

func (p *progress) show(report *job.Report) {
	p.empty.Hide()
	p.filled.Show()
	icon, tone, headline := "clock", assets.Accent, "Running"
	switch report.Status {
	case job.Succeeded:
		icon, tone, headline = "success", assets.Success, "Finished"
	case job.Failed:
		icon, tone, headline = "error", assets.Error, "Failed"
	case job.Cancelled:
		icon, tone, headline = "stop", assets.Warning, "Stopped"
	}
	if headline != p.headline.Text {
		p.icon.Objects = []fyne.CanvasObject{kit.NewIcon(icon, tone)}
	}
	p.headline.Text, p.headline.Tone, p.detail.Text = headline, tone, summary(report)
	p.bar.Layout = meter(report.Progress)
	setVisible(p.bar, report.Status == job.Running)
	setVisible(p.stop, report.Status == job.Running)
	p.tracking.show(report)
	p.results.Objects = nil
	if report.Status != job.Running {
		p.showResults(report)
	}
	p.content.Refresh()
}

func summary(report *job.Report) string {
	parts := []string{kit.Seconds(report.Seconds)}
	switch report.Status {
	case job.Running:
		parts = []string{fmt.Sprintf("%.0f%% read", 100*report.Progress), fmt.Sprintf("%.0f s", report.Seconds)}
	case job.Failed, job.Cancelled:
		parts = append(parts, whatWasWritten(report))
	}
	for _, figure := range []struct {
		count int64
		thing string
	}{{report.Errors, "error"}, {report.Warnings, "warning"}, {report.SkippedRecords, "skipped record"}, {report.BlankLines, "skipped blank line"}} {
		if figure.count > 0 {
			parts = append(parts, kit.Count(figure.count, figure.thing))
		}
	}
	return strings.Join(parts, separator)
}

// whatWasWritten is for a run that did not finish. Its earlier phases have written their files.
func whatWasWritten(report *job.Report) string {
	if written := report.Written(); len(written) > 0 {
		return "earlier phases wrote " + kit.Count(len(written), "file")
	}
	return "nothing was written"
}

func (p *progress) showResults(report *job.Report) {
	for _, file := range report.Outputs {
		if file.Written != nil && *file.Written {
			p.results.Add(p.writtenFile(file, len(report.Phases) > 1))
		}
	}
	var messages []fyne.CanvasObject
	told := report.Error == ""
	for _, message := range report.Messages[:min(len(report.Messages), maxRemarks)] {
		told = told || strings.Contains(report.Error, message.Cause)
		object, inside, isInside := strings.Cut(message.Object, component.PathSeparator)
		text := message.Detail()
		if isInside {
			text = inside + ": " + text
		}
		messages = append(messages, remark(message.Severity == column.Error, object, text, func() { p.editor.reveal(object) }))
	}
	if !told {
		p.results.Add(remark(true, p.editor.title(), report.Error, nil))
	}
	p.results.Objects = append(p.results.Objects, messages...)
	if more := report.Errors + report.Warnings - int64(len(messages)); more > 0 && len(messages) == maxRemarks {
		p.results.Add(kit.Pad(8, 8, kit.NewText("and "+kit.Count(more, "more message"), assets.Muted)))
	}
}

func (p *progress) writtenFile(file job.File, phased bool) fyne.CanvasObject {
	name := kit.Fit(filepath.Base(file.Path), 260, assets.TextSize, fyne.TextStyle{})
	open := kit.NewButton(name, kit.Linked, func() { p.editor.openOutside(file.Path) }).WithIcon("file")
	folder := kit.NewButton("Show folder", kit.Linked, func() { p.editor.openOutside(filepath.Dir(file.Path)) })
	facts := kit.Count(file.Records, "record") + separator
	if phased {
		facts += fmt.Sprint("phase ", file.Phase, separator)
	}
	about := kit.NewText(facts+filepath.Dir(file.Path), assets.Muted).Shrinking()
	return kit.Row(6, open, kit.Grow(about), folder)
}

// openOutside hands a file or a folder to the desktop.
func (e *editor) openOutside(path string) {
	address := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(storage.NewFileURI(path).Path(), "/")}
	if err := e.designer.app.OpenURL(address); err != nil {
		e.Refused(fmt.Errorf("cannot open %s: %w", path, err))
	}
}

// A meter lays out a track, and a fill over a share of it.
type meter float32

func (m meter) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(60, 6) }

func (m meter) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(max(size.Width*float32(m), size.Height), size.Height))
}
